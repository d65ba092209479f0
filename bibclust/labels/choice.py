"""Choosing each cluster's label from its phrases."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from bibclust.corpus import Corpus
from bibclust.labels.casing import usual_case
from bibclust.labels.phrases import Phrases, find_phrases
from bibclust.schema import ID
from bibclust.tree import ClusterTree

_CANDIDATES = 14
_PHRASES = 3
_LENGTH_BONUS = {1: 1.0, 2: 2.6, 3: 3.2}
_WEAKEST_THIRD = 0.25  # of the first phrase's score; a weaker one would only mislead
_ROOT = 6  # letters that make two stems one word: "agricultur", "agriculturist"


def label_clusters(corpus: Corpus, tree: ClusterTree) -> pl.DataFrame:
    """A `label` for each `cluster_id`, unique within its level.

    A cluster with no words is named after its most-cited record.
    """
    candidates = _candidates(corpus, tree)
    case = usual_case(corpus) if candidates else {}
    anchors = _anchors(
        corpus, tree.memberships.filter(~pl.col("cluster_id").is_in(list(candidates)))
    )
    taken: set[tuple[int, frozenset[str]]] = set()
    labels = []
    # Larger clusters come first, and so have first call on a label.
    for cluster_id, level in tree.clusters.select("cluster_id", "level").iter_rows():
        for parts in _labels(cluster_id, candidates.get(cluster_id, []), anchors, case):
            key = level, frozenset(part.casefold() for part in parts)
            if key not in taken:
                break
        taken.add(key)
        label = "; ".join(parts)
        labels.append(
            (cluster_id, label[0].upper() + label[1:] if parts[0].split()[0].islower() else label)
        )
    return pl.DataFrame(labels, schema={"cluster_id": ID, "label": pl.String}, orient="row")


Candidate = tuple[list[str], list[str], float]
"""A phrase's words, stems and score."""


def _labels(
    cluster_id: int, candidates: list[Candidate], anchors: dict[int, str], case: dict[str, str]
) -> Iterator[list[str]]:
    """Labels in order of preference, as lists of phrases. The last is unique."""
    roots: set[str] = set()
    distinct: list[tuple[str, float]] = []
    for words, stems, score in candidates:
        own = {part[:_ROOT] for stem in stems for part in stem.split("-")}
        if roots.isdisjoint(own):
            roots |= own
            distinct.append((" ".join(case.get(word, word) for word in words), score))
    phrases = [phrase for phrase, _ in distinct] or [f"Around {anchors[cluster_id]}"]
    has_third = len(distinct) >= _PHRASES and distinct[2][1] >= _WEAKEST_THIRD * distinct[0][1]
    yield phrases[: _PHRASES if has_third else _PHRASES - 1]
    for other in phrases[_PHRASES - 1 :]:
        yield [*phrases[: _PHRASES - 1], other]
    yield [*phrases[: _PHRASES - 1], f"cluster {cluster_id}"]


def _candidates(corpus: Corpus, tree: ClusterTree) -> dict[int, list[Candidate]]:
    if corpus.keywords.is_empty() and corpus.records["title"].is_null().all():
        return {}
    phrases = find_phrases(corpus)
    levels = [_best(phrases, tree, level, corpus.record_count) for level in range(tree.depth)]
    candidates: dict[int, list[Candidate]] = {}
    for best in levels:
        rows = phrases.spelled(best).select("cluster_id", "words", "stems", "score")
        for cluster_id, words, stems, score in rows.iter_rows():
            candidates.setdefault(cluster_id, []).append((words, stems, score))
    return candidates


def _best(phrases: Phrases, tree: ClusterTree, level: int, record_count: int) -> pl.DataFrame:
    """Each cluster's best phrases: frequent in it, rare outside it, and well formed."""
    members = tree.memberships.filter(level=level).select("doc_id", "cluster_id")
    count, size = pl.col("count"), pl.col("size")
    inside = count / size
    outside = (pl.col("records") - count + 1) / (record_count - size + 1)
    bonus = pl.col("length").replace_strict(_LENGTH_BONUS, return_dtype=pl.Float64)
    score = (count - 0.9) / size * (1 + inside / outside).log() ** 1.5 * pl.col("form") * bonus
    return (
        phrases.uses.join(members, on="doc_id")
        .group_by("cluster_id", "phrase")
        .agg(count=pl.len())
        # A phrase of one record names a cluster only if no two of its records share one.
        .filter((count > 1) | (count.max().over("cluster_id") == 1))
        .join(phrases.phrases, on="phrase")
        .join(tree.clusters, on="cluster_id")
        .select("cluster_id", "token", "length", score=score)
        .sort("cluster_id", "score", "token", "length", descending=[False, True, False, True])
        .filter(pl.int_range(pl.len()).over("cluster_id") < _CANDIDATES)
    )


def _anchors(corpus: Corpus, memberships: pl.DataFrame) -> dict[int, str]:
    """For each cluster, a short name of its most-cited record."""
    if memberships.is_empty():
        return {}
    cited = np.bincount(corpus.citations["cited_id"].to_numpy(), minlength=corpus.record_count)
    best = (
        memberships.with_columns(cited=cited[memberships["doc_id"].to_numpy()])
        .group_by("cluster_id")
        .agg(pl.col("doc_id").get(pl.col("cited").arg_max()))
    )
    name = pl.coalesce(pl.concat_str("first_author", "year", separator=" "), "key")
    return dict(
        zip(best["cluster_id"], corpus.documents[best["doc_id"]].select(name)[:, 0], strict=True)
    )
