"""A query in the index's terms: vectors to compare, and the records that may be returned."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial, reduce
from typing import Literal

import numpy as np
import polars as pl
from Stemmer import Stemmer

from bibclust.arrays import Bools, Floats, Ints
from bibclust.errors import InputError
from bibclust.search.descent import Compare
from bibclust.search.index import Index, Space
from bibclust.search.inverted import Comparer, Vector
from bibclust.search.lists import distinct
from bibclust.search.papers import citation_features, find_papers
from bibclust.search.query import Query, Term

_MOST_COMPLETIONS = 200


@dataclass(frozen=True)
class Request:
    words: Vector | None
    """Weighted as the user asked; BM25 has each word's rarity in the records' weights."""
    vectors: list[tuple[Space, Vector]]
    """What cosines are taken of: the words times their rarity, and the citation vector."""
    allowed: Bools | None
    required: list[list[Ints]]
    """For each wanted term and each word of it, the features of which a record must have one."""

    def comparer(self, items: Literal["records", "centroids", "profiles"]) -> Compare:
        """Gives cosines with the query; for words and citations together, the mean of the two."""
        parts = [Comparer(getattr(space, items), vector) for space, vector in self.vectors]
        return lambda chosen: np.mean([part(chosen) for part in parts], axis=0)


def resolve(index: Index, query: Query, cluster: int | None = None) -> Request:
    """Raises `InputError`, with a remedy, if the query gives nothing to search by."""
    papers = find_papers(index, query.like)
    features, unlinked = citation_features(index, papers, query.references)
    terms = [*query.terms, *unlinked]
    lexicon = _Lexicon(index, terms)
    words = lexicon.vector(terms)
    vectors = []
    if words is not None:
        rarity = np.array([lexicon.rarity[term] for term in words.features.tolist()])
        vectors.append((index.words, Vector(words.features, words.weights * rarity)))
    if features is not None:
        vectors.append((index.citations, features))
    kept = _filters(index, query, cluster)
    wanted = [term for term in query.terms if term.weight > 0 and not term.is_excluded]
    if not vectors and (wanted or papers or query.references or not kept):
        raise InputError(_nothing_to_search_by(index, query))
    dropped = [holders(index, lexicon.features(term)) for term in query.terms if term.is_excluded]
    if papers:
        dropped.append(np.array([paper for paper in papers if paper < index.record_count], int))
    required = [lexicon.features(term) for term in wanted]
    return Request(words, vectors, _allowed(index.record_count, kept, dropped), required)


def holders(index: Index, words: list[Ints]) -> Ints:
    """The records that have, for each word, one of its features."""
    lists = index.words.records.lists
    return reduce(
        partial(np.intersect1d, assume_unique=True),
        (distinct(lists.entries(word)[0]) for word in words),
    )


class _Lexicon:
    """The part of the vocabulary that some terms use."""

    def __init__(self, index: Index, terms: list[Term]) -> None:
        self._index = index
        self._known: dict[str, list[int]] = defaultdict(list)
        self.rarity: dict[int, float] = {}
        if stems := sorted({stem for term in terms for stem in term.stems}):
            for stem, term, rarity in _entries(index.terms.rows(pl.Series(stems))):
                self._known[stem].append(term)
                self.rarity[term] = rarity
        for prefix in {term.prefix for term in terms if term.prefix}:
            for _, term, rarity in _entries(self._completions(prefix)):
                self._known[prefix + "*"].append(term)
                self.rarity[term] = rarity

    def features(self, term: Term) -> list[Ints]:
        """For each word of a term, the features that it stands for."""
        return [np.array(self._known[word], int) for word in _words(term)]

    def vector(self, terms: list[Term]) -> Vector | None:
        """None unless the collection has a word that is asked for."""
        weights: dict[int, float] = defaultdict(float)
        for term in terms:
            # Excluding a pair of words says nothing against either word alone.
            if not term.is_excluded or len(_words(term)) == 1:
                for feature in (feature for word in _words(term) for feature in self._known[word]):
                    weights[feature] += -abs(term.weight) if term.is_excluded else term.weight
        if max(weights.values(), default=0) <= 0:
            return None
        features = sorted(weights)
        values: Floats = np.array([weights[feature] for feature in features], np.float32)
        return Vector(np.array(features), values)

    def _completions(self, prefix: str) -> pl.DataFrame:
        stem = pl.col("stem")
        begins = stem.str.starts_with(prefix) | pl.col("word").str.starts_with(prefix)
        found = begins | (stem == Stemmer("english", 0).stemWord(prefix))
        return self._index.terms.read(
            lambda rows: rows.filter(found).sort("rarity", "stem").head(_MOST_COMPLETIONS)
        )


def _words(term: Term) -> tuple[str, ...]:
    return (*term.stems, term.prefix + "*") if term.prefix else term.stems


def _entries(rows: pl.DataFrame) -> "zip[tuple[str, int, float]]":
    return zip(*(rows[name].to_list() for name in ("stem", "term", "rarity")), strict=True)


def _filters(index: Index, query: Query, cluster: int | None) -> list[Ints]:
    """For each filter, the records that pass it."""
    kept = [index.directory.written_by(author) for author in query.authors]
    for first, last in query.years:
        within = index.years.is_between(first or -(2**31), 2**31 - 1 if last is None else last)
        kept.append(within.arg_true().to_numpy())
    if cluster is not None:
        kept.append(index.members_of(cluster))
    if query.identifiers:
        kept.append(np.array(find_papers(index, query.identifiers, records_only=True)))
    return kept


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


def _nothing_to_search_by(index: Index, query: Query) -> str:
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
    vocabulary = index.terms.read(lambda rows: rows.select("word"))["word"]
    if vocabulary.is_empty():
        return (
            "The records have no titles, keywords or abstracts to search. "
            "Ask for papers like one that you know by its id or DOI (--like)."
        )
    if not query.terms:
        return "The query has only words too common to search by. Add a more specific word."
    wanted = [term for term in query.terms if term.weight > 0 and not term.is_excluded]
    if not wanted:
        return "The query has only words to avoid. Add a word to look for."
    return "No record has any word of the query. " + _suggestion(wanted, vocabulary)


def _suggestion(terms: list[Term], vocabulary: pl.Series) -> str:
    from rapidfuzz import fuzz, process

    known = vocabulary.to_list()
    stems = [stem for term in terms for stem in term.stems][:3]
    near = (process.extractOne(stem, known, scorer=fuzz.ratio, score_cutoff=75) for stem in stems)
    guess = " ".join(match[0] for match in near if match)
    return f"Did you mean: {guess}?" if guess else "Check the spelling, or try other words."
