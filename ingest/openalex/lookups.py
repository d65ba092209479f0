"""From the names and ids of people and institutions to the ids that OpenAlex uses today."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from bibclust import names
from bibclust.errors import InputError
from bibclust.ingest.openalex import ids
from bibclust.ingest.openalex.client import Json, Parameters, narrowed
from bibclust.ingest.openalex.session import Session
from bibclust.ingest.readers.openalex import PLACEHOLDERS

_SHOWN = 8
_AUTHOR_FIELDS = "id,display_name,works_count,last_known_institutions"


@dataclass(frozen=True)
class Missing:
    """Something that was asked for and could not be fetched."""

    what: str
    reason: str


@dataclass(frozen=True)
class RosterIds:
    authors: list[str]
    orcids: list[str]
    missing: list[Missing]


def institution_ids(session: Session, texts: Sequence[str]) -> list[str]:
    return [_institution_id(session, text) for text in texts]


def author_ids(session: Session, texts: Sequence[str], institutions: Sequence[str]) -> list[str]:
    found = []
    for text in texts:
        if id := ids.author_id(text):
            found.append(_current(session, "authors", id))
        else:
            found += _profiles(session, text, institutions)
    return found


def roster_people(session: Session, roster: pl.DataFrame, institutions: Sequence[str]) -> RosterIds:
    """Each person by ORCID and OpenAlex id, or failing those by name and affiliation."""
    people = RosterIds([], roster["orcid"].drop_nulls().to_list(), [])
    rows = roster.select("name", "orcid", "ids", "affiliation").iter_rows()
    for name, orcid, stated, affiliation in rows:
        own = [id for text in stated if (id := ids.openalex_id(text, "A"))]
        current = session.current_ids("authors", own).values()
        known = [id for id in current if id and id not in PLACEHOLDERS]
        if known or orcid:
            people.authors.extend(known)
            continue
        try:
            places = [_institution_id(session, affiliation)] if affiliation else institutions
            people.authors.extend(_profiles(session, name, places))
        except InputError as error:
            people.missing.append(Missing(name, str(error)))
    return people


def _current(session: Session, entity: str, id: str) -> str:
    current = session.current_ids(entity, [id])[id]
    if current is None or current in PLACEHOLDERS:
        raise InputError(
            f"{id} is not among OpenAlex's {entity}. It may have been merged or deleted: "
            "look up the present id at openalex.org."
        )
    return current


def _institution_id(session: Session, text: str) -> str:
    if id := ids.openalex_id(text, "I"):
        return _current(session, "institutions", id)
    if ror := ids.ror_id(text):
        return _current(session, "institutions", f"ror:{ror}")
    search = {"search": text, "select": "id,display_name,works_count"}
    found, _ = session.candidates("institutions", search)
    exact = [place for place in found if place["display_name"].casefold() == text.casefold()]
    if len(fitting := exact or found) != 1:
        raise _undecided("institution", text, fitting)
    return ids.short(fitting[0]["id"])


def _profiles(session: Session, name: str, institutions: Sequence[str]) -> list[str]:
    """The one profile that fits a name. At an institution, also that person's split profiles."""
    surname, _, given = name.partition(",")
    search: Parameters = {"search": f"{given} {surname}".strip(), "select": _AUTHOR_FIELDS}
    if institutions:
        search = narrowed(search, "affiliations.institution.lineage", institutions)
    found, count = session.candidates("authors", search)
    people = [person for person in found if ids.short(person["id"]) not in PLACEHOLDERS]
    theirs = names.parse(pl.Series([person["display_name"] for person in people], dtype=pl.String))
    rows = sorted(set(names.matches(names.parse(pl.Series([name])), theirs)["right"]))
    fitting = [people[row] for row in rows]
    is_one = len(rows) == 1 or (bool(institutions) and theirs[rows].n_unique() == 1)
    if not is_one or count > len(found):
        raise _undecided("author", name, fitting)
    return [ids.short(person["id"]) for person in fitting]


def _undecided(kind: str, name: str, candidates: Sequence[Json]) -> InputError:
    if not candidates:
        return InputError(f"No {kind} called {name!r} was found. Check the name, or give an id.")
    listed = "; ".join(map(_described, candidates[:_SHOWN]))
    return InputError(f"Several {kind}s may be {name!r}. Give the id of the right one: {listed}.")


def _described(candidate: Json) -> str:
    places = [place["display_name"] for place in candidate.get("last_known_institutions") or []]
    facts = ", ".join([*places[:1], f"{candidate.get('works_count') or 0:,} works"])
    return f"{ids.short(candidate['id'])} {candidate['display_name']} ({facts})"
