"""The references and links of a batch as numbers, and the records that they name by an id."""

from dataclasses import dataclass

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
class Mentions:
    """Record `citing[i]` cites row `cited[i]` of `texts`. References come first, then links."""

    citing: Ints
    cited: Ints
    rows: pl.Series  # of the batch, for each reference
    texts: pl.DataFrame  # each `text` once: `grammar`, `count`, and `doc_id` if it is a record's id
    records: pl.DataFrame  # the merged ones, then those that only an edge list names
    aliases: pl.DataFrame  # each id of a record, as `text` and `doc_id`


def find_mentions(batch: Batch, merged: Merged) -> Mentions:
    """Number the texts in an order that owes nothing to that of the files."""
    places = merged.rows.select("row", "doc_id", "file").sort("doc_id", maintain_order=True)
    references = places.join(batch.references, on="row", maintain_order="left_right")
    references = _with_local_ids(references, merged)
    codes, distinct = intern(
        pl.concat([references["text"], *batch.links.select("cited", "citing")])
    )
    cited, link_starts = np.split(codes, [references.height + batch.links.height])
    grammars = np.full(distinct.len(), len(GRAMMARS.categories) - 1, np.uint8)
    np.minimum.at(
        grammars, codes[: references.height], references["grammar"].to_physical().to_numpy()
    )
    aliases = keys.aliases(merged.records, merged.details["identifiers"])
    texts = pl.DataFrame(
        {
            "text": distinct,
            "grammar": GRAMMARS.categories.cast(GRAMMARS).gather(grammars),
            "count": np.bincount(cited, minlength=distinct.len()).astype(np.uint32),
        }
    ).join(aliases, on="text", how="left", maintain_order="left")
    # Alone, an edge list makes a record of every node; beside a table, of every citing node.
    nodes = link_starts if merged.versions.height else codes
    texts, bare = _with_bare_records(texts, nodes, merged.records.height)
    link_sources = texts["doc_id"].fill_null(0).to_numpy()[link_starts]
    if merged.versions.height and batch.links.height:
        texts, cited = _link_ends_sorted(
            texts, cited, codes[: references.height].max(initial=-1) + 1
        )
    return Mentions(
        np.concatenate([references["doc_id"].to_numpy(), link_sources]),
        cited,
        references["row"],
        texts,
        pl.concat([merged.records, bare]),
        pl.concat([aliases, bare.select("doc_id", text="key")]),
    )


def _with_local_ids(references: pl.DataFrame, merged: Merged) -> pl.DataFrame:
    """Where two tables use one id for different works, each means its own."""
    named = merged.versions.select("file", work="doc_id", text="key").drop_nulls()
    named = named.filter(pl.col("text").is_duplicated())
    shared = named.filter(pl.col("work").n_unique().over("text") > 1)
    if shared.is_empty():
        return references
    own = shared.sort("work").unique(["file", "text"], keep="first")
    own = own.with_columns(merged.records["key"].gather(own["work"]))
    joined = references.join(own, on=["file", "text"], how="left", maintain_order="left")
    return joined.with_columns(text=pl.coalesce("key", "text"))


def _with_bare_records(
    texts: pl.DataFrame, nodes: Ints, first_id: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    is_node = np.zeros(texts.height, np.bool_)
    is_node[nodes] = True
    key = pl.col("key")
    bare = (
        texts.with_row_index("place")
        .filter(pl.Series(is_node) & pl.col("doc_id").is_null())
        .select("place", key="text")
        .sort(keys.key_order())
        .with_row_index("doc_id", first_id)
        .with_columns(doi=pl.when(is_doi(key)).then(key), is_record=True)
    )
    doc_ids = texts["doc_id"].clone().scatter(bare["place"], bare["doc_id"])
    return texts.with_columns(doc_ids), conform(bare, SCHEMAS["documents"])


def _link_ends_sorted(texts: pl.DataFrame, cited: Ints, first: int) -> tuple[pl.DataFrame, Ints]:
    """Sort the cited works that only links name, since the lines of edge lists have no order."""
    ends = texts.with_row_index("place").slice(first).filter(pl.col("doc_id").is_null())
    order = np.arange(texts.height)
    order[ends["place"].to_numpy()] = ends.sort("text")["place"].to_numpy()
    return texts[order], np.argsort(order).astype(np.int32)[cited]
