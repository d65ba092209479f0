"""Mentions of people: the bylines of records, then the first authors of works only cited.

A table of mentions has `doc_id`, `position` (null for a cited work), `name`, `ids`,
`is_reassigned` and a `person` number.
"""

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, packed
from bibclust.core.corpus import Corpus

AT = " @ "
"""Joins a name and a document's key into a person's key: "Lovelace, Ada @ WOS:000123"."""

_GIVEN_NAME = r"\p{Ll}.*[ ,]\p{Lu}\p{Ll}+( ?[A-Z]\.?)*$|, *\p{Lu}\p{Ll}"


def mentions_of(corpus: Corpus) -> pl.DataFrame:
    """The mentions in a corpus whose people are identified, with `author_id` as `person`."""
    cited = corpus.cited_authorships
    cited = cited.with_columns(name=corpus.documents["first_author"].gather(cited["doc_id"]))
    mentions = pl.concat([corpus.authorships, cited], how="diagonal")
    return mentions.rename({"author_id": "person"}).with_columns(
        pl.col("person").cast(pl.Int64), pl.col("is_reassigned").fill_null(False)
    )


def with_people(corpus: Corpus, mentions: pl.DataFrame) -> Corpus:
    """Number people by their first mention, name them, and put them into the corpus."""
    first_rows = mentions["person"].arg_unique()
    numbers = np.zeros(mentions["person"].to_numpy().max(initial=0) + 1, np.uint32)
    numbers[mentions["person"].gather(first_rows)] = np.arange(len(first_rows))
    mentions = mentions.with_columns(author_id=numbers[mentions["person"].to_numpy()])
    count = mentions["position"].count()
    bylines = mentions.head(count)
    cited = mentions.slice(count).select("doc_id", "name", "author_id")
    outsiders = cited.filter(pl.col("author_id") >= (first_rows < count).sum())
    naming = pl.concat([bylines.select(cited.columns), outsiders])
    firsts = mentions.select("author_id", "name", "doc_id")[first_rows]
    authors = firsts.select(
        "author_id",
        name=_best_spellings(corpus, naming, firsts["name"]),
        key=firsts["name"] + AT + corpus.documents["key"].gather(firsts["doc_id"]),
    ).join(_orcids(bylines), on="author_id", how="left", maintain_order="left")
    people = {"authors": authors, "authorships": bylines, "cited_authorships": cited}
    return Corpus.of(**corpus.tables() | people)


def byline_rows(bylines: pl.DataFrame, places: pl.DataFrame) -> Ints:
    """For each place, the row of the sorted `bylines` with its `doc_id` and `position`, or -1."""
    known = packed(bylines["doc_id"], bylines["position"])
    wanted = packed(places["doc_id"], places["position"].cast(pl.Int64).fill_null(-1))
    rows = np.searchsorted(known, wanted)
    return np.where(np.append(known, -2)[rows] == wanted, rows, -1)


def id_holders(authorships: pl.DataFrame) -> pl.DataFrame:
    """Each source's `id` for a person, with its `author_id` and the `papers` that give it.

    A paper that was taken from its author leaves the ids behind, unless it alone has them.
    """
    ids = authorships.select("author_id", "is_reassigned", id="ids").drop_nulls("id")
    held = (
        ids.explode("id")
        .drop_nulls("id")
        .group_by("id", "author_id")
        .agg(papers=pl.len(), is_own=~pl.col("is_reassigned").fill_null(False).all())
        .sort("is_own", "papers", "author_id", descending=[True, True, False])
    )
    return held.filter(pl.col("is_own") | pl.col("id").is_first_distinct()).drop("is_own")


def _best_spellings(corpus: Corpus, mentions: pl.DataFrame, firsts: pl.Series) -> pl.Series:
    """By `author_id`: a spelling with a given name if there is one, the most used, the longest."""
    author_id, name = pl.col("author_id"), pl.col("name")
    varied = mentions["author_id"].filter(mentions["name"] != firsts.gather(mentions["author_id"]))
    rivals = mentions.filter(author_id.is_in(varied.implode()))
    best = (
        rivals.with_columns(corpus.documents["key"].gather(rivals["doc_id"]))
        .group_by(author_id, name)
        .agg(pl.col("key").min(), uses=pl.len())
        .with_columns(
            has_given_name=name.str.contains(_GIVEN_NAME),
            has_lower_case=name.str.contains(r"\p{Ll}"),
            length=name.str.len_bytes(),
        )
        .sort("has_given_name", "has_lower_case", "uses", "length", "key", descending=True)
        .unique("author_id", keep="first")
    )
    return firsts.clone().scatter(best["author_id"], best["name"])


def _orcids(bylines: pl.DataFrame) -> pl.DataFrame:
    return (
        id_holders(bylines)
        .filter(pl.col("id").str.starts_with("orcid:"))
        .sort("papers", "id", descending=[True, False])
        .unique("author_id", keep="first")
        .select("author_id", orcid=pl.col("id").str.strip_prefix("orcid:"))
    )
