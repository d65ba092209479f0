import csv
import json

import openpyxl
import polars as pl
import pytest

from bibclust.errors import InputError
from bibclust.export import xlsx
from bibclust.export.tables import table_bytes, write_table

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


def test_csv_split_at_semicolons_has_no_formula_either():
    text = table_bytes(pl.DataFrame({"title": ["a;=1+1", "b\n=2", "c; d;2-X\n- e"]}), "csv")
    assert text.decode("utf-8-sig") == 'title\na;\'=1+1\n"b\n\'=2"\n"c; d;2-X\n- e"\n'


def test_xlsx_holds_text_as_text_and_continues_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 5)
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


def test_xlsx_keeps_odd_text_and_every_kind_of_value(tmp_path):
    texts = ["<r>a</r>", "bell\x07", "_x0041_", " two\nlines & \r", "漢字"]
    table = pl.DataFrame(
        {
            "row": texts,
            "A": [0.1, None, float("nan"), 1e-30, -2.5],
            "flag": [True, False, None, True, True],
            "ids": [[1, 2], [3], None, [4], [5]],
        }
    )
    write_table(table, tmp_path / "t.xlsx")
    assert pl.read_excel(tmp_path / "t.xlsx")["row"].to_list() == texts
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx", read_only=True).active
    assert list(sheet.iter_rows(min_col=2, values_only=True)) == [
        ("A", "flag", "ids"),
        (0.1, True, "1; 2"),
        (None, False, "3"),
        (None, None, None),
        (1e-30, True, "4"),
        (-2.5, True, "5"),
    ]


def test_xlsx_cuts_visibly_only_what_no_cell_can_hold(tmp_path):
    byline = [f"Author, Number {number}" for number in range(3000)]
    write_table(pl.DataFrame({"authors": [byline, None, ["é" * 32_767]]}), tmp_path / "t.xlsx")
    _, (cut,), (unknown,), (whole,) = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    assert len(cut) <= 32_767
    assert cut.startswith("; ".join(byline[:1000]))
    assert "[cut short" in cut
    assert (whole, unknown) == ("é" * 32_767, None)
