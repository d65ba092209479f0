"""What a user asks for, read from the text that was typed or pasted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import polars as pl
from Stemmer import Stemmer

from bibclust.analyses.search.reference_lists import is_reference_list
from bibclust.errors import InputError, LimitError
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
_FIELD = re.compile(r'(?i)(?<!\S)(author|year|doi|key):(?:"([^"]*)"|(\S+))')
_TERM = re.compile(r'(-(?=[^\W\d]|"))?(?:"([^"]{1,200})"|([^\s^]+))(?:\^(-?\d*[.,]?\d+))?')
_YEARS = re.compile(r"(\d{4})?\s*(?:([-–—:]|\.\.)\s*(\d{4})?)?")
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
    identifiers: tuple[str, ...] = ()
    """Keys and DOIs to look up."""
    authors: tuple[int | str, ...] = ()
    years: tuple[tuple[int | None, int | None], ...] = ()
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
    fields: dict[str, list[str]] = {"author": [], "year": [], "doi": [], "key": []}
    rest = text.replace("“", '"').replace("”", '"')
    if is_list := is_reference_list(rest):
        references = f"{references or ''}\n\n{text}".strip()
    else:
        for name, quoted, bare in _FIELD.findall(rest):
            fields[name.lower()].append(quoted or bare)
        rest = _FIELD.sub(" ", rest)
    if _DOI.search(rest) and pl.select(is_doi(pl.lit(rest.strip()))).item():
        fields["doi"], rest = [rest.strip()], ""
    is_pasted = is_list or len(rest.split()) > _MOST_TYPED_WORDS
    return SearchQuery(
        terms=tuple(plain_terms(rest) if is_pasted else _terms(rest)),
        like=_several(like),
        references=references or "",
        identifiers=(*fields["doi"], *fields["key"]),
        authors=tuple(name for name in [author, *fields["author"]] if name not in (None, "")),
        years=tuple(_span(span) for span in [years, *fields["year"]] if span not in (None, "")),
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


def _span(years: Years) -> tuple[int | None, int | None]:
    if isinstance(years, tuple | list):
        first, last = years
    else:
        match = _YEARS.fullmatch(str(years).strip())
        if not match or not (match[1] or match[3]):
            raise InputError(
                f"Cannot read the years {years!r}. Write 2015, 2010-2015, 2010- or -2015."
            )
        first, last = (int(y) if y else None for y in (match[1], match[3 if match[2] else 1]))
    if first is not None and last is not None and first > last:
        raise InputError(f"The years {first}-{last} run backward. Write {last}-{first}.")
    return first, last
