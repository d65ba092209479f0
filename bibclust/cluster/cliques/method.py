"""From a corpus to a cluster tree by way of cliques."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bibclust.cluster.cliques.derivation import Class, derive
from bibclust.cluster.cliques.graphs import similarity_graph
from bibclust.cluster.settings import CliqueOptions
from bibclust.cluster.term_vectors import (
    blend,
    presence,
    term_vectors,
)
from bibclust.core.arrays import Bools, Ints, Sparse
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.errors import InputError
from bibclust.progress import announce


def cluster(
    corpus: Corpus,
    free: Bools,
    options: CliqueOptions,
    *,
    sizes: Sequence[int] | None = None,
    text: bool = True,
) -> ClusterTree:
    """The tree of the `free` records. Nothing in the method is random."""
    announce("Finding related papers")
    free = free[: corpus.record_count]
    vectors = _vectors(corpus, free, options, text)
    # A class holds only some of a document's neighbours, so more are found than it will use.
    graph = similarity_graph(vectors, options.similarity, 2 * options.neighbours or None)
    related = np.flatnonzero(graph.degrees)
    root = derive(graph.among(related), options, sizes)
    return _tree(root, np.flatnonzero(free)[related])


def _vectors(corpus: Corpus, free: Bools, options: CliqueOptions, text: bool) -> Sparse:
    terms = options.terms
    if not text and terms in ("keywords", "words"):
        raise InputError(f"--terms {terms} needs the records' text; leave out --no-text.")
    if terms == "keywords" and corpus.record_count and corpus.keywords.is_empty():
        raise InputError("--terms keywords needs keywords, and no record has any; try words.")
    binary, words = term_vectors(corpus, terms, text=text)
    return (blend if options.similarity == "cosine" else presence)(binary, words, free)


def _tree(root: Class, records: Ints) -> ClusterTree:
    classes = list(root.children or [root])
    parents, leaves = [-1] * len(classes), []
    for node, one in enumerate(classes):  # the list grows as it is read
        classes += one.children
        parents += [node] * len(one.children)
        if not one.children:
            leaves.append(node)
    memberships = pl.DataFrame(
        {
            "doc_id": records[np.concatenate([classes[node].members for node in leaves])],
            "node": np.repeat(leaves, [len(classes[node].members) for node in leaves]),
            "is_primary": np.concatenate([classes[node].is_primary for node in leaves]),
        }
    )
    return ClusterTree.from_nodes(np.array(parents), memberships)
