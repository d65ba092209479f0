"""The clusters on a taxonomy: the picture, coverage, one concept, and one cluster's placement."""

from dataclasses import replace
from typing import Any

import polars as pl
from dash import html

from bibclust.analyses.clusters.hierarchy import finest_level
from bibclust.analyses.taxonomy.diagram import MOST_DOTS
from bibclust.analyses.taxonomy.result import TaxonomyMap
from bibclust.dashboard.actions import Submission, action
from bibclust.dashboard.components.forms import action_form, button, drop_zone, field, pop_up, tick
from bibclust.dashboard.components.listings import SIZE, cluster_column
from bibclust.dashboard.components.tables import Heading, Listing, Row, table
from bibclust.dashboard.components.widgets import (
    Node,
    badge,
    box,
    card,
    chart,
    cluster_link,
    empty,
    figures,
    heading,
    level_switch,
    link,
    notice,
    tabs,
)
from bibclust.dashboard.view import View, address

_NARROWEST = 940  # pixels, below which the picture's labels shrink too far


def draw(view: View) -> Node:
    project = view.project
    if project.clusters.is_empty():
        return [heading("Taxonomy"), card(None, empty("There are no clusters to place"))]
    mapping, level = _mapping(view), _level(view)
    view = view.having(mapping=mapping.name)  # not a later one
    if view.text("cluster"):
        return _placement(view, mapping, view.id("cluster"))
    if view.text("concept"):
        return _concept(view, mapping, level)
    statuses = mapping.placements.filter(level=level)["status"]
    areas = mapping.coverage(level).filter(depth=0)
    bare = areas.filter(clusters=0, straddlers=0)
    numbers = {
        "Clusters placed": (statuses == "placed").sum(),
        "Straddling areas": (statuses == "straddling").sum(),
        "Not placed": (statuses == "unplaced").sum(),
        "Areas with no cluster": f"{bare.height} of {areas.height}",
    }
    options = {
        "picture": ("Picture", _picture),
        "coverage": ("Coverage", lambda view: [_coverage(view), _gaps(view)]),
        "clusters": ("Clusters", _placements),
        "growth": ("Growth", _growth),
    }
    manner = ", by words and meanings" if mapping.model else ""
    lead = " ".join(filter(None, [f"Mapped onto {mapping.title}{manner}.", mapping.reason]))
    return [
        heading("Taxonomy", lead, level_switch(view, level), _chooser(view, mapping)),
        (advice := mapping.summary()["advice"]) and notice(advice),
        notice(mapping.notice) if view.text("made") and mapping.notice else None,
        figures(numbers),
        *tabs(view, options),
    ]


def _mapping(view: View) -> TaxonomyMap:
    return view.project.mapping(view.text("mapping") or None)


def _level(view: View) -> int:
    return view.level(finest_level(view.study, MOST_DOTS))


def _node_id(view: View) -> str | None:
    """The concept that the address names."""
    return _mapping(view).taxonomy.find(view.text("concept")) if view.text("concept") else None


def _clusters(view: View) -> pl.DataFrame:
    """The placements of the level's clusters; with a concept, those at or under it."""
    mapping, node_id = _mapping(view), _node_id(view)
    taxonomy, rows = mapping.taxonomy, mapping.placements.filter(level=_level(view))
    if node_id is None:
        return rows
    under = taxonomy.concepts["node_id"].gather(
        taxonomy.lineage[:, [taxonomy.rows[node_id]]].nonzero()[0]
    )
    inside = mapping.positions.filter(pl.col("node_id").is_in(under.implode()))
    return rows.join(inside, on="cluster_id", how="semi")


def _picture(view: View) -> Node:
    if _clusters(view).height > MOST_DOTS:
        text = "Choose a broader level, or a narrower concept."
        return card(None, empty("This level has too many clusters for one picture", text))
    more = "Click a dot for its evidence."
    return chart(view, "taxonomy", more=more, width=_NARROWEST, **_chart_options(view))


def _growth(view: View) -> Node:
    return chart(view, "areas", **_chart_options(view))


def _chart_options(view: View) -> dict[str, Any]:
    links = {kind: f"{_address(view)}&{kind}=" for kind in ("cluster", "concept")}
    return {
        "name": view.text("mapping"),
        "level": _level(view),
        "within": _node_id(view),
        "links": links,
    }


def _address(view: View, **query: object) -> str:
    return address("/taxonomy", mapping=view.text("mapping"), level=view.text("level"), **query)


def _concept_link(view: View, node_id: str | None, label: str | None) -> Node:
    return None if node_id is None else link(label, _address(view, concept=node_id))


def _chooser(view: View, mapping: TaxonomyMap) -> Node:
    project = view.project
    options = {name: name for name in project.mappings} | project.taxonomies
    known = field("A taxonomy at hand", "taxonomy", mapping.name, options=options)
    formats = "A table of id, parent_id and label, or SKOS."
    own = drop_zone("Or drop your own here", formats, is_optional=True)
    hint = "Slower. The first time, a language model is downloaded from Hugging Face."
    is_on = bool(mapping.model)
    semantic = tick("Semantic mapping: compare meanings too", "semantic", "on", is_on, hint)
    form = action_form(view, _map, known, own, semantic, button("Map the clusters"))
    return pop_up("Change the taxonomy", form)


def _concept(view: View, mapping: TaxonomyMap, level: int) -> Node:
    taxonomy = mapping.taxonomy
    node_id = taxonomy.find(view.text("concept"))
    concept = taxonomy.concepts.row(taxonomy.rows[node_id], named=True)
    trail: list[Node] = []
    parent = concept["parent_id"]
    while parent is not None:
        above = taxonomy.concepts.row(taxonomy.rows[parent], named=True)
        trail.insert(0, _concept_link(view, parent, above["label"]))
        parent = above["parent_id"]
    trail.insert(0, link("Taxonomy", _address(view)))
    description = (concept["description"] or "")[:600]
    parts = _coverage(view)
    return [
        heading(concept["label"], description, level_switch(view, level), trail=trail),
        _picture(view) if parts and _clusters(view).height else None,
        _placements(view),
        parts,
    ]


def _concept_column(view: View, label: str = "label", node_id: str = "node_id") -> Heading:
    return Heading(label, "Concept", lambda row: _concept_link(view, row[node_id], row[label]))


@table
def _coverage(view: View) -> Listing | None:
    rows, node_id = _mapping(view).coverage(_level(view)), _node_id(view)
    rows = rows.filter(pl.col("parent_id").eq_missing(node_id))
    rows = rows.sort("records", "straddlers", descending=True, maintain_order=True)
    columns = [
        _concept_column(view),
        Heading("records", "Papers", bar=True),
        Heading("share", "Share", format=".1%"),
        Heading("clusters", "Clusters"),
        Heading("straddlers", "Straddling"),
    ]
    title = "Narrower concepts" if node_id else "Main areas"
    hint = "Clusters placed at or under each concept. Those that straddle several count apart."
    return Listing("coverage", title, rows, columns, hint, find="label") if rows.height else None


@table
def _gaps(view: View) -> Listing:
    mapping = _mapping(view)
    areas = mapping.concepts.select(area_id="node_id", area="label")
    rows = mapping.empty_areas(_level(view)).join(areas, on="area_id", maintain_order="left")
    rows = rows.with_columns(area=pl.when(pl.col("depth") > 0).then("area"))
    return Listing(
        "gaps",
        "What the collection does not cover",
        rows.sort("depth", maintain_order=True),
        [_concept_column(view), Heading("area", "Within", is_optional=True)],
        "The broadest concepts that no cluster reaches.",
        length=10,
        find="label",
        nothing="Every concept has a cluster",
    )


@table
def _placements(view: View) -> Listing:
    columns = [
        cluster_column(view),
        SIZE,
        _concept_column(view, "placed_label", "placed_node_id"),
        Heading("status", "Status", _status),
        Heading("score", "Score", meaning="The share of the cluster's evidence under the concept"),
        Heading(
            "evidence", "", lambda r: link("Evidence", _address(view, cluster=r["cluster_id"]))
        ),
    ]
    rows = _clusters(view).sort("size", "cluster_id", descending=[True, False])
    title, nothing = "Clusters and their concepts", "No cluster lies here"
    return Listing("placements", title, rows, columns, find="label", nothing=nothing)


def _status(row: Row) -> Node:
    return badge("pinned" if row["is_pinned"] else row["status"])


def placement_line(view: View, cluster_id: int) -> Node:
    """For the cluster's own page. It starts no mapping that the user has not asked for."""
    if not view.project.mappings:
        return link("Place it on a taxonomy", address("/taxonomy", cluster=cluster_id))
    mapping = view.project.mapping()
    view = replace(view, query={"mapping": mapping.name})
    evidence = link("Evidence", _address(view, cluster=cluster_id), "button small")
    return [*_whereabouts(view, mapping, cluster_id), " ", evidence]


def _whereabouts(view: View, mapping: TaxonomyMap, cluster_id: int) -> list[Node]:
    row = mapping.placements.filter(cluster_id=cluster_id).row(0, named=True)
    places = _named(mapping, mapping.positions, cluster_id)["node_id", "concept"]
    links = [_concept_link(view, *pair) for pair in places.rows()]
    return [_status(row), " ", *[part for one in links for part in (" and ", one)][1:]]


def _named(mapping: TaxonomyMap, rows: pl.DataFrame, cluster_id: int) -> pl.DataFrame:
    """One cluster's rows, with the names of their concepts."""
    names = mapping.concepts.select("node_id", concept="label", area=pl.col("path").list.first())
    return rows.filter(cluster_id=cluster_id).join(names, on="node_id", maintain_order="left")


def _placement(view: View, mapping: TaxonomyMap, cluster_id: int) -> Node:
    label = view.project.cluster(cluster_id)["label"]
    is_pinned = mapping.positions.filter(cluster_id=cluster_id)["is_pinned"].any()
    typed = field("Label or id of the concept", "concept", required=True)
    top = heading(
        cluster_link(view, cluster_id, label),
        _whereabouts(view, mapping, cluster_id),
        link("Open the cluster", address("/clusters", cluster=cluster_id), "button"),
        action_form(view, _pin, button("Remove the pin", "")) if is_pinned else None,
        pop_up("Pin to any concept", action_form(view, _pin, typed, button("Pin"))),
        trail=[link(f"Taxonomy: {mapping.title}", _address(view))],
    )
    return [top, box("columns ragged", _candidates(view), _evidence(view))]


@table
def _candidates(view: View) -> Listing:
    def concept(row: Row) -> Node:
        return [_concept_link(view, row["node_id"], row["concept"]), html.Small(row["area"])]

    def pin(row: Row) -> Node:
        return action_form(view, _pin, button("Pin here", "small"), concept=row["node_id"])

    score = Heading("score", "Score", bar=True)
    columns = [Heading("concept", "Concept", concept), score, Heading("pin", "", pin)]
    mapping, nothing = _mapping(view), "No concept matches"
    rows = _named(mapping, mapping.candidates, view.id("cluster"))
    hint = "The score is the share of the evidence that points there. A pin overrules it."
    return Listing("candidates", "Best concepts", rows, columns, hint, length=10, nothing=nothing)


@table
def _evidence(view: View) -> Listing:
    weight = Heading("weight", "Weight", bar=True)
    columns = [Heading("evidence", "Term or code"), Heading("concept", "Points to"), weight]
    mapping, nothing = _mapping(view), "There is no evidence"
    rows = _named(mapping, mapping.evidence, view.id("cluster"))
    rows = rows.sort("weight", descending=True, maintain_order=True)
    hint = "The words and subject codes of the cluster's papers that counted most."
    return Listing("evidence", "Evidence", rows, columns, hint, length=10, nothing=nothing)


@action
def _pin(sent: Submission) -> str:
    page = sent.back
    sent.project.pin(page.id("cluster"), sent.form.text("concept") or None, page.text("mapping"))
    return page.url()


@action
def _map(sent: Submission) -> str:
    project, name = sent.project, sent.form.text("taxonomy")
    is_known = name in [*project.taxonomies, *project.mappings]  # a name is never a path
    mapping = project.map(
        name if is_known and not sent.files.get("files") else sent.uploaded()[0],
        semantic=bool(sent.form.text("semantic")),
    )
    return address("/taxonomy", mapping=mapping.name, made=mapping.notice and 1)
