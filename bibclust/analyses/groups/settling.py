"""The user's word on which authors a row of a roster means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from msgspec import Struct, json, structs

from bibclust.analyses.groups.roster import name_keys
from bibclust.core.corpus import Corpus
from bibclust.errors import InputError
from bibclust.ingest.authors import find_person
from bibclust.ingest.authors.anchors import Person, anchor_people, find_people
from bibclust.text import fold

CONTROL = "Control sample"
"""Begins the name of the group into which the people of a population are drawn."""
CHOSEN = "Your choice."
LOST = "The author who was chosen is no longer found on their papers."
AUTHOR_NUMBER = r"^(\d{1,9}|p\d{1,12})$"
"""An `author_id` or `person_id`. A Scopus id is longer."""
_ORCID = re.compile(r"(\d{4}-){3}")


class Settlement(Struct, frozen=True, omit_defaults=True):
    group: str
    name: str
    people: tuple[Person, ...] = ()
    """Empty if no author is this person."""
    details: str = ""
    """What else the row said, as in `with_details`."""
    has_namesakes: bool = False
    """The group had another row of that name, so only the `details` tell which is meant."""


class Settling(NamedTuple):
    new: list[Settlement]
    replaced: list[int]
    """The places of the earlier settlements on the same rows."""


def with_details(roster: pl.DataFrame) -> pl.DataFrame:
    """Add the `details` that tell a row from its namesakes, as one text."""
    ids, citations = pl.col("ids").list.join("; "), pl.format("{} citations", "outside_citations")
    parts = "affiliation", "orcid", pl.when(ids != "").then(ids), citations
    return roster.with_columns(details=pl.concat_str(parts, separator="; ", ignore_nulls=True))


def settle(
    corpus: Corpus,
    matches: pl.DataFrame,
    earlier: Sequence[Settlement],
    name: str,
    author_ids: Sequence[int] | None,
    *,
    group: str | None = None,
    which: str | None = None,
) -> Settling:
    """Settle a name of a comparison's `matches` in each group that lists it, or only in `group`.

    `author_ids` of None withdraws the choice. `which` is some of the `details` of one of several
    namesakes in a group. Without it, the one is meant who has these authors, or else the first
    who has none yet.
    """
    rows = _Rows(matches)
    listed = matches.with_row_index("entry")
    for column, typed in (("name", name), ("group", group)):
        if typed is not None:
            listed = listed.filter(fold(pl.col(column)) == fold(pl.lit(typed.strip())))
    if listed.is_empty():
        place = f"The group {group}" if group else "The roster"
        raise InputError(f"{place} has no {name!r}. Give the name as it is written there.")
    parts = listed.partition_by("group")
    entries = [entry for part in parts for entry in _meant(part, author_ids, which)]
    if not entries:
        raise InputError(f"No {name!r} has {which!r} in the roster.")
    keys = {rows.keys[entry] for entry in entries}
    replaced = [
        place
        for place, (key, entry) in enumerate(rows.of(earlier))
        if entry in entries or (entry is None and key in keys and rows.is_alone(key))
    ]
    if author_ids is None:
        return Settling([], replaced)
    people = anchor_people(corpus, author_ids, [name] * len(author_ids))
    return Settling([rows.settlement(entry, people) for entry in entries], replaced)


def _meant(
    namesakes: pl.DataFrame, author_ids: Sequence[int] | None, which: str | None
) -> list[int]:
    """The `entry` of the row that is meant in one group, if any is."""
    details, fitting = fold(pl.col("details")), namesakes
    if which is not None:
        typed = fold(pl.lit(which.strip()))
        equal = namesakes.filter(details == typed)
        fitting = (
            equal if equal.height else namesakes.filter(details.str.contains(typed, literal=True))
        )
    elif namesakes.height > 1 and author_ids is not None:
        has_them = pl.col("author_ids").list.eval(pl.element().is_in(list(author_ids))).list.any()
        is_open = (pl.col("status") != "matched") & (pl.col("how") != CHOSEN)
        fitting = pl.concat([namesakes.filter(has_them), namesakes.filter(is_open)]).head(1)
        fitting = fitting if fitting.height else namesakes
    elif author_ids is None:
        return namesakes["entry"].to_list()
    if fitting.height > 1:
        group, name = fitting.select("group", "name").row(0)
        choices = " or ".join(f'"{text}"' for text in fitting["details"])
        raise InputError(
            f"{group} has {fitting.height} people called {name}. Add --which {choices}."
        )
    return fitting["entry"].to_list()


def on_each_row(
    rosters: Sequence[pl.DataFrame], settlements: Sequence[Settlement]
) -> list[Settlement]:
    """In place of each settlement, one for each row with its group and name, if there are any."""
    listed = defaultdict(list)
    for roster in map(with_details, rosters):
        rows = _Rows(roster)
        for entry, place in enumerate(roster.select("group", "name").rows()):
            listed[place].append(rows.settlement(entry, ()))
    return [
        structs.replace(row, people=one.people)
        for one in settlements
        for row in dict.fromkeys(listed[one.group, one.name] or [one])
    ]


def chosen_authors(
    corpus: Corpus, roster: pl.DataFrame, settlements: Sequence[Settlement]
) -> dict[int, list[int | None]]:
    """For each settled row of a roster `with_details`, its authors. One who is lost is None."""
    placed = zip(_Rows(roster).of(settlements), settlements, strict=True)
    return _found(corpus, {entry: one.people for (_, entry), one in placed if entry is not None})


def settlement_problems(
    corpus: Corpus,
    settlements: Sequence[Settlement],
    rosters: Sequence[pl.DataFrame],
    populations: Sequence[pl.DataFrame] = (),
) -> list[str | None]:
    """For each settlement, why it has no effect on the stored rosters; None if it has."""
    controls = {one.group for one in settlements if one.group.startswith(CONTROL)}
    drawn = [rows.with_columns(group=pl.lit(group)) for rows in populations for group in controls]
    places = [_Rows(with_details(rows)).of(settlements) for rows in (*rosters, *drawn)]
    authors = _found(corpus, dict(enumerate(one.people for one in settlements)))
    problems: list[str | None] = []
    for number, one in enumerate(settlements):
        if all(placed[number][1] is None for placed in places):
            details = f" ({one.details})" if one.details else ""
            problems.append(f"No roster has just one {one.name}{details} in {one.group}.")
        else:
            problems.append(LOST if None in authors[number] else None)
    return problems


def anchored(roster: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """A roster with `anchors`: the people whom this project's numbers in `ids` mean, as JSON."""
    numbers = roster.select("place", "name", "ids").with_row_index("entry").explode("ids")
    numbers = numbers.filter(pl.col("ids").str.contains(AUTHOR_NUMBER))
    author_ids = []
    for place, text in numbers.select("place", "ids").rows():
        author_id = int(text) if text.isdecimal() else find_person(corpus, text)
        if author_id is None or author_id >= corpus.authors.height:
            raise InputError(
                f"{place}: there is no author {text}. Take the number from the name matches or "
                "the `authors` table, or leave the cell empty."
            )
        author_ids.append(author_id)
    people = anchor_people(corpus, author_ids, numbers["name"].to_list()) if author_ids else []
    return with_anchors(roster, numbers["entry"].to_list(), people)


def with_anchors(
    roster: pl.DataFrame, entries: Sequence[int], people: Sequence[Person]
) -> pl.DataFrame:
    """A roster with each of the `people` among the `anchors` of its row in `entries`."""
    anchors = defaultdict(list)
    for entry, person in zip(entries, people, strict=True):
        anchors[entry].append(person)
    texts = [json.encode(anchors[entry]).decode() for entry in range(roster.height)]
    return roster.with_columns(pl.Series("anchors", texts, pl.String))


def numbered_authors(corpus: Corpus, roster: pl.DataFrame) -> dict[int, list[int | None]]:
    """For each row of an `anchored` roster, the authors that its numbers mean today."""
    people = (json.decode(text, type=tuple[Person, ...]) for text in roster["anchors"])
    return _found(corpus, dict(enumerate(people)))


def _found(corpus: Corpus, people: dict[int, tuple[Person, ...]]) -> dict[int, list[int | None]]:
    authors = iter(find_people(corpus, [person for some in people.values() for person in some]))
    return {entry: [next(authors) for _ in some] for entry, some in people.items()}


class _Rows:
    """The rows of a table with `group`, `name` and `details`, by group and name."""

    def __init__(self, roster: pl.DataFrame) -> None:
        self._roster = roster.select("group", "name", "details")
        self.keys, self._traits = _compared(roster)
        self._entries = defaultdict(list)
        for entry, key in enumerate(self.keys):
            self._entries[key].append(entry)

    def is_alone(self, key: str) -> bool:
        return len(self._entries[key]) == 1

    def settlement(self, entry: int, people: Sequence[Person]) -> Settlement:
        group, name, details = self._roster.row(entry)
        return Settlement(group, name, tuple(people), details, not self.is_alone(self.keys[entry]))

    def of(self, settlements: Sequence[Settlement]) -> list[tuple[str, int | None]]:
        """Each settlement's key, and the row that it is on."""
        rows = [(one.group, one.name, one.details) for one in settlements]
        keys, traits = _compared(pl.DataFrame(rows, self._roster.schema, orient="row"))
        return [
            (key, self._entry(key, own, one.has_namesakes))
            for key, own, one in zip(keys, traits, settlements, strict=True)
        ]

    def _entry(self, key: str, traits: set[str], has_namesakes: bool) -> int | None:
        entries = self._entries[key]
        if len(entries) == 1 and not has_namesakes:
            orcids = {trait for trait in traits | self._traits[entries[0]] if _ORCID.match(trait)}
            return entries[0] if len(orcids) < 2 else None
        overlaps = {
            entry: len(traits & self._traits[entry]) / len(traits | self._traits[entry])
            for entry in entries
        }
        most = max(overlaps.values(), default=0)
        best = [entry for entry in entries if overlaps[entry] == most]
        return best[0] if most and len(best) == 1 else None


def _compared(rows: pl.DataFrame) -> tuple[list[str], list[set[str]]]:
    """Each row's group and name as one key, and its details one by one."""
    plain = rows.select(fold(pl.col("group")), details=fold(pl.col("details")).str.split("; "))
    keys = plain["group"] + "\n" + name_keys(rows["name"])
    return keys.to_list(), list(map(set, plain["details"].to_list()))
