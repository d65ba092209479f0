"""`bibclust groups` and `bibclust settle`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import bibclust
from bibclust.cli.arguments import AsJson, ProjectPath, given
from bibclust.cli.terminal import command_line, progress_bars, say, say_json, say_table
from bibclust.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from bibclust.analytics.groups.result import Comparison

_ROWS_SHOWN = 40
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
    if output and any(file and file.resolve() == output.resolve() for file in (roster, population)):
        raise InputError(f"The workbook would replace {output}. Give it another name.")
    project = bibclust.load(path)
    with progress_bars():
        if roster or by:
            name = project.groups(roster, by=by, name=name, **options).name
        comparison = project.comparison(name)
        if output:
            project.write_workbook(output, name)
    if as_json:
        tables = "summary", "tests", "matches", "candidates"
        facts = {table: getattr(comparison, table).to_dicts() for table in tables}
        say_json({"name": comparison.name, "notes": comparison.notes} | facts)
    else:
        _say_comparison(comparison)
        _say_names(comparison, path)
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
    name: Name = None,
) -> None:
    """Say which author a name on a roster means. The project keeps the choice."""
    if bool(author_ids) + absent + undo != 1:
        raise InputError("Give either author ids, or --absent, or --undo.")
    choice = None if undo else author_ids or []
    bibclust.load(path).settle(person, choice, group=group, comparison=name)
    say(f"Saved. To see the comparison: {command_line('groups', path)}")


def _say_comparison(comparison: "Comparison") -> None:
    summary = comparison.summary
    persons = "group persons papers_per_person share_authors share_in_clusters persons_in_clusters"
    _say(
        "Persons",
        summary.select(*persons.split(), "share_uncited", "share_over_30", "outside_known"),
    )
    papers = (
        "group distinct_papers local_citations global_citations h_index mncs mncs_low mncs_high"
    )
    tests = comparison.tests.filter(measure="mncs").select("group", "p_adjusted")
    impact = summary.select(*papers.split(), "top10_share")
    title = "Papers and impact (p: MNCS against the control)"
    _say(title, impact.join(tests, on="group", how="left", maintain_order="left"))
    say()
    for note in comparison.notes:
        say(note)


def _say_names(comparison: "Comparison", path: Path) -> None:
    matches = comparison.matches
    for title, status in (("Absent", "absent"), ("Ambiguous", "ambiguous")):
        _say(title, matches.filter(status=status).select("group", "name", "how"), _ROWS_SHOWN)
    open_ones = comparison.candidates.filter(status="ambiguous")
    open_ones = open_ones.vstack(comparison.candidates.filter(status="absent"))
    columns = "name", "author_id", "author", "papers", "first_year", "last_year", "institution"
    _say("Candidates", open_ones.select(columns).unique(maintain_order=True), _ROWS_SHOWN)
    if open_ones.height:
        example = command_line("settle", path, open_ones["name"][0], "AUTHOR_ID")
        say(f"\nTo settle a name: {example} (or --absent)")


def _say(title: str, table: "pl.DataFrame", most: int | None = None) -> None:
    import polars as pl

    from bibclust.analytics.groups.glossary import COLUMNS

    if most and table.height > most:
        title += f" ({most} of {table.height:,}; the workbook has all)"
        table = table.head(most)
    kinds = {column: COLUMNS[column].kind for column in table.columns}
    percents = [column for column, kind in kinds.items() if kind == "share"]
    table = table.with_columns((pl.col(percents) * 100).round().cast(pl.Int64))
    headings = [COLUMNS[c].heading + (", %" if c in percents else "") for c in table.columns]
    rows = (
        [
            f"{v:.4f}" if kind == "p" and v else v
            for v, kind in zip(row, kinds.values(), strict=True)
        ]
        for row in table.iter_rows()
    )
    say_table(title, headings, rows)
