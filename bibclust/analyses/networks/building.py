"""Networks of documents, clusters and authors.

`cluster_id` and `top` select nodes, and every link between those is kept. Nothing else is left out:
a network past the limits is refused.
"""

import polars as pl
import polars.selectors as cs

from bibclust.analyses.authors.author_statistics import author_statistics
from bibclust.analyses.authors.coauthors import coauthorship
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.hierarchy import records_of
from bibclust.analyses.layout import places
from bibclust.analyses.records.description import with_citations
from bibclust.analyses.study import Study, local_citations
from bibclust.analyses.trends import growth
from bibclust.errors import InputError, LimitError
from bibclust.export.bylines import surname_first
from bibclust.export.networks import Network
from bibclust.export.text import one_line

MOST_NODES = 100_000
MOST_LINKS = 1_000_000

_RELATIONS = ("citations", "coupling", "cocitation")
_ROWS_AT_ONCE = 200


def document_network(
    study: Study,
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
    level = _colour_level(study, level, cluster_id)
    ids = records_of(study, cluster_id)["doc_id"]
    if cited_works:
        cited = study.corpus.citations.filter(pl.col("citing_id").is_in(ids.implode()))["cited_id"]
        ids = pl.concat([ids, cited.filter(cited >= study.corpus.record_count).unique()])
    counts = pl.DataFrame({"id": ids, "count": local_citations(study)[ids.to_numpy()]})
    ids = _selected(counts, top, "count")["id"]
    links = _document_links(study, ids, by)
    rows = with_citations(study, ids.to_frame("doc_id"))
    surname = surname_first(pl.col("first_author")).str.split(",").list.first()
    nodes = rows.select(
        pl.col("doc_id").alias("id"),
        pl.coalesce(pl.format("{} ({})", surname, "year"), "name", "key").alias("label"),
        pl.col("name").alias("title"),
        pl.col("key").alias("source_key"),  # GEXF's writer keeps "key" for itself
        *("doi", "url", "first_author", "year", "venue", "is_record", "local_citations"),
        global_citations="times_cited",
        cluster_id=hierarchy.primary_clusters(study, level).gather(ids, null_on_oob=True),
    )
    if _is_drawn(study) and not cited_works:
        nodes = nodes.hstack(places.points(study.whole)[ids]["x", "y"])
    weights = "local_citations", "global_citations"
    return Network("Documents", _named(study, nodes), links, by == "citations", weights, ("year",))


def cluster_network(
    study: Study, cluster_id: int | None = None, top: int | None = None, level: int = 0
) -> Network:
    """The clusters of a level, linked by the number of citations between their records."""
    study.check_level(level)
    clusters, above = hierarchy.clusters(study).filter(level=level), hierarchy.main_level(study)
    if cluster_id is not None:
        above = hierarchy.cluster(study, cluster_id)["level"]
        if above <= level:
            raise InputError(f"Cluster {cluster_id} has no clusters of level {level} under it.")
        clusters = clusters.filter(_lifted(study, clusters["cluster_id"], above) == cluster_id)
        above -= 1
    nodes = _selected(clusters.rename({"cluster_id": "id", "size": "papers"}), top, "papers")
    citations = study.corpus.citations.filter(pl.col("cited_id") < study.corpus.record_count)
    source, target = map(hierarchy.primary_clusters(study, level).gather, citations)
    links = pl.DataFrame({"source": source, "target": target})
    links = links.filter(source != target).group_by("source", "target").agg(weight=pl.len())
    links = _between(links.sort("source", "target"), nodes["id"])
    extras = [growth.trends(study, level).clusters["cluster_id", "mean_year", "growth"]]
    if _is_drawn(study):
        extras.append(places.cluster_places(study)["cluster_id", "x", "y"])
    for extra in extras:
        nodes = nodes.join(
            extra, left_on="id", right_on="cluster_id", how="left", maintain_order="left"
        )
    nodes = _named(study, nodes.with_columns(cluster_id=_lifted(study, nodes["id"], above)))
    return Network("Clusters", nodes, links, True, ("papers",), ("mean_year", "growth"))


def author_network(
    study: Study,
    cluster_id: int | None = None,
    top: int | None = None,
    level: int | None = None,
) -> Network:
    """The authors of records, linked by co-authorship anywhere in the collection."""
    level = _colour_level(study, level, cluster_id)
    bylines = study.corpus.authorships.join(records_of(study, cluster_id), on="doc_id", how="semi")
    counts = bylines.drop_nulls("author_id").group_by(id="author_id").len()
    ids = _selected(counts, top, "len")["id"]
    links = _between(
        coauthorship(study).rename({"source_id": "source", "target_id": "target"}), ids
    )
    authors = author_statistics(study)[ids]
    weights = "papers", "local_citations", "global_citations", "h_index"
    scores = "first_year", "last_year", "mncs"
    nodes = authors.select(
        pl.col("author_id").alias("id"),
        pl.col("name").alias("label"),
        *("orcid", *weights, *scores),
        cluster_id=_lifted(study, authors["main_cluster_id"], level),
    )
    return Network("Authors", _named(study, nodes), links, False, weights, scores)


def _document_links(study: Study, ids: pl.Series, by: str) -> pl.DataFrame:
    if by == "citations":
        links = study.corpus.citations.select(source="citing_id", target="cited_id")
        return _between(links, ids).with_columns(weight=1)
    matrix, chosen = study.whole.corpus.citation_matrix, ids.to_numpy()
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


def _colour_level(study: Study, level: int | None, cluster_id: int | None) -> int:
    if level is None:
        return hierarchy.main_level(study) if cluster_id is None else 0
    study.check_level(level)
    return level


def _is_drawn(study: Study) -> bool:
    """Only a small part of a larger collection is exported, which is not worth its whole map."""
    return study.corpus.record_count <= MOST_NODES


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


def _lifted(study: Study, cluster_ids: pl.Series, level: int) -> pl.Series:
    """Each cluster's ancestor at `level`, or the cluster itself if it is no finer than that."""
    for finer in range(level):
        steps = hierarchy.clusters(study).filter(level=finer)
        cluster_ids = cluster_ids.replace(steps["cluster_id"], steps["parent_id"])
    return cluster_ids


def _named(study: Study, nodes: pl.DataFrame) -> pl.DataFrame:
    labels = hierarchy.clusters(study).select("cluster_id", cluster="label")
    return (
        nodes.join(labels, on="cluster_id", how="left", maintain_order="left")
        .with_columns(one_line(cs.string()), cs.float().cast(pl.Float64).fill_nan(None).round(6))
        .with_columns(pl.col("label").fill_null(pl.col("id").cast(pl.String)))
    )
