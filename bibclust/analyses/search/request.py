"""A query in the index's terms: vectors to compare, and the records that may be returned."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial, reduce
from typing import Literal

import numpy as np

from bibclust.analyses.search.descent import Compare
from bibclust.analyses.search.index import Index, Space
from bibclust.analyses.search.inverted import Comparer, Vector
from bibclust.analyses.search.papers import citation_features, find_papers
from bibclust.analyses.search.query import SearchQuery, Term
from bibclust.core.arrays import Bools, Ints, distinct
from bibclust.errors import InputError


@dataclass(frozen=True)
class SearchRequest:
    words: Vector | None
    """Weighted as the user asked; BM25 has each word's rarity in the records' weights."""
    vectors: list[tuple[Space, Vector]]
    """What cosines are taken of: the words times their rarity, and the citation vector."""
    allowed: Bools | None
    cluster: int | None
    required: list[list[int]]
    """For each word that is asked for, the terms that it stands for."""

    def comparer(self, items: Literal["records", "centroids", "profiles"]) -> Compare:
        """Gives cosines with the query; for words and citations together, the mean of the two."""
        parts = [Comparer(getattr(space, items), vector) for space, vector in self.vectors]
        return lambda chosen: np.mean([part(chosen) for part in parts], axis=0)


def resolve(
    index: Index, query: SearchQuery, cluster: int | None = None, within: Bools | None = None
) -> SearchRequest:
    """Raises `InputError`, with a remedy, if the query gives nothing to search by.

    Records that are not `within` are never returned, but still cite and still set the weights.
    """
    papers = find_papers(index, query.like)
    citations, borrowed = citation_features(index, papers, query.references)
    terms = [*query.terms, *borrowed]
    known = index.vocabulary.terms({stem for term in terms for stem in term.stems}) if terms else {}
    words = _word_vector(terms, known)
    vectors = [] if citations is None else [(index.citations, citations)]
    if words is not None:
        rarities = index.vocabulary.rarities[words.features]
        vectors.append((index.words, Vector(words.features, words.weights * rarities)))
    kept = [] if cluster is None else [index.members_of(cluster)]
    if within is not None:
        kept.append(np.flatnonzero(within))
    if not vectors and (query.wanted or papers or query.references or not kept):
        raise InputError(_nothing_to_search_by(index, query))
    excluded = (term.stems for term in query.terms if term.is_excluded)
    dropped = [holders(index, [known[stem] for stem in stems]) for stems in excluded]
    if papers:
        dropped.append(np.array([paper for paper in papers if paper < index.record_count], int))
    allowed = _allowed(index.record_count, kept, dropped)
    return SearchRequest(words, vectors, allowed, cluster, [known[stem] for stem in query.wanted])


def holders(index: Index, words: list[list[int]]) -> Ints:
    """The records that have, for each word, one of its terms."""
    lists = index.words.records.lists
    each = (distinct(lists.entries(np.array(terms, int))[0]) for terms in words)
    return reduce(partial(np.intersect1d, assume_unique=True), each)


def _word_vector(terms: list[Term], known: dict[str, list[int]]) -> Vector | None:
    """None unless the collection has a word that is asked for."""
    weights: dict[int, float] = defaultdict(float)
    for term in terms:
        # Excluding a pair of words says nothing against either word alone.
        if not term.is_excluded or len(term.stems) == 1:
            for feature in (feature for stem in term.stems for feature in known[stem]):
                weights[feature] += -abs(term.weight) if term.is_excluded else term.weight
    if max(weights.values(), default=0) <= 0:
        return None
    features, values = zip(*sorted(weights.items()), strict=True)
    return Vector(np.array(features), np.array(values, np.float32))


def _allowed(count: int, kept: list[Ints], dropped: list[Ints]) -> Bools | None:
    if not kept and not dropped:
        return None
    allowed = np.ones(count, bool)
    for records in kept:
        passes = np.zeros(count, bool)
        passes[records] = True
        allowed &= passes
    for records in dropped:
        allowed[records] = False
    return allowed


def _nothing_to_search_by(index: Index, query: SearchQuery) -> str:
    if not index.record_count:
        return "There are no records, so no titles to search. Add some with `bibclust add`."
    if query.like:
        return "That paper has no references, citers or words, so nothing is like it."
    if query.references:
        return (
            "None of these references is a record or a cited work of this collection. "
            "Give one reference per line, with its author, year and title or DOI."
        )
    if not query.text.strip():
        return (
            "The query is empty. Give some words, a DOI or an author, "
            "or a paper to find more like it."
        )
    if not len(index.vocabulary.rarities):
        return (
            "The records have no titles, keywords or abstracts to search. "
            "Ask for papers like one that you know by its id or DOI (--like)."
        )
    if not query.terms:
        return "The query has only words too common to search by. Add a more specific word."
    if not query.wanted:
        return "The query has only words to avoid. Add a word to look for."
    guess = " ".join(index.vocabulary.nearest(query.wanted[:3]))
    advice = f"Did you mean: {guess}?" if guess else "Check the spelling, or try other words."
    return f"No record has any word of the query. {advice}"
