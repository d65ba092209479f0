"""Where the records and clusters of a study lie on its map."""

import numpy as np
import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.layout.neighbours import neighbouring_clusters
from bibclust.analyses.layout.placement import lay_out
from bibclust.analyses.study import Needs, Study, derived, stored, terms
from bibclust.cluster.features import record_features
from bibclust.cluster.similarity import similarity_graph
from bibclust.core.cache import Tables
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree

_LARGE = 200_000  # records; comparing their texts would take most of the layout's time


def points(study: Study) -> pl.DataFrame:
    """Each record's `doc_id` with its `x` and `y` on the map, from -1 to 1."""
    return study.scope.keep(_laid_out(study)["points"].whole())


@derived(Needs.DECISIONS | Needs.SCOPE)
def cluster_places(study: Study) -> pl.DataFrame:
    """`clusters`, with the `x` and `y` of each one's middle on the map."""
    places = _laid_out(study)["places"].whole()
    return hierarchy.clusters(study).join(places, on="cluster_id", maintain_order="left")


def neighbours(study: Study, cluster_id: int) -> pl.DataFrame:
    """The clusters most tied to one, with their `share` of its ties, `cites` and `cited_by`."""
    hierarchy.cluster(study, cluster_id)
    ties = _laid_out(study)["neighbours"].whole().filter(cluster_id=cluster_id)
    others = ties.drop("cluster_id").rename({"neighbour_id": "cluster_id"})
    return others.join(hierarchy.clusters(study), on="cluster_id", maintain_order="left")


@stored()
def _laid_out(study: Study) -> Tables:
    corpus, tree = study.corpus, study.tree
    count, citing = corpus.record_count, corpus.citations["citing_id"].n_unique()
    citations_suffice = count > _LARGE and citing > 0.9 * count
    has_text = study.snapshot.notes["parameters"]["text"] and not citations_suffice
    words = terms(study) if has_text else None
    doc_ids = pl.int_range(count, dtype=ID, eager=True)
    if count > _LARGE:  # renumbered, so that neighbours in the tree are neighbours in memory
        order = tree.record_order(count)
        corpus, words = corpus.part(order), words and words.rows(order)
        rows = doc_ids.clone().scatter(order, doc_ids)
        members = tree.memberships.with_columns(doc_id=rows.gather(tree.memberships["doc_id"]))
        tree, doc_ids = ClusterTree(tree.clusters, members), doc_ids.gather(order)
    similarity = similarity_graph(record_features(corpus, words, np.ones(count, np.bool_)))
    placed = lay_out(similarity, tree, study.seed)
    members = tree.memberships.select("cluster_id").hstack(placed[tree.memberships["doc_id"]])
    return {
        "points": doc_ids.to_frame("doc_id").hstack(placed).sort("doc_id"),
        "places": members.group_by("cluster_id").median().sort("cluster_id"),
        "neighbours": neighbouring_clusters(corpus, tree, similarity),
    }
