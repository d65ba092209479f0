"""From a batch of records as the files state them to a corpus, at once or file by file.

Adding derives everything again from all that the files have stated, so the result cannot depend on
when a file arrived. Only the numbering of the records remembers that.
"""

from dataclasses import dataclass, replace

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.ingest import kept
from bibclust.ingest.account import Account
from bibclust.ingest.batch import Batch, FileReport
from bibclust.ingest.records.merging import merge
from bibclust.ingest.records.renumbering import renumbered
from bibclust.ingest.references.linking import link
from bibclust.ingest.references.mentions import CitedTexts
from bibclust.progress import announce


@dataclass(frozen=True)
class Ingested:
    corpus: Corpus  # without `authors` and `cited_authorships`: people are identified afterwards
    state: dict[str, pl.DataFrame]  # what `extend` needs
    account: Account
    origins: pl.Series  # the `doc_id` that each record had before; null for a new one
    files: tuple[FileReport, ...]  # those not added before, under names that no earlier one has


def build(batch: Batch) -> Ingested:
    """Merge the versions of each work into one record, and resolve the references."""
    return _derived(batch, {})


def extend(corpus: Corpus, state: kept.State, batch: Batch) -> Ingested:
    """What `build` gives for the earlier files and the batch together, with the old records first.

    They keep their order, and so their `doc_id` unless new evidence joins two of them. A file that
    was added before is passed over. `state` is the one that came with the corpus, or empty for a
    corpus that was made in another way.
    """
    state = state or kept.state_of(corpus)
    earlier = kept.unpacked(state)
    batch = kept.new_files(batch, earlier)
    fresh = _derived(Batch.concat([earlier, batch]), dict(state["dropped"].iter_rows()))
    versions = fresh.state["versions"]
    grown, doc_ids, origins = renumbered(fresh.corpus, versions, corpus, state["versions"])
    state = fresh.state | {"versions": versions.with_columns(doc_ids.gather(versions["doc_id"]))}
    return Ingested(grown, state, fresh.account, origins, batch.files)


def _derived(batch: Batch, dropped: dict[str, int]) -> Ingested:
    announce("Merging records")
    merged = merge(batch)

    announce("Resolving references")
    texts = CitedTexts.of(batch)
    linked = link(merged, batch, texts)

    identifiers = merged.details["identifiers"].filter(pl.col("scheme") != kept.EARLIER_RECORD)
    details = merged.details | {"identifiers": identifiers}
    corpus = Corpus.of(documents=linked.documents, citations=linked.citations, **details)
    counts = {fate: count + dropped.get(fate, 0) for fate, count in linked.dropped.items()}
    doc_ids = merged.versions.sort("row")["doc_id"]
    return Ingested(
        corpus,
        kept.packed(replace(batch, records=batch.records.with_columns(doc_ids)), texts, dropped),
        Account.of(corpus, merged.versions, counts),
        pl.Series("doc_id", dtype=doc_ids.dtype).extend_constant(None, corpus.record_count),
        batch.files,
    )
