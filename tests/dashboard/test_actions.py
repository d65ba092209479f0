import io
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import bibclust
from bibclust.dashboard import actions
from bibclust.dashboard.access import Access
from bibclust.dashboard.app import create_app
from bibclust.dashboard.workspace import safe_name
from bibclust.errors import InputError
from support.dashboard import (
    ROSTER,
    download_forms,
    drawn,
    form_on,
    nodes,
    rows_of,
    saved,
    send,
    text_of,
)

TABLE = b"title,year\nglacier melt ice again,2021\nglacier melt snow again,2022\n"


def upload(name, content=TABLE):
    return io.BytesIO(content), name


def test_an_import_is_saved_in_the_library_and_replaces_nothing(workspace, client):
    for _ in range(2):
        assert "go" in send(client, "import", name="Ice", text="on", files=upload("a.csv"))
    assert sorted(folder.name for folder in workspace.library.iterdir()) == ["Ice", "Ice 2"]
    assert workspace.project.path == workspace.library / "Ice 2"
    assert bibclust.load(workspace.library / "Ice").info()["records"] == 2


def test_uploads_cannot_choose_their_path(workspace, client, tmp_path):
    other = TABLE.replace(b"glacier", b"honeybee hive")
    files = [upload("../../a.csv"), upload(str(tmp_path / "a.csv"), other)]
    send(client, "import", name="../outside", files=files)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["field", "library"]
    assert workspace.project.path.parent == workspace.library
    assert {file["name"] for file in workspace.project.info()["files"]} == {"a.csv", "2 a.csv"}


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("..\\..\\a.txt", "a.txt"),
        ("..", "_"),
        ("NUL.csv", "_NUL.csv"),
        ("c:a\0", "c_a_"),
        ("考古 1.ris", "考古 1.ris"),
        ("पुरातत्व.csv", "पुरातत्व.csv"),
    ],
)
def test_file_names_are_valid_everywhere(given, kept):
    assert safe_name(given) == kept


def test_an_unreadable_upload_is_named_and_leaves_nothing_behind(workspace, client):
    before = workspace.project
    error = send(client, "import", files=upload("notes.txt", b"Dear diary"))["error"]
    assert "notes.txt" in error
    assert "bibclust-upload" not in error
    assert workspace.project is before
    assert not workspace.library.exists()


def test_an_upload_past_the_limit_is_refused(workspace, monkeypatch):
    monkeypatch.setattr(actions, "LIMIT", 1000)
    client = create_app(workspace, Access.for_host("localhost")).server.test_client()
    reply = client.post("/do/import", data={"files": upload("a.csv", TABLE * 100)})
    assert (reply.status_code, actions.LIMIT_TEXT in reply.json["error"]) == (413, True)


def test_records_can_be_added(workspace, client):
    send(client, "add", **form_on(workspace, "/import?tab=add", "add"), files=upload("more.csv"))
    assert workspace.current().info()["records"] == 62


def test_clustering_again_takes_the_form_s_settings(workspace, client):
    form = form_on(workspace, "/import?tab=recluster", "recluster")
    assert "whole number" in send(client, "recluster", **form | {"seed": "x"})["error"]
    send(client, "recluster", **form | {"method": "single-pass", "threshold": "0,05"})
    settings = workspace.current().settings
    assert (settings.method, settings.sizes, settings.options.threshold) == (
        "single-pass",
        (8, 20),
        0.05,
    )


def test_two_tabs_lose_nothing(workspace, client):
    first, second, third = (
        form_on(workspace, f"/clusters?cluster={n}", "rename") for n in (0, 1, 0)
    )
    send(client, "rename", **first | {"label": "First"})
    send(client, "rename", **second | {"label": "Second"})
    assert "“First”" in send(client, "rename", **third | {"label": "Third"})["error"]
    assert bibclust.load(workspace.project.path).clusters["label"][:2].to_list() == [
        "First",
        "Second",
    ]


CHANGES = {
    "recluster": lambda project, _: project.recluster(sizes=(5,)),
    "add": lambda project, folder: project.add(folder / "more.csv"),
    "correction": lambda project, _: project.merge_authors([0, 1]),
    "copy": lambda project, folder: project.save(folder / "copy"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_stale_tab_neither_edits_nor_downloads(change, workspace, client, tmp_path):
    (tmp_path / "more.csv").write_bytes(TABLE)
    workspace.project.mapping()
    edits = {
        "rename": form_on(workspace, "/clusters?cluster=0", "rename") | {"label": "Stale"},
        "pin": form_on(workspace, "/taxonomy?cluster=0", "pin"),
        "split": form_on(workspace, "/authors?author=2&tab=correct", "split") | {"paper": 0},
        "recluster": form_on(workspace, "/import?tab=recluster", "recluster"),
    }
    files = download_forms(drawn(workspace, "/authors"))
    files += download_forms(drawn(workspace, "/export?cluster=0"))
    CHANGES[change](bibclust.load(workspace.project.path), tmp_path)
    if change == "copy":
        send(client, "open", folder=str(tmp_path / "copy"))
    for action, form in edits.items():
        assert "Reload" in send(client, action, **form)["error"]
    assert len(files) > 2
    for form in files:
        with pytest.raises(InputError, match="Reload"):
            saved(workspace, form, ending=".csv")


def test_a_taxonomy_can_be_uploaded_and_a_cluster_pinned(workspace, client):
    taxonomy = b"id,parent_id,label\ng,,Glacier ice\nh,,Honeybee hive\ns,,Sonnet verse\n"
    form = form_on(workspace, "/taxonomy", "map")
    assert send(client, "map", **form, files=upload("own.csv", taxonomy))["go"].endswith(
        "mapping=own"
    )
    send(
        client,
        "pin",
        **form_on(workspace, "/taxonomy?cluster=0", "pin") | {"concept": "sonnet verse"},
    )
    placed = workspace.project.mapping("own").placements.row(0, named=True)
    assert (placed["placed_node_id"], placed["is_pinned"]) == ("s", True)


def test_the_name_of_a_taxonomy_is_never_read_as_a_path(workspace, client, tmp_path):
    (tmp_path / "own.csv").write_text("id,parent_id,label\ng,,Glacier\n")
    form = form_on(workspace, "/taxonomy", "map") | {"taxonomy": tmp_path / "own.csv"}
    assert "error" in send(client, "map", **{k: str(v) for k, v in form.items()})


def author_at(workspace, url):
    return workspace.project.authors.filter(person_id=url.split("=")[1])["author_id"].item()


def test_people_can_be_merged_and_split(workspace, client):
    ids = dict(workspace.project.authors["name", "author_id"].rows())
    papers = workspace.project.authors["papers"].to_list()
    jana, jonas = ids["Quill, Jana"], ids["Quill, Jonas"]
    form = form_on(workspace, f"/authors?author={jana}&tab=correct", "merge")
    merged = author_at(workspace, send(client, "merge", **form, other=jonas)["go"])
    profile = workspace.project.author(merged)
    assert profile.papers.height == papers[jana] + papers[jonas]
    assert "Reload" in send(client, "merge", **form, other=0)["error"]

    form = form_on(workspace, f"/authors?author={merged}&tab=correct", "split")
    moved = profile.papers["doc_id"][:2].to_list()
    new = author_at(workspace, send(client, "split", **form, paper=moved)["go"])
    assert sorted(workspace.project.author(new).papers["doc_id"]) == sorted(moved)


def test_a_correction_can_be_uploaded_and_undone(workspace, client):
    page, before = "/authors?tab=corrections", workspace.project.authors.height
    table = b'name,same_as\n"Quill, Jana","Quill, Jonas"\n'
    send(client, "correct", **form_on(workspace, page, "correct"), files=upload("same.csv", table))
    assert workspace.project.authors.height == before - 1
    send(client, "undo", **form_on(workspace, page, "undo"))
    assert workspace.project.authors.height == before
    send(client, "put_back", **form_on(workspace, "/decisions", "put_back"))
    assert workspace.project.authors.height == before - 1


def test_a_lapsed_name_is_announced_and_can_be_put_on_a_cluster(workspace, client):
    project = workspace.project
    project.recluster(sizes=(3,))
    project.rename_cluster(project.clusters.sort("size")["cluster_id"][0], "Mine")
    assert "carried over" not in text_of(drawn(workspace, "/trends"))
    project.recluster(sizes=(30,))
    assert "1 decision of yours could not be carried over" in text_of(drawn(workspace, "/trends"))
    page = drawn(workspace, "/decisions")
    assert rows_of(page)[0][1:3] == ["Mine", "name"]
    chooser = next(a["href"] for a in nodes(page, "Link") if a["children"] == "Choose a cluster")
    form = form_on(workspace, chooser, "put_back")
    assert send(client, "put_back", **form) == {"go": "/decisions"}
    assert project.cluster(int(form["cluster"]))["label"] == "Mine"
    assert "carried over" not in text_of(drawn(workspace, "/trends"))


def test_of_two_corrections_sent_at_once_the_later_is_refused(workspace, client):
    forms = [form_on(workspace, f"/authors?author={n}&tab=correct", "split") for n in (0, 2)]
    papers = [workspace.project.author(n).papers["doc_id"][0] for n in (0, 2)]

    def split(form, paper):
        return send(client.application.test_client(), "split", **form, paper=paper)

    with ThreadPoolExecutor() as pool:
        assert sorted(key for told in pool.map(split, forms, papers) for key in told) == [
            "error",
            "go",
        ]


@pytest.mark.parametrize(
    ("action", "page", "content", "names"),
    [
        ("groups", "/groups?tab=new", ROSTER, "comparisons"),
        ("map", "/taxonomy", "id,parent_id,label\ng,,Glacier ice\nh,,Letters\n", "mappings"),
    ],
)
def test_an_upload_named_like_an_earlier_one_leaves_both(
    action, page, content, names, workspace, client
):
    for text in content, content.replace("Letters", "Verse"):
        file = upload("own.csv", text.encode())
        url = send(client, action, **form_on(workspace, page, action), files=file)["go"]
        assert ("is kept as" in text_of(drawn(workspace, url))) == (text != content)
    assert len([name for name in getattr(workspace.project, names) if "own" in name]) == 2


def test_another_project_can_be_opened(workspace, client, field, tmp_path):
    bibclust.Project.of(field.study).save(tmp_path / "other")
    assert "not a bibclust project" in send(client, "open", folder=str(tmp_path))["error"]
    send(client, "open", folder=f'"{tmp_path / "other"}"')
    assert workspace.name == "other"
    assert {folder.name for folder in workspace.known_projects()} == {"field", "other"}


def test_files_of_one_name_are_all_read(workspace, client):
    names = ["3 a.csv", "a.csv", "a.csv", "a.csv"]
    tables = [f"title\nglacier survey number {n}\n".encode() for n in range(4)]
    send(client, "import", files=list(map(upload, names, tables)))
    assert len({file["name"] for file in workspace.project.info()["files"]}) == 4


def test_the_report_tells_apart_uploads_of_one_name(workspace, client):
    more = TABLE + b"honeybee hive pollen count,2020\n"
    send(client, "import", files=upload("savedrecs.csv"))
    form = form_on(workspace, "/import?tab=add", "add")
    send(client, "add", **form, files=upload("savedrecs.csv", more))
    page = drawn(workspace, "/import?tab=report")
    files = {row[0]: row[-3:-1] for row in rows_of(page, "files")}
    assert sorted(files.values()) == [["2", "0"], ["3", "2"]]
    assert "bibclust-upload" not in text_of(page)


def test_two_namesakes_of_one_group_are_settled_apart(workspace, client):
    roster = b'group,name,affiliation\nAll,"Quill, J.",North\nAll,"Quill, J.",South\n'
    send(client, "groups", **form_on(workspace, "/groups", "groups"), files=upload("a.csv", roster))
    ids = dict(workspace.project.authors["name", "author_id"].rows())
    for name in "Quill, Jana", "Quill, Jonas":
        form = form_on(workspace, "/groups?tab=names", "settle")
        assert "go" in send(client, "settle", **form | {"author": ids[name]})
    settled = workspace.project.comparison().matches.filter(group="All")["author_ids"].to_list()
    assert settled == [[ids["Quill, Jana"]], [ids["Quill, Jonas"]]]


def test_the_control_can_be_drawn_from_an_uploaded_population(workspace, client):
    files = {
        "files": upload("staff.csv", ROSTER.encode()),
        "population": upload("society.csv", b"name\nTessa Dunmore\nPiet Eklow\nJonas Quill\n"),
    }
    form = form_on(workspace, "/groups", "groups") | {"control_size": "2"}
    assert send(client, "groups", **form, **files) == {"go": "/groups?comparison=staff"}
    comparison = workspace.project.comparison()
    assert comparison.request.population == "society.csv"
    assert comparison.summary.filter("is_control")["persons"].to_list() == [2]


def test_mapping_by_meaning_can_be_asked_for(workspace, client, monkeypatch):
    monkeypatch.setitem(sys.modules, "bibclust.analyses.taxonomy.language_model", None)
    form = form_on(workspace, "/taxonomy", "map")
    assert "go" in send(client, "map", **form)
    assert "bibclust[semantic]" in send(client, "map", **form, semantic="on")["error"]


def test_a_network_is_exported_with_the_links_that_were_chosen(workspace):
    form = next(f for f in download_forms(drawn(workspace, "/export")) if "kind=Network" in f)
    chosen = {"ending": "-network.txt", "by": "coupling"}
    expected = workspace.project.export_bytes("document-network", "network.txt", by="coupling")
    assert saved(workspace, form, what="document-network", **chosen) == expected
    assert saved(workspace, form, what="author-network", **chosen) not in (b"", expected)
