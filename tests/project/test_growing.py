import numpy as np
import polars as pl
import pytest

import bibclust
from bibclust.analyses.study import local_citations, terms
from bibclust.datasets.synthetic import generate
from bibclust.text import record_terms
from support.tables import two_topics, write_records


@pytest.fixture(params=["leiden", "single-pass", "cliques"])
def project(request, tmp_path):
    papers = two_topics(tmp_path / "papers.csv")
    return bibclust.run(papers, tmp_path / "project", sizes=[4], method=request.param)


def clusters_of(project, key):
    rows = project.memberships.filter(level=0).join(project.documents, on="doc_id")
    return rows.filter(key=key).sort("is_primary", descending=True)["cluster_id"].to_list()


def test_a_new_record_joins_its_topic_and_releases_what_it_cites(project, tmp_path):
    home, before = clusters_of(project, "g1")[0], project.memberships
    project.rename_cluster(home, "Mine")
    more = write_records(
        tmp_path / "more.csv",
        ("a5", "Glass beads of the delta again", "Marsh, Bo", "g1; Lone; Furnace"),
        ("g2", "Glass beads and their furnaces", "Quill, Ada", "g1; Furnace"),
    )
    added = project.add(more)
    project = bibclust.load(project.path)
    assert (added.records_read, added.new_records, added.released) == (2, 1, 1)
    assert added.moves.select("key", "to_cluster_id", "label").rows() == [("a5", home, "Mine")]
    assert project.memberships.filter(pl.col("doc_id") < 8).equals(before)
    assert project.documents.filter(key="Lone")["absorbed_by"].item() is None
    assert "Marsh, Bo" in project.author_clusters().filter(cluster_id=home)["name"]
    assert (terms(project.study).counts != record_terms(project.corpus).counts).nnz == 0
    assert "recluster" in project.info()["advice"][-1]


def test_old_references_find_a_new_record(project, tmp_path):
    project.add(write_records(tmp_path / "more.csv", ("Tides", "Tides", None, None)))
    assert project.documents.filter(key="Tides")["is_record"].to_list() == [True]
    assert local_citations(project.study)[8] == 3
    assert clusters_of(project, "Tides")[0] in {
        clusters_of(project, k)[0] for k in ("s1", "s2", "s3")
    }


def test_a_new_subject_starts_a_cluster_and_a_blank_record_stays_unplaced(project, tmp_path):
    rows = [
        (f"n{i}", f"Neutrino oscillation {word}", None, "Detector") for i, word in enumerate("abc")
    ]
    added = project.add(write_records(tmp_path / "more.csv", *rows, ("x", "Zzyzx", None, None)))
    assert {clusters_of(project, f"n{i}")[0] for i in range(3)} <= set(added.new_clusters)
    assert project.unplaced["key"].to_list() == ["x"]


def test_an_interrupted_add_leaves_the_project_as_it_was(project, tmp_path):
    def interrupt(stage, _):
        if stage == "Saving":
            raise KeyboardInterrupt

    files = {file: file.read_bytes() for file in project.path.glob("*.*")}
    with pytest.raises(KeyboardInterrupt), bibclust.progress.listening(interrupt):
        project.add(write_records(tmp_path / "more.csv", ("g5", "Glass beads", None, "g1")))
    assert {file: file.read_bytes() for file in project.path.glob("*.*")} == files
    assert project.info()["records"] == 8


def test_the_overlap_rule_joins_both_of_two_equal_clusters(tmp_path):
    rows = [(f"{t}{i}", None, None, f"{t}x; {t}y") for t in "ab" for i in range(4)]
    first = write_records(tmp_path / "first.csv", *rows)
    both = write_records(tmp_path / "both.csv", ("c", "Between", None, "ax; bx"))
    for overlap, expected in (False, [0]), (True, [0, 1]):
        project = bibclust.run(first, sizes=[4])
        project.add(both, overlap=overlap)
        assert clusters_of(project, "c") == expected


@pytest.mark.parametrize("method", ["leiden", "single-pass", "cliques"])
def test_local_rebuilding_touches_only_the_clusters_it_names(tmp_path, method):
    generate(600, seed=3).write(tmp_path / "all")
    table, links = sorted(
        (tmp_path / "all").iterdir(), key=lambda p: "citing" in p.read_text()[:20]
    )
    cited = (
        pl.read_csv(links, infer_schema=False)
        .group_by(id="citing")
        .agg(references=pl.col("cited").str.join(";"))
    )
    records = pl.read_csv(table, infer_schema=False).join(
        cited, on="id", how="left", maintain_order="left"
    )
    records.head(570).write_csv(tmp_path / "old.csv")
    records.tail(30).write_csv(tmp_path / "new.csv")
    project = bibclust.run(tmp_path / "old.csv", method=method, sizes=[12, 80])
    before, top = project.tree, project.tree.depth - 1
    added = project.add(tmp_path / "new.csv", rebuild=True)
    after = project.tree
    assert added.rebuilt and after.depth == before.depth
    assert np.array_equal(after.primary(top, 600)[:570], before.primary(top, 570))
    touched = after.memberships.filter(pl.col("cluster_id").is_in(added.rebuilt))["doc_id"]
    assert set(added.moves.filter(is_new=False)["doc_id"]) <= set(touched)
    assert after.memberships.filter("is_primary").height == 600 * after.depth
    assert project.clusters.select("level", "label").is_unique().all()
