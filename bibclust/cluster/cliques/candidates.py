"""The candidate covers of one class (steps 2 to 7 of Osteen's Algorithm 5.1)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bibclust.cluster.cliques.consolidation import consolidate
from bibclust.cluster.cliques.covers import cover_chain
from bibclust.cluster.cliques.edge_adding import add_edges
from bibclust.cluster.cliques.graphs import (
    SimilarityGraph,
    first_threshold,
    mutual_neighbours,
    threshold_graph,
)
from bibclust.cluster.cliques.limits import CLIQUE_LIMIT, CLIQUES_PER_DOCUMENT
from bibclust.cluster.cliques.neighbourhood import find_cliques
from bibclust.cluster.cliques.sets import Sets
from bibclust.cluster.cliques.value import Bounds
from bibclust.cluster.settings import CliqueOptions


def candidate_covers(graph: SimilarityGraph, bounds: Bounds, options: CliqueOptions) -> list[Sets]:
    """Distinct covers of at least two sets, from as many thresholds as Pt and Pc ask for."""
    thinned = mutual_neighbours(graph, options.neighbours) if options.neighbours else graph
    limit = options.clique_limit or max(CLIQUE_LIMIT, CLIQUES_PER_DOCUMENT * len(graph))
    covers: list[Sets] = []
    for cliques in islice(falling_thresholds(thinned, limit), options.max_thresholds):
        chain = cover_chain(cliques, options.cover, limit)
        if options.neighbours:
            fitting = _consolidated(chain, graph, bounds)
        else:
            fitting = (cover for cover in chain if len(cover) <= 5 * bounds.most)
        for cover in fitting:
            if len(cover) > 1 and not any(map(cover.equals, covers)):
                covers.append(cover)
        if len(covers) >= options.min_covers:
            break
    return covers


def falling_thresholds(graph: SimilarityGraph, limit: int) -> Iterator[Sets]:
    """The cliques at the first threshold, and then at each lower similarity in turn."""
    similarities, threshold = graph.matrix.data, first_threshold(graph)
    cliques = find_cliques(threshold_graph(graph, threshold), limit)
    yield cliques
    rows, columns = graph.rows, graph.matrix.indices
    for lower in np.unique(similarities[similarities < threshold])[::-1]:
        added = np.flatnonzero((similarities == lower) & (rows < columns))
        if 2 * len(added) < len(graph):
            edges = [(graph.points[rows[i]], graph.points[columns[i]]) for i in added]
            cliques = add_edges(cliques, edges, limit)
        else:
            cliques = find_cliques(threshold_graph(graph, lower), limit)
        yield cliques


def _consolidated(chain: Iterator[Sets], graph: SimilarityGraph, bounds: Bounds) -> Iterator[Sets]:
    """The chain's covers within the bounds, until one has a set that is too large already."""
    for step, cover in enumerate(chain):
        if step and cover.sizes.max() > bounds.largest:
            return
        yield consolidate(cover, graph, bounds.smallest)
