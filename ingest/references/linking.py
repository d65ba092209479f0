"""From the references of a batch to the citations and cited works of the enlarged corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Bools, Ints
from bibclust.core.corpus import Corpus, citation_table
from bibclust.core.schema import ID, conform
from bibclust.ingest import keys
from bibclust.ingest.batch import Batch
from bibclust.ingest.records.merging import Merged
from bibclust.ingest.records.versions import SCHEMA as VERSIONS
from bibclust.ingest.references.cited_works import described_afresh
from bibclust.ingest.references.lists import counted_twice, rival_lists
from bibclust.ingest.references.mentions import Mentions, find_mentions
from bibclust.ingest.references.resolving import UNUSABLE, resolve
from bibclust.ingest.references.variants import number_variants


@dataclass(frozen=True)
class Linked:
    documents: pl.DataFrame
    citations: pl.DataFrame
    variants: pl.DataFrame
    origins: pl.Series
    self_references: int
    unusable: int
    repeated: int


def link(
    corpus: Corpus, known: pl.DataFrame, stated: pl.DataFrame, merged: Merged, batch: Batch
) -> Linked:
    """Resolve the batch's references, given the `known` variants of the corpus's own."""
    mentions = find_mentions(batch, merged)
    records = mentions.records
    moved = _moved(corpus, known, mentions)
    known = known.with_columns(doc_id=moved.gather(known["doc_id"]))
    first_new = corpus.documents.height + records.height - corpus.record_count
    variants = number_variants(mentions.texts, known, records.height, first_new)
    earlier = corpus.citations.with_columns(cited_id=moved.gather(corpus.citations["cited_id"]))
    citing = np.concatenate([earlier["citing_id"].to_numpy(), mentions.citing])
    cited = np.concatenate([earlier["cited_id"].to_numpy(), variants.numbers[mentions.cited]])
    lists = rival_lists(merged, earlier, mentions.rows, cited)
    works = corpus.documents.with_columns(doc_id=moved).filter(pl.col("doc_id") >= records.height)
    same_as: Ints = np.arange(variants.work_count, dtype=np.int32)
    kept = known
    if known.height or variants.new.height:
        resolved = resolve(variants, _citable(corpus, merged, records), stated, lists)
        works = described_afresh(works, resolved, records.height)
        same_as, kept = resolved.works, resolved.variants

    targets = same_as[cited]
    is_self, is_unusable = targets == citing, targets == UNUSABLE
    is_kept = ~(is_self | is_unusable)
    is_kept[counted_twice(lists, same_as, works, records.height)] = False
    if not is_kept.all():
        citing, targets = citing[is_kept], targets[is_kept]
    documents, doc_ids = _documents(records, works, _is_among(targets, len(same_as)))
    citations = citation_table(citing, doc_ids[targets])
    renumbered = pl.Series(doc_ids[same_as]).cast(ID, strict=False)
    kept = kept.with_columns(doc_id=renumbered.gather(kept["doc_id"])).drop_nulls("doc_id")
    dropped = int(np.count_nonzero(is_self)), int(np.count_nonzero(is_unusable))
    repeated = len(cited) - sum(dropped) - citations.height
    origins = _origins(doc_ids[moved.to_numpy()], documents.height)
    return Linked(documents, citations, kept, origins, *dropped, repeated)


def _moved(corpus: Corpus, known: pl.DataFrame, mentions: Mentions) -> pl.Series:
    """The provisional number of each document: a cited work makes way for, or becomes, a record."""
    numbers = np.arange(corpus.documents.height, dtype=np.uint32)
    numbers[corpus.record_count :] += mentions.records.height - corpus.record_count
    ids = known.filter(
        pl.col("doc_id") >= corpus.record_count, pl.col("grammar").is_in(["id", "free"])
    )
    named = ids.select("text", work="doc_id").join(mentions.aliases, on="text")
    np.minimum.at(numbers, named["work"].to_numpy(), named["doc_id"].to_numpy())
    return pl.Series(numbers)


def _origins(doc_ids: Ints, count: int) -> pl.Series:
    """For each document, the earlier one that has this number in `doc_ids`."""
    origins = np.full(count + 1, -1, np.int32)  # the last takes those that are gone
    origins[doc_ids] = np.arange(len(doc_ids))
    return pl.Series(origins[:-1]).cast(ID, strict=False)


def _citable(corpus: Corpus, merged: Merged, records: pl.DataFrame) -> pl.DataFrame:
    """The versions of the records, and the records without one that have a DOI."""
    doc_id = pl.col("doc_id")
    versions = merged.versions.with_columns(is_new=pl.int_range(pl.len()) >= merged.known.height)
    # Where a database has entered a paper twice, references go to the first entry.
    entry = pl.struct("doi", "title", "first_author", "year", "volume", "issue", "first_page")
    firsts = versions.filter(doc_id == doc_id.min().over(entry.hash()))
    bare = records.filter(pl.col("doi").is_not_null(), ~doc_id.is_in(versions["doc_id"].implode()))
    return pl.concat(
        [firsts, conform(bare, VERSIONS).with_columns(is_new=doc_id >= corpus.record_count)]
    )


def _is_among(numbers: Ints, count: int) -> Bools:
    is_among = np.zeros(count, np.bool_)
    is_among[numbers] = True
    return is_among


def _documents(
    records: pl.DataFrame, works: pl.DataFrame, is_cited: Bools
) -> tuple[pl.DataFrame, Ints]:
    """The records and the works still cited, and the `doc_id` of each provisional number."""
    cited = works.filter(is_cited[works["doc_id"].to_numpy()])
    documents = pl.concat([records, cited])
    doc_ids = np.full(len(is_cited) + 1, UNUSABLE, np.int32)  # the last answers for UNUSABLE
    doc_ids[documents["doc_id"].to_numpy()] = np.arange(documents.height)
    numbers = pl.int_range(documents.height, dtype=ID, eager=True)
    return documents.with_columns(keys.distinct_keys(documents["key"]), doc_id=numbers), doc_ids
