"""Finding the mentions that the names, identifiers and records in a typed correction mean."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.anchors import find_documents
from bibclust.ingest.authors.corrections import Correction
from bibclust.ingest.authors.mentions import AT
from bibclust.ingest.interning import intern
from bibclust.names import matches, parse

_IDENTIFIER = r"(?i)(\d{4}-\d{4}-\d{4}-\d{3}[\dX]|^(?:scopus:)?\d{7,12}|\bA\d{7,12}|^rid:.+)/?$"
_NONE = np.zeros(0, int)


class Meaning(NamedTuple):
    """What a name, identifier or key means, as rows of the mentions."""

    rows: Ints = _NONE
    is_person: bool = False
    """The rows stand for all the mentions of their person, and not for a spelling."""
    same: Ints = _NONE
    """The rows with that very name or identifier, on any record."""
    compatible: Ints = _NONE


class Lookup:
    """Looks up all the terms and records of some corrections at once."""

    def __init__(
        self, corpus: Corpus, mentions: pl.DataFrame, corrections: Sequence[Correction]
    ) -> None:
        typed = [correction for correction in corrections if not correction.moved]
        texts = {text for one in typed for text in (one.name, one.same_as) if text}
        texts |= {one.name for one in corrections if one.reach == "spelling"}
        term = pl.col("term")
        terms = pl.DataFrame({"term": list(texts)}, {"term": pl.String}).with_columns(
            term.str.splitn(AT, 2).struct.rename_fields(["written", "record"]).struct.unnest(),
            id=pl.when(~term.str.contains(AT)).then(term.str.extract(_IDENTIFIER)),
        )
        records = [*terms["record"].drop_nulls(), *(key for one in typed for key in one.records)]
        doc_ids = find_documents(corpus, pl.Series(records, dtype=pl.String)).to_list()
        self.documents = {key: n for key, n in zip(records, doc_ids, strict=True) if n is not None}
        self._meanings: dict[str, Meaning] = {}
        if (names := terms.filter(pl.col("id").is_null())).height:
            self._meanings.update(self._by_name(names, mentions))
        if (ids := terms.drop_nulls("id")).height:
            self._meanings.update(_by_id(ids, mentions))

    def __getitem__(self, term: str) -> Meaning:
        return self._meanings.get(term, Meaning())

    def _by_name(
        self, terms: pl.DataFrame, mentions: pl.DataFrame
    ) -> Iterator[tuple[str, Meaning]]:
        spelling, spellings = intern(mentions["name"])
        fitting = matches(parse(terms["written"]), parse(spellings))
        rows = pl.DataFrame({"right": spelling}, {"right": pl.UInt32}).with_row_index("row")
        found = fitting.select("left", "right", "is_same").join(rows, on="right").sort("row")
        doc_ids, bylines = mentions["doc_id"].to_numpy(), mentions["position"].count()
        for (number,), part in found.partition_by("left", as_dict=True).items():
            term, _, record, _ = terms.row(number)
            same, compatible = part.filter("is_same")["row"].to_numpy(), part["row"].to_numpy()
            meaning = Meaning(_NONE, record is not None, same, compatible)
            if record in self.documents:
                there = on_record(meaning, doc_ids, self.documents[record])
                yield term, meaning._replace(rows=there)
            elif record is None or not (same < bylines).any():  # a cited work's key may not last
                yield term, meaning._replace(rows=same)


def on_record(meaning: Meaning, doc_ids: Ints, doc_id: int) -> Ints:
    """The row with that name on a record, or else those with a compatible one."""
    same: Ints = meaning.same[doc_ids[meaning.same] == doc_id]
    compatible: Ints = meaning.compatible[doc_ids[meaning.compatible] == doc_id]
    return same[:1] if len(same) else compatible


def _by_id(terms: pl.DataFrame, mentions: pl.DataFrame) -> Iterator[tuple[str, Meaning]]:
    value = pl.col("id").str.to_lowercase().str.replace(r"^[a-z]+:", "")
    held = mentions.select(id="ids").with_row_index("row").drop_nulls().explode("id")
    found = terms.select("term", value).join(held.with_columns(value), on="id").sort("row")
    for (term,), part in found.partition_by("term", as_dict=True).items():
        rows = part["row"].to_numpy()
        yield term, Meaning(rows, True, rows, rows)
