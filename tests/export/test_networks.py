import csv
import io
import json
from xml.etree import ElementTree

import networkx as nx
import pytest

from bibclust.analyses.networks import building as export_networks
from bibclust.errors import InputError, LimitError
from bibclust.export import vosviewer
from support.exportable import QUOTED, SCRIPT, make_exportable

CITATIONS = {(1, 0): 1, (1, 2): 1, (2, 0): 1, (2, 1): 1, (3, 0): 1, (3, 2): 1}


@pytest.fixture(scope="module")
def project():
    return make_exportable()


def weights(graph):
    return nx.get_edge_attributes(graph, "weight")


def test_documents_cite_each_other(project):
    graph = project.network("document")
    assert graph.is_directed()
    assert weights(graph) == CITATIONS
    assert graph.nodes[0]["local_citations"] == 3
    assert graph.nodes[3]["title"] == "Bell in DNA 漢字"
    assert nx.get_node_attributes(graph, "cluster_id") == {0: 2, 1: 2, 2: 3, 3: 4}
    broad = project.network("documents", level=1)
    assert nx.get_node_attributes(broad, "cluster_id") == {0: 0, 1: 0, 2: 0, 3: 1}


def test_selection_keeps_every_link_between_the_chosen(project):
    assert weights(project.network("document", top=2)) == {(2, 0): 1}
    assert weights(project.network("document", cluster_id=2)) == {(1, 0): 1}
    with_works = project.network("document", cluster_id=2, cited_works=True)
    assert set(with_works.edges) == {(1, 0), (0, 5), (1, 5)}
    assert with_works.nodes[5]["is_record"] is False


def test_coupling_and_cocitation(project, monkeypatch):
    monkeypatch.setattr(export_networks, "_ROWS_AT_ONCE", 2)
    coupled = project.network("document", by="coupling")
    assert not coupled.is_directed()
    assert weights(coupled) == {(0, 1): 1, (0, 2): 1, (1, 2): 2, (1, 3): 2, (2, 3): 1}
    cocited = project.network("document", by="cocitation", cited_works=True)
    assert weights(cocited) == {(0, 1): 1, (0, 2): 2, (0, 5): 2, (1, 5): 1, (2, 5): 1}


def test_clusters_are_linked_by_the_citations_between_them(project):
    assert weights(project.network("cluster")) == {(2, 3): 1, (3, 2): 2, (4, 2): 1, (4, 3): 1}
    assert weights(project.network("cluster", level=1)) == {(1, 0): 2}
    assert dict(project.network("cluster", cluster_id=0).nodes("papers")) == {2: 2, 3: 1}
    with pytest.raises(InputError, match="no clusters of level 0 under it"):
        project.network("cluster", cluster_id=2)


def test_authors_are_linked_by_their_papers(project):
    graph = project.network("author")
    assert weights(graph) == {(0, 1): 1.5, (0, 2): 0.5, (1, 2): 0.5, (3, 4): 1}
    assert graph.edges[0, 1]["papers"] == 2
    assert graph.nodes[5]["label"] == "=Varga, Imre"
    assert list(project.network("author", cluster_id=1)) == [3, 4]


@pytest.mark.parametrize("limit", ["MOST_NODES", "MOST_LINKS"])
@pytest.mark.parametrize("by", ["citations", "coupling"])
def test_a_network_past_the_limit_is_refused_not_cut(project, tmp_path, monkeypatch, limit, by):
    monkeypatch.setattr(export_networks, limit, 4)
    with pytest.raises(LimitError, match=r"the limit is 4\. Select a part with --cluster or --top"):
        project.export("document-network", tmp_path / "n.gexf", by=by)
    assert not list(tmp_path.iterdir())
    assert len(project.network("document", by=by, top=2)) == 2


@pytest.mark.parametrize("kind", ["document", "cluster", "author"])
@pytest.mark.parametrize(("ending", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_xml_files_read_back_whole(project, tmp_path, kind, ending, read):
    project.export(f"{kind}-network", path := tmp_path / f"n.{ending}")
    graph, found = project.network(kind), read(path, node_type=int)
    assert found.is_directed() == graph.is_directed()
    assert weights(found) == weights(graph)
    for node, facts in graph.nodes.items():
        stated = found.nodes[node]
        position = stated.pop("viz", {}).get("position", {})
        placed = {axis: position[axis] / 1000 for axis in "xy" if position}
        assert stated | placed == pytest.approx(facts)


def test_markup_in_a_title_is_text_in_xml(project):
    root = ElementTree.fromstring(project.export_bytes("document-network", "n.graphml"))
    titles = [cell.text for cell in root.iterfind(".//{*}data[@key='title']")]
    assert titles[:3] == ["=1+1", SCRIPT, QUOTED]


@pytest.mark.filterwarnings("error")
def test_pajek_survives_quotes_and_equal_labels(project, tmp_path):
    project.export("document-network", tmp_path / "n.net")
    found = nx.read_pajek(tmp_path / "n.net")
    names = list(found)
    assert names[2] == "It's 'odd', {50% & /more}; $x_1$ [2]"
    assert {
        (names.index(a), names.index(b)): w for a, b, w in found.edges(data="weight")
    } == CITATIONS
    x, y = project.layout["x", "y"].row(0)
    place = [found.nodes[names[0]][axis] for axis in "xy"]
    assert place == pytest.approx([(x + 1) / 2, (1 - y) / 2], abs=1e-5)


def test_vosviewer_map_and_network(project):
    def rows(name):
        text = project.export_bytes("document-network", name).decode()
        return list(csv.reader(io.StringIO(text), delimiter="\t"))

    header, *lines = rows("a_map.txt")
    items = [dict(zip(header, line, strict=True)) for line in lines]
    assert [item["cluster"] for item in items] == ["1", "1", "2", "3", "4"]
    assert [item["label"] for item in items[:3]] == ["'=1+1", SCRIPT, QUOTED]
    assert items[1]["description"].startswith("<p>&lt;/script&gt;&lt;script&gt;")
    assert [item["weight<Global citations>"] for item in items] == ["9", "2", "0", "0", "0"]
    assert items[0]["score<Year>"] == "2000"
    assert ["".join(line) for line in rows("network.txt")] == ["011", "021", "031", "122", "231"]


def test_vosviewer_json_gathers_the_clusters_past_its_limit(project, monkeypatch):
    monkeypatch.setattr(vosviewer, "MOST_CLUSTERS", 3)
    network = json.loads(project.export_bytes("document-network", "n.json"))["network"]
    assert [item["cluster"] for item in network["items"]] == [1, 1, 2, 3, 3]
    assert [cluster["label"] for cluster in network["clusters"]] == [
        "Topic 2",
        "Topic 3",
        "Other or unplaced",
    ]
    assert "Topic 4" in network["items"][3]["description"]
    assert network["items"][0]["weights"] == {"Local citations": 3, "Global citations": 9}
    assert {"source_id": 1, "target_id": 2, "strength": 2} in network["links"]
