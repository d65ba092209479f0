"""A project's networks of documents, clusters and authors.

`cluster_id` and `top` select nodes, and every link between those is kept. Nothing else is left out:
a network past the limits is refused.
"""

from typing import TYPE_CHECKING

import polars as pl
import polars.selectors as cs

from bibclust.errors import InputError, LimitError
from bibclust.export.bylines import surname_first
from bibclust.export.networks import Network
from bibclust.export.text import one_line
from bibclust.project.export_tables import records_of

if TYPE_CHECKING:
    from bibclust.project import Project

MOST_NODES = 100_000
MOST_LINKS = 1_000_000

_RELATIONS = ("citations", "coupling", "cocitation")
_ROWS_AT_ONCE = 200


def document_network(
    project: "Project",
    cluster_id: int | None = None,
    top: int | None = None,
    level: int | None = None,
    cited_works: bool = False,
    by: str = "citations",
) -> Network:
    """Records, and on request the works that they cite.

    They are linked `by` their "citations", by "coupling" (the references that two share) or by
    "cocitation" (the records that cite both).
    """
    if by not in _RELATIONS:
        raise InputError(f"--by must be one of {', '.join(_RELATIONS)}, not {by!r}.")
    if cited_works and by == "coupling":
        raise InputError("Works that are only cited have no references to be coupled by.")
    level = _colour_level(project, level, cluster_id)
    ids = records_of(project, cluster_id)["doc_id"]
    if cited_works:
        cited = project.citations.filter(pl.col("citing_id").is_in(ids.implode()))["cited_id"]
        ids = pl.concat([ids, cited.filter(cited >= project.corpus.record_count).unique()])
    counts = pl.DataFrame({"id": ids, "count": project.local_citations[ids.to_numpy()]})
    ids = _selected(counts, top, "count")["id"]
    links = _document_links(project, ids, by)
    rows = project.describe(ids.to_frame("doc_id"))
    surname = surname_first(pl.col("first_author")).str.split(",").list.first()
    nodes = rows.select(
        pl.col("doc_id").alias("id"),
        pl.coalesce(pl.format("{} ({})", surname, "year"), "name", "key").alias("label"),
        pl.col("name").alias("title"),
        pl.col("key").alias("source_key"),  # GEXF's writer keeps "key" for itself
        *("doi", "url", "first_author", "year", "venue", "is_record", "local_citations"),
        global_citations="times_cited",
        cluster_id=project.primary_clusters(level).gather(ids, null_on_oob=True),
    )
    if _is_drawn(project) and not cited_works:
        nodes = nodes.hstack(project.layout[ids]["x", "y"])
    weights = "local_citations", "global_citations"
    return Network(
        "Documents", _named(project, nodes), links, by == "citations", weights, ("year",)
    )


def cluster_network(
    project: "Project", cluster_id: int | None = None, top: int | None = None, level: int = 0
) -> Network:
    """The clusters of a level, linked by the number of citations between their records."""
    project.check_level(level)
    clusters, above = project.clusters.filter(level=level), project.main_level
    if cluster_id is not None:
        above = project.cluster(cluster_id)["level"]
        if above <= level:
            raise InputError(f"Cluster {cluster_id} has no clusters of level {level} under it.")
        clusters = clusters.filter(_lifted(project, clusters["cluster_id"], above) == cluster_id)
        above -= 1
    nodes = _selected(clusters.rename({"cluster_id": "id", "size": "papers"}), top, "papers")
    citations = project.citations.filter(pl.col("cited_id") < project.corpus.record_count)
    source, target = map(project.primary_clusters(level).gather, citations)
    links = pl.DataFrame({"source": source, "target": target})
    links = links.filter(source != target).group_by("source", "target").agg(weight=pl.len())
    links = _between(links.sort("source", "target"), nodes["id"])
    extras = [project.trends(level).clusters["cluster_id", "mean_year", "growth"]]
    if _is_drawn(project):
        extras.append(project.cluster_places["cluster_id", "x", "y"])
    for extra in extras:
        nodes = nodes.join(
            extra, left_on="id", right_on="cluster_id", how="left", maintain_order="left"
        )
    nodes = _named(project, nodes.with_columns(cluster_id=_lifted(project, nodes["id"], above)))
    return Network("Clusters", nodes, links, True, ("papers",), ("mean_year", "growth"))


def author_network(
    project: "Project",
    cluster_id: int | None = None,
    top: int | None = None,
    level: int | None = None,
) -> Network:
    """The authors of records, linked by co-authorship anywhere in the collection."""
    level = _colour_level(project, level, cluster_id)
    bylines = project.authorships.join(records_of(project, cluster_id), on="doc_id", how="semi")
    counts = bylines.drop_nulls("author_id").group_by(id="author_id").len()
    ids = _selected(counts, top, "len")["id"]
    links = _between(
        project.coauthorship.rename({"source_id": "source", "target_id": "target"}), ids
    )
    authors = project.authors[ids]
    weights = "papers", "local_citations", "global_citations", "h_index"
    scores = "first_year", "last_year", "mncs"
    nodes = authors.select(
        pl.col("author_id").alias("id"),
        pl.col("name").alias("label"),
        *("orcid", *weights, *scores),
        cluster_id=_lifted(project, authors["main_cluster_id"], level),
    )
    return Network("Authors", _named(project, nodes), links, False, weights, scores)


NETWORKS = {
    "document-network": document_network,
    "cluster-network": cluster_network,
    "author-network": author_network,
}


def _document_links(project: "Project", ids: pl.Series, by: str) -> pl.DataFrame:
    if by == "citations":
        links = project.citations.select(source="citing_id", target="cited_id")
        return _between(links, ids).with_columns(weight=1)
    matrix, chosen = project.corpus.citation_matrix, ids.to_numpy()
    rows = matrix[chosen] if by == "coupling" else matrix[:, chosen].T.tocsr()
    columns, parts, count = rows.T.tocsr(), [], 0
    # In slices, so that a work cited by everything is refused before all its pairs are made.
    for start in range(0, max(len(ids), 1), _ROWS_AT_ONCE):
        shared = (rows[start : start + _ROWS_AT_ONCE] @ columns).tocoo()
        ends = {"source": chosen[start + shared.row], "target": chosen[shared.col]}
        pairs = pl.DataFrame(ends | {"weight": shared.data.astype(int)})
        parts.append(pairs.filter(pl.col("source") < pl.col("target")))
        _check_size(count := count + parts[-1].height, MOST_LINKS, "links or more")
    return pl.concat(parts).sort("source", "target")


def _colour_level(project: "Project", level: int | None, cluster_id: int | None) -> int:
    if level is None:
        return project.main_level if cluster_id is None else 0
    project.check_level(level)
    return level


def _is_drawn(project: "Project") -> bool:
    """Only a small part of a larger collection is exported, which is not worth its whole map."""
    return project.corpus.record_count <= MOST_NODES


def _selected(nodes: pl.DataFrame, top: int | None, merit: str) -> pl.DataFrame:
    if top is not None:
        if top < 1:
            raise InputError("--top must be 1 or more.")
        nodes = nodes.top_k(min(top, nodes.height), by=[merit, "id"], reverse=[False, True])
    _check_size(nodes.height, MOST_NODES, "nodes")
    return nodes.sort("id")


def _between(links: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    links = links.filter(pl.all_horizontal(pl.col("source", "target").is_in(ids.implode())))
    _check_size(links.height, MOST_LINKS, "links")
    return links


def _check_size(count: int, most: int, things: str) -> None:
    if count > most:
        raise LimitError(
            f"This network has {count:,} {things}, and the limit is {most:,}. Select a part with "
            "--cluster or --top. The tables `citations` and `coauthorship` hold every link."
        )


def _lifted(project: "Project", cluster_ids: pl.Series, level: int) -> pl.Series:
    """Each cluster's ancestor at `level`, or the cluster itself if it is no finer than that."""
    for finer in range(level):
        steps = project.clusters.filter(level=finer)
        cluster_ids = cluster_ids.replace(steps["cluster_id"], steps["parent_id"])
    return cluster_ids


def _named(project: "Project", nodes: pl.DataFrame) -> pl.DataFrame:
    labels = project.clusters.select("cluster_id", cluster="label")
    return (
        nodes.join(labels, on="cluster_id", how="left", maintain_order="left")
        .with_columns(one_line(cs.string()), cs.float().cast(pl.Float64).fill_nan(None).round(6))
        .with_columns(pl.col("label").fill_null(pl.col("id").cast(pl.String)))
    )
