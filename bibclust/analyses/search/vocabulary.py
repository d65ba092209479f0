"""The index's stems, each with its number as a `term`, its commonest `word` and its `rarity`."""

from collections.abc import Iterable
from functools import cached_property

import polars as pl
from rapidfuzz import fuzz, process
from Stemmer import Stemmer

from bibclust.analyses.search.stored import Reader, Stored
from bibclust.core.arrays import Floats

_MOST_COMPLETIONS = 200
_LEAST_LIKENESS = 75  # percent


class Vocabulary(Stored):
    def __init__(self, read: Reader) -> None:
        super().__init__(read, "stem")
        self._numbered: tuple[pl.DataFrame | None, dict[str, int]] = None, {}

    def terms(self, stems: Iterable[str]) -> dict[str, list[int]]:
        """For each stem its term, if it has one. A stem that ends in a star may have many."""
        wanted = list(stems)
        table, (last, numbers) = self.covering(wanted), self._numbered
        if table is not last:
            numbers = dict(zip(table["stem"].to_list(), table["term"].to_list(), strict=True))
            self._numbered = table, numbers
        known = {stem: [numbers[stem]] if stem in numbers else [] for stem in wanted}
        return known | {stem: self._completions(stem[:-1]) for stem in wanted if stem[-1] == "*"}

    @cached_property
    def rarities(self) -> Floats:
        return self.read(lambda rows: rows.select("rarity")).to_series().to_numpy()

    @cached_property
    def words(self) -> pl.Series:
        return self.read(lambda rows: rows.select("word")).to_series()

    def nearest(self, stems: Iterable[str]) -> list[str]:
        """Known words of which these may be misspellings."""
        known = self.read(lambda rows: rows.sort("rarity", "stem").select("stem", "word"))
        commonest_first = known["stem"].to_list()
        matches = (
            process.extractOne(
                stem, commonest_first, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
            )
            for stem in stems
        )
        return [known["word"][match[2]] for match in matches if match]

    def _completions(self, prefix: str) -> list[int]:
        stem = pl.col("stem")
        begins = stem.str.starts_with(prefix) | pl.col("word").str.starts_with(prefix)
        found = begins | (stem == Stemmer("english", 0).stemWord(prefix))
        commonest = self.read(
            lambda rows: rows.filter(found).sort("rarity", "stem").head(_MOST_COMPLETIONS)
        )
        return commonest["term"].to_list()
