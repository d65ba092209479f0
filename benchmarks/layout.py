"""How well the map keeps related papers together, beside igraph's layouts of the same graph."""

import random

import igraph
import numpy as np
from scipy.sparse import triu
from scipy.spatial import KDTree

import bibclust
from benchmarks.collections import project
from benchmarks.harness import print_table, timed
from bibclust.analyses.layout.placement import lay_out
from bibclust.cluster import neighbours
from bibclust.cluster.features import record_features
from bibclust.cluster.similarity import similarity_graph
from bibclust.text import record_terms

NEAREST = 10
PEERS = {
    "igraph DrL": lambda graph: graph.layout_drl(weights="weight"),
    "igraph Fruchterman–Reingold": lambda graph: graph.layout_fruchterman_reingold(
        weights="weight"
    ),
}


def scores(points, strongest, leaves):
    """The share of strongest ties that are nearest on the map, and of nearest in one cluster."""
    nearest = KDTree(points).query(points, NEAREST + 1)[1][:, 1:]
    kept = strongest[np.repeat(np.arange(len(points)), NEAREST), nearest.ravel()]
    return np.count_nonzero(kept) / strongest.nnz, float(
        (leaves[nearest] == leaves[:, None]).mean()
    )


def rows_for(name, peers):
    opened = bibclust.load(project(name))
    corpus, count = opened.corpus, opened.corpus.record_count
    similarity = similarity_graph(
        record_features(corpus, record_terms(corpus), np.ones(count, bool))
    )
    strongest = neighbours.strongest(similarity, NEAREST)
    leaves = opened.tree.primary(0, count)
    seconds, points = timed(lambda: lay_out(similarity, opened.tree, 0).to_numpy(), repeats=2)
    yield name, count, "bibclust", seconds, *scores(points, strongest, leaves)
    edges = triu(strongest + strongest.T).tocoo()
    weights = {"weight": (edges.data / edges.data.mean()).tolist()}
    graph = igraph.Graph(count, np.column_stack([edges.row, edges.col]), edge_attrs=weights)
    for peer in peers:
        random.seed(0)
        seconds, layout = timed(lambda peer=peer: PEERS[peer](graph))
        yield name, count, peer, seconds, *scores(np.array(layout.coords), strongest, leaves)


def main():
    rows = [
        *rows_for("demo", PEERS),
        *rows_for("vis", PEERS),
        *rows_for("archaeology", list(PEERS)[1:]),
    ]
    header = ["Collection", "Papers", "Layout", "Seconds", "Ties kept", "Same cluster"]
    print_table("Map layout", header, rows)


if __name__ == "__main__":
    main()
