"""Networks as VOSviewer's map, network and JSON files."""

import json
from typing import IO

import polars as pl

from bibclust.export.networks import Network, known
from bibclust.export.text import no_formula, no_markup

MOST_CLUSTERS = 1000
_REST = "Other or unplaced"
_HEADINGS = {"mncs": "MNCS", "h_index": "h-index"}
_DESCRIBED = ("title", "venue", "cluster")


def write_map(network: Network, stream: IO[bytes]) -> None:
    values = _values(network, network.weights, "weight<{}>").fill_null(0)
    items = _items(network)[0].with_columns(no_formula(pl.col("label")))
    items = items.with_columns(*values, *_values(network, network.scores, "score<{}>"))
    stream.write("\t".join(items.columns).encode() + b"\n")
    # A tab separates, but VOSviewer also wants quotes around its other two separators.
    items.write_csv(stream, include_header=False, separator="\t", quote_style="non_numeric")


def write_network(network: Network, stream: IO[bytes]) -> None:
    _links(network).write_csv(stream, separator="\t", include_header=False)


def write_json(network: Network, stream: IO[bytes]) -> None:
    items, clusters = _items(network)
    rows = [known(row) for row in items.iter_rows(named=True)]
    weights, scores = _values(network, network.weights), _values(network, network.scores)
    for field, values in ("weights", weights.fill_null(0)), ("scores", scores):
        for row, own in zip(rows, values.iter_rows(named=True), strict=False):
            row[field] = known(own)
    parts = {"items": rows, "links": _links(network).to_dicts(), "clusters": clusters.to_dicts()}
    content = json.dumps({"network": parts, "info": {"title": network.title}}, ensure_ascii=False)
    stream.write(content.encode())


def _items(network: Network) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The items, and their clusters numbered from 1 by falling size.

    VOSviewer takes `MOST_CLUSTERS`, so the last holds the smallest ones and the unplaced items.
    Every item's description names its own cluster.
    """
    nodes = network.nodes
    numbers = (
        nodes.drop_nulls("cluster_id")
        .group_by("cluster_id")
        .agg(pl.len(), label=pl.col("cluster").first())
        .sort("len", "cluster_id", descending=[True, False])
        .head(MOST_CLUSTERS - 1)
        .with_row_index("cluster", 1)
    )
    rest = numbers.height + 1
    lines = [no_markup(pl.col(name)) for name in _DESCRIBED if name in nodes.columns]
    items = nodes.select(
        "id",
        "label",
        pl.format("<p>{}</p>", pl.concat_str(lines, separator="<br>", ignore_nulls=True)).alias(
            "description"
        ),
        *(name for name in ("url", "x", "y") if name in nodes.columns),
        cluster=pl.col("cluster_id").replace_strict(
            numbers["cluster_id"], numbers["cluster"], default=rest, return_dtype=pl.UInt32
        ),
    )
    clusters = numbers["cluster", "label"]
    if rest in items["cluster"]:
        clusters = clusters.vstack(pl.DataFrame([(rest, _REST)], clusters.schema, orient="row"))
    return items, clusters


def _links(network: Network) -> pl.DataFrame:
    """Each pair once: VOSviewer's links have no direction."""
    ends = "source", "target"
    return (
        network.links.group_by(source_id=pl.min_horizontal(ends), target_id=pl.max_horizontal(ends))
        .agg(strength=pl.col("weight").sum())
        .sort("source_id", "target_id")
    )


def _values(network: Network, columns: tuple[str, ...], pattern: str = "{}") -> pl.DataFrame:
    """The columns that have any value, headed for a reader."""
    filled = network.nodes.select(name for name in columns if network.nodes[name].count())
    return filled.rename(
        lambda name: pattern.format(_HEADINGS.get(name, name.replace("_", " ").capitalize()))
    )
