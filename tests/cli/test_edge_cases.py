"""Every command on the smallest and oddest collections, and on projects that are out of order."""

import io
import json
import shutil
from contextlib import redirect_stdout
from importlib.metadata import version
from pathlib import Path

import polars as pl
import pytest
from typer.main import get_command

import bibclust
from bibclust.analyses.analysis import FIGURE, FORMS, TABLE
from bibclust.analyses.registry import outputs
from bibclust.cli import app
from bibclust.errors import InputError, ProjectError
from bibclust.project import store
from support.edge_cases import CASES, QUILL, ROSTER, table
from support.tables import two_topics

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PROGRAM = get_command(app)  # once: making it takes longer than most of these commands


def printed(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        PROGRAM.main(list(map(str, arguments)), standalone_mode=False)
    return output.getvalue()


def answer(*arguments):
    return json.loads(printed(*arguments, "--json"))


def exported(what):
    printed("export", "study", what, "-o", "table.parquet")
    return pl.read_parquet("table.parquet", memory_map=False)


@pytest.fixture(scope="module", params=CASES)
def made(request, tmp_path_factory):
    folder, case = tmp_path_factory.mktemp("edge"), CASES[request.param]
    (folder / "in.csv").write_text(case.text, encoding="utf-8")
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    outcome = printed("run", folder / "in.csv", "-o", folder / "study")
    assert f"Records: {case.records}" in outcome
    return folder, case


@pytest.fixture
def case(made, tmp_path, monkeypatch):
    """A case, with a copy of its project as `study` in the working folder."""
    monkeypatch.chdir(shutil.copytree(made[0], tmp_path / "desk"))
    return made[1]


def test_info_and_show(case):
    facts = answer("info", "study")
    figures = [facts[name] for name in ("records", "citations", "authors", "first_year")]
    assert figures == [case.records, case.citations, len(case.authors), case.first_year]
    assert "None" not in printed("info", "study")
    tree = printed("show", "study")
    assert ("Unplaced records" in tree) == (case.placed < case.records)
    if case.placed:
        assert tree.startswith("[0] ") and "None" not in printed("show", "study", 0)
    else:
        assert tree.startswith("No clusters")
        with pytest.raises(InputError, match="no cluster 0"):
            printed("show", "study", 0)


def test_search(case):
    if not case.found:
        with pytest.raises(InputError, match="no titles" if case.records else "no records"):
            printed("search", "study", case.word)
    for mode in ["ranked", "serial", "broad"] if case.found else []:
        found = answer("search", "study", case.word, "--mode", mode)
        assert sorted(row["key"] for row in found) == list(case.found)
    if case.records:
        assert len(answer("search", "study", "--like", "a")) == max(case.placed - 1, 0)


def test_map_and_pin(case):
    summary = answer("map", "study", "--taxonomy", "oecd")
    clusters = bibclust.load("study").clusters.height
    assert summary["placed"] + summary["straddling"] + summary["unplaced"] == clusters
    if clusters:
        assert "is pinned" in printed("pin", "study", 0, "History and archaeology")
        assert exported("taxonomy").filter(cluster_id=0, rank=1)["placed_node_id"].item() == "6.1"
    else:
        assert "no clusters" in summary["advice"]
        with pytest.raises(InputError, match="no cluster 0"):
            printed("pin", "study", 0, "6.1")


def test_groups_and_every_export(case):
    with pytest.raises(InputError, match="name no countries"):
        printed("groups", "study", "--by", "countries")
    assert not {"nan", "None"} & set(printed("groups", "study", "roster.csv").split())
    project = bibclust.load("study")  # one for all, or each export would compare the groups anew
    tables = {output.name: project.table(output.name) for output in outputs(TABLE)}
    for what, rows in tables.items():
        reals = rows.select(pl.selectors.float())
        assert all(column.is_finite().all() for column in reals), what
    assert tables["documents"]["is_record"].sum() == case.records
    assert tables["citations"].height == case.citations
    assert tables["clusters"]["size"].sum() == tables["memberships"].height == case.placed
    assert tables["unplaced"].height == case.records - case.placed
    assert tables["paper-indicators"]["ncs"].count() == case.records * case.is_scored
    columns = "name", "papers", "local_citations", "local_citations_without_self", "h_index"
    assert {row[0]: row[1:] for row in tables["authors"].select(columns).rows()} == case.authors
    papers = sum(case.authors.get(name, [0])[0] for name in (QUILL, "王小明"))
    groups = tables["groups"].select("group", "persons", "papers_per_person", "distinct_papers")
    assert groups.rows()[:2] == [("Glass", 2, papers / 2, papers), ("Away", 1, 0, 0)]
    for kind in (kind for kind in FORMS if kind not in (TABLE, FIGURE)):
        for what, ending in zip([o.name for o in outputs(kind)], kind.writers, strict=False):
            project.export(what, what + ending)
            assert Path(what + ending).stat().st_size or not case.records
    assert Path("bibliography.ris").read_text(encoding="utf-8").count("ER  -") == case.records


def test_the_published_methods_lose_no_record(case):
    for method in ("single-pass", "cliques"):
        printed("recluster", "study", "--method", method)
        project = bibclust.load("study")
        placed = project.tree.memberships.filter("is_primary", level=0).height
        assert placed + project.unplaced.height == case.records


def test_add_correct_and_recluster(case):
    more = table("y,Blue beads,Di Tarn,2005,a; w", "z,Red beads,Flo Wick,2006,y; w")
    Path("more.csv").write_text(more)
    Path("fixes.csv").write_text("name,same_as,records\nFlo Wick,Di Tarn,NA\n")
    assert "New records: 2." in printed("add", "study", "more.csv")
    assert "in effect: 1." in printed("correct", "study", "fixes.csv")
    printed("recluster", "study", "--seed", 1)
    assert bibclust.load("study").tree.memberships.height >= case.placed + 2
    facts = answer("info", "study")
    assert (facts["citations"], facts["authors"]) == (case.citations + 4, len(case.authors) + 1)


@pytest.mark.parametrize(
    ("by", "group"), [("institutions", "University of Elmford"), ("countries", "Norway")]
)
@pytest.mark.parametrize(("author", "persons"), [(QUILL, 1), ("", 0)])
def test_groups_by_address_on_one_undated_record(tmp_path, by, group, author, persons):
    path = tmp_path / "in.csv"
    path.write_text(f'title,authors,affiliations\nBeads,{author},"University of Elmford, Norway"')
    bibclust.run(path, tmp_path / "study")
    (row,) = answer("groups", tmp_path / "study", "--by", by)["summary"]
    figures = [row[name] for name in ("group", "persons", "distinct_papers", "mncs")]
    assert figures == [group, persons, 1, None]


READING = [
    ["info"],
    ["show", 0],
    ["search", "glass"],
    ["pin", 0],
    ["export", "authors", "-o", "authors.csv"],
    ["export", "report", "-o", "report.html"],
]
WRITING = [
    ["map", "--taxonomy", "oecd"],
    ["pin", 0, "6.1"],
    ["rename", 0, "Beads"],
    ["groups", "roster.csv"],
    ["add", "more.csv"],
    ["recluster"],
    ["correct", "fixes.csv"],
]


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A project from which nothing has been derived yet."""
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")
    Path("more.csv").write_text(table("z,Blue glass beads,Di Tarn,2005,g1"))
    Path("fixes.csv").write_text("name,same_as\nFlo Wick,Di Tarn\n")
    return bibclust.run(two_topics(tmp_path / "in.csv"), "study", sizes=[4]).path


def test_a_read_only_project_can_be_read_and_refuses_changes(study, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    # File modes would not bind a superuser, nor anyone on Windows.
    with monkeypatch.context() as patch:
        patch.setattr(store.FileLock, "acquire", refuse)
        before = sorted(study.iterdir())
        outputs = [printed(command, study, *rest) for command, *rest in READING]
        for command, *rest in WRITING:
            with pytest.raises(ProjectError, match="Cannot write to study: Permission denied"):
                printed(command, study, *rest)
        assert sorted(study.iterdir()) == before
    assert outputs == [printed(command, study, *rest) for command, *rest in READING]


@pytest.mark.parametrize("lost", ["documents", "citations", "memberships"])
def test_a_missing_table_is_named(study, lost):
    next(study.glob(f"{lost}-*")).unlink()
    for command, *rest in [["show", 0], ["search", "glass"], READING[-1]]:
        with pytest.raises(ProjectError, match=f"damaged: {lost}-.* is missing"):
            printed(command, study, *rest)


def test_whatever_is_damaged_a_command_works_or_says_so(study):
    printed("search", study, "glass")
    commands = [["info"], ["show", 0], ["search", "glass"], ["recluster"], ["add", "more.csv"]]
    manifest = json.loads((study / store.MANIFEST).read_text())
    damages = [(file, (study / file).read_bytes()[:-9]) for file in manifest["tables"].values()]
    for part in "tables", "notes":
        for name in manifest[part]:
            if not name.startswith("ingest/"):
                rest = {key: value for key, value in manifest[part].items() if key != name}
                damages.append((store.MANIFEST, json.dumps(manifest | {part: rest}).encode()))
    refusals = 0
    for number, (file, content) in enumerate(damages):
        copy = shutil.copytree(study, Path(f"copy {number}"))
        (copy / file).write_bytes(content)
        try:
            for command, *rest in commands[: 5 if number % 4 == 0 else 3]:
                printed(command, copy, *rest)
        except ProjectError as error:
            assert "is damaged" in str(error)
            refusals += 1
    assert refusals > len(damages) / 2


@pytest.mark.parametrize("damage", ["deleted", "cut short", "one byte", "no index"])
def test_a_damaged_cache_is_made_again_without_a_word(study, damage):
    def results():
        return answer("search", study, "glass"), printed("show", study, 0), printed("map", study)

    before, files = results(), list((study / store.CACHE).rglob("*.parquet"))
    assert len(files) > 5
    for file in files:
        content = bytearray(file.read_bytes())
        content[len(content) // 8] ^= 1
        if damage == "deleted":
            file.unlink()
        elif damage == "no index":
            file.with_name("index.json").write_text("[")
        else:
            file.write_bytes(content[:-9] if damage == "cut short" else content)
    assert results() == before


def test_version_and_a_bad_thread_count(study, monkeypatch):
    assert printed("--version") == f"bibclust {version('bibclust')}\n"
    monkeypatch.setenv("BIBCLUST_THREADS", "all")
    with pytest.raises(InputError, match="BIBCLUST_THREADS must be a whole number"):
        printed("recluster", study)


def test_a_file_in_place_of_a_project_is_refused_and_left_alone(tmp_path):
    path = two_topics(tmp_path / "in.csv")
    before = path.read_bytes()
    for command, *rest in READING + WRITING:
        with pytest.raises(ProjectError, match="is not a bibclust project"):
            printed(command, path, *rest)
    with pytest.raises(ProjectError, match="is left as it is"):
        printed("run", path, "-o", path, "--overwrite")
    assert path.read_bytes() == before
