"""Finding the table in separated text, a spreadsheet or Parquet."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from bibclust.errors import InputError, LimitError
from bibclust.files import delimited, limits, parquet, sheets
from bibclust.files.cells import MISSING, header_name, single_spaced
from bibclust.files.file import File
from bibclust.files.opening import open_file
from bibclust.files.table import Table

_HEADER_ROWS = 50
_FOLDED = (
    "a whole row is in one cell, as when a spreadsheet opens a file with another separator; "
    "use the file as it was downloaded, or open it by the spreadsheet's text import"
)
_Row = tuple[int, str, Sequence[str]]  # its index, the separator, and its cells


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Table:
    """The table in a file, which must be whole and have the `required` headers.

    Headers are given as `header_name` spells them, and `aliases` maps other spellings to them.
    An `optional` column that the file lacks is null, as is a word for "missing" in one. Further
    columns are kept.
    """
    file, aliases = open_file(path), aliases or {}
    tables = [_renamed(t, aliases) for t in tables_in(file, {*required, *optional, *aliases})]
    complete = [table for table in tables if set(required) <= set(table.headers)]
    if not complete:
        found = headers_found(tables)
        raise InputError(f"{file.name} needs a header row with {', '.join(required)}.{found}")
    if len(complete) > 1:
        names = " and ".join(table.name for table in complete)
        raise InputError(f"{names} have the same headers. Keep one sheet, or join them.")
    table = complete[0].aligned()
    if table.skipped:
        line, reason = table.skipped[0]
        raise InputError(f"{table.place(line)}: {reason}.")
    absent = [pl.lit(None, pl.String).alias(name) for name in optional if name not in table.headers]
    rows = table.rows.with_columns(single_spaced(pl.col(table.headers)), *absent)
    # Where "NA" names a row, as it may North America, other cells can refer to it.
    missing = [word for word in MISSING if word not in rows[required[0]]]
    return replace(table, rows=rows.with_columns(pl.col(optional).replace(missing, None)))


def _renamed(table: Table, aliases: Mapping[str, str]) -> Table:
    rows = table.rows
    for alias, name in aliases.items():
        if alias in rows.columns and name not in rows.columns:
            rows = rows.rename({alias: name})
    return replace(table, rows=rows)


def tables_in(file: File, known: Collection[str]) -> list[Table]:
    """The file's table if its header has any of the `known` names, or a table for each sheet.

    The header is the row near the top with the most known names, so a title may stand above it.
    A sheet without such a row gives a table without headers or rows.
    """
    if file.kind == "text":
        return _text_table(file, known)
    if file.kind == "parquet":
        grid = parquet.text_of(file)
        if not _find_header([(0, "", grid.columns)], known):
            return []
        cells = grid.select(pl.all().name.prefix("_")).with_row_index("line", 1)
        return [_table(file.name, "row", grid.columns, cells)]
    grids = {sheet: grid for sheet, grid in sheets.sheets_of(file).items() if grid.width}
    if len(grids) == 1:
        return [_sheet_table(file.name, grid, known, True) for grid in grids.values()]
    return [
        _sheet_table(f"{file.name} (sheet {s})", grid, known, False) for s, grid in grids.items()
    ]


def _sheet_table(name: str, grid: pl.DataFrame, known: Collection[str], is_alone: bool) -> Table:
    top = grid.head(_HEADER_ROWS).fill_null("")
    if found := _find_header(((at, "", cells) for at, cells in enumerate(top.rows())), known):
        index, _, header = found
        return _table(name, "row", header, grid.with_row_index("line", 1)[index + 1 :])
    found = _find_header(delimited.first_rows("\n".join(top[:, 0]), _HEADER_ROWS), known)
    if is_alone and found and len(found[2]) > 1:
        raise InputError(f"{name}: {_FOLDED}.")
    return Table(name, pl.DataFrame(schema={"line": pl.UInt32}), "row")


def headers_found(tables: Sequence[Table]) -> str:
    """A sentence to end a message on headers that are lacking."""
    headers = next((table.headers for table in tables if table.headers), None)
    return f" Its headers are {', '.join(headers[:20])}." if headers else ""


def _find_header(rows: Iterable[_Row], known: Collection[str]) -> _Row | None:
    """The first row with the most known names. One with several ends the search."""
    best, most = None, 0
    for row in rows:
        score = sum(name in known for name in {header_name(c) for c in row[2] if len(c) < 80})
        if score > most:
            best, most = row, score
        if most >= 4:
            break
    return best


def _text_table(file: File, known: Collection[str]) -> list[Table]:
    found = _find_header(delimited.first_rows(file.head, _HEADER_ROWS), known)
    if not found:
        return []
    index, separator, header = found
    _check_width(file.name, header)
    if separator == "," and header[-1].endswith(";;"):
        raise InputError(f"{file.name}: {_FOLDED}.")
    body = b"".join(file.utf8.split(b"\n", index + 1)[index + 1 :])
    limits.check_cells(file.name, body.count(b"\n") * len(header), len(body))
    limits.check_lines(file.name, body)
    cells, skipped = delimited.split_cells(body, separator, len(header), index + 2)
    while not header[-1]:
        header = header[:-1]
    # A long list of citations has nothing to trim, and trimming would copy all its cells.
    blanks = (blank.encode() for blank in ' \t"' if blank != separator)
    has_blanks = not body.isascii() or any(blank in body for blank in blanks)
    table = _table(file.name, "line", header, cells, has_blanks=has_blanks)
    folded = _folded_lines(table, separator)
    last_line = body[body.rfind(b"\n") + 1 :].decode().strip(" ")
    is_short = last_line != "" and len(delimited.split_line(last_line, separator)) < len(header)
    # A short line may also be the end of a row with a line break in a cell.
    ends_early = is_short and index + 2 + body.count(b"\n") in table.rows["line"].tail(1)
    table = replace(table, skipped=tuple(skipped), ends_early=ends_early)
    return [table.skipping(folded, _FOLDED)]


def _folded_lines(table: Table, separator: str) -> pl.Series:
    first, *others = table.headers
    if len(others) < 2:
        return table.rows["line"].clear()
    alone = table.rows.filter(pl.all_horizontal(pl.col(others).is_null()))
    marks = pl.col(first).str.replace_all(f"{separator} ", "", literal=True)
    return alone.filter(marks.str.count_matches(separator, literal=True) >= len(others))["line"]


def _check_width(name: str, header: Sequence[str]) -> None:
    if len(header) > limits.COLUMNS:
        raise LimitError(
            f"{name} has more than {limits.COLUMNS:,} columns. Delete the unused ones."
        )


def _table(
    name: str, unit: str, header: Sequence[str], cells: pl.DataFrame, *, has_blanks: bool = True
) -> Table:
    """Name the columns of `cells`, and drop empty rows and repeats of the header."""
    _check_width(name, header)
    names = ["line"]
    for number, text in enumerate([*header, *[""] * (cells.width - 1 - len(header))], 1):
        column = header_name(text) or "column"
        while column in (*names, "column", "surplus"):
            column = f"{column}_{number}"
        names.append(column)
    rows = cells.rename(dict(zip(cells.columns, names, strict=True)))
    value, spare = pl.exclude("line"), names[len(header) + 1 :]
    if has_blanks:
        filled = pl.col([column for column in names[1:] if rows[column].count()])
        stripped = rows.lazy().with_columns(filled.str.strip_chars())
        rows = stripped.with_columns(pl.when(filled != "").then(filled)).collect(engine="streaming")
    if not any(rows[column].count() for column in spare):
        rows, spare = rows.drop(spare), []
    longest = rows.select(pl.max_horizontal(value.str.len_bytes().max())).item()
    limits.check_field(name, longest or 0)
    titled = [
        (column, text.strip())
        for column, text in zip(names[1:], header, strict=False)
        if text.strip()
    ]
    is_header = pl.all_horizontal(pl.col(column).eq_missing(text) for column, text in titled[:5])
    rows = _without_markup(rows.filter(pl.any_horizontal(value.is_not_null()) & ~is_header))
    if spare:
        rows = rows.with_columns(surplus=pl.concat_list(spare)).drop(spare)
    return Table(name, rows, unit)


def _without_markup(rows: pl.DataFrame) -> pl.DataFrame:
    """A pasted table may have a rule below its header, and a Markdown fence at its end."""

    def has(row: pl.DataFrame, pattern: str) -> bool:
        cells = [cell for cells in row.drop("line").rows() for cell in cells if cell]
        return bool(cells) and all(re.fullmatch(pattern, cell) for cell in cells)

    return rows[int(has(rows.head(1), r"[-–—=:+ ]+")) : len(rows) - has(rows.tail(1), "```")]
