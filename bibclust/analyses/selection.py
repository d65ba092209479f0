"""The records that fit conditions of the filter language."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from bibclust.analyses import groups, taxonomy
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.search.index import search_index
from bibclust.analyses.search.papers import find_papers
from bibclust.analyses.study import Study, derived, local_citations, record_count
from bibclust.core import filters
from bibclust.core.arrays import Bools, Ints
from bibclust.core.filters import Condition
from bibclust.core.scope import Scope
from bibclust.errors import InputError
from bibclust.ingest.readers.addresses import country_names
from bibclust.text import fold
from bibclust.text.words import UNSPACED

if TYPE_CHECKING:  # they load when they are first used, which a search by year never does
    import bibclust.analyses.groups.comparisons
    import bibclust.analyses.taxonomy.mappings  # noqa: F401

Finder = Callable[[Study, str], pl.Series | Ints]
"""Gives the ids of the records that have a value."""


def where(study: Study, text: str) -> Study:
    """The view of a study that a filter asks for."""
    if not (conditions := filters.parse(text)):
        return study
    return study.within(Scope.of(study.whole.corpus, fitting(study, conditions), text.strip()))


def fitting(study: Study, conditions: Sequence[Condition]) -> Bools:
    """By `doc_id`, whether a record is within the study's scope and meets all the conditions."""
    count, mask = record_count(study), study.scope.mask
    fits = np.ones(count, np.bool_) if mask is None else mask[:count].copy()
    for condition in conditions:
        meets = np.zeros(count, np.bool_)
        for value in condition.values:
            meets[np.asarray(_FINDERS[condition.field](study.whole, value), np.intp)] = True
        fits &= meets != condition.is_negated
    return fits


@derived()
def _columns(study: Study, *columns: str) -> pl.DataFrame:
    """Of the records, without loading their other columns."""
    return study.snapshot.tables["documents"].query(lambda t: t.filter("is_record").select(columns))


def _having(rows: pl.DataFrame, column: str, pattern: str) -> pl.Series:
    """The `doc_id` of the rows whose folded text fits. Each distinct text is folded once."""
    texts = rows.select(pl.col(column).unique()).filter(fold(pl.col(column)).str.contains(pattern))
    return rows.filter(pl.col(column).is_in(texts[column].implode()))["doc_id"]


def _pattern(value: str) -> str:
    """Fits the value whatever its capitals, accents and punctuation. A `*` is any letters."""
    folded: str = pl.select(fold(pl.lit(value))).item()
    if not (parts := re.findall(r"[\w*+#]+", folded)):
        raise InputError(f"There is nothing to look for in {value!r}.")
    return r"\W+".join(re.escape(part).replace(r"\*", r"\w*") for part in parts)


def _whole(value: str) -> str:
    """Fits a text that is the value. A `*` at either end lets more words stand there."""
    start, end = (".*" if is_open else r"\W*" for is_open in (value[:1] == "*", value[-1:] == "*"))
    return f"^{start}{_pattern(value)}{end}$"


def _phrase(value: str, ending: str = "") -> str:
    """Fits a text that holds the value as whole words, in scripts that mark where words end."""
    if pl.Series([value]).str.contains(f"[{UNSPACED}]").item():
        return _pattern(value)
    return rf"\b{{start-half}}{_pattern(value)}{ending}\b{{end-half}}"


def _within(field: str, numbers: pl.Series, text: str) -> pl.Series:
    first, last = filters.span(field, text)
    return numbers.is_between(first or 0, 2**31 - 1 if last is None else last).arg_true()


def _of_record(column: str) -> Finder:
    return lambda study, value: _having(_columns(study, "doc_id", column), column, _whole(value))


def _text(study: Study, value: str) -> pl.Series:
    corpus, pattern = study.corpus, _phrase(value, "(?:e?s)?")
    places = (corpus.records, "title"), (corpus.abstracts, "abstract"), (corpus.keywords, "keyword")
    return pl.concat(
        rows.lazy().filter(fold(pl.col(column)).str.contains(pattern)).select("doc_id")
        for rows, column in places
    ).collect(engine="streaming")["doc_id"]


def _author(study: Study, value: str) -> Ints:
    return search_index(study).directory.written_by(int(value) if value.isdecimal() else value)


def _institution(study: Study, value: str) -> pl.Series:
    return _having(study.corpus.affiliations, "institution", _phrase(value))


def _country(study: Study, value: str) -> pl.Series:
    names = {name.casefold(): code for code, name in country_names().items()}
    code = names.get(value.casefold(), value.upper())
    if code not in country_names():
        raise InputError(f"There is no country {value!r}. Give its two-letter code, such as GB.")
    return study.corpus.affiliations.filter(country=code)["doc_id"]


def _cluster(study: Study, value: str) -> pl.Series:
    if not value.isdecimal():
        raise InputError(f"cluster:{value} needs a cluster's number. `bibclust show` lists them.")
    return hierarchy.records_of(study, int(value))["doc_id"]


def _area(study: Study, value: str) -> pl.Series:
    mapping = taxonomy.mappings.mapping(study)
    scheme = mapping.taxonomy
    below, _ = scheme.lineage[:, [scheme.rows[scheme.find(value)]]].nonzero()
    return mapping.record_areas().join(scheme.concepts[below], on="node_id", how="semi")["doc_id"]


def _group(study: Study, value: str) -> pl.Series:
    comparison = groups.comparisons.comparison(study)
    names = comparison.summary["group"]
    if _having(names.to_frame().with_row_index("doc_id"), "group", _whole(value)).is_empty():
        known = ", ".join(names.head(20)) or "none"
        raise InputError(f"The comparison {comparison.name} has no group {value!r}: only {known}.")
    return _having(comparison.papers, "group", _whole(value))


def _database(study: Study, value: str) -> pl.Series:
    return _having(_versions(study), "source", _whole(value))


def _file(study: Study, value: str) -> pl.Series:
    return _having(_versions(study), "file", f"(?:^|/){_whole(value)[1:-1]}(?:$|/)")


def _versions(study: Study) -> pl.DataFrame:
    versions = study.snapshot.optional("ingest/versions")
    if versions is None:
        raise InputError("This project was not made from files, so it has no files or databases.")
    return versions


def _identified(study: Study, value: str) -> Ints:
    return np.array(find_papers(search_index(study), [value], records_only=True))


def _cited(study: Study, value: str) -> pl.Series:
    local = pl.Series(local_citations(study)[: study.corpus.record_count])
    return _within("cited", study.corpus.records["times_cited"].fill_null(local), value)


_FINDERS: dict[str, Finder] = {
    filters.TEXT: _text,
    "year": lambda study, value: _within("year", _columns(study, "year")["year"], value),
    "type": _of_record("type"),
    "language": _of_record("language"),
    "venue": _of_record("venue"),
    "author": _author,
    "institution": _institution,
    "country": _country,
    "keyword": lambda study, value: _having(study.corpus.keywords, "keyword", _whole(value)),
    "cluster": _cluster,
    "area": _area,
    "group": _group,
    "database": _database,
    "file": _file,
    "key": _identified,
    "doi": _identified,
    "cited": _cited,
}
