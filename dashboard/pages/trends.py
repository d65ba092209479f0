"""Clusters over time."""

from bibclust.analyses.clusters.hierarchy import main_level
from bibclust.analyses.trends.growth import LEAST_RATIO, years
from bibclust.dashboard.components.listings import MEAN_YEAR, SIZE, TREND, cluster_column
from bibclust.dashboard.components.tables import Heading, Listing, table
from bibclust.dashboard.components.widgets import (
    NAMED_ROWS,
    Node,
    card,
    chart,
    empty,
    figures,
    heading,
    level_switch,
    switch,
    year_span,
)
from bibclust.dashboard.view import View

_MEASURES = {"papers": "Papers", "share": "Share of the year"}


def draw(view: View) -> Node:
    project = view.project
    level = view.level(main_level(project.study))
    trends = project.trends(level)
    lead = "How each cluster has grown, compared with the collection as a whole."
    if trends.recent_from is None:
        text = "Trends need clusters, and records from at least two different years."
        return [heading("Trends", lead), card(None, empty("There are no trends to show", text))]
    rows, measure = trends.clusters, view.choice("measure", _MEASURES)
    numbers = {
        "Recent years": year_span(trends.recent_from, years(project.study)["year"].max()),
        "Their share of all papers": f"{trends.recent_share:.0%}",
        **{
            kind.capitalize(): rows.filter(trend=kind).height
            for kind in ("emerging", "steady", "fading")
        },
    }
    more = "The line is the whole collection: bars to its right are emerging, to its left fading."
    growth = chart(view, "growth", more=more, level=level, width=NAMED_ROWS)
    tools, share = switch(view, "measure", _MEASURES, measure), measure == "share"
    streams = chart(view, "trends", tools=tools, level=level, share=share, width=NAMED_ROWS)
    top = heading("Trends", lead, level_switch(view, level))
    return [top, figures(numbers), streams, growth, _clusters(view)]


@table
def _clusters(view: View) -> Listing:
    recent, growth = Heading("recent", "Recent papers"), Heading("growth", "Growth")
    columns = [cluster_column(view), SIZE, recent, MEAN_YEAR, growth, TREND]
    rows = view.project.trends(view.level(main_level(view.study))).clusters
    ranked = rows.sort("growth", "size", "cluster_id", descending=[True, True, False])
    hint = (
        "Growth is a cluster's share of recent papers over the collection's. A cluster is emerging "
        f"from {LEAST_RATIO} and fading from {1 / LEAST_RATIO:.1f} down, unless chance "
        "could explain it."
    )
    return Listing("trends", "All clusters", ranked, columns, hint, find="label")
