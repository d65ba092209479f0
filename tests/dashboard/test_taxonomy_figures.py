import html
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.analyses.taxonomy.charts import coverage_chart, growth_chart
from bibclust.analyses.taxonomy.diagram import taxonomy_map
from bibclust.analyses.taxonomy.diagram_layout import BOX, Outline, arrange
from bibclust.project import Project
from support.corpora import make_corpus
from support.taxonomies import (
    BEES,
    CRAFTS,
    FORGE,
    NONSENSE,
    cluster_of,
    taxonomy_of,
    topic_project,
    write,
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    made = topic_project(folder, BEES, FORGE, "Bees with honey, and forging on anvils", NONSENSE)
    made.map(write(folder, CRAFTS.replace("Metalwork", "<a href=x>Metal</a> %{x}")))
    made.rename_cluster(cluster_of(made, 0), "<b>Bold</b>")
    return made


def test_dots_stand_in_their_rows_and_a_link_joins_a_straddlers(project):
    figure = taxonomy_map(project.study)
    traces = {trace.name: trace for trace in figure.data}
    _, headers, rows = figure.data[:3]
    assert ["concept", "glass"] in map(list, headers.customdata)
    row = [data and data[1] for data in rows.customdata].index("bees")
    dot = [data[1] for data in traces["Placed"].customdata].index(cluster_of(project, 0))
    assert traces["Placed"].y[dot] == rows.y[row]
    assert rows.base[row] < traces["Placed"].x[dot] < rows.base[row] + BOX
    ends = [traces[f"Straddling: {end}"] for end in ("strongest area", "other areas")]
    link = traces["Links"]
    assert [link.x[0], link.x[-2]] == pytest.approx([end.x[0] for end in ends])
    assert [link.y[0], link.y[-2]] == pytest.approx([end.y[0] for end in ends])
    assert traces["Unplaced"].customdata[0][1] == cluster_of(project, 3)


def test_within_shows_one_concept(project):
    rows = taxonomy_map(project.study, within="Animal keeping").data[2]
    assert [text.strip() for text in rows.text] == ["Bees", "Sheep"]


def test_charts(project):
    bars = coverage_chart(project.study).data[0]
    assert (list(bars.x), list(bars.text)) == ([6, 6, 0], ["25.0%", "25.0%", "no cluster"])
    assert [
        sum(years)
        for years in zip(*(line.y for line in growth_chart(project.study).data), strict=True)
    ] == [9, 9]


@pytest.mark.parametrize("draw", [taxonomy_map, coverage_chart, growth_chart])
def test_labels_stay_text(project, draw):
    drawn = str(draw(project.study).to_dict())
    assert "&lt;a href=x&gt;Metal&lt;/a&gt; &#37;{x}" in drawn
    assert "<a href" not in drawn
    assert "<b><b>" not in drawn


def test_a_project_without_clusters():
    project = Project.from_corpus(make_corpus(0))
    assert len(taxonomy_map(project.study).data[1].text) == 6
    assert set(coverage_chart(project.study).data[0].text) == {"no cluster"}
    assert "Growth needs" in growth_chart(project.study).layout.annotations[0].text


@given(st.data())
def test_each_dot_is_drawn_once_and_nothing_overlaps(data):
    count = data.draw(st.integers(2, 150))
    areas, reach = data.draw(st.integers(2, count)), data.draw(st.integers(1, count))
    above = {i: "" if i < areas else f"n{i * 7919 % min(i, reach)}" for i in range(count)}
    taxonomy = taxonomy_of(**{f"n{i}": parent for i, parent in above.items()})
    dots = data.draw(st.lists(st.sampled_from([None, *taxonomy.rows]), max_size=200))
    boxes = Outline(taxonomy.concepts, dots).boxes(None)
    places = arrange(boxes, 12)
    drawn = [dot for box in boxes for row in box.rows for dot in row.dots]
    assert sorted(drawn) == list(range(len(dots)))
    assert len(set(places.values())) == len(dots)
    for one, other in combinations(sorted(boxes, key=lambda box: box.top), 2):
        assert one.left != other.left or one.top + one.height < other.top


def test_a_flat_taxonomy_shows_its_fullest_concepts_first_and_counts_the_empty():
    taxonomy = taxonomy_of(**{f"n{i}": "" for i in range(200)})
    boxes = Outline(taxonomy.concepts, ["n150", "n199", "n199"]).boxes(None)
    rows = [row for box in boxes for row in box.rows]
    assert [row.node_id for row in rows] == ["n199", "n150", None]
    assert rows[-1].label == "198 more without clusters"


def test_no_colour_of_the_map_stands_for_two_areas(project, monkeypatch):
    for module in "drawing", "layout.colourings":
        monkeypatch.setattr(f"bibclust.analyses.{module}.PALETTE", ("#6699cc",))
    grey, coloured, *legend = project.figure("map", colour="area").data
    (area,) = legend
    areas = project.mapping().record_areas().filter(area_label=html.unescape(area.name))
    assert sorted(coloured.customdata) == areas["doc_id"].to_list()
    assert len(grey.x) == project.corpus.record_count - areas.height
