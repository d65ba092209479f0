"""The first authors of works that are only cited: authors of records, or people of their own."""

import numpy as np
import polars as pl

from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.cited_names import labelled
from bibclust.ingest.authors.disambiguation import Bylines
from bibclust.names.matching import matching_keys

_SAFE_ODDS = 0.0
_CAREER = 50  # years; a work older than this at someone's first record is not theirs


def cited_mentions(corpus: Corpus, bylines: Bylines) -> pl.DataFrame:
    works = corpus.documents.slice(corpus.record_count)
    works = works.select("doc_id", "year", name="first_author").rechunk().drop_nulls("name")
    if works.is_empty():
        return works.select("doc_id", "name")
    works = _with_writers(corpus, *labelled(works, bylines), bylines)
    # The others are one person for each label, above the numbers that writers can have.
    outsider = pl.col("label_id").cast(pl.Int64) + 2 * bylines.table.height
    return works.select("doc_id", "name", pl.col("person").fill_null(outsider))


def _with_writers(
    corpus: Corpus, works: pl.DataFrame, names: pl.DataFrame, bylines: Bylines
) -> pl.DataFrame:
    """Add the `person` who wrote both the work and a record, where that is reasonably safe.

    It is when that person cites the work. It also is when the name fits no other author of a
    record, and is either rare or often cited by that person.
    """
    # References shorten names as a rule, so a shorter form is no reason for doubt. Another
    # surname is, even if it only lacks its second part, since no other evidence is weighed here.
    pairs = matching_keys(names, bylines.keys)
    pairs = pairs.with_columns(is_same=True, is_recut="is_reshaped")
    pairs = pairs.select(
        label_id="left",
        name_id=pl.col("right").cast(pl.Int32),
        odds=bylines.frequencies.log_odds(pairs),
    )
    table = _by_full_names(bylines)
    table = table.with_columns(debut=corpus.documents["year"].gather(table["citing_id"]))
    self_cited = _self_cited(corpus, works, table, pairs)
    # Two bearers of a name are enough to show that it is not one person's.
    bearers = table.group_by("name_id", "person").agg(pl.col("debut").min())
    bearers = bearers.sort("person").group_by("name_id").head(2)
    counts = pl.Series(np.bincount(works["label_id"].to_numpy()))
    sole = (
        pairs.join(bearers, on="name_id")
        .group_by("label_id", "person")
        .agg(pl.col("odds").max(), pl.col("debut").min())
        .join(
            self_cited.group_by("label_id", "person").len("own"),
            on=["label_id", "person"],
            how="left",
        )
        .with_columns(support=pl.col("own").fill_null(0) / pl.lit(counts).gather("label_id"))
        # A far-fetched reading of the name is no rival.
        .filter(pl.col("odds") > pl.col("odds").max().over("label_id") - 3)
        .unique("label_id", keep="none")
        .filter((pl.col("odds") >= _SAFE_ODDS) | (pl.col("support") >= 0.25))
        .select("label_id", "debut", by_name="person")
    )
    works = works.join(sole, on="label_id", how="left", maintain_order="left")
    works = works.join(self_cited.drop("label_id"), on="doc_id", how="left", maintain_order="left")
    is_timely = (pl.col("year") >= pl.col("debut") - _CAREER).fill_null(True)
    return works.with_columns(person=pl.coalesce("person", pl.when(is_timely).then("by_name")))


def _by_full_names(bylines: Bylines) -> pl.DataFrame:
    """Bylines with initials spelt out, so that a John once written "J." takes no James's works."""
    table = bylines.table.select("name_id", "person", citing_id="doc_id")
    is_full = (bylines.keys["first_length"] > 1).gather(table["name_id"])
    full = table.filter(is_full).group_by("person").agg(full=pl.col("name_id").min())
    return table.join(full, on="person", how="left", maintain_order="left").with_columns(
        name_id=pl.when(is_full).then("name_id").otherwise(pl.coalesce("full", "name_id"))
    )


def _self_cited(
    corpus: Corpus, works: pl.DataFrame, bylines: pl.DataFrame, pairs: pl.DataFrame
) -> pl.DataFrame:
    """`doc_id`, `label_id` and `person`, for the works that one fitting person cites."""
    # Joining on the name's block keeps a long byline from meeting each of a paper's references.
    pairs = pairs.with_columns(block=pl.col("name_id").min().over("label_id"))
    fitting = pairs.select("label_id", "block").unique()
    citers = bylines.join(pairs.select("name_id", "block").unique(), on="name_id")
    return (
        works.select("doc_id", "label_id")
        .join(fitting, on="label_id")
        .join(corpus.citations, left_on="doc_id", right_on="cited_id")
        .join(citers, on=["citing_id", "block"])
        .join(pairs, on=["label_id", "name_id"], how="semi")
        .select("doc_id", "label_id", "person")
        .unique()
        .unique("doc_id", keep="none")
    )
