"""`bibclust info`, and the shorter account that follows each job."""

from collections import defaultdict
from typing import Any

import bibclust
from bibclust.cli.arguments import AsJson, ProjectPath
from bibclust.cli.decisions import say_lapsed
from bibclust.cli.terminal import command_line, say, say_json, say_table

_NAMED_FILES = 3
_PROBLEMS_AFTER_A_JOB = 5


def info(path: ProjectPath, as_json: AsJson = False) -> None:
    """Print a project's summary and import report."""
    from bibclust.ingest.account import FATES

    project = bibclust.load(path)
    facts = project.info()
    if as_json:
        say_json(facts)
        return
    _say_summary(facts)
    if account := facts["import"]:
        merged = account["merged_by_file"]
        say_table(
            "Files",
            ["File", "Format", "Encoding", "Records", "Merged", "References", "Problems"],
            (
                [
                    file["name"],
                    file["format"] or "passed over",
                    file.get("encoding"),
                    file["records"],
                    merged.get(file["name"], 0),
                    file["references"],
                    len(file["problems"]),
                ]
                for file in facts["files"]
            ),
        )
        fates = FATES | {"references_read": "Read in all"}
        say_table("References", ["Count", ""], ([account[k], text] for k, text in fates.items()))
    _say_notes(facts, None)
    say_lapsed(project)


def say_outcome(project: "bibclust.Project") -> None:
    """What a job made, and what to do next."""
    facts = project.info()
    _say_summary(facts)
    _say_notes(facts, _PROBLEMS_AFTER_A_JOB)
    say_lapsed(project)
    say(f"\nSaved. To explore it: {command_line('serve', project.path)}")


def _say_summary(facts: dict[str, Any]) -> None:
    span = sorted({facts["first_year"], facts["last_year"]} - {None})
    years = ", " + "-".join(map(str, span)) if span else ""
    say(f"Records: {facts['records']:,}{years}", bold=True)
    if (account := facts["import"]) and account["records_merged"]:
        say(f"Duplicates merged: {account['records_merged']:,} of {account['records_read']:,} read")
    say(f"Citations: {facts['citations']:,} ({facts['citations_to_records']:,} between records)")
    say(f"Cited works without a record: {facts['cited_works']:,}")
    say(f"Items absorbed by their only citer: {facts['absorbed']:,}")
    say(f"Authors: {facts['authors']:,}")
    parameters = facts["parameters"]
    say_table(
        f"Clusters (method {parameters['method']}, seed {parameters['seed']})",
        ["Level", "Clusters", "Typical size", "Largest"],
        (
            [row["level"], row["clusters"], round(row["typical_size"]), row["largest"]]
            for row in facts["levels"]
        ),
    )


def _say_notes(facts: dict[str, Any], most_problems: int | None) -> None:
    problems, files_advised = [], defaultdict(list)
    for file in facts["files"]:
        for problem in file["problems"]:
            place = f", line {problem['line']}" if problem["line"] else ""
            problems.append(f"{file['name']}{place}: {problem['reason']}")
        for advice in file["advice"]:
            files_advised[advice].append(file["name"])
    notes = problems[:most_problems]
    if len(problems) > len(notes):
        notes.append(f"{len(problems) - len(notes):,} more problems; `bibclust info` lists them.")
    for advice, names in files_advised.items():
        more = f" and {len(names) - _NAMED_FILES} more" if len(names) > _NAMED_FILES else ""
        notes.append(f"{', '.join(names[:_NAMED_FILES])}{more}: {advice}")
    if notes := notes + facts["advice"]:
        say("\nNotes", bold=True)
        say("\n".join(f"- {note}" for note in notes))
