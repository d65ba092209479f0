"""From a batch of records as the files state them to a corpus, at once or file by file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.core.schema import conform
from bibclust.ingest.account import Account
from bibclust.ingest.batch import Batch
from bibclust.ingest.records import versions
from bibclust.ingest.records.merging import merge
from bibclust.ingest.references import variants
from bibclust.ingest.references.grammars import PARTS
from bibclust.ingest.references.linking import link
from bibclust.progress import announce


@dataclass(frozen=True)
class Ingested:
    corpus: Corpus  # without `authors` and `cited_authorships`: people are identified afterwards
    state: dict[str, pl.DataFrame]  # what `extend` needs
    account: Account
    origins: pl.Series  # the `doc_id` that each document had before; null for a new one


def build(batch: Batch) -> Ingested:
    """Merge the versions of each work into one record, and resolve the references."""
    return extend(Corpus.of(), {}, batch)


def extend(corpus: Corpus, state: Mapping[str, pl.DataFrame], batch: Batch) -> Ingested:
    """Add a batch to a corpus, looking only at the earlier references that are like its own.

    Records keep their `doc_id` and `key`, new records follow them, and cited works are numbered
    afresh. What the same file has said before is passed over. `state` is the one that came with
    the corpus, or empty for a corpus that was made in another way.
    """
    state = state or _state_of(corpus)
    announce("Merging records")
    new, batch = versions.unseen_versions(batch, state["versions"])
    merged = merge(corpus, state["versions"], new, batch)

    announce("Resolving references")
    stated = _fullest(pl.concat([state["stated_works"], batch.cited_works]))
    fresh = batch.references.filter(~pl.col("row").is_in(merged.copies.implode()))
    known = variants.unpacked(state["variants"], corpus.documents)
    linked = link(corpus, known, stated, merged, replace(batch, references=fresh))

    totals = state["totals"].with_columns(
        pl.col("references_read") + batch.references.height + batch.links.height,
        pl.col("repeated") + linked.repeated + batch.references.height - fresh.height,
        pl.col("self_references") + linked.self_references,
        pl.col("unusable") + linked.unusable,
    )
    enlarged = Corpus.of(documents=linked.documents, citations=linked.citations, **merged.details)
    kept = {
        "versions": merged.versions,
        "variants": variants.packed(linked.variants, linked.documents),
        "stated_works": stated,
    }
    account = Account.of(enlarged, merged.versions, totals.row(0, named=True))
    return Ingested(enlarged, kept | {"totals": totals}, account, linked.origins)


def _state_of(corpus: Corpus) -> dict[str, pl.DataFrame]:
    """The state that a corpus would have if each of its documents had been stated once."""
    works = corpus.documents.slice(corpus.record_count)
    named = works.select("doc_id", "doi", text="key", grammar=pl.lit("id"), count=1)
    totals = {"repeated": 0, "self_references": 0, "unusable": 0}
    return {
        "versions": conform(corpus.records, versions.SCHEMA),
        "variants": conform(named, variants.SCHEMA),
        "stated_works": conform(works.rename({"key": "text"}), PARTS),
        "totals": pl.DataFrame(totals | {"references_read": corpus.citations.height}),
    }


def _fullest(stated: pl.DataFrame) -> pl.DataFrame:
    """One statement for each reference: the one that has most fields."""
    missing = pl.sum_horizontal(pl.all().is_null())
    return stated.sort("text", missing, pl.exclude("text")).filter(
        pl.col("text").is_first_distinct()
    )
