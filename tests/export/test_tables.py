import csv
import json

import openpyxl
import polars as pl
import pytest

from bibclust.errors import InputError
from bibclust.export import tables
from bibclust.export.tables import write_table

HOSTILE = [
    "=1+1",
    "{=1+1}",
    "@SUM(A1)",
    "-2+3",
    " =A1",
    "<script>",
    "007",
    "https://x.example",
    "Börger",
]
TABLE = pl.DataFrame({"title": HOSTILE, "count": range(-1, 8)})


def test_csv_cells_cannot_start_a_formula(tmp_path):
    write_table(TABLE, tmp_path / "t.CSV")
    with (tmp_path / "t.CSV").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["title"] for row in rows] == [
        "'=1+1",
        "{=1+1}",
        "'@SUM(A1)",
        "'-2+3",
        "' =A1",
        *HOSTILE[5:],
    ]
    assert rows[0]["count"] == "-1"


def test_xlsx_holds_text_as_text_and_continues_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_SHEET_ROWS", 5)
    write_table(TABLE, tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    cells = [cell for sheet in book for cell in sheet["A"][1:]]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in HOSTILE]
    assert [sheet["B2"].value for sheet in book] == [-1, 4]


def test_json_and_parquet_are_exact(tmp_path):
    write_table(TABLE, tmp_path / "t.json")
    write_table(TABLE, tmp_path / "new/t.parquet")
    assert json.loads((tmp_path / "t.json").read_bytes()) == TABLE.to_dicts()
    assert pl.read_parquet(tmp_path / "new/t.parquet").equals(TABLE)


def test_mistakes_leave_nothing_behind(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=r"\.csv, \.parquet"):
        write_table(TABLE, tmp_path / "t.doc")
    with pytest.raises(InputError, match="Cannot write"):
        write_table(TABLE, tmp_path / "folder.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["folder.csv"]
