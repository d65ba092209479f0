import io
from urllib.parse import parse_qs, urlsplit

import polars as pl
import pytest

import bibclust
from bibclust.dashboard import pages
from bibclust.dashboard.workspace import Workspace
from support.dashboard import (
    ROSTER,
    crawl,
    download_forms,
    drawn,
    failures,
    nodes,
    rows_of,
    saved,
    text_of,
)


def test_every_link_leads_to_a_page(workspace, tmp_path):
    (tmp_path / "staff.csv").write_text(ROSTER)
    workspace.project.groups(tmp_path / "staff.csv")
    found = crawl(workspace)
    assert failures(found) == {}
    assert {urlsplit(url).path for url in found} == set(pages.PAGES)
    assert len(found) > 40


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("/nowhere", "no such page"),
        ("/clusters?cluster=999", "no cluster 999"),
        ("/clusters?cluster=x", "whole number"),
        ("/paper?paper=99999", "no document 99999"),
        ("/authors?author=999", "author 999"),
        ("/authors?author=p1", "has the id “p1”"),
        ("/trends?level=7", "no level 7"),
        ("/taxonomy?concept=zzz", "no concept"),
        ("/groups?comparison=zzz", "no comparison"),
    ],
)
def test_a_wrong_address_is_explained(workspace, url, reason):
    assert reason in text_of(drawn(workspace, url))


def test_without_a_project_the_start_is_the_import_page(tmp_path):
    workspace = Workspace(None, tmp_path)
    assert "Drop your exports here" in text_of(drawn(workspace, "/"))
    assert "No project is open" in text_of(drawn(workspace, "/map"))


def test_tables_sort_filter_and_page(workspace):
    names = sorted(workspace.project.authors["name"], reverse=True)
    assert [row[0] for row in rows_of(drawn(workspace, "/authors?authors.sort=-name"))] == names
    found = rows_of(drawn(workspace, "/authors?authors.sort=name&authors.find=QUILL+j"))
    assert [row[0] for row in found] == ["Quill, Jana", "Quill, Jonas"]
    second = rows_of(drawn(workspace, "/overview?papers.sort=year&papers.page=2"))
    assert [row[1] for row in second] == ["2002", *["2003"] * 3, *["2004"] * 3, "2005"]
    assert len(rows_of(drawn(workspace, "/overview?papers.page=99"))) == 60 % 8


def test_a_download_holds_every_page_in_the_order_shown(workspace):
    form = download_forms(drawn(workspace, "/overview?papers.sort=-year"))[0]
    years = pl.read_csv(io.BytesIO(saved(workspace, form, ending=".csv")))["year"].to_list()
    assert years == [year for year in range(2019, 1999, -1) for _ in range(3)]


def test_every_table_downloads(workspace):
    workspace.project.groups(by="institutions")
    pages = crawl(workspace).values()
    forms = {form for page in pages for form in download_forms(page) if "source=export" not in form}
    assert len({parse_qs(urlsplit(form).query)["source"][0] for form in forms}) > 25
    assert [form for form in forms if saved(workspace, form, ending=".csv").count(b"\n") < 2] == []


def test_an_edit_from_the_command_line_shows_at_once(workspace):
    assert "Named outside" not in text_of(drawn(workspace, "/clusters?cluster=0"))
    bibclust.load(workspace.project.path).rename_cluster(0, "Named outside")
    assert "Named outside" in text_of(drawn(workspace, "/clusters?cluster=0"))


def test_an_author_s_address_keeps_to_the_person(workspace):
    project = workspace.project
    names = project.authors["name"].to_list()
    grid = next(nodes(drawn(workspace, "/authors"), "AgGrid"))
    cells = [row["name"]["props"] for row in grid["rowData"]]
    links = {cell["children"]: cell["href"] for cell in cells}
    quills = [names.index("Quill, Jana"), names.index("Quill, Jonas")]
    kept = project.author(project.merge_authors(quills)).name
    assert project.authors["name"][7] != names[7]  # the numbers have moved
    shown = [next(nodes(drawn(workspace, links[name]), "H1"))["children"] for name in names]
    assert shown == [kept if name.startswith("Quill") else name for name in names]


def test_the_import_report_lists_each_merge_with_its_reason(workspace):
    rows = rows_of(drawn(workspace, "/import?tab=report"), "duplicates")
    merged = [row for row in rows if row[2] == "merged"]
    assert len(merged) == 5
    for record, other, _, reason in merged:
        assert ("savedrecs.txt" in record, "scopus.csv" in other, "DOI" in reason) == (True,) * 3


def test_names_that_need_attention_are_announced_and_listed_first(workspace, tmp_path):
    (tmp_path / "staff.csv").write_text(ROSTER)
    workspace.project.groups(tmp_path / "staff.csv")
    assert "match no author here: 1" in text_of(drawn(workspace, "/groups"))
    names = [row[0] for row in rows_of(drawn(workspace, "/groups?tab=names"))]
    assert names[:2] == ["Quill, J.", "Nowhere, Nils"]
