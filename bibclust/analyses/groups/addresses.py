"""Groups made from the records' addresses: institutions or countries."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from bibclust.analyses.groups.institutions import fold_institutions
from bibclust.analyses.groups.members import PAPERS, Members, authors_as_people
from bibclust.core.arrays import LOW, Ints, distinct, packed
from bibclust.core.corpus import Corpus
from bibclust.core.schema import conform
from bibclust.ingest.authors.mentions import byline_rows
from bibclust.ingest.interning import intern
from bibclust.ingest.readers.addresses import country_names

Unit = Literal["institutions", "countries"]

_SPELLING = {"institutions": ["institution", "institution_id", "country"], "countries": ["country"]}


@dataclass(frozen=True)
class Addressed:
    members: Members
    spellings: pl.DataFrame
    """Each `group`'s `spelling`s, with their numbers of `papers`."""
    unattributed: int
    """The groups' papers whose source does not say which of the authors are the group's."""


def by_address(corpus: Corpus, by: Unit, top: int) -> Addressed:
    """The `top` units by number of papers.

    A unit's papers are those that give its address, whatever else its people have written.
    """
    places, spellings = _places(corpus, by)
    listed = distinct(packed(places["doc_id"], places["unit"]))
    sizes = np.bincount(listed & LOW)
    largest = np.argsort(-sizes, kind="stable")[: min(top, np.count_nonzero(sizes))]
    chosen = _named(pl.DataFrame({"unit": largest}).cast(pl.UInt32), spellings)
    ranks = np.full(len(sizes), -1)
    ranks[largest] = np.arange(len(largest))
    papers, people = _papers_and_people(corpus, places, listed, ranks)
    papers, people = (t.with_columns(group=chosen["group"][t["rank"]]) for t in (papers, people))
    return Addressed(
        Members(
            chosen["group"].to_list(), authors_as_people(corpus, people), conform(papers, PAPERS)
        ),
        spellings.join(chosen, on="unit")
        .group_by("rank", "group", "spelling")
        .agg(pl.col("papers").sum())
        .sort("rank", "papers", "spelling", descending=[False, True, False])
        .drop("rank"),
        papers.filter(~pl.col("is_attributed"))["doc_id"].n_unique(),
    )


def _places(corpus: Corpus, by: Unit) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `doc_id`, `position` and `unit` of each address, and the units' spellings."""
    columns = _SPELLING[by]
    rows = corpus.affiliations.select("doc_id", "position", *columns).drop_nulls(columns[0])
    codes, _ = intern(rows.select(columns).hash_rows())
    papers = np.bincount(distinct(packed(rows["doc_id"], codes)) & LOW)
    spellings = rows.select(columns)[pl.Series(codes).arg_unique()]
    spellings = spellings.with_columns(papers=papers.astype(np.uint32))
    if by == "institutions":
        spellings = fold_institutions(spellings).rename({"institution": "spelling"})
    else:
        country = pl.col("country")
        names = country.replace(country_names())
        spellings = spellings.with_columns(spelling=names, unit=country.rank("dense"))
    return rows.select("doc_id", "position", unit=spellings["unit"].gather(codes)), spellings


def _named(units: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Each unit's `rank`, and its commonest spelling as `group`, told apart from namesakes."""
    spelling = pl.col("spelling")
    commonest = (
        spellings.join(units, on="unit", how="semi")
        .sort("papers", "spelling", "country", descending=True, nulls_last=True)
        .unique("unit", keep="first")
    )
    named = units.select("unit").with_row_index("rank").join(commonest, on="unit").sort("rank")
    for mark in (pl.col("country").fill_null("?"), pl.col("rank") + 1):
        marked = pl.format("{} ({})", spelling, mark)
        named = named.with_columns(
            spelling=pl.when(spelling.is_duplicated()).then(marked).otherwise(spelling)
        )
    return named.select("unit", "rank", group="spelling")


def _papers_and_people(
    corpus: Corpus, places: pl.DataFrame, listed: Ints, ranks: Ints
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """By `rank`, the units' papers with their `fraction`, and their authors.

    `listed` are the distinct pairs of record and unit. An author's 1/n is split over their
    addresses. Where the source does not say whose they are, the paper is split over its units, and
    its authors belong to a unit only if there is just one.
    """
    # Pairs are packed into integers, since joins take four times as long.
    records, doc_ids = corpus.record_count, corpus.authorships["doc_id"].to_numpy()
    is_personal = np.zeros(records, np.bool_)
    is_personal[places.drop_nulls("position")["doc_id"].to_numpy()] = True
    units = np.bincount(listed >> 32, minlength=records)
    byline = byline_rows(corpus.authorships, places)
    own = distinct(packed(byline, places["unit"])[byline >= 0])
    alike = np.flatnonzero((~is_personal & (units == 1))[doc_ids])
    sole = listed[(np.cumsum(units) - 1)[doc_ids[alike]]] & LOW
    placed = np.concatenate([own, packed(alike, sole)])
    addresses = np.bincount(placed >> 32)

    def by_rank(pairs: Ints) -> Ints:
        ranked = np.sort(packed(ranks[pairs & LOW], pairs >> 32))
        return ranked[np.searchsorted(ranked, 0) :]

    papers, placed = by_rank(listed), by_rank(placed)
    record, byline = papers & LOW, placed & LOW
    paper = np.searchsorted(papers, packed(placed >> 32, doc_ids[byline]))
    parts = 1 / (np.bincount(doc_ids)[doc_ids[byline]] * addresses[byline])
    fractions = np.bincount(paper, parts, len(papers))
    shares = np.where(fractions > 0, fractions, ~is_personal[record] / units[record])
    people = pl.DataFrame(
        {"rank": placed >> 32, "author_id": corpus.authorships["author_id"][byline]}
    )
    is_new = (pl.col("rank") * 2**32 + pl.col("author_id")).is_first_distinct()
    return (
        pl.DataFrame(
            {
                "rank": papers >> 32,
                "doc_id": record,
                "fraction": shares,
                "is_attributed": fractions > 0,
            }
        ),
        people.drop_nulls().filter(is_new),
    )
