"""`bibclust search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import bibclust
from bibclust.analyses.search import THETA, Mode
from bibclust.cli.arguments import AsJson, ProjectPath, Where
from bibclust.cli.terminal import complain, progress_bars, say, say_json, say_table, with_byline
from bibclust.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from bibclust.analyses.search.feedback import Feedback

_TERMS_SHOWN = 10
_PROMPT = "A cluster's number, r to rank the papers here, u to go up, new words, or q to quit"


def search(
    path: ProjectPath,
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY",
            help='Words, such as "sorting^2 merge* -tape author:Knuth", a DOI, or a pasted text.',
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many records, or clusters, to list.")] = 20,
    as_json: AsJson = False,
    like: Annotated[
        list[str] | None,
        typer.Option(help="Find papers like this one: a key, DOI or title. May be repeated."),
    ] = None,
    references: Annotated[
        Path | None, typer.Option(help="Find papers like the reference list in this text file.")
    ] = None,
    years: Annotated[str | None, typer.Option(help="Such as 2015, 2010-2015 or 2010-.")] = None,
    author: Annotated[str | None, typer.Option(help="A surname, a full name or an ORCID.")] = None,
    cluster: Annotated[int | None, typer.Option(help="Search only this cluster.")] = None,
    mode: Annotated[
        Literal[Mode, "feedback"],
        typer.Option(
            help="ranked gives the best ranking, and exact needs every word. serial "
            "compares every record; basic, narrow and broad go down the tree; recall ranks all of "
            "--cluster; feedback lets you choose the way down."
        ),
    ] = "ranked",
    nmax: Annotated[
        int | None, typer.Option(help="[basic] Stop at a class this small. Default: --top.")
    ] = None,
    breadth: Annotated[
        int | None, typer.Option(help="[broad] How many clusters to follow at each level.")
    ] = None,
    theta: Annotated[
        float, typer.Option(help="[feedback] The share of a cluster's weight in its listed terms.")
    ] = THETA,
    where: Where = "",
) -> None:
    """Find records by words, by a paper or by a reference list."""
    project, text = bibclust.load(path).where(where), " ".join(query or [])
    asked: dict[str, Any] = {"like": like, "years": years, "author": author}
    if references is not None:
        from bibclust.files import open_file

        asked["references"] = open_file(references).text
    if mode == "feedback":
        feedback = project.feedback(text, cluster, **asked)
        with progress_bars():
            choices = feedback.choices(theta)
        if as_json:
            say_json(choices.head(top).to_dicts())
        else:
            _converse(feedback, theta, top)
        return
    with progress_bars():
        found = project.search(
            text, top=top, mode=mode, cluster=cluster, nmax=nmax, breadth=breadth, **asked
        )
    if as_json:
        say_json(found.to_dicts())
    else:
        _say_records(found)


def _converse(feedback: "Feedback", theta: float, top: int) -> None:
    _say_node(feedback, theta, top)
    while True:
        try:
            answer = input(f"\n{_PROMPT}: ").strip()
        except EOFError:
            return
        if answer.lower() == "q":
            return
        try:
            if answer.lower() == "r":
                _say_records(feedback.recall(top))
            elif answer:
                following = _step(feedback, answer)
                _say_node(following, theta, top)
                feedback = following
        except InputError as error:
            complain(str(error))


def _step(feedback: "Feedback", answer: str) -> "Feedback":
    if answer.isdecimal():
        return feedback.choose(int(answer))
    return feedback.up() if answer.lower() == "u" else feedback.refine(answer)


def _say_node(feedback: "Feedback", theta: float, top: int) -> None:
    choices = feedback.choices(theta)
    steps = [f"[{row['cluster_id']}] {row['label']}" for row in feedback.path().to_dicts()]
    say("\n" + " > ".join(["All records", *steps]), bold=True)
    if choices.is_empty():
        _say_records(feedback.recall(top))
    rows = (
        [
            row["cluster_id"],
            row["score"],
            row["size"],
            row["label"],
            _terms(row),
            row["representative"],
        ]
        for row in choices.head(top).to_dicts()
    )
    count = len(choices) if len(choices) <= top else f"{top} of {len(choices):,}"
    header = ["Cluster", "Score", "Size", "Label", "Terms", "Representative"]
    say_table(f"Clusters ({count})", header, rows)


def _terms(row: dict[str, Any]) -> str:
    pairs = zip(row["terms"][:_TERMS_SHOWN], row["weights"], strict=False)
    more = len(row["terms"]) - _TERMS_SHOWN
    shown = ", ".join(f"{term} ({weight:.1f})" for term, weight in pairs)
    return shown + (f" and {more:,} more" if more > 0 else "")


def _say_records(found: "pl.DataFrame") -> None:
    if found.is_empty():
        say("No record fits. Try fewer words or filters, or another --mode.")
    rows = (
        [row["score"], with_byline(row["title"], row), row["key"], _cluster(row)]
        for row in found.to_dicts()
    )
    say_table(f"Records ({found.height:,})", ["Score", "Paper", "Key", "Cluster"], rows)


def _cluster(row: dict[str, Any]) -> str:
    if row["cluster_id"] is None:
        return "unplaced"
    return f"[{row['cluster_id']}] {row['cluster_label']}"
