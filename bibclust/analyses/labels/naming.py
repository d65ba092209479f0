"""Choosing each cluster's label from its phrases."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from bibclust.analyses.labels.casing import usual_case
from bibclust.analyses.labels.phrases import Phrases, find_phrases
from bibclust.cluster.neighbours import strongest
from bibclust.core.arrays import Sparse, in_threads, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree

_CANDIDATES = 14
_LENGTH_BONUS = np.array([0, 1.0, 2.1, 2.5])
_WEAKEST_THIRD = 0.25  # of the first phrase's score; a weaker one would only mislead
_ROOT = 6  # letters that make two stems one word: "agricultur", "agriculturist"
_ENDING = 5

Candidate = tuple[str, list[str], float]
"""A phrase's spelling, stems and score."""


def label_clusters(corpus: Corpus, tree: ClusterTree) -> pl.DataFrame:
    """A `label` for each `cluster_id`, unique within its level.

    A cluster with no words is named after its most-cited record.
    """
    candidates = _candidates(corpus, tree)
    wordless = [i for i in tree.clusters["cluster_id"].to_list() if i not in candidates]
    papers = _most_cited(corpus, tree, wordless)
    taken: set[tuple[int, frozenset[str]]] = set()
    chosen = {}
    # Larger clusters come first, and so have first call on a label.
    for cluster_id, level in tree.clusters.select("cluster_id", "level").iter_rows():
        ranked = _distinct(candidates.get(cluster_id, [])) or [(f"Around {papers[cluster_id]}", 1)]
        options = _labels(cluster_id, ranked)
        chosen[cluster_id] = next(o for o in options if (level, frozenset(o)) not in taken)
        taken.add((level, frozenset(chosen[cluster_id])))
    case = usual_case(corpus, {phrase for i in candidates for phrase in chosen[i]})
    labels = [_capitalised("; ".join(case.get(p, p) for p in parts)) for parts in chosen.values()]
    return pl.DataFrame(
        [list(chosen), labels], schema={"cluster_id": ID, "label": pl.String}, orient="col"
    )


def _distinct(candidates: list[Candidate]) -> list[tuple[str, float]]:
    """The phrases that share no word with a better one, and their scores."""
    said: list[str] = []
    roots: set[str] = set()
    distinct = []
    for spelling, stems, score in candidates:
        parts = [part for stem in stems for part in stem.split("-")]
        own = {part[:_ROOT] for part in parts}
        # "wreck" adds nothing to "shipwreck".
        is_ending = len(parts[0]) >= _ENDING and any(word.endswith(parts[0]) for word in said)
        if roots.isdisjoint(own) and not is_ending:
            said, roots = said + parts, roots | own
            distinct.append((spelling, score))
    return distinct


def _labels(cluster_id: int, ranked: list[tuple[str, float]]) -> Iterator[list[str]]:
    """Labels in order of preference, as lists of phrases. The last is unique."""
    phrases = [phrase for phrase, _ in ranked]
    has_third = len(ranked) > 2 and ranked[2][1] >= _WEAKEST_THIRD * ranked[0][1]
    yield phrases[: 3 if has_third else 2]
    for other in [*phrases[2:], f"cluster {cluster_id}"]:
        yield [*phrases[:2], other]


def _capitalised(label: str) -> str:
    return label[0].upper() + label[1:] if label.split()[0].islower() else label  # not "mRNA"


def _candidates(corpus: Corpus, tree: ClusterTree) -> dict[int, list[Candidate]]:
    if not tree.depth or (corpus.keywords.is_empty() and corpus.records["title"].is_null().all()):
        return {}
    phrases = find_phrases(corpus)
    levels = in_threads(lambda level: _best(phrases, tree, level).tocoo(), range(tree.depth))
    spelled = phrases.spelled(np.concatenate([best.col for best in levels]))
    candidates: dict[int, list[Candidate]] = {}
    for best in levels:
        cells = zip(best.row.tolist(), best.col.tolist(), best.data.tolist(), strict=True)
        for cluster_id, phrase, score in cells:
            candidates.setdefault(cluster_id, []).append((*spelled[phrase], score))
    return candidates


def _best(phrases: Phrases, tree: ClusterTree, level: int) -> Sparse:
    """Each cluster's best phrases, in order: frequent in it, rare outside it, and well formed."""
    records = phrases.uses.shape[0]
    members = tree.matrix(records, level)
    counts = members @ phrases.uses
    cluster = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
    # A phrase of one record names a cluster only if no two of its records share one.
    is_shared = counts.data > 1
    has_shared = np.bincount(cluster[is_shared], minlength=counts.shape[0]) > 0
    kept = is_shared | ~has_shared[cluster]
    cluster, phrase, count = cluster[kept], counts.indices[kept], counts.data[kept]
    size = members.sum(axis=1)[cluster]
    outside = (phrases.uses.sum(axis=0)[phrase] - count + 1) / (records - size + 1)
    # The words that the collection was searched by are everywhere, and score next to nothing.
    contrast = np.log(np.maximum(count / size / outside, 1.05)) ** 1.2
    shape = phrases.form[phrase] * _LENGTH_BONUS[phrases.lengths[phrase]]
    scores = sparse(
        cluster, phrase, counts.shape, np.maximum(count - 0.9, count / 10) * contrast * shape
    )
    return strongest(scores, _CANDIDATES)


def _most_cited(corpus: Corpus, tree: ClusterTree, clusters: list[int]) -> dict[int, str]:
    """For each of the clusters, a short name of its most-cited record; of equals, the first."""
    if not clusters:
        return {}
    cited = np.bincount(corpus.citations["cited_id"].to_numpy(), minlength=corpus.record_count)
    members = tree.memberships.filter(pl.col("cluster_id").is_in(clusters))
    best = (
        members.with_columns(cited=cited[members["doc_id"].to_numpy()])
        .group_by("cluster_id")
        .agg(pl.col("doc_id").get(pl.col("cited").arg_max()))
    )
    name = pl.coalesce(pl.concat_str("first_author", "year", separator=" "), "key")
    names = corpus.documents[best["doc_id"]].select(name).to_series()
    return dict(zip(best["cluster_id"], names, strict=True))
