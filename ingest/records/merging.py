"""From the versions in a batch to one record for each work."""

from dataclasses import dataclass

import polars as pl

from bibclust.core.corpus import SCHEMAS
from bibclust.core.schema import ID, conform
from bibclust.ingest import keys
from bibclust.ingest.batch import Batch
from bibclust.ingest.records.duplicates import find_duplicates
from bibclust.ingest.records.fields import merged_details, merged_fields
from bibclust.ingest.records.listing import listed_duplicates
from bibclust.ingest.records.versions import versions_of


@dataclass(frozen=True)
class Merged:
    records: pl.DataFrame  # rows of `documents`, in the order of their keys
    details: dict[str, pl.DataFrame]  # the corpus's other tables on records
    versions: pl.DataFrame  # the batch's records in trust order, each with its `doc_id`


def merge(batch: Batch) -> Merged:
    versions = versions_of(batch)
    numbered = versions.select("row").with_row_index("version")
    firsts, verdicts = find_duplicates(versions, batch.identifiers.join(numbered, on="row"))
    versions = versions.with_columns(doc_id=pl.Series(firsts, dtype=ID))

    fields = merged_fields(versions).sort("doc_id")
    fields = fields.with_columns(key=keys.record_keys(fields, versions)).sort(keys.key_order())
    doc_ids = pl.int_range(fields.height, dtype=ID, eager=True)
    versions = versions.with_columns(pl.col("doc_id").replace(fields["doc_id"], doc_ids))

    details = merged_details(versions, batch)
    details["duplicates"] = listed_duplicates(versions, verdicts, fields["key"])
    first_authors = details["authorships"].filter(pl.col("doc_id").is_first_distinct())
    records = (
        fields.with_columns(doc_id=doc_ids, is_record=True)
        .join(first_authors, on="doc_id", how="left", maintain_order="left")
        .with_columns(first_author="name")
    )
    return Merged(conform(records, SCHEMAS["documents"]), details, versions)
