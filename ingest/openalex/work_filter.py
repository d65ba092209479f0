"""A query as a test on works in a table, with the field names and syntax of the service."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

import polars as pl

from bibclust.errors import InputError
from bibclust.ingest.openalex import ids
from bibclust.ingest.openalex.query import WorksQuery
from bibclust.ingest.readers.nested import schema_of
from bibclust.ingest.readers.openalex import SCHEMA
from bibclust.text import fold, words

_NUMBERS = ("publication_year", "cited_by_count", "referenced_works_count")
_FLAGS = ("is_retracted", "is_paratext", "open_access.is_oa")
_DATES = {"from_publication_date": pl.Expr.ge, "to_publication_date": pl.Expr.le}
_TOPIC_IDS = ("id", "subfield.id", "field.id", "domain.id")
# A star marks a list.
_PATHS = [
    *(*_NUMBERS, *_FLAGS, "type", "language", "doi", "referenced_works*"),
    *(f"primary_location.source.{name}" for name in ("id", "type", "issn*")),
    *(f"{topic}.{name}" for topic in ("primary_topic", "topics*") for name in _TOPIC_IDS),
    *(f"authorships*.{name}" for name in ("author.id", "author.orcid", "countries*")),
    *(f"authorships*.institutions*.{name}" for name in ("id", "ror", "lineage*", "country_code")),
]
_FIELDS = {path.replace("*", ""): path for path in _PATHS} | dict.fromkeys(
    _DATES, "publication_date"
)
_ALIASES = {name.removeprefix("authorships."): name for name in _FIELDS} | {
    "is_oa": "open_access.is_oa",
    "cites": "referenced_works",
}
_FEW_SUBSTRINGS = 10  # a pattern finds so many ten times as fast, but cannot hold thousands
_LINK = r"^(https?://)?[a-z.]+\.org/((sub)?fields/|domains/)?|^((sub)?fields|domains)/"


@dataclass
class WorkFilter:
    """Which works pass, and the few fields that must be read to know."""

    passes: pl.Expr = field(default_factory=lambda: pl.col("id").is_not_null())
    _substrings: list[list[str]] = field(default_factory=list)
    _shape: dict[str, Any] = field(default_factory=lambda: {"id": str, "updated_date": str})

    @classmethod
    def of(cls, query: WorksQuery) -> Self:
        work_filter = cls()
        tests = [work_filter._clause(name, value) for name, value in query.filters]
        if query.names_works:
            authors = [ids.author_id(text) or _no_names(text) for text in query.authors]
            named = {"author.id": authors, "author.orcid": query.orcids, "doi": query.dois}
            tests.append(work_filter._has_any(named))
            work_filter._require([*authors, *query.orcids, *query.dois])
        if query.institutions:
            places = [
                ids.openalex_id(text, "I") or ids.ror_id(text) or _no_names(text)
                for text in query.institutions
            ]
            kinds = ("id", "lineage", "ror")
            tests.append(work_filter._has_any({f"institutions.{kind}": places for kind in kinds}))
            work_filter._require(places)
        if query.search:
            tests.append(work_filter._search(query.search))
        if not query.expanded:
            tests.append(work_filter._values("is_xpac").ne_missing("true"))
        work_filter.passes = pl.all_horizontal(work_filter.passes, *tests).fill_null(False)
        return work_filter

    @property
    def schema(self) -> pl.Schema:
        return schema_of(self._shape)

    def may_pass(self, json: pl.Expr) -> pl.Expr:
        """False for most works that fail, from their JSON text and without parsing it."""
        tests = (
            json.str.contains("(?i)" + "|".join(map(pl.escape_regex, some)))
            if len(some) <= _FEW_SUBSTRINGS
            else json.str.contains_any(some, ascii_case_insensitive=True)
            for some in self._substrings
        )
        return pl.all_horizontal(json.is_not_null(), *tests)

    def _require(self, options: list[str]) -> None:
        """Note what one of these values leaves in JSON text, however that text is escaped."""
        substrings = []
        for value in pl.select(_bare(pl.lit(pl.Series(options)))).to_series():
            if re.fullmatch("[a-z][a-z0-9]*", value):
                substrings += [f'"{value}"', f'/{value}"']
            else:
                substrings.append(max(re.split("[^a-z0-9.-]", value), key=len))
        self._substrings.append(substrings)

    def _clause(self, name: str, value: str, *, is_required: bool = True) -> pl.Expr:
        if (name := _ALIASES.get(name, name)) not in _FIELDS:
            known = ", ".join(_FIELDS)
            raise InputError(f"A snapshot cannot be filtered by {name}. It can by: {known}.")
        if "+" in value:
            return pl.all_horizontal(self._clause(name, part) for part in value.split("+"))
        if value.startswith("!"):
            return ~self._clause(name, value.replace("!", ""), is_required=False).fill_null(False)
        options, held = [part.strip() for part in value.split("|")], self._values(_FIELDS[name])
        if name in _DATES:
            _check(name, value, r"\d{4}-\d\d-\d\d", "2020-01-31")
            return _DATES[name](held, pl.lit(value))
        if name in _NUMBERS:
            number = held.cast(pl.Float64, strict=False)
            return pl.any_horizontal(_in_range(name, number, option) for option in options)
        if name in _FLAGS:
            _check(name, value.lower(), "true|false", "true or false")
        elif is_required:
            self._require(options)
        return self._has_any({name: options})

    def _has_any(self, wanted: dict[str, Any]) -> pl.Expr:
        tests = []
        for name, options in wanted.items():
            if options:
                path = _FIELDS[_ALIASES.get(name, name)]
                bare = pl.select(_bare(pl.lit(pl.Series(options)))).to_series().implode()
                held = self._values(path)
                if "*" in path:
                    tests.append(held.list.eval(_bare(pl.element()).is_in(bare)).list.any())
                else:
                    tests.append(_bare(held).is_in(bare))
        return pl.any_horizontal(tests)

    def _search(self, text: str) -> pl.Expr:
        if re.search(r'["()*]|\bNOT\b', text):
            raise InputError(
                "A snapshot is searched by whole words, joined by AND or OR. "
                "Leave out quotes, brackets, stars and NOT."
            )
        self._shape |= {name: SCHEMA[name] for name in ("title", "abstract_inverted_index")}
        abstract = pl.col("abstract_inverted_index").map.keys().list.join(" ")
        held = words(fold(pl.concat_str("title", abstract, separator=" ", ignore_nulls=True)))
        options = [re.sub(r"\bAND\b", " ", part) for part in re.split(r"\bOR\b", text)]
        wanted = pl.select(words(fold(pl.lit(pl.Series(options))))).to_series().to_list()
        if not all(wanted):
            raise InputError(f"The search {text!r} has a part without a word.")
        return pl.any_horizontal(
            pl.all_horizontal(held.list.contains(word) for word in option) for option in wanted
        )

    def _values(self, path: str) -> pl.Expr:
        """The text at a path; one flat list of texts if the path passes through lists."""
        *steps, last = path.split(".")
        shape = self._shape
        for step in steps:
            inner = shape.setdefault(step.rstrip("*"), [{}] if "*" in step else {})
            shape = inner[0] if "*" in step else inner
        shape[last.rstrip("*")] = [str] if "*" in last else str
        return _descend(None, [*steps, last])


def _descend(parent: pl.Expr | None, steps: list[str]) -> pl.Expr:
    name, rest = steps[0].rstrip("*"), steps[1:]
    value = pl.col(name) if parent is None else parent.struct[name]
    if not rest:
        return value
    if "*" not in steps[0]:
        return _descend(value, rest)
    inner = _descend(pl.element(), rest)
    return value.list.eval(inner.explode() if "*" in "".join(rest) else inner)


def _bare(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace(_LINK, "")


def _in_range(name: str, number: pl.Expr, text: str) -> pl.Expr:
    _check(name, text, r"[<>-]?\d{1,15}|\d{1,15}-\d{0,15}", "2020, 2015-2020, >2014 or <2021")
    if text[0] in "<>":
        return number < int(text[1:]) if text[0] == "<" else number > int(text[1:])
    low, high = text.split("-") if "-" in text else (text, text)
    return number.is_between(float(low or "-inf"), float(high or "inf"))


def _check(name: str, value: str, pattern: str, example: str) -> None:
    if not re.fullmatch(pattern, value):
        raise InputError(f"{name} cannot be {value!r}. Write it like {example}.")


def _no_names(text: str) -> str:
    raise InputError(f"{text!r} is not an id. A snapshot needs ids; look it up at openalex.org.")
