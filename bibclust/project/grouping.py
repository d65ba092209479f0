"""Comparing research groups.

A project stores what was asked for: rosters, options and the user's choices among namesakes. The
figures are derived from those, so they follow `add`, re-clustering and corrections.
"""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Final, Literal

import polars as pl
from msgspec import json

from bibclust.analyses.groups import settling
from bibclust.analyses.groups.result import Comparison, Request
from bibclust.errors import InputError
from bibclust.progress import announce
from bibclust.project.base import PEOPLE
from bibclust.project.building import Location
from bibclust.project.exploring import Exploring
from bibclust.project.mapping import Mapping
from bibclust.project.statistics import Statistics

_REQUESTS = "comparisons"
_SETTLED = "settlements"
_UNITS: Final = ("institutions", "countries")
_MOST_UNITS = 1_000


class Grouping(Statistics, Mapping, Exploring):
    def groups(
        self,
        roster: Location | None = None,
        *,
        by: Literal["institutions", "countries"] | None = None,
        name: str | None = None,
        top: int = Request.top,
        population: Location | None = None,
        control_size: int | None = None,
        cited_works: bool = False,
        seed: int | None = None,
    ) -> Comparison:
        """Compare the groups of a roster, or the `top` institutions or countries, and keep that.

        A roster is a CSV or xlsx file with `group` and `name`, and optionally `orcid`, `author_id`,
        `affiliation` and `outside_citations`. The control is a random sample of `control_size`
        from `population`, a file of names like a roster, or else from the collection's authors.
        With `cited_works`, works without a record count as papers of their first authors.
        The comparison replaces any other of its `name`, by default the roster's or `by`.
        """
        from bibclust.analyses.groups.roster import read_roster
        from bibclust.files import open_file

        _check_options(roster, by, top, control_size, seed)
        by = None if roster else by or "institutions"
        files = [open_file(Path(path)) for path in (roster, population) if path]
        request = Request(
            name=name or by or Path(roster or "").stem,
            by=by or "roster",
            seed=self.seed if seed is None else seed,
            top=top,
            population=Path(population).name if population else None,
            control_size=control_size,
            cited_works=cited_works,
            doubts=" ".join(f"{file.name}: {file.doubt}" for file in files if file.doubt),
        )
        lists = [
            read_roster(Path(roster)) if roster else None,
            read_roster(Path(population), grouped=False) if population else None,
        ]
        column = "country" if by == "countries" else "institution"
        if by and not self.corpus.affiliations[column].count():
            raise InputError(
                f"The records name no {by}. Export them with their addresses, or give a roster."
            )
        with self.store.change() as change:
            change.notes[_REQUESTS] = [*self._requests_but(request.name), asdict(request)]
            for table, rows in zip(_tables(request.name), lists, strict=True):
                change.tables[table] = (
                    None if rows is None else settling.anchored(rows, self.corpus)
                )
        return self.comparison(request.name)

    @property
    def comparisons(self) -> list[str]:
        """The names of the stored comparisons, the latest last."""
        return [request["name"] for request in self.store.notes.get(_REQUESTS, [])]

    def comparison(self, name: str | None = None) -> Comparison:
        """A stored comparison; by default the latest or, if there is none, that of institutions."""
        request = self._request(name)
        found = self.memo(
            f"comparison {request}",
            lambda: self._compare(request),
            also=[*_tables(request.name), _SETTLED],
        )
        labels = self.clusters.select("cluster_id", "level", "label")
        profiles = found.profiles.join(labels, on="cluster_id", maintain_order="left")
        return replace(found, profiles=profiles)

    def remove_comparison(self, name: str) -> None:
        with self.store.change() as change:
            change.notes[_REQUESTS] = self._requests_but(self._request(name).name)
            change.tables.update(dict.fromkeys(_tables(name)))

    def settle(
        self,
        name: str,
        author_ids: int | Iterable[int] | None,
        *,
        group: str | None = None,
        which: str | None = None,
        comparison: str | None = None,
    ) -> None:
        """Say which authors a roster's `name` means: one, several, or none (`[]`) if it is absent.

        None withdraws the choice. It holds in `group`, or in each group that lists the name, and
        outlasts `add`, corrections and new versions of the roster. Of namesakes in one group,
        `which` picks one by their affiliation, ORCID or other details.
        """
        if author_ids is not None:
            author_ids = [author_ids] if isinstance(author_ids, int) else list(author_ids)
        matches = self.comparison(comparison).matches
        with self.store.change() as change:
            earlier = self._settled()
            new, replaced = settling.settle(
                self.corpus, matches, earlier, name, author_ids, group=group, which=which
            )
            kept = [one for place, one in enumerate(earlier) if place not in replaced]
            change.tables[_SETTLED] = settlements_table(kept + new)

    def record_groups(self, name: str | None = None) -> pl.DataFrame:
        """`doc_id` and `group`: a row for each group of each record, the control apart."""
        comparison = self.comparison(name)
        control = comparison.summary.filter("is_control")
        return comparison.papers.select("doc_id", "group").join(
            control, on="group", how="anti", maintain_order="left"
        )

    def group_areas(self, name: str | None = None, mapping: str | None = None) -> pl.DataFrame:
        """Each `group`'s `papers`, `share` and `specialisation` in each `area` of a taxonomy.

        `mapping` is by default the latest. A paper is in the area of its finest cluster.
        """
        areas = self.mapping(mapping).record_areas()
        return self._profile(name, areas.select("doc_id", area="area_label"))

    def group_concepts(self, name: str | None = None, mapping: str | None = None) -> pl.DataFrame:
        """`group_areas`, for each `concept` on which a finest cluster is placed."""
        placed = self.mapping(mapping)
        paths = placed.concepts.select(
            "node_id", concept=pl.col("path").list.reverse().list.join(" < ")
        )
        concepts = placed.record_areas().join(paths, on="node_id")
        return self._profile(name, concepts.select("doc_id", "concept"))

    def write_workbook(self, path: Location, name: str | None = None) -> None:
        """Write a comparison, by default the latest, as a formatted xlsx workbook with charts."""
        from bibclust.files.output import writing

        if Path(path).suffix.lower() != ".xlsx":
            raise InputError(f"The workbook's name must end in .xlsx, unlike {path}.")
        content = self.workbook_bytes(name)
        with writing(Path(path)) as stream:
            stream.write(content)

    def workbook_bytes(self, name: str | None = None) -> bytes:
        """What `write_workbook` would write."""
        from bibclust.analyses.groups.workbook import workbook_bytes

        parts = self.comparison(name), self.group_areas(name), self.group_concepts(name)
        years = self.corpus.records["year"]
        span = f" from {years.min()!s} to {years.max()!s}" if years.count() else ""
        about = (
            f"The collection has {self.corpus.record_count:,} records{span}. Papers outside it are "
            f"not counted. The taxonomy is {self.mapping().title}."
        )
        announce("Writing the workbook")
        return workbook_bytes(*parts, about)

    def _profile(self, name: str | None, places: pl.DataFrame) -> pl.DataFrame:
        from bibclust.analyses.groups.profiles import profile

        papers, records = self.comparison(name).papers, self.corpus.record_count
        return profile(papers, places.drop_nulls(), places.columns[1], records)

    def _request(self, name: str | None) -> Request:
        stored = {asked["name"]: Request(**asked) for asked in self.store.notes.get(_REQUESTS, [])}
        ready = {unit: Request(unit, unit, self.seed) for unit in _UNITS} | stored
        name = name or next(reversed(stored), _UNITS[0])
        if name not in ready:
            raise InputError(f"There is no comparison {name!r}. There are: {', '.join(ready)}.")
        return ready[name]

    def _requests_but(self, name: str) -> list[dict[str, object]]:
        return [asked for asked in self.store.notes.get(_REQUESTS, []) if asked["name"] != name]

    def _stored(self, table: str) -> pl.DataFrame | None:
        return self.store.table(table) if table in self.store else None

    def _settled(self) -> list[settling.Settlement]:
        texts = self.store.table(_SETTLED)["payload"].to_list() if _SETTLED in self.store else []
        return [json.decode(text, type=settling.Settlement) for text in texts]

    def _compare(self, request: Request) -> Comparison:
        from bibclust.analyses.groups.candidates import author_spellings
        from bibclust.analyses.groups.comparison import Collection, compare

        announce("Comparing groups")
        collection = Collection(
            self.corpus,
            self.tree,
            self.paper_indicators,
            lambda: self.cached_table(PEOPLE + "spellings", lambda: author_spellings(self.corpus)),
            lambda: self.cited_memberships,
        )
        roster, population = map(self._stored, _tables(request.name))
        return compare(collection, request, roster, population, self._settled())


def settlements_table(settlements: list[settling.Settlement]) -> pl.DataFrame:
    texts = [json.encode(one).decode() for one in settlements]
    return pl.DataFrame({"payload": texts}, {"payload": pl.String})


def _tables(name: str) -> tuple[str, str]:
    return f"roster/{name}", f"population/{name}"


def _check_options(
    roster: Location | None, by: str | None, top: int, control_size: int | None, seed: int | None
) -> None:
    if by not in (None, *_UNITS):
        raise InputError(f"--by must be {' or '.join(_UNITS)}, not {by!r}.")
    if roster and by:
        raise InputError("Give a roster or --by, not both.")
    if not 1 <= top <= _MOST_UNITS:
        raise InputError(f"--top must be from 1 to {_MOST_UNITS:,}.")
    for flag, value in (("--control-size", control_size), ("--seed", seed)):
        if value is not None and value < 0:
            raise InputError(f"{flag} cannot be negative.")
