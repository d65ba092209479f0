from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from bibclust.analyses.groups import workbook
from support.studies import Paper, make_study, write_roster

RISKY = ["=1+1", "{=SUM(1,2)}", "+cmd", "https://example.org", "<r><script>&</r>"]
PAPERS = [
    Paper("Ames, Ada; Bell, Bo", outside=9, title=text, cites=[0], year=2000 + number)
    for number, text in enumerate(RISKY)
] + [Paper("Ames, Al", outside=0, cluster=2), Paper("Иванова, Ольга", outside=3, cluster=2)]
ROSTER = [("=A1", "Ada Ames"), ("=A1", "Bo Bell"), ("year", "Ames, A."), ("year", "=1+1")]


def opened(study):
    return load_workbook(BytesIO(study.export_bytes("workbook", "w.xlsx")))


def listed(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = make_study(PAPERS)
    study.groups(write_roster(tmp_path_factory.mktemp("roster") / "staff.csv", ROSTER))
    return study


@pytest.fixture(scope="module")
def book(study):
    return opened(study)


def test_the_summary_holds_fig_7_as_numbers(book):
    rows = list(book["Summary"].iter_rows())
    header = next(number for number, row in enumerate(rows) if row[0].value == "Group")
    cells = rows[header + 1]
    assert [cell.value for cell in cells] == ["=A1", 2, 5, 1, 1, 2, 0, 1, 2, "records"]
    assert cells[3].number_format == "0.0%"
    assert any("relative to this collection" in (row[0].value or "") for row in rows[:header])


def test_text_stays_text(book):
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)
    assert set(RISKY) <= {row["Title"].strip() for row in listed(book["Papers"])}


def test_names_that_need_attention_come_first(book):
    assert [(row["Name"], row["Status"]) for row in listed(book["Name matches"])] == [
        ("Ames, A.", "ambiguous"),
        ("=1+1", "absent"),
        ("Ada Ames", "matched"),
        ("Bo Bell", "matched"),
    ]
    authors = [row["Author in the collection"] for row in listed(book["Candidates"])]
    assert authors == ["Ames, Ada", "Ames, Al"]


def test_unknown_is_empty_and_not_zero(book):
    absent = next(row for row in listed(book["People"]) if row["Name"] == "=1+1")
    assert (absent["Papers"], absent["Person's outside citations"]) == (0, None)


def test_trends_and_flows(book):
    assert list(book["Trends"].values)[1:4] == [
        ("Year", "=A1", "Control sample"),
        (2000, 1, 2),
        (2001, 1, 0),
    ]
    assert [row[:3] for row in book["Flows"].values if row[0] == "=A1"] == [
        ("=A1", 5, 0),
        ("=A1", 4, 0),
    ]


def test_charts_refer_to_the_cells(study):
    archive = ZipFile(BytesIO(study.export_bytes("workbook", "w.xlsx")))
    chart = archive.read("xl/charts/chart1.xml").decode()
    assert "<c:f>Summary!$B$" in chart
    assert "<c:v>5</c:v>" in chart


def test_a_long_list_is_cut_openly(study, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 4)
    notice, _, *rows = opened(study)["Papers"].values
    assert "first 2 rows of each group are listed, of 7" in notice[0]
    assert [row[0] for row in rows] == ["=A1"] * 2 + ["Control sample"] * 2


@pytest.mark.parametrize("papers", [[], [Paper(year=None, cluster=-1, addresses=[(None, "Elm")])]])
def test_next_to_nothing(papers):
    book = opened(make_study(papers))
    assert len(listed(book["Papers"])) == len(papers)


@pytest.mark.parametrize("name", ["People", "Papers", "Cluster profiles"])
def test_every_row_of_a_long_sheet_has_its_column_s_format(book, name):
    _, *rows = book[name].iter_rows()
    looks = {tuple((c.number_format, c.border.bottom.style) for c in row) for row in rows}
    assert len(rows) > 2
    (look,) = looks
    assert ("#,##0", "thin") in look
