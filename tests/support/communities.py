"""Small collections and graphs whose right clusters are known."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from support.corpora import make_corpus

TOPICS = ["glacier moraine ice", "violin sonata bow", "enzyme protein fold", "tariff trade export"]


def planted(topics=4, size=10, references=True, titles=False, **tables):
    """Record i is on topic i // size. It cites 5 of its topic's 8 works, and has its words."""
    random, records = np.random.default_rng(0), topics * size
    links = [
        (record, records + 8 * (record // size) + int(work))
        for record in range(records if references else 0)
        for work in random.choice(8, 5, replace=False)
    ]
    words = [TOPICS[record // size] for record in range(records)] if titles else None
    return make_corpus(records, links, 8 * topics if references else 0, words, **tables)


def all_free(corpus):
    return np.ones(corpus.documents.height, bool)


def groups(tree, level=0):
    """The members of each cluster of a level, in order."""
    ids = tree.clusters.filter(level=level)["cluster_id"]
    return sorted(sorted(tree.members(cluster_id)) for cluster_id in ids)


def blocks(count, size):
    return [list(range(start, start + size)) for start in range(0, count * size, size)]


def listed(sets):
    """Sets in a form that can be compared, repeats included."""
    return sorted(map(sorted, sets))


def random_graphs(most=14):
    densities, seeds = st.floats(0.05, 0.95), st.integers(0, 10**6)
    return st.builds(nx.gnp_random_graph, st.integers(0, most), densities, seeds)
