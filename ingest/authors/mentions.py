"""Mentions of people: the bylines of records, then the first authors of works only cited.

A table of mentions has `doc_id`, `position` (null for a cited work), `name`, `ids` and a `person`
number. Cited works also have a `label`, the parsed form of their author's name.
"""

import numpy as np
import polars as pl

from bibclust.core.arrays import LOW, distinct, packed
from bibclust.core.corpus import Corpus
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
    person = mentions["person"].to_numpy()
    first_rows = np.full(person.max(initial=0) + 1, len(person))
    np.minimum.at(first_rows, person, np.arange(len(person)))
    first_rows = np.sort(first_rows[first_rows < len(person)])
    numbers = np.zeros(person.max(initial=0) + 1, np.uint32)
    numbers[person[first_rows]] = np.arange(len(first_rows))
    mentions = mentions.with_columns(author_id=numbers[person])
    count = mentions["position"].count()
    bylines, cited = (
        mentions.head(count),
        mentions.slice(count).select("doc_id", "name", "author_id"),
    )
    outsiders = cited.filter(pl.col("author_id") >= int(np.searchsorted(first_rows, count)))
    naming = pl.concat([bylines.select(cited.columns), outsiders])
    written = pl.concat([bylines["name"], mentions["label"].slice(count)]).gather(first_rows)
    keys = corpus.documents["key"].gather(mentions["doc_id"].gather(first_rows))
    orcids = _orcids(bylines)
    authors = pl.DataFrame(
        {
            "name": _best_spellings(naming),
            "key": written + AT + keys,
            "orcid": keys.clear(keys.len()).scatter(orcids["author_id"], orcids["orcid"]),
        }
    ).with_row_index("author_id")
    people = {"authors": authors, "authorships": bylines, "cited_authorships": cited}
    return Corpus.of(**corpus.tables() | people)


def _best_spellings(mentions: pl.DataFrame) -> pl.Series:
    """By `author_id`: a spelling with a given name if there is one, the most used, the longest."""
    if mentions.is_empty():
        return mentions["name"]
    codes, spellings = intern(mentions["name"])
    pairs, uses = np.unique(packed(mentions["author_id"], codes), return_counts=True)
    author_id, code = pairs >> 32, pairs & LOW
    contested = distinct(code[(np.bincount(author_id) > 1)[author_id]])
    rivals, fullness = spellings.gather(contested), np.zeros(len(spellings), np.int64)
    for pattern in r"\p{Ll}", r"\p{Ll}.*[ ,]\p{Lu}\p{Ll}+( ?[A-Z]\.?)*$|, *\p{Lu}\p{Ll}":
        fullness[contested] += rivals.str.contains(pattern).to_numpy()
    length = spellings.str.len_bytes().clip(0, 255).to_numpy()
    merit = fullness[code] << 60 | np.minimum(uses, 2**19) << 40
    merit |= length[code].astype(np.int64) << 32 | code
    starts = np.flatnonzero(np.diff(author_id, prepend=-1))
    return spellings.gather(np.maximum.reduceat(merit, starts) & LOW)


def _orcids(bylines: pl.DataFrame) -> pl.DataFrame:
    ids = bylines.select("author_id", orcid="ids").drop_nulls().explode("orcid")
    return (
        ids.filter(pl.col("orcid").str.starts_with("orcid:"))
        .group_by("author_id", pl.col("orcid").str.strip_prefix("orcid:"))
        .len()
        .sort("len", "orcid", descending=[True, False])
        .unique("author_id", keep="first")
    )
