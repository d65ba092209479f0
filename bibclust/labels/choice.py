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
_LENGTH_BONUS = {1: 1.0, 2: 2.1, 3: 2.5}
_WEAKEST_THIRD = 0.25  # of the first phrase's score; a weaker one would only mislead
_ROOT = 6  # letters that make two stems one word: "agricultur", "agriculturist"

Candidate = tuple[list[str], list[str | None], float]
"""A phrase's words, stems and score."""


def label_clusters(corpus: Corpus, tree: ClusterTree) -> pl.DataFrame:
    """A `label` for each `cluster_id`, unique within its level.

    A cluster with no words is named after its most-cited record.
    """
    candidates = _candidates(corpus, tree)
    wordless = tree.memberships.filter(~pl.col("cluster_id").is_in(list(candidates)))
    anchors = _anchors(corpus, wordless)
    taken: set[tuple[int, frozenset[str]]] = set()
    chosen = {}
    # Larger clusters come first, and so have first call on a label.
    for cluster_id, level in tree.clusters.select("cluster_id", "level").iter_rows():
        ranked = _distinct(candidates.get(cluster_id, [])) or [(f"Around {anchors[cluster_id]}", 1)]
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
    roots: set[str] = set()
    distinct = []
    for words, stems, score in candidates:
        own = {part[:_ROOT] for stem in filter(None, stems) for part in stem.split("-")}
        if roots.isdisjoint(own):
            roots |= own
            distinct.append((" ".join(words), score))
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
    frequency = (count - 0.9) / size * pl.col("weight") / count
    score = frequency * (1 + inside / outside).log() ** 1.2 * pl.col("form") * bonus
    return (
        phrases.uses.join(members, on="doc_id")
        .group_by("cluster_id", "phrase")
        .agg(pl.col("weight").cast(pl.UInt32).sum(), count=pl.len())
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
