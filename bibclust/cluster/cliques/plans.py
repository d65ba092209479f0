"""The bounds for each class of a derivation, from the cost function or from wanted sizes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bibclust.cluster.cliques.value import Bounds, cost_bounds
from bibclust.cluster.settings import CliqueOptions

_WIDEST = 36
_OVERSIZE = 2


@dataclass(frozen=True)
class CostPlan:
    """The thesis's bounds. Unless they are `literal`, they are adjusted for browsing.

    A class then has at most 36 subclasses, and the tree only the `depth` that the typical class
    needs. A class at that depth is split only if it is twice too large for a leaf.
    """

    cost: float
    literal: bool
    depth: float

    @classmethod
    def of(cls, documents: int, options: CliqueOptions) -> Self:
        default = 0.2 if documents < 200 else 0.3
        cost, depth = default if options.cost is None else options.cost, 0
        while bounds := _narrowed(documents, cost, 0):
            documents, depth = min(2 * bounds.smallest, documents // 2), depth + 1
        return cls(cost, False, depth) if options.neighbours else cls(cost, True, math.inf)

    def bounds(self, documents: int, isolated: int, depth: int) -> Bounds | None:
        if self.literal:
            return cost_bounds(documents, self.cost, isolated)
        if depth >= self.depth and not cost_bounds(documents // _OVERSIZE, self.cost):
            return None
        return _narrowed(documents, self.cost, isolated)


@dataclass(frozen=True)
class SizePlan:
    """One level for each typical size, finest first, with clusters from half to twice that size."""

    sizes: Sequence[int]

    @property
    def depth(self) -> int:
        return len(self.sizes)

    def bounds(self, documents: int, isolated: int, depth: int) -> Bounds | None:
        size = self.sizes[max(self.depth - 1 - depth, 0)]
        if documents <= (size if depth < self.depth else 1.5 * _OVERSIZE * size):
            return None
        smallest = max(round(0.45 * size), 2)
        fewest, most = max(documents // (2 * size), 1), -(-documents // smallest)
        return Bounds(fewest + isolated, most + isolated, smallest, 2 * size)


def _narrowed(documents: int, cost: float, isolated: int) -> Bounds | None:
    bounds = cost_bounds(documents, cost, isolated)
    if bounds is None or bounds.most - isolated <= _WIDEST:
        return bounds
    return Bounds.of(documents, min(bounds.fewest - isolated, _WIDEST // 3), _WIDEST, isolated)
