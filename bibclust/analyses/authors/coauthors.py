"""What follows from who wrote what: self-citations and co-authorship."""

import numpy as np
import polars as pl

from bibclust.analyses.authors.portfolios import Portfolios
from bibclust.analyses.study import Needs, Study, derived
from bibclust.core.arrays import Ints, Sparse, kernel, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID

LINKED_NEIGHBOURS = 24
"""The most co-authors to whom one paper links a person."""
LONGEST_COUNTED_BYLINE = 200
_LINKS_AT_ONCE = 1 << 16


def citation_counts(corpus: Corpus, authors: Portfolios) -> tuple[Ints, Ints]:
    """For each record its citations, and those from records that share an author with it."""
    starts, people = _lists(authors.by_paper)
    # Looking up the byline of every cited paper would mostly wait for memory. One number for each
    # paper, with a bit for each author, rules out most links at once.
    bits = np.append(1 << (people & 63).astype(np.int64), 0)
    marks = np.bitwise_or.reduceat(bits, starts[:-1])
    every, own = np.zeros((2, corpus.record_count), np.int32)
    wrote = np.full(authors.matrix.shape[0], -1, np.int32)
    for links in corpus.citations.iter_slices(_LINKS_AT_ONCE):
        citing, cited = (np.array(end) for end in links)
        _count_citations(citing, cited, marks, starts, people, wrote, every, own)
    return every.astype(np.int64), own.astype(np.int64)


def coauthor_counts(authors: Portfolios) -> Ints:
    """Each author's distinct co-authors.

    Bylines past `LONGEST_COUNTED_BYLINE` are not read, which would take quadratic time; their
    length serves as a lower bound.
    """
    return _coauthor_counts(*_lists(authors.matrix), *_lists(authors.by_paper))


@derived(Needs.PEOPLE | Needs.SCOPE)
def coauthorship(study: Study) -> pl.DataFrame:
    """Each pair of co-authors once: `source_id` < `target_id`, `papers` and `weight`.

    A paper gives each of its authors links that weigh 1 in all. They go to all the others or, on a
    long byline, to the `LINKED_NEIGHBOURS` nearest, with the byline's ends joined into a ring.
    """
    corpus = study.corpus
    bylines = corpus.authorships.select("doc_id", "author_id").drop_nulls()
    papers, authors = (bylines[name].to_numpy() for name in ("doc_id", "author_id"))
    lengths = np.bincount(papers)
    starts, lengths = (np.cumsum(lengths) - lengths)[papers], lengths[papers]
    rows, steps = np.arange(len(papers)), []
    for step in range(1, LINKED_NEIGHBOURS // 2 + 1):
        # Halfway round an even ring two authors would reach each other, so only one does.
        rows = rows[lengths[rows] + (rows - starts[rows] < step) > 2 * step]
        others = starts[rows] + (rows - starts[rows] + step) % lengths[rows]
        shares = 1 / np.minimum(lengths[rows] - 1, LINKED_NEIGHBOURS)
        steps.append((authors[rows], authors[others], shares))
    one, other, weights = (np.concatenate(part) for part in zip(*steps, strict=True))
    cells = np.minimum(one, other), np.maximum(one, other), (corpus.authors.height,) * 2
    shared, weighed = sparse(*cells).tocoo(), sparse(*cells, weights)
    return (
        pl.DataFrame({"source_id": shared.row, "target_id": shared.col, "papers": shared.data})
        .cast(ID)
        .with_columns(weight=weighed.data)
    )


def _lists(matrix: Sparse) -> tuple[Ints, Ints]:
    return np.asarray(matrix.indptr, np.int32), np.asarray(matrix.indices, np.int32)


@kernel
def _count_citations(
    citing: Ints,
    cited: Ints,
    marks: Ints,
    starts: Ints,
    authors: Ints,
    wrote: Ints,
    every: Ints,
    own: Ints,
) -> None:
    # The first loop moves the likely links to the front, with no branch that waits for memory.
    likely = 0
    for link in range(len(citing)):
        source, target = citing[link], cited[link]
        if target < len(every):
            every[target] += 1
            citing[likely], cited[likely] = source, target
            likely += marks[source] & marks[target] != 0
    for link in range(likely):
        source, target = citing[link], cited[link]
        if link == 0 or source != citing[link - 1]:
            for entry in range(starts[source], starts[source + 1]):
                wrote[authors[entry]] = source
        for entry in range(starts[target], starts[target + 1]):
            if wrote[authors[entry]] == source:
                own[target] += 1
                break


@kernel
def _coauthor_counts(paper_starts: Ints, papers: Ints, starts: Ints, authors: Ints) -> Ints:
    counts = np.zeros(len(paper_starts) - 1, np.int64)
    seen_by = np.full(len(counts), -1, np.int32)
    for author in range(len(counts)):
        seen_by[author] = author
        found, longest = 0, 1
        for cell in range(paper_starts[author], paper_starts[author + 1]):
            first, last = starts[papers[cell]], starts[papers[cell] + 1]
            longest = max(longest, last - first)
            if last - first <= LONGEST_COUNTED_BYLINE:
                for entry in range(first, last):
                    found += seen_by[authors[entry]] != author
                    seen_by[authors[entry]] = author
        counts[author] = max(found, longest - 1)
    return counts
