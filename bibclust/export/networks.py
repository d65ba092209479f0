"""Networks as networkx graphs, and through those as GraphML, GEXF and Pajek."""

from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Network:
    title: str
    nodes: pl.DataFrame
    """`id`, `label`, `cluster_id` and its name `cluster`, perhaps `x` and `y`, and any others.

    All text is on one line.
    """
    links: pl.DataFrame
    """`source`, `target`, `weight` and any others. No node is linked to itself."""
    is_directed: bool
    weights: tuple[str, ...]
    """The columns of `nodes` that can size them."""
    scores: tuple[str, ...]
    """The columns of `nodes` that can colour them."""


def graph(network: Network) -> "nx.Graph":
    """Nodes by `id`, with the other columns as attributes. An unknown value is left out."""
    return _graph(network.nodes, network.links, network.is_directed)


def write_graphml(network: Network, stream: IO[bytes]) -> None:
    _networkx().write_graphml_xml(graph(network), stream, named_key_ids=True)


def write_gexf(network: Network, stream: IO[bytes]) -> None:
    nodes = network.nodes
    if "x" in nodes.columns:
        position = pl.struct(pl.col("x", "y") * 1000, z=0.0)  # in units near Gephi's own
        nodes = nodes.with_columns(viz=pl.struct(position=position)).drop("x", "y")
    _networkx().write_gexf(_graph(nodes, network.links, network.is_directed), stream)


def write_pajek(network: Network, stream: IO[bytes]) -> None:
    """Pajek knows a node by its quoted label alone, and has no way to escape a quote."""
    label = pl.col("label").str.replace_many({'"': "'", "\\": "/"})
    named = network.nodes.with_columns(name=pl.format("{} [{}]", label, "id"))
    square = (pl.col("x") + 1) / 2, (-pl.col("y") + 1) / 2  # from 0 to 1, downward
    places = [place.round(6) for place in square if "x" in named.columns]
    ends = pl.col("source", "target").replace_strict(
        named["id"], named["name"], return_dtype=pl.String
    )
    nodes, links = named.select(*places, id="name"), network.links.select(ends, "weight")
    _networkx().write_pajek(_graph(nodes, links, network.is_directed), stream)


def known(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value is not None}


def _graph(nodes: pl.DataFrame, links: pl.DataFrame, is_directed: bool) -> "nx.Graph":
    made = _networkx().DiGraph() if is_directed else _networkx().Graph()
    made.add_nodes_from((row.pop("id"), row) for row in map(known, nodes.iter_rows(named=True)))
    made.add_edges_from(
        (row.pop("source"), row.pop("target"), row) for row in links.iter_rows(named=True)
    )
    return made


def _networkx() -> Any:
    import networkx  # takes 0.2 s, and only these formats need it

    return networkx
