"""Spreadsheets as grids of text."""

import io
import re
import zipfile
from collections import Counter
from functools import reduce

import fastexcel
import polars as pl

from bibclust.errors import LimitError
from bibclust.files import limits
from bibclust.files.file import File
from bibclust.files.opening import ZIP_FAULTS, refusing_damage

_ODS_PART = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[ />])([^<>]*)>")
_ODS_REPEATS = re.compile(rb'-repeated="([0-9]{1,18})"')


def sheets_of(file: File) -> dict[str, pl.DataFrame]:
    """Each visible sheet's cells as text, by name. Row i of a grid is row i + 1 of the sheet."""
    with refusing_damage(file, "a spreadsheet", fastexcel.FastExcelError, *ZIP_FAULTS):
        if file.data.startswith(b"PK"):
            _check_size(file)
        book = fastexcel.read_excel(file.data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        return {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible"}


def _check_size(file: File) -> None:
    """A stray cell in a far corner, or a long text filled down, makes a small file vast."""
    book = zipfile.ZipFile(io.BytesIO(file.data))
    names, cells, size = book.namelist(), 0, 0
    if "content.xml" in names:
        cells, size = _size_of_ods(book.read("content.xml"))
    shared = book.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in names else b""
    lengths = dict(enumerate(map(len, shared.split(b"</si>"))))
    for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, names):
        xml = book.read(name)
        rows = max(map(int, re.findall(rb'<row [^>]*?\br="([0-9]{1,9})"', xml)), default=0)
        letters = set(re.findall(rb'<c [^>]*?\br="([A-Z]{1,3})', xml)) or {b"A"}
        cells += rows * max(reduce(lambda n, code: 26 * n + code - 64, last, 0) for last in letters)
        uses = Counter(re.findall(rb't="s"[^<]*<v>([0-9]{1,9})', xml))
        size += sum(count * lengths.get(int(index), 0) for index, count in uses.items())
    if cells > min(limits.SHEET_CELLS, limits.cells(len(file.data))):
        raise LimitError(
            f"{file.name} spans {cells:,} cells, which is past the limit. Delete any stray cells "
            "far below or beside the table, or save it as CSV."
        )
    limits.check_unpacked(file.name, size, len(file.data))


def _size_of_ods(xml: bytes) -> tuple[int, int]:
    """The cells in the rectangles around the sheets' values, and the bytes of those values."""
    cells = size = row = rows = column = height = width = 0
    parts = _ODS_PART.split(xml)
    for kind, attributes, content in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if not kind:
            cells, row, height, width = cells + height * width, 0, 0, 0
        elif kind == b"-row":
            row, rows, column = row + repeats, repeats, 0
        else:
            column += repeats
            if b"value-type" in attributes:
                height, width = row, max(width, column)
                size += rows * repeats * len(content)
    return cells + height * width, size
