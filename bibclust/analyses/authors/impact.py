"""Each record's citations, and how they compare with those of its cluster and year."""

from typing import Literal

import numpy as np
import polars as pl

from bibclust.analyses.authors.coauthors import citation_counts
from bibclust.analyses.authors.portfolios import author_portfolios, counts, numbers, reals
from bibclust.analyses.study import Needs, Study, stored_table
from bibclust.core.arrays import LOW, Floats, Ints, in_threads, packed
from bibclust.core.corpus import Corpus
from bibclust.core.tree import UNPLACED

Basis = Literal["outside", "local"]

LEAST_REFERENCE_SET = 20
LEAST_OUTSIDE_COVERAGE = 0.8
BASIS_WORDS: dict[Basis, str] = {
    "outside": "the records' outside citation counts",
    "local": "citations within the collection, without self-citations",
}


def impact_basis(corpus: Corpus) -> Basis:
    """Outside counts, which see far more citations, if nearly all records have one."""
    outside = corpus.records["times_cited"].drop_nulls()
    is_covered = len(outside) >= LEAST_OUTSIDE_COVERAGE * corpus.record_count
    return "outside" if is_covered and (outside > 0).any() else "local"


def paper_indicators(study: Study) -> pl.DataFrame:
    return study.scope.keep(indicators(study))


@stored_table(Needs.PEOPLE)
def indicators(study: Study) -> pl.DataFrame:
    """Row i describes record i.

    `local_citations` come from the collection's records and `global_citations` from the source.
    `ncs` is the citation count over the mean of the paper's cluster and year, and `top10` its
    share in that set's most cited tenth: both are relative to this collection.
    """
    corpus, tree, authors = study.corpus, study.tree, author_portfolios(study)
    count, records = corpus.record_count, corpus.records
    local, own = citation_counts(corpus, authors)
    without_self = local - own
    fields = [tree.primary(level, count) for level in range(tree.depth)]
    bases: list[Floats] = [without_self.astype(np.float64)]
    if impact_basis(corpus) == "outside":
        bases.append(numbers(records["times_cited"]))
    scored = in_threads(lambda citations: normalised(citations, records["year"], fields), bases)
    local_scores, scores = scored[0], scored[-1]
    return records.select(
        "doc_id",
        "year",
        author_count=counts(np.diff(authors.by_paper.indptr)),
        local_citations=local,
        local_citations_without_self=without_self,
        global_citations="times_cited",
        **scores.to_dict(),
        local_ncs=local_scores["ncs"],
        local_top10=local_scores["top10"],
    )


def normalised(citations: Floats, years: pl.Series, fields: list[Ints]) -> pl.DataFrame:
    """Each paper's `ncs` and `top10` score, with its `reference_level` and `reference_size`.

    `fields` are the papers' clusters, finest first. A paper is compared with those of its year in
    the finest cluster that has `LEAST_REFERENCE_SET` of them, or else in the whole collection,
    which is the null level. Papers without a year are compared with each other. Those without a
    count have no score and are in no reference set. If no paper is cited, none has a score.
    """
    ncs, top10, levels, set_sizes = np.full((4, len(citations)), np.nan)
    year = years.unique().sort().search_sorted(years).to_numpy().astype(np.int64)
    known = np.flatnonzero(~np.isnan(citations) & (citations > 0).any())
    for level, field in enumerate([*fields, np.zeros(len(citations), np.int32)]):
        if not np.isnan(ncs[known]).any():
            break
        is_last = level == len(fields)
        papers = known[field[known] != UNPLACED]
        sets = field[papers] * (year.max(initial=0) + 1) + year[papers]
        sizes = np.bincount(sets)
        is_wanted = np.zeros(len(sizes), np.bool_)
        is_wanted[sets[np.isnan(ncs[papers])]] = True
        used = (is_wanted & ((sizes >= LEAST_REFERENCE_SET) | is_last))[sets]
        papers, sets = papers[used], sets[used]
        is_new = np.isnan(ncs[papers])
        new = papers[is_new]
        ncs[new] = _ratio_to_mean(citations[papers], sets)[is_new]
        top10[new] = _share_in_top_tenth(np.minimum(citations[papers], LOW).astype(np.int64), sets)[
            is_new
        ]
        levels[new], set_sizes[new] = np.nan if is_last else level, sizes[sets[is_new]]
    return pl.DataFrame(
        {
            "ncs": reals(ncs),
            "top10": reals(top10),
            "reference_level": counts(levels),
            "reference_size": counts(set_sizes),
        }
    )


def _ratio_to_mean(citations: Floats, sets: Ints) -> Floats:
    """In a set that nobody cites every paper is average, and scores 1."""
    means = (np.bincount(sets, citations) / np.maximum(np.bincount(sets), 1))[sets]
    return np.divide(citations, means, out=np.ones(len(sets)), where=means > 0)


def _share_in_top_tenth(citations: Ints, sets: Ints) -> Floats:
    """1 above the set's threshold and 0 below; ties at it share what is left of the tenth."""
    sizes, rising = np.bincount(sets), np.sort(packed(sets, citations))
    thresholds = rising.take(np.cumsum(sizes) - (sizes + 9) // 10, mode="clip")
    first, past = rising.searchsorted(thresholds), rising.searchsorted(thresholds, "right")
    left = sizes / 10 - (np.cumsum(sizes) - past)
    excess = citations - (thresholds & LOW)[sets]
    return np.where(excess == 0, (left / (past - first))[sets], excess > 0)
