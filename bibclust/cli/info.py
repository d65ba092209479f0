"""`bibclust info`."""

from typing import Any

import bibclust
from bibclust.cli.arguments import AsJson, ProjectPath
from bibclust.cli.terminal import command_line, say, say_json, say_table


def info(path: ProjectPath, as_json: AsJson = False) -> None:
    """Print a project's summary and import report."""
    facts = bibclust.load(path).info()
    if as_json:
        say_json(facts)
    else:
        _say_summary(facts)


def say_outcome(project: "bibclust.Project") -> None:
    """What a job made, and what to do next."""
    _say_summary(project.info())
    say(f"\nSaved. To explore it: {command_line('serve', project.path)}")


def _say_summary(facts: dict[str, Any]) -> None:
    say(f"Records: {facts['records']:,}", bold=True)
    rows = [level.values() for level in facts["levels"]]
    say_table("Clusters", ["Level", "Clusters", "Typical size", "Largest"], map(list, rows))
