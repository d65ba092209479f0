"""Where the nodes of a small network go in its picture."""

import networkx as nx
import numpy as np

Link = tuple[int, int]

_PER_ROW = 9


def essential(links: list[Link]) -> list[Link]:
    """The transitive reduction. Papers that cite each other in a circle keep their links."""
    graph = nx.DiGraph(links)
    condensed = nx.condensation(graph)
    part, reduced = condensed.graph["mapping"], nx.transitive_reduction(condensed)
    return [
        (a, b) for a, b in graph.edges if part[a] == part[b] or reduced.has_edge(part[a], part[b])
    ]


def by_year(
    links: list[Link], year_of: dict[int, int]
) -> tuple[dict[int, tuple[float, int]], list[int]]:
    """Each paper's place across and its row, and each row's year. Linked papers line up."""
    rows: list[list[int]] = []
    for paper in sorted(year_of, key=year_of.__getitem__):
        if not rows or year_of[rows[-1][0]] != year_of[paper] or len(rows[-1]) == _PER_ROW:
            rows.append([])
        rows[-1].append(paper)
    graph = nx.DiGraph(links)
    graph.add_nodes_from(year_of)
    across = nx.spring_layout(graph.to_undirected(), seed=0, method="force")
    rank = {p: place for place, p in enumerate(sorted(across, key=lambda p: across[p][0]))}
    places = {}
    for number, row in enumerate(rows):
        row.sort(key=rank.__getitem__)
        step, x = 1 / (_PER_ROW + 0.5), 0.04 - 1 / (_PER_ROW + 0.5)
        for place, paper in enumerate(row):
            x = min(max(rank[paper] / len(rank), x + step), 0.98 - step * (len(row) - 1 - place))
            places[paper] = x, number
    return places, [year_of[row[0]] for row in rows]


def weighted_graph(links: list[tuple[int, int, int]]) -> nx.Graph:
    graph = nx.Graph()
    graph.add_weighted_edges_from(links)
    return graph


def around(centre: int, graph: nx.Graph) -> dict[int, tuple[float, float]]:
    """The other nodes on a ring, with each community together."""
    others = graph.subgraph(node for node in graph if node != centre)
    circles = sorted(
        nx.community.louvain_communities(others, seed=0), key=lambda c: (-len(c), min(c))
    )
    order = [node for circle in circles for node in sorted(circle)]
    return dict(zip(order, _ring(len(order)), strict=True))


def _ring(count: int) -> list[tuple[float, float]]:
    """Places clockwise from the top, evenly spaced in height so that no two names collide."""
    places = []
    for side, number in (1, count - count // 2), (-1, count // 2):
        heights = 1 - (2 * np.arange(number) + 1) / max(number, 1)
        places += [(side * (1 - y * y) ** 0.5, side * y) for y in heights.tolist()]
    return places
