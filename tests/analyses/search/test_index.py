import subprocess
import sys

import numpy as np
import polars as pl

import bibclust
from bibclust.analyses.search.stored import Lists
from support.searchable import found, library


def test_lists_are_the_same_read_in_part_or_whole():
    table = pl.DataFrame(
        {"key": [1, 1, 4], "item": [7, 8, 7], "weight": [1, 2, 3]},
        schema={"key": pl.UInt32, "item": pl.UInt32, "weight": pl.Float32},
    )
    heights = []

    def read(plan):
        heights.append(len(part := plan(table.lazy()).collect()))
        return part

    lists = Lists(read)
    for _ in range(9):
        items, weights = lists.entries(np.array([9, 1]), np.array([5, 10]))
        assert (items.tolist(), weights.tolist()) == ([7, 8], [10, 20])
    assert heights == [2, 2, 2, 2, 3]


def test_the_index_is_stored_and_a_word_query_needs_no_more(tmp_path):
    expected = found(library(tmp_path), "sorting")
    files = sorted(tmp_path.iterdir())
    program = (
        "import sys, bibclust; project = bibclust.load(sys.argv[1]);"
        "print(project.search('sorting')['doc_id'].to_list(), end=' ');"
        "print({'scipy.sparse', 'numba'} & {*sys.modules})"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert printed.strip() == f"{expected} set()"
    assert sorted(tmp_path.iterdir()) == files
    assert not any("citations" in file.name and "search" in file.name for file in files)


def test_a_new_label_shows_at_once():
    project = library()
    project.search("tape")
    project.rename_cluster(2, "Tapes")
    assert set(project.search("tape")["cluster_label"]) == {"Tapes"}


def test_add_keeps_the_index_current(tmp_path):
    (tmp_path / "old.csv").write_text("id,title\na,Tape sorting\nb,Tape merging\n")
    (tmp_path / "new.csv").write_text("id,title\nc,Tape drums\n")
    project = bibclust.run(tmp_path / "old.csv", tmp_path / "project")
    for mode in ["ranked", "broad"] * 5:  # often enough for the index to be held in memory
        assert found(project, "tape", mode=mode) == [0, 1]
    project.add(tmp_path / "new.csv")
    for opened in project, bibclust.load(project.path):
        assert found(opened, "drums") == found(opened, "drums", mode="broad") == [2]
