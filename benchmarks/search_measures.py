"""Osteen's measures of a tree search against the serial search (1972, chapter 7)."""

from dataclasses import dataclass

import numpy as np

from bibclust.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Measures:
    """The thesis's R′norm, P′norm, R′avg and P′avg, each from 0 to 1."""

    normalised_recall: float
    normalised_precision: float
    average_recall: float
    average_precision: float


def measures(serial_scores: Floats, ranks: Ints) -> Measures:
    """Judge a response by the `ranks`, from 1, that its documents have in the serial search.

    `serial_scores` are the scores above zero, highest first. An empty response scores 0.
    """
    found, total = len(ranks), len(serial_scores)
    if not found:
        return Measures(0, 0, 0, 0)
    ranks, best = np.sort(ranks), np.arange(1, found + 1)
    worst = best + total - found
    # The documents at or above each distinct score, down to the lowest score in the response.
    relevant = np.flatnonzero(np.diff(serial_scores, append=-np.inf) != 0) + 1
    relevant = relevant[: np.searchsorted(relevant, ranks[-1]) + 1]
    retrieved = np.searchsorted(ranks, relevant, "right")
    return Measures(
        _between(ranks.sum(), best.sum(), worst.sum()),
        _between(np.log(ranks).sum(), np.log(best).sum(), np.log(worst).sum()),
        float(np.mean(retrieved / relevant)),
        float(np.mean(retrieved / found)),
    )


def _between(value: float, best: float, worst: float) -> float:
    return float(1 - (value - best) / (worst - best)) if worst > best else 1.0
