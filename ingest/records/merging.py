"""Adding the records of a batch to those of a corpus."""

from dataclasses import dataclass

import polars as pl

from bibclust.core.corpus import SCHEMAS, Corpus
from bibclust.core.schema import ID, conform
from bibclust.ingest import keys
from bibclust.ingest.batch import Batch
from bibclust.ingest.records.duplicates import find_duplicates
from bibclust.ingest.records.fields import merged_details, merged_fields
from bibclust.ingest.records.versions import SCHEMA


@dataclass(frozen=True)
class Merged:
    records: pl.DataFrame  # the rows of `documents` for old and new records
    details: dict[str, pl.DataFrame]  # the corpus's other tables on records
    versions: pl.DataFrame  # old, then new
    rows: pl.DataFrame  # the `row`, `file`, `source` and `doc_id` of the batch's versions

    @property
    def known(self) -> pl.DataFrame:
        """The versions from before the batch."""
        return self.versions.head(self.versions.height - self.rows.height)

    @property
    def copies(self) -> pl.Series:
        """The rows of the batch that say just what an earlier version of their record says."""
        is_first = self.versions.select(pl.struct("doc_id", "fingerprint").is_first_distinct())
        return self.rows["row"].filter(~is_first.to_series().slice(self.known.height))


def merge(corpus: Corpus, known: pl.DataFrame, new: pl.DataFrame, batch: Batch) -> Merged:
    """Merge the batch's `new` versions with each other and with the `known` ones of the corpus."""
    versions = pl.concat([known, conform(new, SCHEMA)])
    numbered = new.select("row").with_row_index("version", known.height)
    firsts = known.select("doc_id").with_row_index("version").unique("doc_id", keep="first")
    identifiers = pl.concat(
        [
            batch.identifiers.join(numbered, on="row").drop("row"),
            corpus.identifiers.join(firsts, on="doc_id").drop("doc_id"),
        ]
    )
    group = pl.Series(find_duplicates(versions, identifiers)).cast(ID)
    versions = versions.with_columns(doc_id=versions["doc_id"].gather(group))
    versions = _filling_bare_records(corpus, known, versions, group)
    versions, fields = _numbered(corpus, versions, group, known.height)
    new = new.with_columns(versions["doc_id"].slice(known.height))
    details = merged_details(corpus, new, batch)
    return Merged(
        _records(corpus, fields, details),
        details,
        versions,
        new.select("row", "file", "source", "doc_id"),
    )


def _filling_bare_records(
    corpus: Corpus, known: pl.DataFrame, versions: pl.DataFrame, group: pl.Series
) -> pl.DataFrame:
    """Give new versions the `doc_id` of a record that so far was only a node of an edge list."""
    bare = corpus.records.select("key", "doc_id").join(known, on="doc_id", how="anti")
    if bare.is_empty():
        return versions
    waiting = versions.with_columns(group=group).filter(pl.col("doc_id").is_null())
    names = pl.concat(waiting.select("group", key=name) for name in ("key", "doi"))
    found = names.join(bare, on="key").sort("doc_id", "group")
    found = found.filter(pl.col("group").is_first_distinct()).filter(
        pl.col("doc_id").is_first_distinct()
    )
    filled = group.replace_strict(found["group"], found["doc_id"], default=None, return_dtype=ID)
    return versions.with_columns(pl.col("doc_id").fill_null(filled))


def _numbered(
    corpus: Corpus, versions: pl.DataFrame, group: pl.Series, first_new: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Number new records in the order of their keys, and merge the fields of all that changed."""
    count = corpus.record_count
    versions = versions.with_columns(pl.col("doc_id").fill_null(group + count))
    touched = versions["doc_id"].slice(first_new)
    fields = merged_fields(versions.filter(pl.col("doc_id").is_in(touched.implode())))
    old = fields.filter(pl.col("doc_id") < count)
    old = old.with_columns(corpus.records["key"].gather(old["doc_id"]))
    new = fields.filter(pl.col("doc_id") >= count)
    new = new.with_columns(key=keys.record_keys(new)).sort(*keys.key_order(), "doc_id")
    numbers = pl.int_range(count, count + new.height, dtype=ID, eager=True)
    return (
        versions.with_columns(pl.col("doc_id").replace(new["doc_id"], numbers)),
        pl.concat([old, new.with_columns(doc_id=numbers)]),
    )


def _records(
    corpus: Corpus, fields: pl.DataFrame, details: dict[str, pl.DataFrame]
) -> pl.DataFrame:
    authorships = details["authorships"].filter(pl.col("doc_id").is_first_distinct())
    changed = (
        fields.join(authorships.select("doc_id", "name"), on="doc_id", how="left")
        .with_columns(first_author="name", is_record=True)
        .pipe(conform, SCHEMAS["documents"])
    )
    unchanged = corpus.records.filter(~pl.col("doc_id").is_in(changed["doc_id"].implode()))
    records = pl.concat([unchanged, changed]).sort("doc_id")
    return records.with_columns(keys.distinct_keys(records["key"]))
