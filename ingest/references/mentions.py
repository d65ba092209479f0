"""The references and links of a batch as numbers, and the records that they name by an id.

A variant is a distinct text that is not a record's id. Until variants are matched, each stands for
a work of its own, numbered after the records.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import SCHEMAS
from bibclust.core.schema import conform
from bibclust.ingest import keys
from bibclust.ingest.batch import GRAMMARS, Batch
from bibclust.ingest.doi import is_doi
from bibclust.ingest.interning import intern
from bibclust.ingest.records.merging import Merged


@dataclass(frozen=True)
class CitedTexts:
    """The `distinct` texts of a batch's references and links, and the place of each among them."""

    distinct: pl.Series
    references: Ints
    link_starts: Ints
    link_ends: Ints

    @classmethod
    def of(cls, batch: Batch) -> Self:
        codes, distinct = intern(pl.concat([batch.references["text"], *batch.links]))
        cuts = np.cumsum([batch.references.height, batch.links.height])
        return cls(distinct, *np.split(codes, cuts))


@dataclass(frozen=True)
class Mentions:
    """Record `citing[i]` cites work `cited[i]`. References come first, then links."""

    citing: Ints
    cited: Ints
    rows: pl.Series  # of the batch, for each reference
    variants: pl.DataFrame  # `doc_id`, `text`, `grammar` and `count`
    records: pl.DataFrame  # the merged ones, then those that only an edge list names


def find_mentions(merged: Merged, batch: Batch, texts: CitedTexts) -> Mentions:
    """Number the variants in an order that owes nothing to that of the files.

    A version that says just what another version of its record says is left out.
    """
    originals = merged.versions.filter(pl.struct("doc_id", "fingerprint").is_first_distinct())
    references = (
        originals.select("row", "doc_id")
        .sort("doc_id", maintain_order=True)
        .join(
            batch.references.with_columns(text=texts.references), "row", maintain_order="left_right"
        )
    )
    codes = references["text"].to_numpy()
    table = _described(texts, codes, references["grammar"]).join(
        keys.aliases(merged.records, merged.details["identifiers"]),
        on="text",
        how="left",
        maintain_order="left",
    )
    # Alone, an edge list makes a record of every node; beside a table that describes some of them,
    # of every citing node.
    is_node = np.zeros(table.height, np.bool_)
    is_node[texts.link_ends] = is_node[texts.link_starts] = True
    if table["doc_id"].filter(is_node).count():
        is_node[texts.link_ends] = False
    is_node[texts.link_starts] = True
    unknown = table.with_columns(is_node=is_node).filter(pl.col("doc_id").is_null()).drop("doc_id")
    nodes = unknown.filter("is_node").rename({"text": "key"}).sort(keys.key_order())
    nodes = nodes.with_row_index("doc_id", merged.records.height)
    variants = unknown.filter(~pl.col("is_node")).sort("first_use", "text")
    variants = variants.with_row_index("doc_id", merged.records.height + nodes.height)

    works = table["doc_id"].fill_null(0).to_numpy(writable=True)
    for part in (nodes, variants):
        works[part["code"].to_numpy()] = part["doc_id"].to_numpy()
    cited = works[codes]
    local = _local_ids(merged.versions, references, table)
    cited[local["mention"].to_numpy()] = local["work"].to_numpy()
    bare = nodes.with_columns(doi=pl.when(is_doi(pl.col("key"))).then("key"), is_record=True)
    return Mentions(
        np.concatenate([references["doc_id"].to_numpy(), works[texts.link_starts]]),
        np.concatenate([cited, works[texts.link_ends]]),
        references["row"],
        variants.select("doc_id", "text", "grammar", "count"),
        pl.concat([merged.records, conform(bare, SCHEMAS["documents"])]),
    )


def _described(texts: CitedTexts, codes: Ints, grammars: pl.Series) -> pl.DataFrame:
    """Each distinct text, with how it is written, how often it is cited and where first."""
    size = texts.distinct.len()
    grammar = np.full(size, len(GRAMMARS.categories) - 1, np.uint8)
    np.minimum.at(grammar, codes, grammars.to_physical().to_numpy())
    first_use = np.full(size, len(codes))
    np.minimum.at(first_use, codes, np.arange(len(codes)))
    count = np.bincount(codes, minlength=size) + np.bincount(texts.link_ends, minlength=size)
    table = {
        "text": texts.distinct,
        "grammar": GRAMMARS.categories.cast(GRAMMARS).gather(grammar),
        "count": count.astype(np.uint32),
        "first_use": first_use,
    }
    return pl.DataFrame(table).with_row_index("code")


def _local_ids(
    versions: pl.DataFrame, references: pl.DataFrame, texts: pl.DataFrame
) -> pl.DataFrame:
    """Where two tables use one id for different works, the `work` that each `mention` means."""
    named = versions.select("file", "key", work="doc_id").filter(pl.col("key").is_duplicated())
    own = (
        named.unique()
        .filter(pl.col("key").is_duplicated(), pl.struct("file", "key").is_unique())
        .join(texts.select(key="text", text=pl.col("code").cast(pl.Int32)), on="key")
    )
    return (
        references.with_row_index("mention")
        .filter(pl.col("text").is_in(own["text"].implode()))
        .join(versions.select("row", "file"), on="row")
        .join(own, on=["file", "text"])
    )
