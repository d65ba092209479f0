"""What a user asks for, read from the text that was typed or pasted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import polars as pl
from Stemmer import Stemmer

from bibclust.analyses.search.reference_lists import is_reference_list
from bibclust.core import filters
from bibclust.core.filters import FIELDS, Condition
from bibclust.errors import LimitError
from bibclust.ingest.doi import is_doi
from bibclust.text import STOP_WORDS, fold, words

Paper: TypeAlias = int | str
"""A `doc_id`, or a key, DOI or whole title."""
Papers: TypeAlias = Paper | Iterable[Paper] | None
Years: TypeAlias = int | str | tuple[int | None, int | None] | None
"""One year, a first and a last year of which either may be None, or the same as "2010-2015"."""

MAX_CHARACTERS = 1_000_000
_MAX_WEIGHT = 1000
_MOST_TYPED_WORDS = 50  # a longer text was pasted, and its hyphens and stars are punctuation
_PLAIN_FIELDS = (
    "author",
    "year",
    "doi",
    "key",
)  # no pasted text has these by chance, unlike "type:1"
_TERM = re.compile(r'(-(?=[^\W\d]|"))?(?:"([^"]{1,200})"|([^\s^]+))(?:\^(-?\d*[.,]?\d+))?')
_DOI = re.compile(r"10\.\d{4,9}(/|%2[fF])")


@dataclass(frozen=True)
class Term:
    """A word, or several that share a sign and weight, such as "time-sharing"."""

    stems: tuple[str, ...]
    """The last may be the beginning of a word, with a star after it."""
    weight: float = 1.0
    is_excluded: bool = False


@dataclass(frozen=True)
class SearchQuery:
    terms: tuple[Term, ...] = ()
    like: tuple[Paper, ...] = ()
    references: str = ""
    conditions: tuple[Condition, ...] = ()
    text: str = ""

    @property
    def wanted(self) -> list[str]:
        """The stems that count in a record's favour."""
        favoured = (term for term in self.terms if term.weight > 0 and not term.is_excluded)
        return [stem for term in favoured for stem in term.stems]


def parse(
    text: str = "",
    *,
    like: Papers = None,
    references: str | None = None,
    years: Years = None,
    author: int | str | None = None,
) -> SearchQuery:
    if len(text) + len(references or "") > MAX_CHARACTERS:
        raise LimitError(f"A query may have up to {MAX_CHARACTERS:,} characters. Shorten it.")
    if is_list := is_reference_list(text):
        references = f"{references or ''}\n\n{text}".strip()
    is_pasted = is_list or len(text.split()) > _MOST_TYPED_WORDS
    conditions, rest = filters.split(
        text, () if is_list else _PLAIN_FIELDS if is_pasted else FIELDS
    )
    if _DOI.search(rest) and pl.select(is_doi(pl.lit(rest.strip()))).item():
        conditions, rest = [*conditions, Condition("doi", (rest.strip(),))], ""
    if isinstance(years, tuple | list):
        years = f"{years[0] or 0:04}-{9999 if years[1] is None else years[1]:04}"
    given = {"author": author, "year": years}.items()
    conditions += [
        Condition(name, (str(value),)) for name, value in given if value not in (None, "")
    ]
    return SearchQuery(
        terms=tuple(plain_terms(rest) if is_pasted else _terms(rest)),
        like=_several(like),
        references=references or "",
        conditions=tuple(conditions),
        text=text,
    )


def plain_terms(text: str) -> list[Term]:
    """The words of a text in which signs, stars and colons mean nothing."""
    return [Term((stem,)) for stem in _stems(_spellings([text])[0])]


def _several(papers: Papers) -> tuple[Paper, ...]:
    if isinstance(papers, str) or not isinstance(papers, Iterable):
        return () if papers is None or papers == "" else (papers,)
    return tuple(papers)


def _stems(spellings: list[str]) -> list[str]:
    kept = [word for word in spellings if word not in STOP_WORDS]
    return list(Stemmer("english", 0).stemWords(kept))


def _terms(text: str) -> list[Term]:
    if not text.isupper():  # in a title that is all capitals, NOT is only a word
        text = re.sub(r"(?<!\S)NOT +", "-", text)
    found = _TERM.findall(text)
    typed = [quoted or bare for _, quoted, bare, _ in found]
    terms = []
    for (minus, _, bare, number), spellings in zip(found, _spellings(typed), strict=True):
        is_cut = spellings and bare.rstrip(").,;").endswith("*")
        stems = [*_stems(spellings[:-1]), spellings[-1] + "*"] if is_cut else _stems(spellings)
        weight = float(number.replace(",", ".") or 1)
        if abs(weight) > _MAX_WEIGHT:  # not a weight but a formula, such as 2^4096
            weight = 1
        if stems and weight:
            terms.append(Term(tuple(stems), weight, bool(minus)))
    return terms


def _spellings(texts: list[str]) -> list[list[str]]:
    """The folded words of each text."""
    if all(text.isascii() for text in texts):  # polars would take longer than the search itself
        return [re.findall("[a-z0-9]+", text.lower()) for text in texts]
    return pl.select(words(fold(pl.lit(pl.Series(texts))))).to_series().to_list()
