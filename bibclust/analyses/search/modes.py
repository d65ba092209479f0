"""The ways of answering a query."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import get_args

import numpy as np

from bibclust.analyses.search import Mode
from bibclust.analyses.search.descent import Descent, SearchTree, descend
from bibclust.analyses.search.index import Index
from bibclust.analyses.search.ranking import in_context
from bibclust.analyses.search.request import SearchRequest, holders
from bibclust.analyses.search.tally import best
from bibclust.core.arrays import Floats, Ints
from bibclust.errors import InputError

_LEAST_BUDGET = 1000  # comparisons; a tenth of a small collection would go on the centroids


@dataclass(frozen=True)
class Response:
    records: Ints
    scores: Floats
    comparisons: int | None = None
    """The records and centroids whose cosine with the query was taken, in the modes that do so."""


def respond(
    index: Index,
    request: SearchRequest,
    *,
    mode: Mode = "ranked",
    top: int = 20,
    nmax: int | None = None,
    breadth: int | None = None,
) -> Response:
    _check(mode, top, nmax, breadth)
    if not request.vectors:
        return _listed(index, request, top)
    if mode in ("ranked", "exact"):
        return _ranked(index, request, top, is_exact=mode == "exact")
    if mode in ("serial", "recall"):
        return _compared(request, np.arange(index.record_count), top, with_zeros=mode == "recall")
    tree = index.tree
    start = tree.root if request.cluster is None else request.cluster
    counts = tree.counts(request.allowed)
    if mode == "broad":
        descent = _broad(tree, request, start, counts, breadth)
    else:
        limit = (nmax or top) if mode == "basic" else 0
        descent = descend(tree, request.comparer("centroids"), start, counts, breadth=1, nmax=limit)
    return _compared(request, tree.members(descent.nodes), top, earlier=descent.comparisons)


def _broad(
    tree: SearchTree, request: SearchRequest, start: int, counts: Ints, breadth: int | None
) -> Descent:
    """Unless told a breadth, spend up to a tenth of the serial search's comparisons."""
    compare = request.comparer("profiles")
    if breadth is not None:
        return descend(tree, compare, start, counts, breadth=breadth)
    descent = descend(tree, compare, start, counts, breadth=ceil(1.5 * sqrt(tree.leaf_count)))
    return descent.within(max(tree.record_count // 10, _LEAST_BUDGET), counts)


def _check(mode: str, top: int, nmax: int | None, breadth: int | None) -> None:
    if mode not in get_args(Mode):
        raise InputError(f"There is no search mode {mode!r}. Known: {', '.join(get_args(Mode))}.")
    for name, value, owner in (
        ("top", top, mode),
        ("nmax", nmax, "basic"),
        ("breadth", breadth, "broad"),
    ):
        if value is not None and value < 1:
            raise InputError(f"--{name} must be at least 1.")
        if value is not None and mode != owner:
            raise InputError(f"--{name} applies only with --mode {owner}.")


def _listed(index: Index, request: SearchRequest, top: int) -> Response:
    """What passes the filters, newest first."""
    assert request.allowed is not None
    records = np.flatnonzero(request.allowed)
    years = index.years[records].fill_null(0).to_numpy()
    records = records[np.argsort(-years, kind="stable")[:top]]
    return Response(records, np.ones(len(records)))


def _ranked(index: Index, request: SearchRequest, top: int, *, is_exact: bool) -> Response:
    allowed, parts = request.allowed, []
    for space, vector in request.vectors:
        words = request.words if space is index.words else None
        parts.append(space.records.products(words or vector.unit()))
    if is_exact and request.required:
        has_all = np.zeros(index.record_count, bool)
        has_all[holders(index, request.required)] = True
        allowed = has_all if allowed is None else allowed & has_all
    if len(parts) > 1:
        for records, gains in parts:
            with index.tallies.of(records, gains, allowed) as alone:
                gains /= max(alone.scores.max(), 1e-30)
        every, gained = zip(*parts, strict=True)
        parts = [(np.concatenate(every), np.concatenate(gained))]
    with index.tallies.of(*parts[0], allowed) as tally:
        if request.words is not None:
            return Response(*in_context(index, tally, top))
        records = tally.best(top)
        return Response(records, tally.scores[records])


def _compared(
    request: SearchRequest, records: Ints, top: int, *, earlier: int = 0, with_zeros: bool = False
) -> Response:
    """Rank some records by their cosine with the query."""
    if request.allowed is not None:
        records = records[request.allowed[records]]
    scores = request.comparer("records")(records)
    chosen = np.argsort(-scores, kind="stable")[:top] if with_zeros else best(scores, top)
    return Response(records[chosen], scores[chosen], earlier + len(records))
