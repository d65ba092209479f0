"""Exact look-up of papers by identifier, and of authors by name."""

from functools import partial

import numpy as np
import polars as pl

from bibclust import names
from bibclust.analyses.search.stored import Derived, Stored
from bibclust.core.arrays import Ints
from bibclust.core.cache import Tables
from bibclust.core.corpus import Corpus
from bibclust.errors import InputError
from bibclust.ingest.doi import clean_doi
from bibclust.names.columns import unspaced
from bibclust.names.keys import match_keys, paired
from bibclust.progress import announce
from bibclust.text import fold, words

AUTHORS = "authors"
"""The one part of the index that rests on who is who."""


class Directory:
    def __init__(self, corpus: Corpus, derived: Derived) -> None:
        self._corpus, people = corpus, partial(_people_tables, corpus)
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
        longest, written = max(wanted.split(), key=len, default=""), pl.col("title")
        may_fit = written.str.contains_any([longest], ascii_case_insensitive=True)
        may_fit |= written.str.len_bytes() != written.str.len_chars()
        likely = self._corpus.records.select("doc_id", "title").filter(may_fit)
        return likely.filter(title == (wanted or None))["doc_id"].to_list()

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
    bylines = corpus.authorships.select("author_id", "doc_id", "name").drop_nulls("author_id")
    people = corpus.authors.filter(pl.col("author_id") <= pl.lit(bylines["author_id"]).max())
    written = pl.concat(
        [
            people.select("author_id", "name", is_preferred=True),
            bylines.select("author_id", "name", is_preferred=False),
        ]
    ).filter(paired(pl.col("author_id"), pl.col("name")).is_first_distinct())
    filed = _under_surnames(written.drop("name").hstack(names.parse(written["name"])))
    orcids = people.select("author_id", word="orcid").drop_nulls()
    return {
        "surnames": pl.concat([filed, orcids], how="diagonal").sort("word"),
        "papers": bylines.drop("name").sort("author_id", maintain_order=True),
    }


def _under_surnames(parsed: pl.DataFrame) -> pl.DataFrame:
    """Each name under its whole surname as `word`, and under each word of it."""
    parsed = parsed.drop_nulls("surname")
    word, keys = pl.col("word"), match_keys(parsed)
    others = [
        parsed.with_columns(word=keys[form]).filter(word != pl.col("surname"))
        for form in ("whole", "core")
    ]
    table = pl.concat([parsed.with_columns(word="surname"), *others])
    is_several = word.str.contains(" ", literal=True)
    several = table.filter(is_several)
    parts = several.with_columns(word.str.split(" ")).explode("word")
    return pl.concat([table.remove(is_several), several.with_columns(unspaced(word)), parts])
