"""Adding up scores, at a cost that follows the matches and not the size of the collection.

A search of a million records takes a fraction of a millisecond, less than one pass over them all.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from bibclust.core.arrays import Bools, Floats, Ints, distinct

_SAMPLE_STEP = 64
_MANY = 1 / 8  # with so many entries a record, a pass over all records is the quicker way


def best(scores: Floats, count: int) -> Ints:
    """The places of the `count` highest scores above zero, best first; of equals, the earliest."""
    # A sample gives a floor that few scores pass, which spares partitioning them all.
    places = _passing(scores, _highest(scores[::_SAMPLE_STEP], count))
    found = scores[places]
    kept = _passing(found, _highest(found, count))
    return places[kept[(-found[kept]).argsort(kind="stable")[:count]]]


@dataclass(frozen=True)
class Tally:
    scores: Floats
    """Of every record."""
    entries: Ints | None
    """The records that may have a score, with repeats; None if those are too many to help."""

    def best(self, count: int) -> Ints:
        if self.entries is None:
            return best(self.scores, count)
        found = self.scores[self.entries]
        leaders = distinct(self.entries[best(found, 4 * count)])
        passing = _passing(found, _highest(self.scores[leaders], count))
        records = distinct(self.entries[passing])
        return records[(-self.scores[records]).argsort(kind="stable")[:count]]


class Tallies:
    """Lends out arrays of zeros, and takes them back with only the used places cleared."""

    def __init__(self, records: int) -> None:
        self._records = records
        self._spare: list[Floats] = []

    @contextmanager
    def of(self, records: Ints, gains: Floats, allowed: Bools | None) -> Iterator[Tally]:
        """The sum of each allowed record's gains."""
        if allowed is not None:
            kept = allowed[records]
            records, gains = records[kept], gains[kept]
        try:
            scores = self._spare.pop()
        except IndexError:
            scores = np.zeros(self._records, np.float32)
        np.add.at(scores, records, gains)
        entries = records if len(records) < _MANY * self._records else None
        yield Tally(scores, entries)
        scores[slice(None) if entries is None else entries] = 0
        self._spare.append(scores)


def _passing(scores: Floats, floor: float) -> Ints:
    return (scores >= floor if floor else scores > 0).nonzero()[0]


def _highest(scores: Floats, rank: int) -> float:
    """The score of a rank, or 0 if there are fewer scores above zero."""
    scores = scores[scores > 0]
    if len(scores) < rank:
        return 0
    scores.partition(-rank)
    return float(scores[-rank])
