import csv
import io
import json
from types import SimpleNamespace

import openpyxl
import polars as pl
import pytest

from bibclust.analyses.analysis import FIGURE, FORMS, NETWORK, TABLE
from bibclust.analyses.registry import outputs
from bibclust.core.snapshot import Snapshot
from bibclust.errors import InputError
from bibclust.project import Project
from support.exportable import make_exportable
from support.studies import Paper

PROMISED = {
    "documents": "doc_id key doi title year is_record absorbed_by",
    "citations": "citing_id cited_id",
    "clusters": "cluster_id parent_id level size label",
    "memberships": "doc_id cluster_id level is_primary",
    "authorships": "doc_id position author_id name",
    "authors": "author_id name papers local_citations global_citations h_index",
    "author-clusters": "cluster_id author_id items",
    "taxonomy": "cluster_id node_id node_label score rank status placed_node_id",
    "groups": "group persons papers_per_person share_authors share_in_clusters distinct_papers",
}


@pytest.fixture(scope="module")
def project():
    return make_exportable()


@pytest.mark.parametrize("what", [output.name for output in outputs(TABLE)])
def test_each_table_reads_back_from_each_format(project, what):
    table = project.table(what)
    files = {ending: project.export_bytes(what, "t" + ending) for ending in TABLE.writers}
    assert set(PROMISED.get(what, "").split()) <= set(table.columns)
    assert pl.read_parquet(files[".parquet"]).equals(table)
    plain = table.select(~pl.selectors.float())
    assert [
        {name: row[name] for name in plain.columns} for row in json.loads(files[".json"])
    ] == plain.to_dicts()
    lines = list(csv.reader(io.StringIO(files[".csv"].decode("utf-8-sig"), newline="")))
    cells = list(openpyxl.load_workbook(io.BytesIO(files[".xlsx"])).active.values)
    assert lines[0] == list(cells[0]) == table.columns
    assert len(lines) == len(cells) == table.height + 1
    for index, column in enumerate(table):
        if column.dtype.is_integer():
            assert [row[index] for row in cells[1:]] == column.to_list()
            assert [
                int(row[index]) if row[index] else None for row in lines[1:]
            ] == column.to_list()


def test_each_output_has_the_columns_that_it_declares(project):
    for output in outputs(TABLE):
        assert project.table(output.name).columns == output.columns.split(), output.name
    for output in outputs(NETWORK):
        assert output.build(project.study).nodes.columns[1:] == output.columns.split()


def test_tables_take_their_options(project):
    assert project.table("clusters", level=1)["cluster_id"].to_list() == [0, 1]
    assert project.table("clusters").row(-1, named=True)["representative_key"] == "d3"
    assert project.table("memberships", level=0)["cluster_id"].to_list() == [2, 2, 3, 4]
    broad = project.table("author-clusters", level=1)
    assert broad["name"].to_list() == ["Varga, Ilona", "Ada van Dam", "Byron AK"]
    assert project.table("papers", cluster_id=3)["authors", "local_citations"].rows() == [
        (["Byron AK"], 2)
    ]
    assert project.table("groups", name="countries")["group"][0] != "<b>Elm</b> College"
    assert project.table("groups")["group"][0] == "<b>Elm</b> College"


@pytest.mark.parametrize(
    ("what", "name", "options", "message"),
    [
        ("author", "a.csv", {}, r"(?s)Did you mean authors\?.*documents.*report.*map-figure"),
        ("authors", "a.doc", {}, r"must end in \.csv, \.parquet, \.json, \.xlsx\.$"),
        ("authors", "a.gexf", {}, r"(?s)That ending is for these.*author-network"),
        ("author-network", "a.txt", {}, r"map\.txt, network\.txt"),
        ("authors", "a.csv", {"level": 0}, "--level does not apply to authors"),
        ("coauthors-figure", "a.svg", {}, "coauthors-figure needs --author"),
    ],
)
def test_a_mistake_is_refused_before_any_work(tmp_path, what, name, options, message):
    unreadable = Project(SimpleNamespace(snapshot=Snapshot(), cache=None, folder=None))
    with pytest.raises(InputError, match=message):
        unreadable.export(what, tmp_path / "new" / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_failure_keeps_the_old_file(project, tmp_path):
    (tmp_path / "c.csv").write_text("old")
    with pytest.raises(InputError, match="no level 7"):
        project.export("clusters", tmp_path / "c.csv", level=7)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_figures_and_the_workbook_come_from_python(project):
    bars = project.figure("years").data[0]
    assert (bars.x, bars.y) == ((2000, 2001, 2002, 2003), (1, 1, 1, 2))
    book = openpyxl.load_workbook(io.BytesIO(project.export_bytes("workbook", "w.xlsx")))
    assert "Papers" in book.sheetnames


@pytest.mark.parametrize(
    "papers",
    [[], [Paper(year=None, cluster=-1)], [Paper(year=None, title="Same")] * 3],
    ids=["no records", "one unplaced", "identical and bare"],
)
def test_every_export_of_a_bare_collection(papers):
    project = make_exportable(papers, ())
    for kind in FORMS:
        for what in [output.name for output in outputs(kind)] if kind is not FIGURE else ():
            files = {end: project.export_bytes(what, "a" + end) for end in kind.writers}
            if kind is NETWORK:
                items = json.loads(files[".json"])["network"]["items"]
                assert len(items) == len(project.network(what)) == files["map.txt"].count(b"\n") - 1
    assert project.table("papers").height == len(project.network("document")) == len(papers)
    assert project.export_bytes("bibliography", "a.bib").count(b"@") == len(papers)
