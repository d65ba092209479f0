"""How the other tools cluster, rebuilt on igraph's Leiden."""

import random

import igraph
import numpy as np
from scipy.sparse import triu

from bibclust.cluster.graph import Graph
from bibclust.cluster.levels import without_small
from bibclust.cluster.similarity import votes

PEERS = ["Direct, CPM", "Direct, modularity", "Coupling, modularity"]


def peer_method(name, corpus):
    """A function from a rough cluster size and a seed to a cluster for each record.

    "Direct, CPM" is the CWTS way and "Coupling, modularity" VOSviewer's. As in bibclust, clusters
    under 5 join their densest neighbour.
    """
    cites = corpus.citation_matrix
    if name == "Coupling, modularity":
        half = triu(cites @ cites.T, 1, format="csr")
        adjacency = half + half.T
    else:
        links = cites[:, : corpus.record_count]
        adjacency = (links + links.T).sign()
    if name == "Direct, CPM":
        adjacency = votes(adjacency) + votes(adjacency).T
    edges = triu(adjacency, 1)
    network = igraph.Graph(corpus.record_count, np.column_stack([edges.row, edges.col]))
    network.es["weight"] = edges.data.tolist()

    def cluster(size, seed=0):
        random.seed(seed)
        if name == "Direct, CPM":
            found = network.community_leiden("CPM", "weight", 0.5 / size)
        else:
            found = network.community_leiden("modularity", "weight", 0.3 * len(network.vs) / size)
        clusters = np.array(found.membership)
        return without_small(Graph.of(adjacency).reduced(clusters), 5)[clusters]

    return cluster
