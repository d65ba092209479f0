"""Small networks: a cluster's main papers, and a person's co-authors."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from bibclust.analyses.authors.author_profile import author_profile
from bibclust.analyses.authors.author_statistics import author_statistics
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.figures import colours_of
from bibclust.analyses.drawing import GRID, MISSING, empty_figure, new_figure, plain, surname
from bibclust.analyses.records.description import with_citations
from bibclust.analyses.study import Study

_STROKES = (1, 2, 1, GRID), (2, 5, 1.5, MISSING), (5, np.inf, 2.5, "#8b97a8")  # by shared papers


def citation_network(study: Study, cluster_id: int, papers: int = 40) -> go.Figure:
    """A cluster's most cited papers, a row to a year, with the citations that join them.

    A citation is left out where a chain of others already leads to the same paper.
    """
    from bibclust.analyses.networks import arranging  # loads networkx, which takes 0.2 s

    main, links = _main_papers(study, cluster_id, papers)
    if not links:
        return empty_figure(
            "The main papers of this cluster do not cite each other, or have no years."
        )
    rows = {row["doc_id"]: row for row in main.iter_rows(named=True)}
    places, years = arranging.by_year(links, {doc_id: row["year"] for doc_id, row in rows.items()})
    cited = main["local_citations"].to_numpy()
    dots = go.Scatter(
        x=[places[doc_id][0] for doc_id in rows],
        y=[places[doc_id][1] for doc_id in rows],
        mode="markers+text",
        text=[plain(surname(row["first_author"] or row["key"]), limit=16) for row in rows.values()],
        textposition="middle right",
        textfont={"size": 11, "shadow": "auto"},
        marker={
            "size": 8 + 16 * np.sqrt(cited / cited.max()),
            "color": colours_of(study)[cluster_id],
            "opacity": 1,
            "line": {"color": "white", "width": 1.5},
        },
        customdata=[["paper", doc_id] for doc_id in rows],
        hovertext=[_hover(row) for row in rows.values()],
        hoverinfo="text",
    )
    return new_figure(
        _lines((places[a], places[b]) for a, b in arranging.essential(links)),
        dots,
        showlegend=False,
        height=60 + 30 * len(years),
        xaxis={"visible": False, "range": [0, 1.08]},
        yaxis={
            "tickvals": list(range(len(years))),
            "ticktext": [str(year) for year in years],
            "range": [len(years) - 0.4, -0.6],
            "showgrid": False,
            "zeroline": False,
        },
    )


def coauthor_network(study: Study, author_id: int) -> go.Figure:
    """A person's strongest co-authors, each in the colour of their main cluster."""
    from bibclust.analyses.networks import arranging  # loads networkx, which takes 0.2 s

    profile = author_profile(study, author_id)
    if profile.links.is_empty():
        return empty_figure("There are no co-authors in this collection.")
    graph = arranging.weighted_graph(profile.links["source_id", "target_id", "papers"].rows())
    shared = dict(profile.coauthors["author_id", "papers"].rows())
    ring = arranging.around(author_id, graph)
    places = {author_id: (0.0, 0.0)} | ring
    people, colours = author_statistics(study)[list(places)], colours_of(study)
    papers = people["papers"].to_numpy()
    dots = go.Scatter(
        x=[x for x, _ in places.values()],
        y=[y for _, y in places.values()],
        mode="markers+text",
        text=[plain(surname(name), limit=16) for name in people["name"]],
        textposition=[
            "bottom center",
            *("middle right" if places[n][0] > 0 else "middle left" for n in ring),
        ],
        textfont={"size": 11, "shadow": "auto"},
        cliponaxis=False,
        marker={
            "size": 8 + 18 * np.sqrt(papers / papers.max()),
            "color": [colours.get(cluster, MISSING) for cluster in people["main_cluster_id"]],
            "opacity": 1,
            "line": {"color": "white", "width": 1.5},
        },
        customdata=[["author", node] for node in places],
        hovertext=[
            f"<b>{plain(name)}</b><br>Papers: {count:,}"
            + (f", {shared[node]:,} shared" if node in shared else "")
            for node, name, count in people["author_id", "name", "papers"].rows()
        ],
        hoverinfo="text",
    )
    strokes = [
        _lines(
            ((places[a], places[b]) for a, b, n in graph.edges(data="weight") if least <= n < most),
            width,
            colour,
        )
        for least, most, width, colour in _STROKES
    ]
    return new_figure(
        *strokes,
        dots,
        showlegend=False,
        height=440,
        xaxis={"visible": False, "range": [-1.5, 1.5]},
        yaxis={"visible": False, "range": [-1.1, 1.1]},
    )


def _main_papers(
    study: Study, cluster_id: int, most: int
) -> tuple[pl.DataFrame, list[tuple[int, int]]]:
    """The most cited records of a cluster that have a year, and the citations between them."""
    hierarchy.cluster(study, cluster_id)
    dated = hierarchy.records_of(study, cluster_id).drop_nulls("year").select("doc_id")
    ranked = with_citations(study, dated).sort(
        "local_citations", "doc_id", descending=[True, False]
    )
    ids = ranked["doc_id"].head(most).to_numpy()
    citing, cited = study.whole.corpus.citation_matrix[ids].nonzero()
    is_kept = np.isin(cited, ids)
    links = zip(ids[citing[is_kept]].tolist(), cited[is_kept].tolist(), strict=True)
    return ranked.head(most), list(links)


def _hover(paper: dict[str, Any]) -> str:
    name = plain(paper["name"] or paper["key"], limit=160, wrap=55)
    return f"<b>{name}</b><br>{paper['year']} · cited by {paper['local_citations']:,} here"


def _lines(ends: Iterable[tuple[Any, Any]], width: float = 1, colour: str = MISSING) -> go.Scatter:
    path = [point for start, end in ends for point in (start, end, (None, None))]
    return go.Scatter(
        x=[x for x, _ in path],
        y=[y for _, y in path],
        mode="lines",
        line={"color": colour, "width": width},
        hoverinfo="skip",
    )
