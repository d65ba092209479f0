"""The references and links of a batch as numbers, and the records that they name by an id."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.arrays import Ints
from bibclust.corpus import SCHEMAS
from bibclust.ingest import keys
from bibclust.ingest.batch import GRAMMARS, Batch
from bibclust.ingest.interning import intern
from bibclust.ingest.records.merging import Merged
from bibclust.schema import ID, conform


@dataclass(frozen=True)
class Mentions:
    """Record `citing[i]` cites row `cited[i]` of `variants`. References come before links."""

    citing: Ints
    cited: Ints
    variants: pl.DataFrame  # each distinct `text`: `grammar`, `count`, and `doc_id` if it is an id
    records: pl.DataFrame  # the merged ones, then those that only an edge list names
    aliases: pl.DataFrame


def find_mentions(batch: Batch, merged: Merged) -> Mentions:
    references, links = _with_local_ids(batch.references, merged), batch.links
    codes, texts = intern(pl.concat([references["text"], links["cited"], links["citing"]]))
    cited, link_starts = np.split(codes, [references.height + links.height])
    grammars = np.full(texts.len(), len(GRAMMARS.categories) - 1, np.uint8)
    np.minimum.at(
        grammars, cited[: references.height], references["grammar"].to_physical().to_numpy()
    )
    aliases = keys.aliases(merged.records, merged.details["identifiers"])
    variants = pl.DataFrame(
        {
            "text": texts,
            "grammar": GRAMMARS.categories.cast(GRAMMARS).gather(grammars),
            "count": np.bincount(cited, minlength=texts.len()).astype(np.uint32),
        }
    ).join(aliases, on="text", how="left", maintain_order="left")
    # Alone, an edge list makes a record of every node; beside a table, of every citing node.
    nodes = link_starts if merged.versions.height else codes
    variants, bare = _with_bare_records(variants, nodes, merged.records.height)
    citing = [
        merged.doc_ids[references["row"].to_numpy()],
        variants["doc_id"].fill_null(0).to_numpy()[link_starts],
    ]
    aliases = pl.concat([aliases, bare.select("doc_id", text="key")])
    return Mentions(
        np.concatenate(citing), cited, variants, pl.concat([merged.records, bare]), aliases
    )


def _with_local_ids(references: pl.DataFrame, merged: Merged) -> pl.DataFrame:
    """Where two tables use one id for different works, each means its own."""
    named = merged.versions.select("file", "doc_id", text="key").drop_nulls()
    named = named.filter(pl.col("text").is_duplicated()).unique()
    shared = named.filter(pl.col("doc_id").n_unique().over("text") > 1)
    if shared.is_empty():
        return references
    own = shared.sort("doc_id").unique(["file", "text"], keep="first")
    own = own.with_columns(merged.records["key"].gather(own["doc_id"]))
    return (
        references.join(merged.rows.select("row", "file"), on="row", maintain_order="left")
        .join(own, on=["file", "text"], how="left", maintain_order="left")
        .select("row", "grammar", text=pl.coalesce("key", "text"))
    )


def _with_bare_records(
    variants: pl.DataFrame, nodes: Ints, first_id: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    is_node = np.zeros(variants.height, np.bool_)
    is_node[nodes] = True
    key = pl.col("key")
    bare = (
        variants.with_row_index("variant")
        .filter(pl.Series(is_node) & pl.col("doc_id").is_null())
        .select("variant", key="text")
        .sort(keys.key_order())
        .with_row_index("doc_id", first_id)
        .with_columns(doi=pl.when(key.str.contains(r"^10\.[0-9.]{4,}/")).then(key), is_record=True)
    )
    doc_ids = variants["doc_id"].clone().scatter(bare["variant"], bare["doc_id"].cast(ID))
    return variants.with_columns(doc_ids), conform(bare, SCHEMAS["documents"])
