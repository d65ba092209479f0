"""Exact look-up of papers by identifier, and of authors by name."""

import numpy as np
import polars as pl

from bibclust import names
from bibclust.arrays import Ints
from bibclust.corpus import Corpus
from bibclust.errors import InputError
from bibclust.ingest.doi import clean_doi
from bibclust.names.keys import match_keys
from bibclust.progress import announce
from bibclust.search.lists import Derived, Stored, Tables
from bibclust.text import fold, words

AUTHORS = "authors"
"""The one part of the index that rests on who is who."""


class Directory:
    def __init__(self, corpus: Corpus, derived: Derived) -> None:
        def people() -> Tables:
            return _people_tables(corpus)

        self._corpus = corpus
        self._ids = Stored(derived("identifiers", lambda: _id_tables(corpus), "ids"), "id")
        self._surnames = Stored(derived(AUTHORS, people, "surnames"), "word")
        self._papers = Stored(derived(AUTHORS, people, "papers"), "author_id")

    def identified(self, text: str) -> list[int]:
        """The documents, cited works too, that have this key, DOI or other id."""
        spellings = pl.select(
            pl.coalesce(clean_doi(pl.lit(text)), pl.lit(text).str.strip_chars().str.to_lowercase())
        )
        return self._ids.rows([spellings.item()])["doc_id"].to_list()

    def titled(self, text: str) -> list[int]:
        """The records with this whole title, whatever its capitals, accents and punctuation."""
        title = words(fold(pl.col("title"))).list.join(" ")
        wanted = pl.DataFrame({"title": [text]}).select(title).item()
        return self._corpus.records.filter(title == (wanted or None))["doc_id"].to_list()

    def written_by(self, author: int | str) -> Ints:
        """The records of an `author_id`, or of everybody whom a name or ORCID can mean."""
        people = (
            self._named(author) if isinstance(author, str) else [author] * (0 <= author < 2**32)
        )
        papers = self._papers.rows(np.array(people, np.uint32))["doc_id"].to_numpy()
        if not len(papers):
            raise InputError(
                f"No record has the author {author!r}. Try the surname alone, or 'Surname, Given'."
            )
        return papers

    def _named(self, name: str) -> list[int]:
        if holders := self._surnames.rows([name[-19:].upper()])["author_id"].to_list():
            return holders
        # As typed; with a last word such as "jk" as initials; and as a surname of several words.
        for reading in name, name.upper(), f"{name},":
            wanted = names.parse(pl.Series([reading])).drop_nulls("surname")
            filed = self._surnames.rows(_under_surnames(wanted)["word"].unique().to_list())
            if filed.is_empty():
                continue
            if wanted["given"].item():
                found = filed[names.matches(wanted, filed.select(wanted.columns))["right"]]
            else:
                found = filed.filter(word=wanted["surname"].item().replace(" ", ""))
            if found.height:
                # A byline "Smith, J." of James Smith must not answer for John Smith.
                preferred = found.filter("is_preferred")
                return sorted(set((preferred if preferred.height else found)["author_id"]))
        return []


def _id_tables(corpus: Corpus) -> Tables:
    announce("Indexing identifiers")
    ids = pl.concat(
        [
            corpus.documents.select("doc_id", id="key"),
            corpus.documents.select("doc_id", id="doi"),
            corpus.identifiers.select("doc_id", id="value"),
            corpus.identifiers.select("doc_id", id=pl.format("{}:{}", "scheme", "value")),
        ]
    )
    lowered = ids.drop_nulls().with_columns(pl.col("id").str.to_lowercase())
    return {"ids": lowered.unique().sort("id", "doc_id")}


def _people_tables(corpus: Corpus) -> Tables:
    announce("Indexing authors")
    bylines = corpus.authorships.drop_nulls("author_id")
    people = corpus.authors.join(bylines, on="author_id", how="semi")
    preferred = people.select("author_id", "name", is_preferred=True)
    others = bylines.select("author_id", "name", is_preferred=False).unique()
    written = pl.concat([preferred, others.join(preferred, on=["author_id", "name"], how="anti")])
    filed = _under_surnames(written.drop("name").hstack(names.parse(written["name"])))
    orcids = people.select("author_id", word="orcid").drop_nulls()
    return {
        "surnames": pl.concat([filed, orcids], how="diagonal").sort("word", "author_id"),
        "papers": bylines.select("author_id", "doc_id").sort("author_id", "doc_id"),
    }


def _under_surnames(parsed: pl.DataFrame) -> pl.DataFrame:
    """Each name under its whole surname as `word`, and under each word of it."""
    parsed = parsed.drop_nulls("surname")
    keys = match_keys(parsed)
    spellings = pl.concat([parsed["surname"], keys["whole"], keys["core"]])
    table = pl.concat([parsed] * 3).with_columns(word=spellings)
    whole = table.with_columns(pl.col("word").str.replace_all(" ", "", literal=True))
    parts = table.filter(pl.col("word").str.contains(" ", literal=True))
    return pl.concat(
        [whole, parts.with_columns(pl.col("word").str.split(" ")).explode("word")]
    ).unique()
