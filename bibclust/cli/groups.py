"""`bibclust groups` and `bibclust settle`."""

from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import bibclust
from bibclust.cli.arguments import AsJson, ProjectPath, Where, check_apart, given
from bibclust.cli.decisions import say_lapsed
from bibclust.cli.terminal import command_line, progress_bars, say, say_json, say_table
from bibclust.errors import InputError

if TYPE_CHECKING:
    from bibclust.analyses.groups.result import Comparison

_ROWS_SHOWN = 40
_TABLES = {
    "Persons (uncited and over 30: outside citations, where known)": {
        "Group": "{group}",
        "Persons": "{persons:,}",
        "Papers each": "{papers_per_person:.2f}",
        "Authors": "{share_authors:.0%}",
        "In a cluster": "{share_in_clusters:.0%} ({persons_in_clusters})",
        "Uncited": "{share_uncited:.0%}",
        "Over 30": "{share_over_30:.0%}",
        "Known": "{outside_known:,}",
    },
    "Distinct papers (p: MNCS against the control, adjusted)": {
        "Group": "{group}",
        "Papers": "{distinct_papers:,}",
        "Local h": "{h_index}",
        "MNCS": "{mncs:.2f}",
        "95% interval": "{mncs_low:.2f}-{mncs_high:.2f}",
        "Top 10%": "{top10_share:.1%}",
        "p": "{p_adjusted:.4f}",
    },
}
Name = Annotated[
    str | None, typer.Option(help="The comparison's name, if the project is to hold several.")
]


def groups(
    path: ProjectPath,
    roster: Annotated[
        Path | None,
        typer.Argument(metavar="[ROSTER]", help="A CSV or xlsx file with `group` and `name`."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.xlsx", help="Write the workbook."),
    ] = None,
    by: Annotated[
        Literal["institutions", "countries"] | None,
        typer.Option(help="Take the groups from the records' addresses."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(help="How many institutions or countries. Default: 12.")
    ] = None,
    population: Annotated[
        Path | None,
        typer.Option(help="A file of names to draw the control from. Default: all authors."),
    ] = None,
    control_size: Annotated[
        int | None,
        typer.Option(help="Default: as large as the largest group, and at least 100."),
    ] = None,
    cited_works: Annotated[
        bool | None,
        typer.Option("--cited-works", help="Count cited works as papers of their first authors."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(help="For the control, intervals and tests. Default: the project's."),
    ] = None,
    name: Name = None,
    where: Where = "",
    as_json: AsJson = False,
) -> None:
    """Compare research groups with each other and with a random control sample.

    Without a roster or --by, show the latest comparison, or the one that --name names.
    """
    options = given(
        {"top": top, "population": population, "control_size": control_size, "seed": seed}
        | {"cited_works": cited_works}
    )
    if options and not (roster or by):
        raise InputError("Options for a new comparison need a roster or --by as well.")
    project = bibclust.load(path)
    if output:
        check_apart(output, [roster, population])
        project.check_output(output)
    with progress_bars():
        view = project.where(where)
        made = view.groups(roster, by=by, name=name, **options) if roster or by else None
        comparison = made or view.comparison(name)
        if output:
            view.write_workbook(output, comparison.name)
    notice = made and made.notice
    if as_json:
        tables = "summary", "tests", "matches", "candidates"
        facts = {table: getattr(comparison, table).to_dicts() for table in tables}
        say_json({"name": comparison.name, "notes": comparison.notes, "notice": notice} | facts)
    else:
        if notice:
            say(notice)
        _say_comparison(comparison)
        _say_names(comparison, path)
        say_lapsed(project)
        say(f"\nWrote {output}" if output else "\nFor the workbook, add: -o report.xlsx")


def settle(
    path: ProjectPath,
    person: Annotated[str, typer.Argument(metavar="NAME", help="A name as the roster has it.")],
    author_ids: Annotated[
        list[int] | None,
        typer.Argument(metavar="[AUTHOR_ID]...", help="The candidates that are this person."),
    ] = None,
    absent: Annotated[bool, typer.Option("--absent", help="No author is this person.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Withdraw an earlier choice.")] = False,
    group: Annotated[str | None, typer.Option(help="Only in this group.")] = None,
    which: Annotated[
        str | None,
        typer.Option(help="Of namesakes in a group, the one with this affiliation or ORCID."),
    ] = None,
    name: Name = None,
) -> None:
    """Say which author a name on a roster means. The project keeps the choice."""
    if bool(author_ids) + absent + undo != 1:
        raise InputError("Give either author ids, or --absent, or --undo.")
    choice = None if undo else author_ids or []
    project = bibclust.load(path)
    earlier = project.decisions["number"].implode()
    project.settle(person, choice, group=group, which=which, comparison=name)
    made = project.decisions.filter(~project.decisions["number"].is_in(earlier))
    for subject, decision in made.select("subject", "decision").rows():
        say(f"{subject}: {decision}")
    say(f"Saved. To see the comparison: {command_line('groups', path)}")


def _say_comparison(comparison: "Comparison") -> None:
    tests = comparison.tests.filter(measure="mncs").select("group", "p_adjusted")
    summary = comparison.summary.join(tests, on="group", how="left", maintain_order="left")
    for title, patterns in _TABLES.items():
        rows = ([_filled(p, row) for p in patterns.values()] for row in summary.to_dicts())
        say_table(title, list(patterns), rows)
    say()
    for note in comparison.notes:
        say(note)


def _filled(pattern: str, row: dict[str, Any]) -> str | None:
    """None where a figure is unknown."""
    is_known = all(row[name] is not None for _, name, _, _ in Formatter().parse(pattern) if name)
    return pattern.format(**row) if is_known else None


def _say_names(comparison: "Comparison", path: Path) -> None:
    matches, candidates = comparison.matches, comparison.candidates
    for status in ("absent", "ambiguous"):
        names = matches.filter(status=status).select("group", "name", "how")
        _say_some(status.capitalize(), ["Group", "Name", "Why"], names.rows())
    unsettled = candidates.filter(status="ambiguous").vstack(candidates.filter(status="absent"))
    columns = "name", "author_id", "author", "papers", "first_year", "last_year", "institution"
    rows = unsettled.select(columns).unique(maintain_order=True).rows()
    _say_some("Candidates", ["Name", "Id", "Author", "Papers", "From", "To", "Institution"], rows)
    if rows:
        say(f"\nTo settle a name: {command_line('settle', path, rows[0][0], 'ID')}")
        say("Give several ids if they are one person, or --absent if none is.")


def _say_some(title: str, header: list[str], rows: list[tuple[Any, ...]]) -> None:
    if len(rows) > _ROWS_SHOWN:
        title += f" ({_ROWS_SHOWN} of {len(rows):,}; the workbook has all)"
    say_table(title, header, rows[:_ROWS_SHOWN])
