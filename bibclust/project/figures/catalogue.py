"""Every figure by its name. A function takes the project, and its keywords are the options.

Those of a taxonomy or of groups take the `name` of a mapping or comparison, or use the latest.
"""

from collections.abc import Callable

from plotly.graph_objects import Figure

from bibclust.project.figures import (
    groups,
    networks,
    paper_map,
    taxonomy,
    taxonomy_charts,
    time,
    tree,
)

FIGURES: dict[str, Callable[..., Figure]] = {
    "years": time.papers_per_year,
    "tree": tree.cluster_tiles,
    "map": paper_map.paper_map,
    "trends": time.cluster_streams,
    "growth": time.growth_bars,
    "cluster-years": time.cluster_per_year,
    "cluster-network": networks.citation_network,
    "coauthors": networks.coauthor_network,
    "taxonomy": taxonomy.taxonomy_map,
    "coverage": taxonomy_charts.coverage_chart,
    "areas": taxonomy_charts.growth_chart,
    "groups": groups.intervals,
    "group-topics": groups.topics,
    "group-years": groups.over_time,
    "group-links": groups.links,
}
