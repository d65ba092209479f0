"""The keys that name documents, and all the ids by which a reference may name a record."""

from hashlib import sha256

import numpy as np
import polars as pl

from bibclust.core.corpus import Corpus

_CONTENT = ("title", "year", "first_author", "venue", "volume", "first_page")


def record_keys(records: pl.DataFrame, versions: pl.DataFrame) -> pl.Series:
    """Each record's own id, or else its DOI, or else a digest of how it would be cited.

    An id that the `versions` of several records have is followed by the digest in all of them, so
    that no key passes from one record to another when files are added.
    """
    stated = pl.concat(versions.select("doc_id", id=name) for name in ("key", "doi")).drop_nulls()
    is_repeated = pl.col("id").is_duplicated()
    shared = stated.filter(is_repeated).unique().filter(is_repeated)["id"]
    keys = stated_keys(records)
    rows = keys.is_in(shared.implode()).arg_true()
    marked = keys[rows] + "~" + _digests(records[rows]).str.head(6)
    return distinct_keys(keys.scatter(rows, marked))


def stated_keys(records: pl.DataFrame) -> pl.Series:
    """The key that each record or version would have by itself."""
    keys = records.select(pl.coalesce("key", "doi")).to_series()
    rows = keys.is_null().arg_true()
    return keys.scatter(rows, "record:" + _digests(records[rows]))


def _digests(records: pl.DataFrame) -> pl.Series:
    content = pl.concat_str(pl.col(_CONTENT).cast(pl.String).fill_null(""), separator="|")
    texts = records.select(content.str.to_lowercase()).to_series()
    return pl.Series([sha256(text.encode()).hexdigest()[:12] for text in texts], dtype=pl.String)


def key_order() -> list[pl.Expr]:
    """Sort keys that put "9" before "10"."""
    return [pl.col("key").str.len_bytes(), pl.col("key")]


def distinct_keys(keys: pl.Series) -> pl.Series:
    """The keys, with "~2", "~3", … after each that repeats an earlier one."""
    key = pl.col("key")
    while (repeated := _repeated(keys.hash())).len():
        table = keys.to_frame("key").with_row_index().filter(key.hash().is_in(repeated.implode()))
        repeats = table.with_columns(turn=key.cum_count().over("key")).filter(pl.col("turn") > 1)
        renamed = repeats.select(pl.format("{}~{}", key, "turn")).to_series()
        keys = keys.clone().scatter(repeats["index"], renamed)
    return keys


def _repeated(hashes: pl.Series) -> pl.Series:
    ordered = np.sort(hashes.to_numpy())
    return pl.Series(ordered[1:][ordered[1:] == ordered[:-1]])


def aliases(records: pl.DataFrame, identifiers: pl.DataFrame) -> pl.DataFrame:
    """Each `text` that names one record only, with its `doc_id`. A key outranks other ids."""
    is_telling = pl.col("value").str.contains(r"\D") | pl.col("scheme").is_in(["table", "smart"])
    others = pl.concat(
        [
            identifiers.filter(is_telling).select("doc_id", text="value"),
            identifiers.filter(~is_telling).select(
                "doc_id", text=pl.format("{}:{}", "scheme", "value")
            ),
        ]
    )
    unshared = others.unique().filter(pl.col("text").is_unique())
    names = pl.concat([records.select("doc_id", text="key"), unshared])
    return names.filter(pl.col("text").is_first_distinct())


def find_records(corpus: Corpus, keys: pl.Series) -> pl.Series:
    """The `doc_id` of the record that has or had each key or id; null if none or several do."""
    asked = keys.cast(pl.String).to_frame("text")
    keyed = pl.concat([corpus.records.select("doc_id", "key"), corpus.former_keys])
    names = aliases(keyed, corpus.identifiers)
    return asked.join(names, on="text", how="left", maintain_order="left")["doc_id"]
