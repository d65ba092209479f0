"""Papers and reference lists as queries: "more like these"."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bibclust.analyses.search.index import Index
from bibclust.analyses.search.inverted import Vector
from bibclust.analyses.search.query import Paper, Term, plain_terms
from bibclust.analyses.search.reference_lists import readings
from bibclust.core.arrays import Ints
from bibclust.errors import InputError
from bibclust.ingest.references.look_up import look_up


def find_papers(index: Index, papers: Sequence[Paper], *, records_only: bool = False) -> list[int]:
    """The `doc_id`s that papers named by number, key, DOI or title have."""
    found: list[int] = []
    for paper in papers:
        if isinstance(paper, str):
            known = index.directory.identified(paper) or index.directory.titled(paper)
        else:
            known = [int(paper)] if 0 <= paper < index.document_count else []
        if not known:
            raise InputError(
                f"The collection has no paper {paper!r}. "
                "Name one by its key, DOI or whole title; a search by words shows these."
            )
        if records_only and min(known) >= index.record_count:
            raise InputError(
                f"{paper} is cited in the collection, but has no record. "
                "Ask for papers like it (--like) to find those that cite it."
            )
        found += [known_id for known_id in known if known_id < index.record_count] or known
    return sorted(set(found))


def citation_features(
    index: Index, papers: list[int], references: str
) -> tuple[Vector | None, list[Term]]:
    """The sum of the papers' citation vectors and that of a new paper with these references.

    A record that shares no link with another has a vector like no other's, so its words are
    returned in its place.
    """
    parts = [_columns(index, paper) for paper in papers]
    if references:
        parts.append(_cited(index, references))
    if not any(map(len, parts)):
        return None, []
    features = np.unique(np.concatenate(parts))
    users = index.citations.records.lists.lengths(features)
    rarity = np.log1p(index.record_count / np.maximum(users, 1))
    weights, unlinked = np.zeros(len(features)), []
    for paper, columns in zip([*papers, None], parts, strict=False):
        places = np.searchsorted(features, columns)
        if paper is not None and paper < index.record_count and users[places].max() == 1:
            unlinked.append(paper)
        elif len(places):
            weights[places] += rarity[places] / np.linalg.norm(rarity[places])
    used = weights > 0
    vector = Vector(features[used], weights[used]) if used.any() else None
    return vector, [term for text in _texts(index, unlinked) for term in plain_terms(text)]


def _columns(index: Index, paper: int) -> Ints:
    """The columns that `citation_vectors` gives a document."""
    own = np.array([paper])
    cited = index.references.rows(own)["cited_id"].to_numpy()
    # A document's own column lists its citers and, if it is a record, itself.
    citers, _ = index.citations.records.lists.entries(own)
    return np.concatenate([cited, own, index.document_count + citers])


def _cited(index: Index, references: str) -> Ints:
    # One reading at a time: two references wrongly read as one would be taken for the same work.
    found = (look_up(index.study.corpus, pl.Series(texts)) for texts in readings(references))
    return np.array(sorted({work for works in found for work in works.drop_nulls()}), int)


def _texts(index: Index, papers: list[int]) -> list[str]:
    def column(table: str, name: str) -> list[str]:
        chosen = pl.col("doc_id").is_in(papers)
        rows = index.study.snapshot.tables[table].query(
            lambda rows: rows.filter(chosen).select(name)
        )
        return rows[name].drop_nulls().to_list()

    fields = ("documents", "title"), ("keywords", "keyword"), ("abstracts", "abstract")
    return [text for field in fields if papers for text in column(*field)]
