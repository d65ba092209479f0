"""Taxonomies in tables: the plain one, a column per level, and codes that imply their parents."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from bibclust.analyses.taxonomy.reading.published import asjc, msc
from bibclust.errors import InputError
from bibclust.files import File, Table, list_of, read_table, tables_in, whole_number

_ALIASES = {
    alias: name
    for name, aliases in {
        "id": "node_id concept_id code asjc_code notation",
        "parent_id": "parent parent_ids parents parentid parent_code broader",
        "label": "name text title concept term asjc_description field",
        "description": "definition summary",
        "synonyms": "keywords alt_labels",
    }.items()
    for alias in aliases.split()
}
_OPTIONAL = ["parent_id", "description", "synonyms", "codes"]
_OPENALEX = [(f"{level}_id", f"{level}_name") for level in ("domain", "field", "subfield", "topic")]
_ARXIV = [("group", "group_name"), ("archive", "archive_name"), ("category", "name")]
_KNOWN = {"id", "label", *_OPTIONAL, *_ALIASES, "topic_name", "archive", "level_1", "level1"}


def read_concept_table(path: Path, file: File) -> pl.DataFrame | None:
    """None if the file is text without a header that is known here."""
    headers = {name for table in tables_in(file, _KNOWN) for name in table.headers}
    if headers >= {label for _, label in _OPENALEX}:
        return _openalex(_read(path, _OPENALEX, "summary", "keywords"))
    if headers >= {name for pair in _ARXIV for name in pair}:
        return _arxiv(_read(path, _ARXIV, "active"))
    if levels := sorted(name for name in headers if re.fullmatch(r"level_?\d", name)):
        return _named_levels(read_table(path, levels, ["description"]), levels)
    if file.kind == "text" and len(headers & _KNOWN) < 2:
        return None
    return _plain(read_table(path, ["id", "label"], _OPTIONAL, _ALIASES))


def _read(path: Path, levels: list[tuple[str, str]], *optional: str) -> pl.DataFrame:
    return read_table(path, [name for pair in levels for name in pair], optional).rows


def _plain(table: Table) -> pl.DataFrame:
    # "3.0" is how pandas writes the id 3, unless a code 3.0 stands among others such as 3 or 3.1.
    id, parent = pl.col("id"), pl.col("parent_id")
    are_numbers = (whole_number(id) != id).all()
    rows = table.rows.with_columns(id=pl.when(are_numbers).then(whole_number(id)).otherwise(id))
    is_known = parent.is_in(id.implode())
    rows = rows.with_columns(pl.when(is_known).then(parent).otherwise(whole_number(parent)))
    for column in ("id", "label"):
        if lines := rows.filter(pl.col(column).is_null())["line"].to_list():
            raise InputError(f"{table.place(lines[0])}: the {column} is empty. Fill it in.")
    if not rows["parent_id"].count():
        for read in (asjc, msc):
            if (concepts := read(rows)) is not None:
                return concepts
    # A concept with several parents may list them in one cell, or have a row for each.
    repeats = rows.filter(
        ~pl.col("id").is_first_distinct(),
        pl.struct("id", "label").is_first_distinct()
        | ~pl.struct("id", "parent_id").is_first_distinct(),
    )
    if not repeats.is_empty():
        line, node_id = repeats.select("line", "id").row(0)
        raise InputError(f"{table.place(line)}: the id {node_id!r} is repeated. Give it its own.")
    parents = pl.col("parent_id").str.extract_all(r"[^;\s](?:[^;]*[^;\s])?")
    return (
        rows.group_by(node_id="id", maintain_order=True)
        .agg(
            pl.col("label", "description").drop_nulls().first(),
            pl.col("parent_id", "synonyms", "codes").str.join(";"),
        )
        .with_columns(list_of(pl.col("synonyms", "codes")), parent_ids=parents)
    )


def _by_level(
    rows: pl.DataFrame, levels: list[tuple[pl.Expr, pl.Expr]], **last: pl.Expr
) -> pl.DataFrame:
    """Concepts from rows that give an id and a label per level. `last` describes the narrowest."""
    parts, parent = [], pl.lit(None, pl.String)
    for depth, (node_id, label) in enumerate(levels, 1):
        columns = {"node_id": node_id, "label": label, "parent_ids": pl.concat_list(parent)}
        parts.append(rows.select(**columns, **(last if depth == len(levels) else {})))
        parent = node_id
    concepts = pl.concat(parts, how="diagonal").drop_nulls("node_id")
    return concepts.unique("node_id", keep="first", maintain_order=True)


def _openalex(rows: pl.DataFrame) -> pl.DataFrame:
    """Ids are written as OpenAlex writes them in records: T10001, subfields/1908."""
    prefixes = "domains/", "fields/", "subfields/", "T"
    levels = [
        (prefix + pl.col(node_id).str.extract(r"(\d+)(?:\.0)?$"), pl.col(label))
        for prefix, (node_id, label) in zip(prefixes, _OPENALEX, strict=True)
    ]
    return _by_level(
        rows.sort(pl.col(node_id) for node_id, _ in _OPENALEX),
        levels,
        description=pl.col("summary"),
        synonyms=list_of(pl.col("keywords")),
    )


def _arxiv(rows: pl.DataFrame) -> pl.DataFrame:
    """An archive that is its group's only one is left out, as are retired categories."""
    rows = rows.filter(pl.col("active").str.to_lowercase().ne_missing("false"))
    is_alone = pl.col("archive").n_unique().over("group") == 1
    rows = rows.with_columns(archive=pl.when(is_alone).then("group").otherwise("archive"))
    return _by_level(rows, [(pl.col(node_id), pl.col(label)) for node_id, label in _ARXIV])


def _named_levels(table: Table, names: list[str]) -> pl.DataFrame:
    """Columns "Level 1", "Level 2"… An empty cell to the left of a name repeats the one above."""
    concepts: dict[str, dict[str, Any]] = {}
    path: list[str] = []
    for line, description, *labels in table.rows.select("line", "description", *names).iter_rows():
        filled = [depth for depth, label in enumerate(labels) if label]
        if not filled or filled[0] > len(path) or filled[-1] - filled[0] >= len(filled):
            raise InputError(f"{table.place(line)}: a level is empty. Fill it in.")
        path = path[: filled[0]]
        for depth in filled:
            parents = [" > ".join(path)] if path else []
            path.append(labels[depth])
            concept = {"node_id": " > ".join(path), "label": path[-1], "parent_ids": parents}
            concepts.setdefault(" > ".join(path), concept)
        if description:
            concepts[" > ".join(path)]["description"] = description
    return pl.DataFrame(list(concepts.values()), infer_schema_length=None)
