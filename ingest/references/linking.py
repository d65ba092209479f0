"""From the references of a batch to the citations and cited works of a corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import citation_table
from bibclust.core.schema import ID, conform
from bibclust.ingest import keys
from bibclust.ingest.batch import Batch
from bibclust.ingest.doi import doi_stem
from bibclust.ingest.records.merging import Merged
from bibclust.ingest.records.versions import SCHEMA as VERSIONS
from bibclust.ingest.references.cited_works import describe_works
from bibclust.ingest.references.lists import counted_twice, rival_lists
from bibclust.ingest.references.matching import UNUSABLE
from bibclust.ingest.references.mentions import CitedTexts, find_mentions
from bibclust.ingest.references.resolving import resolve


@dataclass(frozen=True)
class Linked:
    documents: pl.DataFrame
    citations: pl.DataFrame
    variants: pl.DataFrame  # each `text` that was matched, with its `doc_id` if it has one
    dropped: dict[str, int]  # the references that gave no citation, by their fate


def link(merged: Merged, batch: Batch, texts: CitedTexts) -> Linked:
    mentions = find_mentions(merged, batch, texts)
    records, citing = mentions.records, mentions.citing
    lists = rival_lists(merged.versions, mentions.rows, mentions.cited)
    citable = _citable(merged.versions, records)
    resolved = resolve(mentions.variants, citable, records.height, batch.cited_works, lists)
    works = describe_works(resolved, records.height)

    cited = resolved.works[mentions.cited]
    is_self, is_unusable = cited == citing, cited == UNUSABLE
    is_kept = ~(is_self | is_unusable)
    is_kept[counted_twice(lists, resolved.works, works, records.height)] = False
    citing, cited = citing[is_kept], cited[is_kept]
    documents, doc_ids = _documents(records, works, cited, len(resolved.works))
    citations = citation_table(citing, doc_ids[cited])
    dropped = {"self_references": int(is_self.sum()), "unusable": int(is_unusable.sum())}
    read = batch.references.height + batch.links.height
    dropped["repeated"] = read - sum(dropped.values()) - citations.height
    numbers = pl.Series(doc_ids[resolved.works[records.height :]]).cast(ID, strict=False)
    return Linked(documents, citations, mentions.variants.select("text", doc_id=numbers), dropped)


def _citable(versions: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """The versions of the records, and the records without one that have a DOI."""
    doc_id = pl.col("doc_id")
    # Where a database has entered a paper twice, references go to the first entry.
    entry = pl.struct("doi", "title", "first_author", "year", "volume", "issue", "first_page")
    firsts = versions.filter(doc_id == doc_id.min().over(entry.hash()))
    bare = records.filter(pl.col("doi").is_not_null(), ~doc_id.is_in(versions["doc_id"].implode()))
    # A record whose DOI was pasted with an ending is also cited without it.
    stems = firsts.with_columns(doi=doi_stem(pl.col("doi"))).join(versions, on="doi", how="anti")
    return pl.concat(conform(part, VERSIONS) for part in (firsts, stems.drop_nulls("doi"), bare))


def _documents(
    records: pl.DataFrame, works: pl.DataFrame, cited: Ints, work_count: int
) -> tuple[pl.DataFrame, Ints]:
    """The records and the works that are `cited`, and the `doc_id` of each provisional number."""
    is_cited = np.zeros(work_count, np.bool_)
    is_cited[cited] = True
    documents = pl.concat([records, works.filter(is_cited[works["doc_id"].to_numpy()])])
    doc_ids = np.full(work_count + 1, UNUSABLE, np.int32)  # the last answers for UNUSABLE
    doc_ids[documents["doc_id"].to_numpy()] = np.arange(documents.height)
    numbers = pl.int_range(documents.height, dtype=ID, eager=True)
    return documents.with_columns(keys.distinct_keys(documents["key"]), doc_id=numbers), doc_ids
