"""What became of every record and reference that was read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import polars as pl

from bibclust.core.corpus import Corpus

FATES = {  # of a reference: the field of `Account` that counts it, and the words for a reader
    "linked_to_records": "Linked to a paper of the collection",
    "linked_to_cited_works": "Linked to a work without a record",
    "repeated": "Repeated in one record or its merged copies",
    "self_references": "Pointing at the citing record itself",
    "unusable": "Too incomplete to name a work",
}


@dataclass(frozen=True)
class Account:
    """Totals over all the files of a corpus.

    Records: read − merged + from links = kept. The references read, among them the links of edge
    lists, are the sum of the `FATES`.
    """

    records_read: int
    records_merged: int
    merged_by_file: dict[str, int]  # counted against the file with the later or less trusted copy
    records_from_links: int  # named only by an edge list
    records_kept: int
    cited_works: int
    references_read: int
    linked_to_records: int
    linked_to_cited_works: int
    repeated: int  # within a record, or across its merged versions
    self_references: int
    unusable: int

    @classmethod
    def of(cls, corpus: Corpus, versions: pl.DataFrame, dropped: Mapping[str, int]) -> Self:
        merged = versions.filter(~pl.col("doc_id").is_first_distinct())
        by_file = merged.group_by(pl.col("file").fill_null("")).len().sort("file")
        to_records = int((corpus.citations["cited_id"] < corpus.record_count).sum())
        return cls(
            records_read=versions.height,
            records_merged=merged.height,
            merged_by_file=dict(by_file.iter_rows()),
            records_from_links=corpus.record_count - versions["doc_id"].n_unique(),
            records_kept=corpus.record_count,
            cited_works=corpus.documents.height - corpus.record_count,
            linked_to_records=to_records,
            linked_to_cited_works=corpus.citations.height - to_records,
            references_read=corpus.citations.height + sum(dropped.values()),
            **dropped,
        )
