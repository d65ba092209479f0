"""Choosing a cover by homogeneity and cost (Osteen's section 5.3)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bibclust.cluster.cliques.graphs import AnyGraph, SimilarityGraph
from bibclust.cluster.cliques.sets import Sets
from bibclust.core.arrays import Floats


@dataclass(frozen=True)
class Bounds:
    """The number of clusters (m₁ to m₂) and their sizes (s₁ to s₂) that a cover should have."""

    fewest: int
    most: int
    smallest: int
    largest: int

    @classmethod
    def of(cls, documents: int, fewest: int, most: int, isolated: int = 0) -> "Bounds":
        """For `documents` in so many clusters, beside `isolated` ones that are a cluster each."""
        return cls(fewest + isolated, most + isolated, documents // most, -(-documents // fewest))


def search_cost(stages: int, documents: int, cost: float) -> float:
    """h(x): the cost of time and storage in searching `documents` in x `stages`, given C."""
    if stages == 1 or documents <= 1:
        return float(stages * documents)
    branching = math.pow(documents, 1 / stages)
    return stages * branching * (1 + cost * (documents - branching) / (branching - 1))


def best_stages(documents: int, cost: float) -> int:
    """x₀: the least number of stages that costs no more than the next. 1 means a leaf."""
    stages = 1
    while search_cost(stages, documents, cost) > search_cost(stages + 1, documents, cost) + 1e-9:
        stages += 1
    return stages


def cost_bounds(documents: int, cost: float, isolated: int = 0) -> Bounds | None:
    """The bounds for a class, or None for a leaf. `documents` does not count the `isolated`."""
    stages = best_stages(documents, cost)
    if stages == 1:
        return None
    # Rounded first, because 125 ** (1 / 3) falls just short of 5.
    fewest = math.floor(round(documents ** (1 / (stages + 1)), 9))
    most = math.ceil(round(documents ** (1 / stages), 9))
    return Bounds.of(documents, fewest, most, isolated)


def interval_weight(value: ArrayLike, low: float, high: float) -> Floats:
    """1 from `low` to `high`; outside, half the interval over the distance from its middle.

    An interval of one whole number counts as reaching half a unit to each side.
    """
    half = (high - low) / 2 or 0.5
    return np.asarray(half / np.maximum(np.abs(np.asarray(value) - (low + high) / 2), half))


def homogeneity(sets: Sets, graph: AnyGraph) -> Floats:
    """The mean similarity of the pairs in each set; 0 for a set with no pair."""
    whole = SimilarityGraph.of(graph)
    members = sets.over(whole.points).matrix
    totals = (members @ whole.matrix).multiply(members).sum(axis=1, dtype=float)
    sizes = sets.sizes.astype(float)
    return np.asarray(totals / np.maximum(sizes * (sizes - 1), 1))


def cover_value(cover: Sets, graph: AnyGraph, bounds: Bounds) -> float:
    """V: the sum of the clusters' homogeneities, weighted by how well they keep the bounds."""
    weights = interval_weight(cover.sizes, bounds.smallest, bounds.largest)
    total = (weights * homogeneity(cover, graph)).sum()
    return float(interval_weight(len(cover), bounds.fewest, bounds.most) * total)
