"""From the references of a batch to the citations and cited works of the enlarged corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.arrays import Ints
from bibclust.corpus import Corpus
from bibclust.ingest import keys
from bibclust.ingest.batch import Batch
from bibclust.ingest.records.merging import Merged
from bibclust.ingest.records.versions import SCHEMA
from bibclust.ingest.references import lists as merged_lists
from bibclust.ingest.references.cited_works import describe
from bibclust.ingest.references.mentions import find_mentions
from bibclust.ingest.references.resolving import UNUSABLE, Resolved, numbered, resolve
from bibclust.schema import ID, conform


@dataclass(frozen=True)
class Linked:
    documents: pl.DataFrame
    citations: pl.DataFrame
    variants: pl.DataFrame
    repeated: int
    self_references: int
    unusable: int


def link(
    corpus: Corpus, known: pl.DataFrame, stated: pl.DataFrame, merged: Merged, batch: Batch
) -> Linked:
    """Resolve the batch's references, given the `known` variants of the corpus's."""
    mentions = find_mentions(batch, merged)
    records, growth = mentions.records, mentions.records.height - corpus.record_count
    doc_id = pl.col("doc_id")

    def moved(column: pl.Expr) -> pl.Expr:
        return pl.when(column < corpus.record_count).then(column).otherwise(column + growth)

    known = known.with_columns(moved(doc_id))
    numbers, variants, count = numbered(mentions, known, corpus.documents.height + growth)
    earlier = corpus.citations.with_columns(moved(pl.col("cited_id")))
    citing = np.concatenate([earlier["citing_id"].to_numpy(), mentions.citing])
    cited = np.concatenate([earlier["cited_id"].to_numpy(), numbers[mentions.cited]])
    lists = merged_lists.rival_lists(merged, earlier, batch.references["row"], cited)
    named = (
        known.filter(doc_id >= records.height)
        .select("text", work="doc_id")
        .join(mentions.aliases, on="text")
        .sort("work", "doc_id")
    )
    if stated is not batch.cited_works:
        variants = variants.with_columns(
            pl.col("is_touched") | pl.col("text").is_in(batch.cited_works["text"].implode())
        )
    resolved = resolve(variants, count, _citable(corpus, merged, records), stated, lists, named)

    old_works = corpus.documents.slice(corpus.record_count).with_columns(doc_id + growth)
    works = _cited_works(old_works, resolved, records.height)
    targets = resolved.works[cited]
    unusable, is_self = targets == UNUSABLE, targets == citing
    is_kept = ~(unusable | is_self)
    if lists.height:
        is_unnamed = np.zeros(count, np.bool_)
        unnamed = works.filter(
            pl.all_horizontal(pl.col("first_author", "title", "venue").is_null())
        )
        is_unnamed[unnamed["doc_id"].to_numpy()] = True
        is_kept[merged_lists.counted_twice(lists, resolved.works, is_unnamed, records.height)] = (
            False
        )
    if not is_kept.all():
        citing, targets = citing[is_kept], targets[is_kept]

    documents, final = _in_order(records, works, targets, count)
    citations = _citations(citing, final[targets] if works.height else targets)
    renumbered = pl.Series(np.append(final, UNUSABLE)[resolved.works]).cast(ID, strict=False)
    variants = resolved.variants.with_columns(doc_id=renumbered.gather(resolved.variants["doc_id"]))
    selves, lost = int(np.count_nonzero(is_self)), int(np.count_nonzero(unusable))
    repeated = len(cited) - selves - lost - citations.height
    return Linked(documents, citations, variants.drop_nulls("doc_id"), repeated, selves, lost)


def _citable(corpus: Corpus, merged: Merged, records: pl.DataFrame) -> pl.DataFrame:
    """The versions of the records, and those records without one that have a DOI."""
    bare = records.filter(pl.col("doi").is_not_null()).join(
        merged.versions, on="doc_id", how="anti", maintain_order="left"
    )
    # Where a database has entered a paper twice, references go to the first entry.
    entry = pl.struct(
        "doi", "title", "first_author", "year", "volume", "issue", "first_page"
    ).hash()
    is_first = pl.col("doc_id") == pl.col("doc_id").min().over(entry)
    versions = merged.versions.with_columns(is_new=pl.int_range(pl.len()) >= merged.known.height)
    return pl.concat(
        [
            versions.filter(is_first),
            conform(bare, SCHEMA).with_columns(is_new=pl.col("doc_id") >= corpus.record_count),
        ]
    )


def _cited_works(old_works: pl.DataFrame, resolved: Resolved, record_count: int) -> pl.DataFrame:
    """The earlier cited works, with those that were looked at described afresh, and the new ones."""
    if resolved.parsed.is_empty():
        return old_works
    looked_at = resolved.parsed["doc_id"]
    parsed = resolved.parsed.with_columns(doc_id=resolved.works[looked_at.to_numpy()])
    return pl.concat(
        [
            old_works.filter(~pl.col("doc_id").is_in(looked_at.implode())),
            describe(parsed.filter(pl.col("doc_id") >= record_count)),
        ]
    )


def _in_order(
    records: pl.DataFrame, works: pl.DataFrame, targets: Ints, count: int
) -> tuple[pl.DataFrame, Ints]:
    """All documents, and the `doc_id` for each provisional number."""
    final = np.full(count, UNUSABLE, np.int32)
    final[: records.height] = np.arange(records.height)
    if works.is_empty():
        return records, final
    is_cited = np.zeros(count, np.bool_)
    is_cited[targets] = True
    order = (
        works.select("doc_id", "key")
        .with_row_index()
        .filter(is_cited[works["doc_id"].to_numpy()])
        .sort("key", "doc_id")
    )
    final[order["doc_id"].to_numpy()] = records.height + np.arange(order.height)
    documents = pl.concat(
        [records.drop("doc_id"), works.drop("doc_id")[order["index"]]]
    ).with_row_index("doc_id")
    return documents.with_columns(keys.distinct_keys(documents["key"])), final


def _citations(citing: Ints, cited: Ints) -> pl.DataFrame:
    """Distinct links in order. Each is sorted as one 64-bit number, its citing end the high half."""
    halves = np.empty((len(citing), 2), "<u4")
    halves[:, 0], halves[:, 1] = cited, citing
    links = halves.view("<u8").ravel()
    links.sort()
    is_first = np.append(True, links[1:] != links[:-1])[: len(links)]
    return pl.DataFrame({"citing_id": halves[:, 1][is_first], "cited_id": halves[:, 0][is_first]})
