"""Why a cluster lies where it does in a taxonomy, and pinning it elsewhere."""

import polars as pl
from dash import html

from bibclust.analyses.taxonomy.result import TaxonomyMap
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import action_form, button, field, pop_up
from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import Node, badge, box, card, cluster_link, heading, link


def url(mapping: TaxonomyMap, cluster_id: int) -> str:
    return address("/taxonomy", mapping=mapping.name, cluster=cluster_id)


def concept_link(view: View, mapping: TaxonomyMap, node_id: str | None, label: str | None) -> Node:
    href = address("/taxonomy", mapping=mapping.name, level=view.text("level"), concept=node_id)
    return None if node_id is None else link(label, href)


def status_badge(row: Row) -> Node:
    return badge("pinned" if row["is_pinned"] else row["status"])


def summary(view: View, cluster_id: int) -> Node:
    """A line for the cluster's own page. It starts no mapping that the user has not asked for."""
    if not view.project.mappings:
        return link("Place it on a taxonomy", address("/taxonomy", cluster=cluster_id))
    mapping = view.project.mapping()
    evidence = link("Evidence", url(mapping, cluster_id), "button small")
    return [*_whereabouts(view, mapping, cluster_id), " ", evidence]


def _whereabouts(view: View, mapping: TaxonomyMap, cluster_id: int) -> list[Node]:
    row = mapping.placements.filter(cluster_id=cluster_id).row(0, named=True)
    places = _named(mapping, mapping.positions.filter(cluster_id=cluster_id))
    links = [concept_link(view, mapping, *pair) for pair in places["node_id", "concept"].rows()]
    return [status_badge(row), " ", *[part for one in links for part in (" and ", one)][1:]]


def _named(mapping: TaxonomyMap, rows: pl.DataFrame) -> pl.DataFrame:
    names = mapping.concepts.select("node_id", concept="label", area=pl.col("path").list.first())
    return rows.join(names, on="node_id", maintain_order="left")


def draw(view: View, mapping: TaxonomyMap, cluster_id: int) -> Node:
    cluster = view.project.cluster(cluster_id)

    def pin_form(*children: Node, concept: str | None = None) -> Node:
        return action_form(
            view, "pin", *children, mapping=mapping.name, cluster=cluster_id, concept=concept
        )

    def concept(row: Row) -> Node:
        return [
            concept_link(view, mapping, row["node_id"], row["concept"]),
            html.Small(row["area"]),
        ]

    candidates = [
        Column("concept", "Concept", concept),
        Column("score", "Score", bar=True),
        Column(
            "pin", "", lambda row: pin_form(button("Pin here", "small"), concept=row["node_id"])
        ),
    ]
    evidence = [
        Column("evidence", "Term or code"),
        Column("concept", "Points to"),
        Column("weight", "Weight", bar=True),
    ]
    best, reasons = (
        _named(mapping, t.filter(cluster_id=cluster_id))
        for t in (mapping.candidates, mapping.evidence)
    )
    is_pinned = mapping.positions.filter(cluster_id=cluster_id)["is_pinned"].any()
    typed = field("Label or id of the concept", "concept", required=True)
    return [
        heading(
            cluster_link(view, cluster_id, cluster["label"]),
            _whereabouts(view, mapping, cluster_id),
            link("Open the cluster", address("/clusters", cluster=cluster_id), "button"),
            pin_form(button("Remove the pin", "")) if is_pinned else None,
            pop_up("Pin to any concept", pin_form(typed, button("Pin"))),
            trail=[link(f"Taxonomy: {mapping.title}", address("/taxonomy", mapping=mapping.name))],
        ),
        box(
            "columns ragged",
            card(
                "Best concepts",
                table(
                    view, "candidates", best, candidates, length=10, nothing="No concept matches"
                ),
                hint=(
                    "The score is the share of the evidence that points there. A pin overrules it."
                ),
            ),
            card(
                "Evidence",
                table(
                    view,
                    "evidence",
                    reasons.sort("weight", descending=True, maintain_order=True),
                    evidence,
                    length=10,
                    nothing="There is no evidence",
                ),
                hint="The words and subject codes of the cluster's papers that counted most.",
            ),
        ),
    ]


def pin(sent: Submission) -> str:
    concept = sent.form.text("concept") or None
    sent.project.pin(sent.id("cluster"), concept, sent.form.text("mapping"))
    return sent.back.url()
