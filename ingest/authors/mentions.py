"""Mentions of people: the bylines of records, then the first authors of works only cited.

A table of mentions has `doc_id`, `position` (null for a cited work), `name`, `ids` and a `person`
number. Cited works also have a `label`, the parsed form of their author's name.
"""

import numpy as np
import polars as pl

from bibclust.corpus import Corpus
from bibclust.ingest.interning import intern

AT = " @ "
"""Joins a name and a document's key into a person's key: "Lovelace, Ada @ WOS:000123"."""


def mentions_of(corpus: Corpus) -> pl.DataFrame:
    """The mentions in a corpus whose people are identified, with `author_id` as `person`."""
    cited = corpus.cited_authorships
    cited = cited.with_columns(name=corpus.documents["first_author"].gather(cited["doc_id"]))
    mentions = pl.concat([corpus.authorships, cited], how="diagonal")
    return mentions.rename({"author_id": "person"}).cast({"person": pl.Int64})


def with_people(corpus: Corpus, mentions: pl.DataFrame) -> Corpus:
    """Number people by their first mention, name them, and put them into the corpus."""
    firsts = mentions.filter(pl.col("person").is_first_distinct())
    numbers = np.zeros(firsts["person"].to_numpy().max(initial=0) + 1, np.uint32)
    numbers[firsts["person"]] = np.arange(firsts.height)
    mentions = mentions.with_columns(author_id=numbers[mentions["person"]])
    is_byline = pl.col("position").is_not_null()
    bylines, cited = mentions.filter(is_byline), mentions.filter(~is_byline)
    writers = firsts["position"].count()
    naming = mentions.filter(is_byline | (pl.col("author_id") >= writers))
    written = pl.when(is_byline).then("name").otherwise("label")
    authors = (
        firsts.select(
            name=_best_spellings(naming),
            key=written + AT + corpus.documents["key"].gather(firsts["doc_id"]),
        )
        .with_row_index("author_id")
        .join(_orcids(bylines), on="author_id", how="left", maintain_order="left")
    )
    people = {"authors": authors, "authorships": bylines, "cited_authorships": cited}
    return Corpus.of(**corpus.tables() | people)


def _best_spellings(mentions: pl.DataFrame) -> pl.Series:
    """By `author_id`: a spelling with a given name if there is one, the most used, the longest."""
    if mentions.is_empty():
        return mentions["name"]
    codes, spellings = intern(mentions["name"])
    fullness = spellings.str.contains(r"\p{Ll}").cast(int) + spellings.str.contains(
        r"\p{Ll}.*[ ,]\p{Lu}\p{Ll}+( ?[A-Z]\.?)*$|, *\p{Lu}\p{Ll}"
    )
    author_ids = mentions["author_id"].to_numpy().astype(np.int64)
    pairs, uses = np.unique(author_ids << 32 | codes, return_counts=True)
    author_id, code = pairs >> 32, pairs & 0xFFFFFFFF
    length = spellings.str.len_bytes().clip(0, 255).to_numpy()
    merit = fullness.to_numpy()[code] << 60 | np.minimum(uses, 2**19) << 40
    merit |= length[code].astype(np.int64) << 32 | code
    starts = np.flatnonzero(np.diff(author_id, prepend=-1))
    return spellings.gather(np.maximum.reduceat(merit, starts) & 0xFFFFFFFF)


def _orcids(bylines: pl.DataFrame) -> pl.DataFrame:
    ids = bylines.select("author_id", orcid="ids").drop_nulls().explode("orcid")
    return (
        ids.filter(pl.col("orcid").str.starts_with("orcid:"))
        .group_by("author_id", pl.col("orcid").str.strip_prefix("orcid:"))
        .len()
        .sort("len", "orcid", descending=[True, False])
        .unique("author_id", keep="first")
    )
