"""Telling people apart: by identifiers, then by names and evidence, then by corrections."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus, citation_table
from bibclust.ingest.authors.cited import cited_mentions
from bibclust.ingest.authors.correcting import Outcome, corrected
from bibclust.ingest.authors.corrections import Correction
from bibclust.ingest.authors.disambiguation import identified_bylines
from bibclust.ingest.authors.mentions import mentions_of, with_people
from bibclust.ingest.authors.person_ids import carried_ids, find_person, kept_ids, with_person_ids
from bibclust.ingest.keys import key_order

__all__ = ["Corrected", "correct", "find_person", "identify", "identify_again"]


class Corrected(NamedTuple):
    corpus: Corpus
    outcomes: list[Outcome]
    """One for each correction that was given."""


def identify(corpus: Corpus) -> Corpus:
    """The corpus with its people. Bylines that name nobody, such as "[Anonymous]", are left out."""
    return with_person_ids(with_people(corpus, _uncorrected(corpus)))


def identify_again(
    corpus: Corpus, corrections: Sequence[Correction], previous: Corpus
) -> Corrected:
    """`identify` and then all the corrections, after records were added or one was withdrawn.

    `previous` is the corpus as it was. It gives nothing but each person's `person_id`.
    """
    mentions, outcomes = corrected(corpus, _uncorrected(corpus), corrections)
    return Corrected(carried_ids(with_people(corpus, mentions), previous), outcomes)


def correct(corpus: Corpus, corrections: Sequence[Correction]) -> Corrected:
    """Apply further corrections to the people as they are now."""
    mentions, outcomes = corrected(corpus, mentions_of(corpus), corrections)
    return Corrected(kept_ids(with_people(corpus, mentions), corpus), outcomes)


def _uncorrected(corpus: Corpus) -> pl.DataFrame:
    """Earlier bylines are joined first. Records go by key, so how they came in plays no part."""
    order = np.arange(corpus.documents.height, dtype=np.uint32)
    order[: corpus.record_count] = corpus.records.select("doc_id", "key").sort(key_order())[
        "doc_id"
    ]
    is_in_order = bool((order[:-1] < order[1:]).all())
    ordered = corpus if is_in_order else _renumbered(corpus, order)
    bylines = identified_bylines(ordered)
    written = bylines.table.with_columns(doc_id=order[bylines.table["doc_id"].to_numpy()])
    parts = [written.sort("doc_id", maintain_order=True), cited_mentions(ordered, bylines)]
    return pl.concat(parts, how="diagonal_relaxed").with_columns(is_reassigned=False)


def _renumbered(corpus: Corpus, order: Ints) -> Corpus:
    """What tells people apart, with the documents in another order."""
    numbers = np.argsort(order).astype(np.uint32)
    tables = {
        name: table.with_columns(doc_id=numbers[table["doc_id"].to_numpy()]).sort(
            "doc_id", maintain_order=True
        )
        for name in ("documents", "authorships", "affiliations")
        for table in [corpus.table(name)]
    }
    links = citation_table(*(numbers[end.to_numpy()] for end in corpus.citations))
    return Corpus.of(**tables, citations=links)
