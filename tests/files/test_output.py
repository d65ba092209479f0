import polars as pl
import pytest

from bibclust.errors import InputError
from bibclust.export.tables import WRITERS, write_table
from support.disk import room_for
from support.exportable import make_exportable

EXPORTS = [
    *(("papers", f"t.{ending}") for ending in WRITERS),
    *(
        ("document-network", name)
        for name in ("n.graphml", "n.gexf", "n.net", "n.json", "map.txt", "network.txt")
    ),
    ("bibliography", "b.ris"),
    ("bibliography", "b.bib"),
    ("report", "r.html"),
    ("workbook", "w.xlsx"),
    ("years-figure", "f.png"),
    ("years-figure", "f.svg"),
]


@pytest.fixture(scope="module")
def project():
    return make_exportable()


def check_refused(path, room, write):
    path.write_bytes(b"earlier")
    with pytest.raises(InputError) as refusal, room_for(room):
        write()
    assert str(refusal.value) == f"Cannot write {path}: the disk is full. Make room, and try again."
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: b"earlier"}


@pytest.mark.parametrize(("what", "name"), EXPORTS)
def test_a_full_disk_is_said_plainly_and_costs_nothing(project, what, name, tmp_path, monkeypatch):
    if what.endswith("figure"):  # the browser would meet the limit first
        monkeypatch.setattr("kaleido.calc_fig_sync", lambda *_, **__: b"picture" * 10)
    project.export_bytes(what, name)  # compiles what it needs while there is room
    check_refused(tmp_path / name, 10, lambda: project.export(what, tmp_path / name))


@pytest.mark.parametrize("ending", WRITERS)
def test_a_disk_that_fills_in_the_middle_of_a_long_table(ending, tmp_path):
    table = pl.select(number=pl.int_range(100_000).hash())
    path = tmp_path / f"t.{ending}"
    check_refused(path, 100_000, lambda: write_table(table, path))
