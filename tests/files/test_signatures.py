import shutil

import polars as pl
import pytest

from bibclust.analyses.analysis import FIGURE, FORMS
from bibclust.analyses.registry import outputs
from bibclust.export.tables import write_table
from bibclust.ingest.readers import read
from support.exportable import make_exportable

OWN_TABLE = "id,title\np1,Lichens\np2,Moss\n"


def records_by_file(*paths):
    return {file.name: file.records for file in read(paths).files if file.format}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A user's table, beside a project and everything that it can export."""
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "mine.csv").write_text(OWN_TABLE)
    project = make_exportable(folder=folder / "study")
    for kind in (kind for kind in FORMS if kind is not FIGURE):
        for what in (output.name for output in outputs(kind)):
            for ending in kind.writers:
                project.export(what, folder / f"{what}-{ending}")
    return folder


def test_no_export_in_a_folder_is_read_and_each_is_reported(folder):
    files = {file.name: file for file in read([folder]).files}
    assert [name for name, file in files.items() if file.format] == ["mine.csv"]
    assert {name.split("/")[0] for name in files} == {path.name for path in folder.iterdir()}
    for name in "documents-.csv", "workbook-.xlsx", "study/manifest.json":
        assert "was written by bibclust" in files[name].problems[0].reason


def test_nor_in_an_archive(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "all", "zip", folder)
    assert records_by_file(archive) == {"all.zip/mine.csv": 2}


@pytest.mark.parametrize("name", ["bibliography-.ris", "bibliography-.bib", "papers-.xlsx"])
def test_an_export_that_is_named_is_read(folder, name):
    assert records_by_file(folder / name) == {name: 5}


def test_a_table_is_known_after_a_spreadsheet_has_saved_it(folder, tmp_path):
    (tmp_path / "mine.csv").write_text(OWN_TABLE)
    table = pl.read_csv(folder / "documents-.csv")
    table.write_csv(tmp_path / "saved.csv", separator=";", line_terminator="\r\n")
    assert records_by_file(tmp_path) == {"mine.csv": 2}


@pytest.mark.parametrize(
    "columns",
    [
        {"doc_id": [0, 1], "scheme": ["doi", "doi"], "value": ["10.5555/a", "10.5555/b"]},
        {"doc_id": range(20), "cluster_id": range(20), "level": range(20)},
    ],
)
def test_nor_a_table_whose_cells_look_like_a_header_or_citations(columns, tmp_path):
    (tmp_path / "mine.csv").write_text(OWN_TABLE)
    write_table(pl.DataFrame(columns), tmp_path / "ours.csv")
    assert records_by_file(tmp_path) == {"mine.csv": 2}


def test_what_users_write_in_a_like_way_is_read(tmp_path):
    texts = {
        "a.csv": "\ufeffdoc_id,title,year,cluster_id\n1,Lichens,2001,0\n",
        "b.csv": "key,doi,title\nk,10.5555/a,Moss\n",
        "c.csv": "citing_id,cited_id\n2,1\n",
        "d.csv": "\ufeffciting_id,cited_id\r\n2,1\r\n",
        "e.csv": "\ufeffciting_id,cited_id\np2,p1\n",
        "f.ris": "TY  - JOUR\r\nID  - 1\r\nTI  - Rust\r\nAU  - Quill, Ada\r\nER  - \r\n\r\n",
        "network.txt": "2\t1\n3\t1\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
    links = pl.DataFrame({"citing_id": [2], "cited_id": [1]})
    links.write_parquet(tmp_path / "g.parquet")
    links.write_excel(tmp_path / "h.xlsx")
    assert set(records_by_file(tmp_path)) == {*texts, "g.parquet", "h.xlsx"}
