import csv
import datetime
import gzip
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bibclust.errors import InputError, LimitError
from bibclust.files import File, count_of, limits, read_table, tables_in, year_of
from support.exports import workbook

ROWS = [("007", "Åse; Lind"), ("08", "José")]


@pytest.fixture
def table_from(tmp_path):
    def table(content, **options):
        path = tmp_path / "staff.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ["staff_id", "name"], **options)

    return table


@pytest.mark.parametrize(
    "content",
    [
        "staff_id,name\n007,Åse; Lind\n08,José",
        'sep=;\r\n Staff ID ;NAME\r\n007;"Åse; Lind"\r\n;\r\n08; José \r\n'.encode("cp1252"),
        "Staff, by name\n\nstaff id\tname\t\r007\tÅse; Lind\t\r08\tJosé\t\r\r\r\r".encode("utf-16"),
        "\ufeffstaff_id|name\n007|Åse; Lind\n\ufeffstaff_id|name\n08|José\n",
        gzip.compress("staff_id,name\n007,Åse; Lind\n08,José".encode()),
        workbook(Notes=[["Nothing"]], Staff=[["Our staff"], [], ["Staff ID", "Name"], *ROWS]),
        '"Staff\nid",name\n007,Åse; Lind\n08,José',
        "staff_id,name\n007,A\u030ase; Lind\n08,Jose\u0301",
    ],
    ids=["clean", "semicolons", "title", "joined", "gzip", "xlsx", "wrapped", "decomposed"],
)
def test_tables_as_people_save_them(content, table_from):
    assert table_from(content).rows.select("staff_id", "name").rows() == ROWS


def test_places_count_the_lines_of_the_file_and_the_rows_of_the_sheet(table_from):
    text = table_from('Title\n\nstaff_id,name\n1,"two\nlines"\n\n2,b\n')
    assert [text.place(line) for line in text.rows["line"]] == [
        "staff.csv, line 4",
        "staff.csv, line 7",
    ]
    sheet = table_from(
        workbook(A=[[], [], ["staff_id", "name"], [], [12.0, datetime.date(2019, 3, 1)]])
    )
    assert sheet.place(sheet.rows["line"][0]) == "staff.csv, row 5"
    assert sheet.rows.select("staff_id", year_of(pl.col("name"))).row(0) == ("12", 2019)


def test_parquet_cells_become_text(table_from):
    data = io.BytesIO()
    pl.DataFrame({"Staff ID": [12.0], "name": [["a", "b"]]}).write_parquet(data)
    assert table_from(data.getvalue()).rows.rows() == [(1, "12", "a; b")]


def test_aliases_and_optional_columns(table_from):
    table = table_from("staff_id,Person\n1,a\n", optional=["orcid"], aliases={"person": "name"})
    assert table.rows.to_dicts() == [{"line": 2, "staff_id": "1", "name": "a", "orcid": None}]


def test_stray_quotes_do_not_join_rows(table_from):
    assert table_from('staff_id,name\n1,3" disks\n2,5" disks\n').rows["name"].to_list() == [
        '3" disks',
        '5" disks',
    ]
    assert table_from('staff_id\tname\n1\t"Open\n2\t"A" b\n').rows["name"].to_list() == [
        '"Open',
        '"A" b',
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "staff_id,who\n1,a\n",
            "needs a header row with staff_id, name. Its headers are staff_id, who",
        ),
        ("staff_id,name\n1,a\n2,Lind, Åse\n", "line 3: there are more cells than headers"),
        ('staff_id,name\n1,"Lind, Åse\n', "line 2: a quotation mark is never closed"),
        (
            workbook(Old=[["staff_id", "name"]], New=[["staff_id", "name"]]),
            "sheet Old.* and .*sheet New",
        ),
        ('staff_id,name,room\n"1,""Lind, Åse"",12"\n', "line 2: a whole row is in one cell"),
        ("staff_id,name;;\n1,Lind; Åse;\n", "a whole row is in one cell"),
        (workbook(A=[["staff_id,name"], ["1,Lind"]]), "a whole row is in one cell"),
    ],
    ids=["header", "surplus", "quote", "sheets", "folded row", "folded file", "folded sheet"],
)
def test_refusals_name_the_place(content, message, table_from):
    with pytest.raises(InputError, match=message):
        table_from(content)


def test_limits(table_from, monkeypatch):
    with pytest.raises(LimitError, match="columns"):
        table_from("staff_id,name" + ",x" * limits.COLUMNS + "\n")
    monkeypatch.setattr(limits, "FIELD_BYTES", 1000)
    with pytest.raises(LimitError, match="a field is longer"):
        table_from("staff_id,name\n1," + "x" * 1001)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(*[st.text('xé北,;|\t\n" ', max_size=6)] * 3), max_size=5),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_reads_what_the_csv_module_writes(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("a", "b", "c"), *rows])
    (table,) = tables_in(File("t", text.getvalue().encode()), {"a", "b", "c"})
    stripped = [tuple(cell.strip() or None for cell in row) for row in rows]
    assert table.rows.drop("line").rows() == [row for row in stripped if any(row)]
    assert (table.skipped, table.ends_early) == ((), False)


def test_years_and_counts():
    def of(parse, *cells):
        return pl.DataFrame({"cell": cells}).select(parse(pl.col("cell"))).to_series().to_list()

    assert (
        of(year_of, "2019.0", "2,019", "01/03/2019", "2019-03-01 00:00", "20190301") == [2019] * 5
    )
    assert of(year_of, "1/3/19", "43525", "in press") == [None] * 3
    assert of(count_of, "1234", "1,234", "1.234,00", "1 234", "1234.0", "1.234E+03") == [1234] * 6
    assert of(count_of, "-1", "1.5", "many", "inf") == [None] * 4


@pytest.mark.parametrize(
    "content",
    [
        "```csv\nstaff_id,name\n007,Åse;\u00a0Lind\n08,José\0\n```\n",
        "| Staff id | Name |\n|---|:--|\n| 007 | Åse;  Lind |\n| 08 | José |\n",
    ],
)
def test_a_pasted_table_loses_its_markup_and_odd_spaces(table_from, content):
    assert table_from(content).rows.select("staff_id", "name").rows() == ROWS


def test_a_word_for_missing_is_null_unless_it_names_a_row(table_from):
    rows = table_from("staff_id,name,boss\nNA,None,NULL\nb,Bo,NA\n", optional=["boss"]).rows
    assert rows.drop("line").rows() == [("NA", "None", None), ("b", "Bo", "NA")]


@pytest.mark.parametrize("last", ["", "9,,,,\n"])
def test_an_empty_cell_is_null_in_a_table_without_any_blank(tmp_path, last):
    (tmp_path / "t.csv").write_text("id,label\n1,\n,\n2,b\n" + last)
    rows = read_table(tmp_path / "t.csv", ["id", "label"]).rows
    assert rows.drop("line").rows()[:2] == [("1", None), ("2", "b")]
