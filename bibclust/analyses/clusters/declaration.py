"""The tables and the picture of the cluster tree."""

from collections.abc import Iterator

import polars as pl

from bibclust.analyses.analysis import FIGURE, TABLE, Analysis, Output, Section
from bibclust.analyses.clusters import contents, figures, hierarchy
from bibclust.analyses.records.description import as_html, describe
from bibclust.analyses.study import Study
from bibclust.export.report import Html, tag

_MOST_IN_REPORT = 600


def _clusters(study: Study, level: int | None = None) -> pl.DataFrame:
    clusters = study.at_level(hierarchy.clusters(study), level)
    typical = contents.representatives(study)
    papers = study.corpus.documents[typical["doc_id"]].select(
        typical["cluster_id"],
        representative_id="doc_id",
        representative_key="key",
        representative_title="title",
    )
    return clusters.join(papers, on="cluster_id", how="left", maintain_order="left")


def _memberships(study: Study, level: int | None = None) -> pl.DataFrame:
    return study.at_level(study.tree.memberships, level)


def _cited_memberships(study: Study, level: int | None = None) -> pl.DataFrame:
    return study.at_level(contents.cited_memberships(study), level)


def _section(study: Study) -> Iterator[Html]:
    if not study.tree.depth:
        return
    yield TILES.chart(study)
    clusters = _clusters(study).sort("level", "size", descending=True, maintain_order=True)
    shown = clusters.head(_MOST_IN_REPORT)
    caption = "Open a cluster for its most typical paper and its parts."
    if shown.height < clusters.height:
        caption += f" These are the {shown.height} broadest and largest of {clusters.height:,}."
    typical = describe(study.corpus, shown.select(doc_id="representative_id"))
    below: dict[int | None, list[Html]] = {}
    for row in reversed(shown.hstack(typical).to_dicts()):  # parts before their whole
        size = tag("small", row["size"], " papers" if row["size"] != 1 else " paper")
        item = tag(
            "details",
            tag("summary", size, row["label"]),
            tag("p", as_html(row), tag("small", f"Cluster {row['cluster_id']}")),
            *reversed(below.get(row["cluster_id"], [])),
        )
        below.setdefault(row["parent_id"], []).append(item)
    yield tag("div", tag("h3", "Clusters"), tag("p", caption, kind="note"), *reversed(below[None]))


TILES = Output(
    FIGURE,
    "tree-figure",
    figures.cluster_tiles,
    "Main topics",
    "A tile's area is its number of papers.",
)
ANALYSIS = Analysis(
    "Clusters",
    [
        Output(
            TABLE,
            "clusters",
            _clusters,
            "Clusters",
            "A row for each cluster, with its most typical paper.",
            "cluster_id parent_id level size label representative_id representative_key "
            "representative_title",
        ),
        Output(
            TABLE,
            "memberships",
            _memberships,
            "Papers in clusters",
            "A row for each record and cluster. A placed record has one primary row a level.",
            "doc_id cluster_id level is_primary",
        ),
        Output(
            TABLE,
            "cited-memberships",
            _cited_memberships,
            "Cited works in clusters",
            "A row for each cited work and cluster that it belongs to.",
            "doc_id cluster_id level",
        ),
        Output(
            TABLE,
            "unplaced",
            hierarchy.unplaced,
            "Unplaced papers",
            "A row for each record that is in no cluster.",
            "doc_id key doi title year is_record first_author venue volume issue first_page "
            "last_page article_number type language times_cited reference",
        ),
        Output(
            TABLE,
            "author-clusters",
            contents.author_clusters,
            "Author clusters",
            "A row for each author of two or more items of a cluster.",
            "cluster_id author_id name items records cited_works",
        ),
        TILES,
    ],
    Section("Topics", _section),
)
