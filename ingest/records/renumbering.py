"""Numbering the records of a corpus that was derived again as they were numbered before."""

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.ingest.keys import find_records
from bibclust.ingest.records.versions import trust_order


def renumbered(
    fresh: Corpus, versions: pl.DataFrame, before: Corpus, earlier_versions: pl.DataFrame
) -> tuple[Corpus, pl.Series, pl.Series]:
    """The `fresh` corpus with the records of `before` first, and their keys among `former_keys`.

    Also gives the new `doc_id` of each fresh record, and the one that each record had `before`.
    The `earlier_versions` are the first of the `versions`, each with the `doc_id` that it had.
    """
    successors = _successors(fresh, versions, before, earlier_versions)
    # Where two records have become one, it takes the place of the first.
    origins = successors.drop_nulls().group_by(doc_id="successor").agg(origin=pl.min("doc_id"))
    order = (
        fresh.records.select("doc_id")
        .join(origins, on="doc_id", how="left")
        .sort("origin", "doc_id", nulls_last=True)
    )
    doc_ids = order["doc_id"].arg_sort().cast(ID)
    tables = fresh.part(order["doc_id"].to_numpy()).tables()
    for name, table in tables.items():
        if "doc_id" in table.columns and name != "documents":
            tables[name] = table.sort("doc_id", maintain_order=True)

    keys = pl.concat([before.former_keys, before.records.select("doc_id", "key")])
    tables["former_keys"] = (
        keys.with_columns(doc_id=doc_ids.gather(successors["successor"]).gather(keys["doc_id"]))
        .drop_nulls()
        .join(tables["documents"].head(fresh.record_count), on=["doc_id", "key"], how="anti")
        .sort("doc_id", "key")
    )
    return Corpus.of(**tables), doc_ids, order["origin"]


def _successors(
    fresh: Corpus, versions: pl.DataFrame, before: Corpus, earlier_versions: pl.DataFrame
) -> pl.DataFrame:
    """For each old record, the fresh one with its most trusted version, or else with its key."""
    followed = (
        earlier_versions.with_columns(successor=versions["doc_id"].head(earlier_versions.height))
        .sort(trust_order(), maintain_order=True)
        .unique("doc_id", keep="first")
        .select("doc_id", "successor")
    )
    records = before.records.select("doc_id", by_key=find_records(fresh, before.records["key"]))
    return records.join(followed, on="doc_id", how="left", maintain_order="left").select(
        "doc_id", successor=pl.coalesce("successor", "by_key")
    )
