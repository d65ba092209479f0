"""Finding the mentions that a correction means, and moving them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.mentions import AT, mentions_of
from bibclust.ingest.interning import intern
from bibclust.names import matches, parse

_IDENTIFIER = r"(?i)(\d{4}-\d{4}-\d{4}-\d{3}[\dX]|^(?:scopus:)?\d{7,12}|\bA\d{7,12}|^rid:.+)/?$"
_ADDRESS = r"^(https?://[^/]+/|doi: *)"


@dataclass(frozen=True)
class _Selection:
    """Rows of the mentions. If `is_whole`, they stand for all mentions of their people."""

    rows: Ints
    is_whole: bool
    alike: Ints
    """The rows that the term can mean on a given record, the closest spellings first."""


class _Index:
    """Looks up all the names, ids and records of some corrections at once."""

    def __init__(self, corpus: Corpus, mentions: pl.DataFrame, corrections: pl.DataFrame) -> None:
        self.person = mentions["person"].to_numpy().copy()
        self.doc_ids = mentions["doc_id"].to_numpy()
        self.is_byline = mentions["position"].is_not_null().to_numpy()
        term = pl.col("term")
        terms = (
            _terms(corrections)
            .to_frame("term")
            .with_columns(
                term.str.splitn(AT, 2).struct.rename_fields(["written", "anchor"]).struct.unnest(),
                id=pl.when(~term.str.contains(AT)).then(term.str.extract(_IDENTIFIER)),
            )
        )
        wanted = pl.concat([terms["anchor"], corrections["records"].explode()]).drop_nulls()
        self.documents = _documents(corpus, wanted)
        self._selections = dict(self._by_name(terms.filter(pl.col("id").is_null()), mentions))
        self._selections |= _by_id(terms.drop_nulls("id"), mentions)

    def select(self, term: str) -> _Selection:
        return self._selections.get(term, _Selection(np.zeros(0, int), False, np.zeros(0, int)))

    def people(self, term: str) -> Ints:
        """Those whom a term fits. Authors of records go before people who are only cited."""
        rows = self.select(term).rows
        written = rows[self.is_byline[rows]]
        return np.unique(self.person[written if len(written) else rows])

    def _by_name(
        self, terms: pl.DataFrame, mentions: pl.DataFrame
    ) -> Iterator[tuple[str, _Selection]]:
        spelling, spellings = intern(mentions["name"])
        fitting = matches(parse(terms["written"]), parse(spellings))
        rows = pl.DataFrame({"right": spelling}, {"right": pl.UInt32}).with_row_index("row")
        found = fitting.select("left", "right", "is_same").join(rows, on="right").sort("row")
        for (number,), part in found.partition_by("left", as_dict=True).items():
            term, _, anchor, _ = terms.row(number)
            same = part.filter("is_same")["row"].to_numpy()
            # Another database may have changed how a record spells the name.
            alike = np.concatenate([same, part.filter(~pl.col("is_same"))["row"].to_numpy()])
            if anchor in self.documents:
                anchored = alike[self.doc_ids[alike] == self.documents[anchor]]
                yield term, _Selection(anchored[:1], True, alike)
            elif anchor is None or not self.is_byline[same].any():
                yield term, _Selection(same, anchor is not None, alike)

    def plan(self, correction: dict[str, Any]) -> tuple[Ints, int] | str:
        """The rows that a correction moves and their new person, or else what is wrong with it."""
        name, same_as, records = (correction[column] for column in ("name", "same_as", "records"))
        chosen = self.select(name)
        if not len(chosen.alike if records else chosen.rows):
            return f"nobody is called {name}"
        rows = chosen.rows
        if chosen.is_whole:
            rows = np.flatnonzero(np.isin(self.person, self.person[rows]))
        if records:
            doc_ids = [self.documents[record] for record in records if record in self.documents]
            rows = chosen.alike[np.isin(self.doc_ids[chosen.alike], doc_ids)]
            present = set(self.doc_ids[rows])
            if absent := [r for r in records if self.documents.get(r) not in present]:
                return f"{name} is not an author of {'; '.join(absent)}"
        if same_as is None:
            return rows, int(self.person.max()) + 1
        targets = self.people(same_as)
        if not len(targets):
            return f"nobody is called {same_as}"
        if len(targets) > 1 and same_as != name:
            return f'{len(targets)} people are called {same_as}; write "{same_as}{AT}DOI or key"'
        return rows, int(targets[0])

    def move(self, rows: Ints, person: int) -> None:
        """A record has a person once, so a second byline on it stays where it is."""
        rows = rows[~np.isin(self.doc_ids[rows], self.doc_ids[self.person == person])]
        self.person[rows[np.unique(self.doc_ids[rows], return_index=True)[1]]] = person


def corrected(corpus: Corpus, mentions: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """Apply corrections in their order, passing over those that `problems` reports."""
    if corrections.is_empty():
        return mentions
    index = _Index(corpus, mentions, corrections)
    for correction in corrections.iter_rows(named=True):
        if not isinstance(plan := index.plan(correction), str):
            index.move(*plan)
    return mentions.with_columns(person=index.person)


def problems(corpus: Corpus, corrections: pl.DataFrame) -> pl.Series:
    """For each correction, why it has no effect on a corrected corpus; null if it has."""
    found = []
    if corrections.height:
        index = _Index(corpus, mentions_of(corpus), corrections)
        found = [_problem(index, correction) for correction in corrections.iter_rows(named=True)]
    return pl.Series("problem", found, pl.String)


def people_named(corpus: Corpus, corrections: pl.DataFrame) -> list[int]:
    """The `author_id` of everyone whom the corrections mention."""
    if corrections.is_empty():
        return []
    index = _Index(corpus, mentions_of(corpus), corrections)
    terms = _terms(corrections)
    return sorted(
        {int(person) for term in terms for person in index.person[index.select(term).alike]}
    )


def pinned(corpus: Corpus, corrections: pl.DataFrame) -> pl.DataFrame:
    """With each `same_as` name that fits one person as their key, which no namesake can take."""
    index = _Index(corpus, mentions_of(corpus), corrections)

    def pin(name: str, same_as: str | None) -> str | None:
        if same_as is None or same_as == name or index.select(same_as).is_whole:
            return same_as
        if len(people := index.people(same_as)) != 1:
            return same_as
        rows = index.select(same_as).rows
        doc_id = index.doc_ids[rows[index.person[rows] == people[0]][0]]
        return f"{same_as}{AT}{corpus.documents['key'][int(doc_id)]}"

    keys = [pin(*pair) for pair in corrections.select("name", "same_as").rows()]
    return corrections.with_columns(same_as=pl.Series(keys, dtype=pl.String))


def _terms(corrections: pl.DataFrame) -> pl.Series:
    return pl.concat([corrections["name"], corrections["same_as"]]).drop_nulls().unique()


def _problem(index: _Index, correction: dict[str, Any]) -> str | None:
    plan = index.plan(correction)
    if isinstance(plan, str):
        return plan
    rows, person = plan
    is_blocked = np.isin(index.doc_ids[rows], index.doc_ids[index.person == person])
    if (is_blocked & (index.person[rows] != person)).all():
        return "they are authors of the same record"
    return None


def _by_id(terms: pl.DataFrame, mentions: pl.DataFrame) -> dict[str, _Selection]:
    value = pl.col("id").str.to_lowercase().str.replace(r"^[a-z]+:", "")
    held = mentions.select(id="ids").with_row_index("row").drop_nulls().explode("id")
    found = terms.select("term", value).join(held.with_columns(value), on="id").sort("row")
    parts = found.partition_by("term", as_dict=True)
    rows = {term: part["row"].to_numpy() for (term,), part in parts.items()}
    return {term: _Selection(held, True, held) for term, held in rows.items()}


def _documents(corpus: Corpus, wanted: pl.Series) -> dict[str, int]:
    """The `doc_id` of each key, DOI or other id that the corpus knows."""
    value = pl.col("value").str.to_lowercase().str.replace(_ADDRESS, "")
    known = pl.concat(
        [
            corpus.identifiers.select("doc_id", "value"),
            corpus.documents.select("doc_id", value="doi"),
            corpus.documents.select("doc_id", value="key"),
        ]
    ).with_columns(pl.col("value").str.to_lowercase())
    asked = wanted.to_frame("value").with_columns(asked="value")
    asked = pl.concat(
        [asked.with_columns(value), asked.with_columns(pl.col("value").str.to_lowercase())]
    )
    return dict(
        known.join(asked, on="value", maintain_order="left").select("asked", "doc_id").rows()
    )
