"""What became of each file, record and reference."""

from typing import Any

import polars as pl

from bibclust.dashboard.tables import Column, table
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import Node, box, card, figures, link, notice
from bibclust.ingest.account import FATES


def draw(view: View) -> list[Node]:
    info, path = view.project.info(), view.project.path
    account = info["import"] or {}
    numbers = {
        "Records read": account.get("records_read"),
        "Duplicates merged": account.get("records_merged"),
        "Papers kept": info["records"],
        "With references": info["records_with_references"],
        "With an abstract": info["records_with_abstracts"],
        "In no cluster": info["unplaced"],
    }
    place = f"Saved in {path.resolve()}." if path else "The demo is not saved."
    if (read := view.number("read")) is not None:
        place = f"Records just read: {read:,}, of which new: {view.number('new') or 0:,}. {place}"
    onward = link("Explore the collection", "/overview", "button primary")
    parts = [
        card(view.workspace.name, hint=place, tools=onward),
        figures(numbers),
        *map(notice, info["advice"]),
    ]
    if not account:
        return parts
    return [
        *parts,
        _remarks(view, info["files"]),
        _files(view, info),
        box("columns", _references(view, account), _levels(view, info)),
    ]


def _files(view: View, info: dict[str, Any]) -> Node:
    merged = info["import"]["merged_by_file"]
    rows = [
        (
            f["name"],
            f["format"] or "passed over",
            f.get("encoding") or "",
            f["records"],
            merged.get(f["name"], 0),
            f["references"],
        )
        for f in info["files"]
    ]
    names = ["file", "format", "encoding", "records", "merged", "references"]
    columns = [Column(name, name.capitalize(), is_optional=name == "encoding") for name in names]
    return card(
        "Files", table(view, "files", pl.DataFrame(rows, names, orient="row"), columns, length=10)
    )


def _remarks(view: View, files: list[dict[str, Any]]) -> Node:
    rows = [(f["name"], p["line"], p["reason"]) for f in files for p in f["problems"]]
    rows += [(f["name"], None, advice) for f in files for advice in f["advice"]]
    if not rows:
        return None
    schema = {"file": pl.String, "line": pl.Int64, "remark": pl.String}
    columns = [Column(name, name.capitalize()) for name in schema]
    remarks = pl.DataFrame(rows, schema, orient="row")
    return card("Problems and advice", table(view, "remarks", remarks, columns, length=5))


def _references(view: View, account: dict[str, Any]) -> Node:
    rows = pl.DataFrame({"outcome": FATES.values(), "references": [account[k] for k in FATES]})
    columns = [Column("outcome", "Outcome"), Column("references", "References", bar=True)]
    hint = f"What became of the {account['references_read']:,} that were read."
    return card("References", table(view, "references", rows, columns), hint=hint)


def _levels(view: View, info: dict[str, Any]) -> Node:
    columns = [
        Column("level", "Level", lambda row: row["level"] or "0 (finest)"),
        Column("clusters", "Clusters"),
        Column("typical_size", "Typical size", format=",.0f"),
        Column("largest", "Largest"),
    ]
    hint = "Made by the method {method}, with seed {seed}.".format(**info["parameters"])
    return card("Clusters", table(view, "levels", pl.DataFrame(info["levels"]), columns), hint=hint)
