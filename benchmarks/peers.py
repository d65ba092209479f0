"""How others cluster, on igraph's Leiden: by links as the usual tools do, and by text too.

Each peer takes a corpus, and gives a function from a rough cluster size and a seed to a partition.
"""

import random
from functools import lru_cache

import igraph
import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, eye_array, triu, vstack
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer

_BLOCK = 1000  # rows of a dense matrix of cosines


def direct_cpm(corpus):
    """The CWTS way: direct citations, each record's weighing 1 in all."""
    return _leiden(_both_ways(_normalised(_direct(corpus))), "CPM")


def direct_modularity(corpus):
    return _leiden(_direct(corpus), "modularity")


def coupling_modularity(corpus):
    """The VOSviewer way."""
    cites = corpus.citation_matrix
    return _leiden(_both_ways(triu(cites @ cites.T, 1)), "modularity")


def neighbours_added(corpus):
    """Each record's 20 nearest by text and its 20 nearest by coupling, each set weighing 1."""
    return _leiden(_both_ways(sum(_normalised(top) for _, top in _cosines(corpus))), "CPM")


def cosines_added(corpus):
    """Each record's 150 nearest by the sum of the two cosines, each over its mean top-20 value."""
    scaled = [(vectors, 1 / top.data.mean()) for vectors, top in _cosines(corpus)]
    return _leiden(_both_ways(_nearest(scaled, 150)), "CPM")


BY_LINKS = [direct_cpm, direct_modularity, coupling_modularity]
BY_TEXT_TOO = [neighbours_added, cosines_added]


@lru_cache(maxsize=1)
def _cosines(corpus):
    """The records' unit vectors by coupling and by text, each with its 20 nearest neighbours."""
    cites = corpus.citation_matrix
    spaces = [TfidfTransformer().fit_transform(cites + eye_array(*cites.shape, dtype=np.float32))]
    records = corpus.records.join(corpus.abstracts, on="doc_id", how="left", maintain_order="left")
    if records["title"].count():
        texts = records.select(pl.concat_str("title", "abstract", separator=" ", ignore_nulls=True))
        words = TfidfVectorizer(
            stop_words="english", ngram_range=(1, 2), min_df=2, sublinear_tf=True, dtype=np.float32
        )
        spaces.append(words.fit_transform(texts.to_series()))
    return [(vectors, _nearest([(vectors, 1)], 20)) for vectors in map(csr_array, spaces)]


def _nearest(spaces, count):
    """Each row's `count` highest sums of weighted cosines with other rows."""
    blocks = []
    for start in range(0, spaces[0][0].shape[0], _BLOCK):
        sums = sum(w * (v[start : start + _BLOCK] @ v.T).toarray() for v, w in spaces)
        np.fill_diagonal(sums[:, start:], 0)
        np.put_along_axis(sums, np.argpartition(-sums, count)[:, count:], 0, axis=1)
        blocks.append(csr_array(sums))
    return vstack(blocks, "csr")


def _direct(corpus):
    return _both_ways(corpus.citation_matrix[:, : corpus.record_count]).sign()


def _both_ways(matrix):
    return csr_array(matrix + matrix.T)


def _normalised(matrix):
    return diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-30)) @ matrix


def _leiden(adjacency, objective):
    count, edges = adjacency.shape[0], triu(adjacency, 1)
    network = igraph.Graph(count, np.column_stack([edges.row, edges.col]))
    network.es["weight"] = edges.data.tolist()
    scale = 0.25 * adjacency.sum() / count if objective == "CPM" else 0.3 * count

    def cluster(size, seed=0):
        random.seed(seed)
        found = network.community_leiden(objective, "weight", float(scale / size))
        return _with_lone_records_joined(np.array(found.membership), adjacency)

    return cluster


def _with_lone_records_joined(partition, adjacency):
    """A record left alone joins the cluster to which it is most densely tied."""
    sizes, records = np.bincount(partition), np.arange(len(partition))
    lone = records[(sizes[partition] == 1) & (adjacency.sum(axis=1) > 0)]
    densities = adjacency[lone] @ csr_array((1 / sizes[partition], (records, partition)))
    # Its choice may be another lone record, so the choices are followed to their end.
    choices = partition[lone], densities.argmax(axis=1) if len(lone) else lone
    joins = csr_array((np.ones(len(lone)), choices), shape=(len(sizes), len(sizes)))
    return connected_components(joins, directed=False)[1][partition]
