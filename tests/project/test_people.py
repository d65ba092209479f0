import shutil

import pytest
from typer.testing import CliRunner

import bibclust
from bibclust.cli import app
from bibclust.errors import InputError
from bibclust.ingest.authors import correct, identify, identify_again
from bibclust.ingest.authors.corrections import read_corrections
from bibclust.project.store import CACHE
from support.bylines import first_authors, with_bylines

BYLINES = ["Quill, Ada", "Quill, A.", "Quill, Ada", "Marsh, Ada=orcid:0000-0001-0000-0001"]
HEADER = "name,same_as,records\n"


def typed(folder, text):
    path = folder / "corrections.csv"
    path.write_text(text, "utf-8")
    return path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER, "aaabc"),
        (HEADER + "Ada Marsh,ada quill,", "aaaab"),
        (HEADER + "https://orcid.org/0000-0001-0000-0001,Quill A. @ d1,", "aaaab"),
        (HEADER + "Ada Quill,,D1; https://doi.org/10.5555/X2", "abbcd"),
        (HEADER + "Ada Quill,Ada Marsh,d2", "aabbc"),
        ("Our list\n\nName;Same As;Note\nMoor B;Marsh, Ada;married\n", "aaabb"),
        ("label\treplace by\nquill, a.\tmarsh, ada\n", "ababc"),
    ],
)
def test_typed_corrections(tmp_path, text, expected):
    corrections = read_corrections(typed(tmp_path, text))
    corpus = with_bylines(*BYLINES, cited=["Moor B"])
    corrected, outcomes = correct(identify(corpus), corrections)
    assert first_authors(corrected) == expected
    for given in corrections, [outcome.correction for outcome in outcomes]:
        assert first_authors(identify_again(corpus, given, corrected).corpus) == expected


def test_an_incomplete_row_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"corrections\.csv.*3.*same_as"):
        read_corrections(typed(tmp_path, HEADER + "A Quill,A Marsh,\nB Moor,,\n"))


@pytest.fixture
def project(tmp_path):
    table = tmp_path / "records.csv"
    authors = ["Ada Quill; Ivo Moor", "A. Quill", "Ada Quill", "Ada Marsh"]
    rows = [f"p{i},Tides of inlet {i},{names},p0" for i, names in enumerate(authors)]
    table.write_text("\n".join(["id,title,authors,references", *rows]))
    return bibclust.run(table, tmp_path / "project")


def author_of(project, key):
    doc_id = project.corpus.records.filter(key=key)["doc_id"].item()
    return project.corpus.authorships.filter(doc_id=doc_id, position=1)["author_id"].item()


def test_merges_and_splits_survive_add_and_can_be_withdrawn(project, tmp_path):
    merged = project.merge_authors([author_of(project, "p3"), author_of(project, "p0")])
    assert [author_of(project, f"p{i}") for i in range(4)] == [merged] * 4
    doc_ids = [project.corpus.records.filter(key=key)["doc_id"].item() for key in ("p0", "p1")]
    assert project.split_author(merged, doc_ids) == author_of(project, "p1")
    more = tmp_path / "more.csv"
    more.write_text("id,title,authors\np4,Tides of another inlet,Ada Marsh\n")
    project.add(more)
    project = bibclust.load(project.path)
    a, b, c, d, e = (author_of(project, f"p{i}") for i in range(5))
    assert a == b != c == d == e
    assert project.author_corrections["problem"].to_list() == [None] * 3
    project.withdraw_author_correction(1)
    assert author_of(project, "p2") != author_of(project, "p3")


def test_impossible_edits_are_refused(project):
    for edit in (
        lambda: project.merge_authors([0, 0]),
        lambda: project.merge_authors([0, 99]),
        lambda: project.split_author(author_of(project, "p3"), [3]),
        lambda: project.withdraw_author_correction(1),
    ):
        with pytest.raises(InputError):
            edit()
    assert project.author_corrections.is_empty()


def test_the_command_reports_each_row_without_effect(project, tmp_path):
    rows = "Ada Marsh,Ada Quill,\nZoe Nemo,Ada Quill,\nIvo Moor,,p2\nIvo Moor,Ada Quill,\n"
    arguments = ["correct", str(project.path), str(typed(tmp_path, HEADER + rows))]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    assert "in effect: 1. Without effect: 3." in printed
    assert "nobody is called Zoe Nemo" in printed
    assert "Ivo Moor is not an author of p2" in printed
    assert "authors of the same record" in printed


def test_a_correction_renews_what_rests_on_people_and_keeps_the_rest(project, monkeypatch):
    def derived(project):
        return [
            project.layout,
            project.search("inlet"),
            project.search(author="Marsh"),
            project.authors,
            project.paper_indicators,
            project.author_communities().members,
        ]

    derived(project)
    project.merge_authors([author_of(project, "p3"), author_of(project, "p0")])
    for costly in "layout.places.lay_out", "search.indexing.word_tables":
        monkeypatch.setattr(f"bibclust.analyses.{costly}", None)
    kept = derived(bibclust.load(project.path))
    assert kept[2].height == 4
    monkeypatch.undo()
    shutil.rmtree(project.path / CACHE)
    afresh = derived(bibclust.load(project.path))
    assert all(one.equals(other) for one, other in zip(kept, afresh, strict=True))
