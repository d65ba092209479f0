"""Multilevel classification from the cliques of similarity graphs (Osteen 1972)."""

from bibclust.cluster.cliques.covers import cover, cover_chain, joining_level
from bibclust.cluster.cliques.derivation import Class, derive
from bibclust.cluster.cliques.edge_adding import add_edges
from bibclust.cluster.cliques.graphs import (
    SimilarityGraph,
    first_threshold,
    mutual_neighbours,
    similarity_graph,
    threshold_graph,
)
from bibclust.cluster.cliques.method import cluster
from bibclust.cluster.cliques.neighbourhood import find_cliques
from bibclust.cluster.cliques.sets import Sets
from bibclust.cluster.cliques.typicality import distance, most_typical, pair_distance
from bibclust.cluster.cliques.value import (
    Bounds,
    best_stages,
    cost_bounds,
    cover_value,
    homogeneity,
    interval_weight,
    search_cost,
)

__all__ = [
    "Bounds",
    "Class",
    "Sets",
    "SimilarityGraph",
    "add_edges",
    "best_stages",
    "cluster",
    "cost_bounds",
    "cover",
    "cover_chain",
    "cover_value",
    "derive",
    "distance",
    "find_cliques",
    "first_threshold",
    "homogeneity",
    "interval_weight",
    "joining_level",
    "most_typical",
    "mutual_neighbours",
    "pair_distance",
    "search_cost",
    "similarity_graph",
    "threshold_graph",
]
