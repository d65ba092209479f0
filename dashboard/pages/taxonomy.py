"""The clusters on a taxonomy: the picture, coverage, one concept, and one cluster's placement."""

import polars as pl

from bibclust.analyses.taxonomy.result import TaxonomyMap
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import action_form, button, drop_zone, field, pop_up, tick
from bibclust.dashboard.listings import PAPERS, cluster_column
from bibclust.dashboard.pages import placement
from bibclust.dashboard.pages.placement import concept_link, status_badge
from bibclust.dashboard.tables import Column, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    card,
    chart,
    empty,
    figures,
    heading,
    level_switch,
    link,
    notice,
    switch,
)
from bibclust.project.figures.taxonomy import MOST_DOTS, taxonomy_map
from bibclust.project.figures.taxonomy_charts import growth_chart

_NARROWEST = 940  # pixels, below which the picture's labels shrink too far
_TABS = {"picture": "Picture", "coverage": "Coverage", "clusters": "Clusters", "growth": "Growth"}


def draw(view: View) -> Node:
    project = view.project
    if project.clusters.is_empty():
        return [heading("Taxonomy"), card(None, empty("There are no clusters to place"))]
    mapping, level = (
        project.mapping(view.text("mapping") or None),
        view.level(project.finest_level(MOST_DOTS)),
    )
    if (cluster_id := view.number("cluster")) is not None:
        return placement.draw(view, mapping, cluster_id)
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
    tab = view.choice("tab", _TABS)
    if tab == "picture":
        body = [_picture(view, mapping, level, None, len(statuses))]
    elif tab == "coverage":
        body = [_coverage(view, mapping, areas, "Main areas"), _gaps(view, mapping, level)]
    elif tab == "clusters":
        body = [_placements(view, mapping, mapping.placements.filter(level=level))]
    else:
        growth = growth_chart(project, mapping.name, level)
        hint = "A line for each of the largest areas."
        body = [chart("Areas over time", hint, growth, links=_links(view, mapping))]
    manner = ", by words and meanings" if mapping.model else ""
    lead = " ".join(filter(None, [f"Mapped onto {mapping.title}{manner}.", mapping.reason]))
    return [
        heading("Taxonomy", lead, level_switch(view, level), _chooser(view, mapping)),
        (advice := mapping.summary()["advice"]) and notice(advice),
        figures(numbers),
        switch(view, "tab", _TABS, tab, "tabs"),
        *body,
    ]


def _picture(view: View, mapping: TaxonomyMap, level: int, within: str | None, dots: int) -> Node:
    if dots > MOST_DOTS:
        text = "Choose a broader level, or a narrower concept."
        return card(None, empty("This level has too many clusters for one picture", text))
    hint = (
        "A box is a concept, divided into its topics, and a dot is a cluster. Click a "
        "dot for its evidence."
    )
    picture = taxonomy_map(view.project, mapping.name, level, within)
    return chart(
        "Where the clusters lie", hint, picture, width=_NARROWEST, links=_links(view, mapping)
    )


def _links(view: View, mapping: TaxonomyMap) -> dict[str, str]:
    page = address("/taxonomy", mapping=mapping.name, level=view.text("level"))
    return {"cluster": f"{page}&cluster=", "concept": f"{page}&concept="}


def _chooser(view: View, mapping: TaxonomyMap) -> Node:
    project = view.project
    options = {name: name for name in project.mappings} | project.taxonomies
    known = field("A taxonomy at hand", "taxonomy", mapping.name, options=options)
    formats = "A table of id, parent_id and label, or SKOS."
    own = drop_zone("Or drop your own here", formats, is_optional=True)
    hint = "Slower. The first time, a language model is downloaded from Hugging Face."
    is_on = bool(mapping.model)
    semantic = tick("Semantic mapping: compare meanings too", "semantic", "on", is_on, hint)
    form = action_form(view, "map", known, own, semantic, button("Map the clusters"))
    return pop_up("Change the taxonomy", form)


def _concept(view: View, mapping: TaxonomyMap, level: int) -> Node:
    taxonomy = mapping.taxonomy
    node_id = taxonomy.find(view.text("concept"))
    concept = taxonomy.concepts.row(taxonomy.rows[node_id], named=True)
    trail: list[Node] = []
    parent = concept["parent_id"]
    while parent is not None:
        above = taxonomy.concepts.row(taxonomy.rows[parent], named=True)
        trail.insert(0, concept_link(view, mapping, parent, above["label"]))
        parent = above["parent_id"]
    under = taxonomy.concepts["node_id"].gather(
        taxonomy.lineage[:, [taxonomy.rows[node_id]]].nonzero()[0]
    )
    inside = mapping.positions.filter(pl.col("node_id").is_in(under.implode()))
    clusters = mapping.placements.filter(level=level).join(inside, on="cluster_id", how="semi")
    parts = mapping.coverage(level).filter(parent_id=node_id)
    home = link("Taxonomy", address("/taxonomy", mapping=mapping.name, level=view.text("level")))
    return [
        heading(
            concept["label"],
            (concept["description"] or "")[:600],
            level_switch(view, level),
            trail=[home, *trail],
        ),
        _picture(view, mapping, level, node_id, clusters.height)
        if parts.height and clusters.height
        else None,
        _placements(view, mapping, clusters),
        _coverage(view, mapping, parts, "Narrower concepts") if parts.height else None,
    ]


def _concept_column(view: View, mapping: TaxonomyMap) -> Column:
    return Column(
        "label", "Concept", lambda r: concept_link(view, mapping, r["node_id"], r["label"])
    )


def _coverage(view: View, mapping: TaxonomyMap, concepts: pl.DataFrame, title: str) -> Node:
    columns = [
        _concept_column(view, mapping),
        Column("records", "Papers", bar=True),
        Column("share", "Share", format=".1%"),
        Column("clusters", "Clusters"),
        Column("straddlers", "Straddling"),
    ]
    rows = concepts.sort("records", "straddlers", descending=True, maintain_order=True)
    hint = (
        "Clusters placed at or under each concept. Those that straddle several are counted apart."
    )
    return card(title, table(view, "coverage", rows, columns, find="label"), hint=hint)


def _gaps(view: View, mapping: TaxonomyMap, level: int) -> Node:
    areas = mapping.concepts.select(area_id="node_id", area="label")
    rows = mapping.empty_areas(level).join(areas, on="area_id", maintain_order="left")
    rows = rows.with_columns(area=pl.when(pl.col("depth") > 0).then("area"))
    columns = [_concept_column(view, mapping), Column("area", "Within", is_optional=True)]
    nothing = "Every concept has a cluster"
    listing = table(
        view,
        "gaps",
        rows.sort("depth", maintain_order=True),
        columns,
        length=10,
        find="label",
        nothing=nothing,
    )
    return card(
        "What the collection does not cover",
        listing,
        hint="The broadest concepts that no cluster reaches.",
    )


def _placements(view: View, mapping: TaxonomyMap, rows: pl.DataFrame) -> Node:
    columns = [
        cluster_column(view),
        PAPERS,
        Column(
            "placed_label",
            "Concept",
            lambda r: concept_link(view, mapping, r["placed_node_id"], r["placed_label"]),
        ),
        Column("status", "Status", status_badge),
        Column("score", "Score", meaning="The share of the cluster's evidence under the concept"),
        Column("evidence", "", lambda r: link("Evidence", placement.url(mapping, r["cluster_id"]))),
    ]
    rows = rows.sort("size", "cluster_id", descending=[True, False])
    listing = table(view, "placements", rows, columns, find="label", nothing="No cluster lies here")
    return card("Clusters and their concepts", listing)


def _map(sent: Submission) -> str:
    project, name = sent.project, sent.form.text("taxonomy")
    is_known = name in [*project.taxonomies, *project.mappings]  # a name is never a path
    mapping = project.map(
        name if is_known and not sent.files.get("files") else sent.uploaded()[0],
        semantic=bool(sent.form.text("semantic")),
    )
    return address("/taxonomy", mapping=mapping.name)


ACTIONS = {"map": _map, "pin": placement.pin}
