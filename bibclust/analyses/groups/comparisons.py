"""Making, reading and removing a study's comparisons of groups."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.decision import decide, in_force, undo
from bibclust.analyses.groups import settling
from bibclust.analyses.groups.measuring import compare
from bibclust.analyses.groups.requests import (
    POPULATION,
    ROSTER,
    SettledName,
    lists_of,
    requests,
    with_request,
    without_request,
)
from bibclust.analyses.groups.result import By, Comparison, Request
from bibclust.analyses.groups.roster import read_roster
from bibclust.analyses.inputs import free_name, noting_inputs
from bibclust.analyses.study import Needs, Study
from bibclust.core.paths import Location
from bibclust.errors import InputError
from bibclust.files import open_file

_UNITS: tuple[By, ...] = "institutions", "countries"
_MOST_UNITS = 1_000


def comparison(study: Study, name: str | None = None) -> Comparison:
    """A stored comparison; by default the latest or, if there is none, that of institutions."""
    request, tables = _request(study, name), study.snapshot.tables
    settlements = [decision.settlement for decision in in_force(study, SettledName)]
    # Finer than `derived`, so that renaming a cluster does not run the tests again.
    lists = [tables.get(prefix + request.name) for prefix in (ROSTER, POPULATION)]
    found = study.cache.held(
        ("comparison", request.name),
        (study.version(Needs.PEOPLE), request, tuple(settlements), *lists),
        lambda: compare(study, request, settlements, *lists_of(study, request.name)),
    )
    labels = hierarchy.clusters(study).select("cluster_id", "level", "label")
    profiles = found.profiles.join(labels, on="cluster_id", maintain_order="left")
    return replace(found, profiles=profiles)


def record_groups(study: Study, name: str | None = None) -> pl.DataFrame:
    """`doc_id` and `group`: a row for each group of each record, the control apart."""
    compared = comparison(study, name)
    control = compared.summary.filter("is_control")
    return compared.papers["doc_id", "group"].join(control, "group", "anti", maintain_order="left")


def add(
    study: Study,
    roster: Location | None,
    population: Location | None,
    by: By | None,
    name: str | None,
    *,
    seed: int | None,
    **options: Any,
) -> Study:
    """Make a comparison the latest. See `Project.groups`."""
    _check_options(roster, by, options["top"], options["control_size"], seed)
    by = "roster" if roster else by or "institutions"
    files = [open_file(Path(path)) for path in (roster, population) if path]
    request = Request(
        name=name or (_name_of(Path(roster)) if roster else by),
        by=by,
        seed=study.seed if seed is None else seed,
        population=Path(population).name if population else None,
        doubts=" ".join(f"{file.name}: {file.doubt}" for file in files if file.doubt),
        path=str(Path(roster).resolve()) if roster else None,
        **options,
    )
    column = "country" if by == "countries" else "institution"
    if not roster and not study.corpus.affiliations[column].count():
        raise InputError(
            f"The records name no {by}. Export them with their addresses, or give a roster."
        )
    lists = [
        settling.anchored(read_roster(Path(path), grouped=grouped), study.corpus) if path else None
        for path, grouped in ((roster, True), (population, False))
    ]
    if (earlier := requests(study).get(request.name)) and _differs(study, earlier, lists[0]):
        is_meant = bool(name) or (request.path is not None and request.path == earlier.path)
        study, notice = _making_way(study, earlier, keep=not is_meant)
        request = replace(request, notice=notice)
    return noting_inputs(with_request(study, request, lists), [roster, population])


def remove(study: Study, name: str) -> Study:
    return without_request(study, _request(study, name).name)


def settle(
    study: Study,
    name: str,
    author_ids: int | Iterable[int] | None,
    comparison_name: str | None,
    **row: str | None,
) -> Study:
    """Say which authors a roster's name means. See `Project.settle`."""
    if author_ids is not None:
        author_ids = [author_ids] if isinstance(author_ids, int) else list(author_ids)
    earlier, matches = in_force(study, SettledName), comparison(study, comparison_name).matches
    settlements = [decision.settlement for decision in earlier]
    new, replaced = settling.settle(study.corpus, matches, settlements, name, author_ids, **row)
    study = undo(study, [earlier[place] for place in replaced])
    return decide(study, [SettledName(settlement=one) for one in new])


def _request(study: Study, name: str | None) -> Request:
    stored = requests(study)
    ready = {unit: Request(unit, unit, study.seed) for unit in _UNITS} | stored
    name = name or next(reversed(stored), _UNITS[0])
    if name not in ready:
        raise InputError(f"There is no comparison {name!r}. There are: {', '.join(ready)}.")
    return ready[name]


def _name_of(roster: Path) -> str:
    return f"{roster.stem} (file)" if roster.stem.lower() in _UNITS else roster.stem


def _differs(study: Study, earlier: Request, roster: pl.DataFrame | None) -> bool:
    old = lists_of(study, earlier.name)[0]
    return old is not roster if old is None or roster is None else not old.equals(roster)


def _making_way(study: Study, earlier: Request, *, keep: bool) -> tuple[Study, str]:
    """Free a comparison's name for another roster, and say how."""
    if not keep:
        return study, f"It replaces the earlier comparison {earlier.name}."
    aside = replace(earlier, name=free_name(earlier.name, requests(study)), notice=None)
    notice = f"The earlier comparison {earlier.name}, of another file, is kept as “{aside.name}”."
    return with_request(study, aside, lists_of(study, earlier.name)), notice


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
