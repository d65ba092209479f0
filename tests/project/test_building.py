import os
import subprocess
import sys

import polars as pl
import pytest

import bibclust
from bibclust.datasets.demo import demo_files
from bibclust.datasets.synthetic import generate
from bibclust.errors import ProjectError
from support.tables import two_topics, write_records


def test_a_saved_project_equals_the_one_in_memory(tmp_path):
    project = bibclust.run(two_topics(tmp_path / "papers.csv"), sizes=[4])
    assert project.path is None
    project.save(tmp_path / "project")
    again = bibclust.load(tmp_path / "project")
    for name in "documents", "citations", "clusters", "memberships", "authorships":
        assert getattr(again, name).equals(getattr(project, name))
    assert again.settings == project.settings


def test_a_project_is_replaced_only_on_request_and_only_by_a_whole_one(tmp_path):
    papers, folder = two_topics(tmp_path / "papers.csv"), tmp_path / "project"
    bibclust.run(papers, folder, seed=1)
    with pytest.raises(ProjectError, match="--overwrite"):
        bibclust.run(papers, folder, seed=2)
    with pytest.raises(bibclust.BibclustError, match=r"missing\.csv"):
        bibclust.run(tmp_path / "missing.csv", folder, overwrite=True)
    assert bibclust.load(folder).settings.seed == 1
    bibclust.run(papers, folder, seed=2, overwrite=True)
    assert bibclust.load(folder).settings.seed == 2


def test_neither_thread_count_nor_file_order_changes_a_table(tmp_path):
    generate(9000, seed=5, cited_works=2000).write(tmp_path / "in")
    files = [*sorted((tmp_path / "in").iterdir()), *demo_files()]
    for threads, order in ("1", files), ("4", files[::-1]):
        names = "BIBCLUST_THREADS", "POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"
        command = [sys.executable, "-m", "bibclust", "run", *order, "-o", tmp_path / threads]
        subprocess.run(command, env=os.environ | dict.fromkeys(names, threads), check=True)
    one, four = bibclust.load(tmp_path / "1"), bibclust.load(tmp_path / "4")
    for name in "documents", "citations", "clusters", "memberships", "authorships", "authors":
        assert getattr(one, name).equals(getattr(four, name)), name


@pytest.mark.parametrize("method", ["leiden", "single-pass", "cliques"])
@pytest.mark.parametrize(
    ("rows", "placed"),
    [
        pytest.param([("a", "Alone", None, None)], 0, id="one record"),
        pytest.param([("a", "Alpha", None, "a"), ("b", "Beta", None, "b")], 0, id="self-citations"),
        pytest.param([(k, None, None, r) for k, r in ("ab", "bc", "ca")], 3, id="a cycle"),
        pytest.param([(f"e{i}", "Editorial", None, "x") for i in range(40)], 40, id="all alike"),
        pytest.param(
            [("a", "引文网络分析", "王伟", None), ("b", "引文网络聚类", "李娜", None)],
            2,
            id="Chinese",
        ),
    ],
)
def test_odd_collections_lose_no_record(tmp_path, rows, placed, method):
    project = bibclust.run(write_records(tmp_path / "papers.csv", *rows), method=method)
    info = project.info()
    assert (info["records"], info["unplaced"]) == (len(rows), len(rows) - placed)
    assert sum(project.show(c).size for c in project.children()["cluster_id"]) >= placed


def test_the_archaeology_collection_is_accounted_for(real_data):
    project = bibclust.run(real_data / "exports/collections/wos-archaeology")
    info = project.info()
    fates = "linked_to_records", "linked_to_cited_works", "repeated", "self_references", "unusable"
    assert info["records"] == 18_000
    assert sum(info["import"][fate] for fate in fates) == 870_883
    assert project.clusters.select("level", "label").is_unique().all()
    top = project.clusters.filter(pl.col("level") > 0)["label"].str.join("|").item().lower()
    assert all(topic in top for topic in ("rock art", "shipwreck", "maya", "stable isotope"))
