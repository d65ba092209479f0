import pytest

import bibclust
from bibclust.analyses import drawing as style
from bibclust.analyses.analysis import FIGURE
from bibclust.analyses.clusters.figures import colours_of
from bibclust.analyses.clusters.hierarchy import primary_clusters
from bibclust.analyses.layout import figures as paper_map
from bibclust.analyses.layout.window import Window
from bibclust.analyses.registry import outputs
from bibclust.errors import InputError
from support.dashboard import MARKUP, ROSTER
from support.studies import Paper, make_study

NEEDED = {"cluster-years": "cluster_id", "cluster-network": "cluster_id", "coauthors": "author_id"}


def texts(value):
    if isinstance(value, dict):
        value = [part for name, part in value.items() if name != "customdata"]
    if isinstance(value, list | tuple):
        return [text for part in value for text in texts(part)]
    return [value] if isinstance(value, str) else []


@pytest.fixture(scope="module")
def marked(field, tmp_path_factory):
    """A project with markup in a title, and in the name of every cluster and of a group."""
    folder, project = tmp_path_factory.mktemp("marked"), bibclust.Project.of(field.study)
    project.save(folder / "project")
    for cluster_id in project.clusters["cluster_id"]:
        project.rename_cluster(cluster_id, f"{MARKUP} {cluster_id}")
    (folder / "staff.csv").write_text(ROSTER.replace("Earth", "<img src=x>"))
    project.groups(folder / "staff.csv")
    return project


@pytest.mark.parametrize("kind", [o.name.removesuffix("-figure") for o in outputs(FIGURE)])
def test_no_figure_lets_text_become_markup(marked, kind):
    drawn = marked.figure(kind, **({NEEDED[kind]: 0} if kind in NEEDED else {})).to_dict()
    assert drawn["data"] or drawn["layout"]["annotations"]
    assert [text for text in texts(drawn) if "<img" in text or "<a " in text] == []


def test_plain_text_keeps_its_characters():
    assert style.plain("a <b> & %{x}") == "a &lt;b&gt; &amp; &#37;{x}"
    assert style.plain("one two three four", limit=14, wrap=8) == "one two<br>three…"


def test_siblings_differ_in_colour_and_a_first_child_keeps_its_parent_s():
    colours = colours_of(make_study([Paper(cluster=n) for n in (0, 1, 2)]).study)
    assert colours[1] != colours[0] == colours[2] != colours[3]


def test_a_cluster_has_one_colour_in_every_figure(field):
    colour = colours_of(field.study)[1]
    assert field.figure("cluster-years", cluster_id=1).data[0].marker.color == colour
    assert field.figure("tree").data[0].marker.line.color[1] == colour
    leaves = primary_clusters(field.study, 0)
    dots = field.figure("map").data[1]
    found = [style.PALETTE[place] for place in dots.marker.color]
    assert found == [colours_of(field.study)[leaves[int(doc_id)]] for doc_id in dots.customdata]


def test_a_large_map_shows_clusters_first_and_papers_on_zoom(field, monkeypatch):
    monkeypatch.setattr(paper_map, "MOST_POINTS", 30)
    whole = field.figure("map", colour="year").data[1]
    assert (whole.meta, set(whole.customdata)) == (
        "cluster",
        set(field.clusters.filter(level=0)["cluster_id"]),
    )
    x, y = field.layout["x", "y"].row(7)
    near = field.figure("map", window=Window(x, y, 1e-4, 800, 600)).data[1]
    assert (near.meta, 7 in near.customdata, len(near.x) < 30) == ("paper", True, True)


def test_an_unknown_figure_is_answered_with_the_known(field):
    with pytest.raises(InputError, match="cluster-network"):
        field.figure("pie")


@pytest.mark.parametrize(
    ("kind", "options", "reason"),
    [
        ("map", {"cluster_id": 99}, "no cluster 99"),
        ("map", {"doc_id": 60}, "no paper 60"),
        ("map", {"doc_id": -1}, "no paper -1"),
        ("tree", {"cluster_id": 99}, "no cluster 99"),
        ("group-topics", {"level": 9}, "no level 9"),
        ("group-links", {"measure": "mncs"}, "citations, shared_papers"),
    ],
)
def test_a_wrong_option_is_explained(field, kind, options, reason):
    with pytest.raises(InputError, match=reason):
        field.figure(kind, **options)
