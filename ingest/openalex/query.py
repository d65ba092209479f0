"""Which works are wanted. The service and the snapshot are asked in the same terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any, Self, TypeAlias

from bibclust.errors import InputError
from bibclust.ingest.openalex import ids

Texts: TypeAlias = str | Iterable[str]
Dois: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True)
class WorksQuery:
    """The works of any of the `authors`, `orcids` and `dois`, or all works if none is given.

    `search`, each of the `filters` and `institutions` then narrow them down.
    """

    search: str | None
    filters: tuple[tuple[str, str], ...]
    institutions: tuple[str, ...]
    authors: tuple[str, ...]
    orcids: tuple[str, ...]
    dois: tuple[str, ...]
    expanded: bool
    """Include OpenAlex's expansion corpus."""

    @classmethod
    def of(
        cls,
        search: str | None = None,
        filter: Texts = (),
        institutions: Texts = (),
        authors: Texts = (),
        orcids: Texts = (),
        dois: Dois = (),
        expanded: bool = False,
    ) -> Self:
        clauses = [clause for text in _listed(filter) for clause in text.split(",")]
        return cls(
            (search or "").strip() or None,
            tuple(_clause(clause) for clause in clauses if clause.strip()),
            tuple(_listed(institutions)),
            tuple(_listed(authors)),
            tuple(map(ids.orcid, _listed(orcids))),
            tuple(ids.dois_of(_listed(dois))),
            expanded,
        )

    @property
    def names_works(self) -> bool:
        return bool(self.authors or self.orcids or self.dois)

    @property
    def narrows(self) -> bool:
        return bool(self.search or self.filters or self.institutions)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | PathLike) else list(given)


def _clause(text: str) -> tuple[str, str]:
    field, _, value = (part.strip() for part in text.partition(":"))
    if not field or not value:
        raise InputError(f"{text!r} is not a filter. Write it like publication_year:2015-2020.")
    return field.lower(), value
