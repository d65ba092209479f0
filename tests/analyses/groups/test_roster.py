import polars as pl
import pytest
from xlsxwriter import Workbook

from bibclust.analyses.groups.roster import read_roster
from bibclust.errors import InputError

CLEAN = [("Optics", "Lind, Åsa"), ("Optics", "Okafor, Ben"), ("Logic", "Lind, Åsa")]


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "staff.csv"
    path.write_bytes(text.encode(encoding))
    return read_roster(path)


@pytest.mark.parametrize(
    "text",
    [
        'group,name\nOptics,"Lind, Åsa"\nOptics,"Okafor, Ben"\nLogic,"Lind, Åsa"\n',
        "Staff, 2024\r\n\r\n NAME ;Team\r\nLind,  Åsa;Optics\r\n;\r\nOkafor, Ben;optics. \r\n"
        "Lind, Åsa;Logic",
        "Department\tLast name\tFirst name\nOptics\tLind\tÅsa\n\tOkafor\tBen\nLogic\tLind\tÅsa\n",
        "group;name;surname\nOptics;Åsa;Lind\nOptics;Ben;Okafor\nLogic;Åsa;Lind\n",
        "group;name\nOptics;\n;Lind, Åsa\n;Okafor, Ben\n;Asa LIND\nLogic;\n;Lind, Åsa\n",
    ],
)
def test_ways_of_typing_one_roster(tmp_path, text):
    assert read(tmp_path, text).select("group", "name").rows() == CLEAN


def test_a_workbook_with_merged_cells_and_numbers(tmp_path):
    with Workbook(tmp_path / "staff.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["Group", "Name", "Author ID", "Outside citations"])
        sheet.merge_range(3, 1, 4, 1, "Optics")
        sheet.write_row(3, 2, ["Lind, Åsa", 7, 1200])
        sheet.write_row(4, 2, ["Okafor, Ben", "3; 4", None])
        sheet.write_row(5, 1, ["Logic", "Lind, Åsa", None, 0])
    roster = read_roster(tmp_path / "staff.xlsx")
    assert roster.select("group", "name").rows() == CLEAN
    assert roster.select("ids", "outside_citations").rows() == [
        (["7"], 1200),
        (["3", "4"], None),
        ([], 0),
    ]


def test_a_sheet_for_each_group(tmp_path):
    with Workbook(tmp_path / "staff.xlsx") as book:
        book.add_worksheet("Optics").write_column(0, 0, ["Name", "Lind, Åsa", "Okafor, Ben"])
        book.add_worksheet("Logic").write_column(0, 0, ["Name", "Lind, Åsa"])
    with pytest.raises(InputError, match="Keep one sheet, or join them"):
        read_roster(tmp_path / "staff.xlsx")


def test_a_list_without_groups_is_one_group(tmp_path):
    assert read(tmp_path, "name\nÅsa Lind\n").select("group", "name").rows() == [
        ("staff", "Åsa Lind")
    ]


def test_orcids_and_counts(tmp_path):
    text = (
        "group;name;ORCID;outside_citations\nA;Ada One;https://orcid.org/0000-0001-0000-000x;1,200\n"
        "A;Ada One;0000000200000001;-\n"
    )
    assert read(tmp_path, text).select(pl.col("orcid", "outside_citations")).rows() == [
        ("0000-0001-0000-000X", 1200),
        ("0000-0002-0000-0001", None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Optics,Logic\nAda One,Bo Two\n", "staff.csv .*`group` and `name`"),
        ("group,name\n", "staff.csv lists no names"),
        ("group,name\nA,Ada One\nA,Bo Two\n,Cy Three\n", "line 4: 'Cy Three' is not in a group"),
        ("cohort,name\nA,Ada One\n", "no `group` column.*: cohort"),
        ("team,name,faculty\nA,Ada One,B\n", "no `group` column.*: team, faculty"),
        ("group,name\nA,Ada One; Bo Two\n", "line 2: .* a row of their own"),
        ("group,name\nA,Lind, Åsa\n", "line 2: there are more cells than headers"),
        ("group,name,orcid\nA,Ada One,12345\n", "line 2: '12345' is not an ORCID"),
        ("group,name,outside_citations\nA,Ada One,many\n", "line 2: 'many' is not a count"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
