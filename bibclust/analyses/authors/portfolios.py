"""Sums, means and indices over the papers of many owners at once: authors, people or groups."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from bibclust.analyses.study import Needs, Study, derived
from bibclust.core.arrays import Bools, Floats, Ints, Sparse, sparse
from bibclust.core.corpus import Corpus

_COUNT_BITS = 33  # a count of citations has at most 32, and -1 stands for an unknown one

Columns = dict[str, pl.Series]


@dataclass(frozen=True)
class Portfolios:
    """Owners by papers, with a 1 where the owner has the paper. NaN is an unknown value."""

    matrix: Sparse

    @classmethod
    def of(cls, owners: ArrayLike, papers: ArrayLike, shape: tuple[int, int]) -> Self:
        """A pair that is given twice counts once."""
        matrix = sparse(owners, papers, shape)
        matrix.data = np.ones(matrix.nnz)
        return cls(matrix)

    @cached_property
    def by_paper(self) -> Sparse:
        return self.matrix.T.tocsr()

    @cached_property
    def sizes(self) -> Ints:
        return np.asarray(np.diff(self.matrix.indptr))

    def papers_of(self, owner: int) -> Ints:
        start, stop = self.matrix.indptr[owner : owner + 2]
        return np.asarray(self.matrix.indices[start:stop])

    def __matmul__(self, other: "Portfolios") -> "Portfolios":
        """Owners by the papers of those of `other` that they own, such as a person's authors."""
        matrix = self.matrix @ other.matrix
        matrix.data = np.ones(matrix.nnz)
        return Portfolios(matrix)

    def total(self, values: Floats | Ints | Bools) -> Floats:
        """The sum of the known values; 0 if there are none."""
        return np.asarray(self.matrix @ np.where(np.isnan(values), 0.0, values))

    def known(self, values: Floats) -> Floats:
        """The number of papers whose value is known."""
        return self.total(~np.isnan(values))

    def known_total(self, values: Floats) -> Floats:
        """The sum of the known values; unknown if there are none."""
        return np.where(self.known(values) > 0, self.total(values), np.nan)

    def mean(self, values: Floats, weights: Floats | float = 1.0) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.total(values * weights) / self.total(weights * ~np.isnan(values))

    def h_and_g(self, citations: Floats | Ints) -> tuple[Ints, Ints]:
        """Hirsch's h, and Egghe's g capped at the number of papers whose count is known."""
        cited = np.fmax(citations, -1).astype(np.int64)[self.matrix.indices]
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        # One sort of packed numbers puts each owner's counts in falling order, the unknown last.
        cited = (owners << _COUNT_BITS) - np.sort((owners << _COUNT_BITS) - cited)
        starts = self.matrix.indptr[owners]
        ranks = np.arange(1, len(cited) + 1) - starts
        running = np.concatenate([[0], np.cumsum(cited)])
        in_g = (running[1:] - running[starts] >= ranks * ranks) & (cited >= 0)
        h, g = (
            np.bincount(owners[held], minlength=len(self.sizes)) for held in (cited >= ranks, in_g)
        )
        return h, g


def record_author_count(corpus: Corpus) -> int:
    """The authors of records have the ids below this."""
    return int(corpus.authorships.select((pl.col("author_id").max() + 1).fill_null(0)).item())


@derived(Needs.PEOPLE | Needs.SCOPE)
def author_portfolios(study: Study) -> Portfolios:
    """All authors of records, by the records within the scope."""
    bylines = study.corpus.authorships.select("author_id", "doc_id").drop_nulls()
    shape = record_author_count(study.whole.corpus), study.corpus.record_count
    return Portfolios.of(bylines["author_id"], bylines["doc_id"], shape)


def numbers(column: pl.Series) -> Floats:
    """A column as floats, with NaN for null."""
    return column.cast(pl.Float64).to_numpy()


def counts(values: Floats | Ints) -> pl.Series:
    """Whole numbers as a column, with null for NaN."""
    return pl.Series(values).cast(pl.Int64, strict=False)


def reals(values: Floats) -> pl.Series:
    return pl.Series(values, nan_to_null=True)
