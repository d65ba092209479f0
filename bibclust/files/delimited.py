"""Splitting separated text into cells, with the line on which each row starts."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import polars as pl

from bibclust.files import limits

_SEPARATORS = "\t,;|"
_SPARE_COLUMNS = 8

Skipped = list[tuple[int, str]]


def first_rows(head: str, count: int) -> Iterator[tuple[int, str, list[str]]]:
    """Each first row, split in every likely way: its last line's index, separator and cells."""
    lines = head.split("\n", count)[:count]
    for first, line in enumerate(lines):
        readings = [(first, line)]
        # A header that is wrapped in its cell goes on to the line with the closing quote.
        if line.count('"') % 2 and re.search(f'(^|[{_SEPARATORS}])"[^"]*$', line):
            odd = (at for at in range(first + 1, len(lines)) if lines[at].count('"') % 2)
            if last := next(odd, None):
                readings.insert(0, (last, " ".join(lines[first : last + 1])))
        for index, row in readings:
            for separator in [mark for mark in _SEPARATORS if mark in row] or "\t":
                cells = split_line(row, separator)
                yield index, separator, [_unquoted(cell.strip()) for cell in cells]


def split_cells(
    text: bytes, separator: str, width: int, first_line: int
) -> tuple[pl.DataFrame, Skipped]:
    """A `line` column, then at least `width` columns of cells, and the lines that are no rows."""
    if text and not text.isspace() and _is_well_quoted(text, separator):
        try:
            return _split_quickly(text, separator, width + 1, first_line), []
        except pl.exceptions.PolarsError:
            pass  # Rows with several cells too many.
    return _split_by_line(text.decode().split("\n"), separator, width, first_line)


def _is_well_quoted(text: bytes, separator: str) -> bool:
    """Polars takes every quote as the edge of a cell, and would join rows at a stray one."""
    if b'"' not in text:
        return True
    codes = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    # Quotes open and close in turn. Outside each stands a separator, or its twin in a doubled pair.
    outside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]).clip(0, len(codes) - 1)
    allowed = list(f'{separator}\n"'.encode())
    return len(quotes) % 2 == 0 and bool(np.isin(codes[outside], allowed).all())


def _split_quickly(text: bytes, separator: str, width: int, first_line: int) -> pl.DataFrame:
    cells = pl.read_csv(
        text,
        has_header=False,
        separator=separator,
        schema={str(column): pl.String for column in range(width)},
        missing_columns="insert",
    )
    line = pl.int_range(first_line, first_line + pl.len(), dtype=pl.UInt32)
    if text.count(b"\n") + (not text.endswith(b"\n")) > cells.height:
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line += breaks.cum_sum() - breaks
    return cells.select(line.alias("line"), pl.all())


def _split_by_line(
    lines: list[str], separator: str, width: int, first_line: int
) -> tuple[pl.DataFrame, Skipped]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_BYTES))
    rows, skipped, index = [], [], 0
    kept = width + _SPARE_COLUMNS
    while index < len(lines):
        cells, taken = _row_at(lines, index, separator, width)
        if cells is None:
            skipped.append((first_line + index, "a quotation mark is never closed"))
        elif any(cells):
            cells[kept - 1 :] = ["".join(cells[kept - 1 :])] * (len(cells) >= kept)
            cells += [""] * (kept - len(cells))
            rows.append([str(first_line + index), *(cell or None for cell in cells)])
        index += taken
    schema = dict.fromkeys(["line", *map(str, range(kept))], pl.String)
    table = pl.DataFrame(rows, schema, orient="row")
    return table.cast({"line": pl.UInt32}), skipped


def _row_at(lines: list[str], at: int, separator: str, width: int) -> tuple[list[str] | None, int]:
    """The row that starts at a line, and the number of lines that it takes."""
    line = lines[at]
    bare = line.split(separator)
    if '"' not in line:
        return bare, 1
    # Web of Science does not quote its tab-separated cells, so a title may open with a quote.
    if separator == "\t" and len(bare) >= width:
        return [_unquoted(cell) if '"' in cell else cell for cell in bare], 1
    reader = csv.reader(_lines_from(lines, at, separator, width), delimiter=separator, strict=True)
    try:
        cells = next(reader)
        if reader.line_num == 1 or abs(len(cells) - width) <= 1:
            return cells, reader.line_num
    except csv.Error:
        pass
    for cells in split_line(line, separator), bare:
        if len(cells) == width:
            return [_unquoted(cell.strip()) for cell in cells], 1
    return None, 1


def _lines_from(lines: list[str], start: int, separator: str, width: int) -> Iterator[str]:
    """As far as one row can reach. Else each stray quote might cost a pass over the whole file."""
    cells = 0
    for index in range(start, len(lines)):
        yield lines[index] + "\n"
        cells += f'"{separator}' in lines[index].replace('""', "")
        if cells > width:
            return


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, still quoted. A quote counts only next to a separator."""
    mark = re.escape(separator)
    cell = rf'(?:^|{mark})( *"(?:[^"]|""|"(?! *(?:{mark}|$)))*+" *(?={mark}|$)|[^{mark}]*)'
    return [found[1] for found in islice(re.finditer(cell, line), limits.COLUMNS + 1)]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
