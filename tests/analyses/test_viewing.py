"""The analyses behind the pages, on cases worked by hand."""

import numpy as np
import polars as pl
import pytest
from scipy.spatial import KDTree

from bibclust.analyses.layout import places as layout
from bibclust.analyses.layout.neighbours import neighbouring_clusters
from bibclust.analyses.networks.figures import citation_network
from bibclust.analyses.overview.leaders import overview
from bibclust.core.tree import ClusterTree
from bibclust.datasets.synthetic import generate
from bibclust.project import Project
from support.corpora import make_corpus
from support.searchable import project_with_tree
from support.studies import Paper, make_study


def trends_of(papers_by_cluster):
    papers = [
        Paper(year=year, cluster=cluster)
        for cluster, years in enumerate(papers_by_cluster)
        for year, count in years.items()
        for _ in range(count)
    ]
    return make_study(papers).trends(0)


def in_one_cluster(corpus):
    return project_with_tree(
        corpus, ClusterTree.from_partitions([np.zeros(corpus.record_count, int)])
    )


def test_a_trend_must_be_marked_and_beyond_chance():
    found = trends_of([{2000: 10, 2020: 40}, {2000: 99, 2020: 1}, {2000: 31, 2020: 17}, {2020: 2}])
    assert (found.recent_from, found.recent_share) == (2020, 0.3)
    assert found.clusters["growth"].to_list() == pytest.approx([1 / 30, 8 / 3, 17 / 14.4, 10 / 3])
    assert found.clusters["trend"].to_list() == ["fading", "emerging", "steady", "steady"]
    assert found.clusters["mean_year"][1] == 2016


def test_recent_years_are_the_fewest_that_hold_a_quarter_but_never_all():
    assert trends_of([{2001: 70, 2002: 20, 2003: 10}]).recent_from == 2002
    assert trends_of([{2001: 99, 2002: 1}]).recent_from == 2002
    assert trends_of([{2001: 99}]).recent_from is None


def test_many_clusters_that_differ_only_by_chance_raise_no_alarm():
    recent = np.random.default_rng(0).binomial(30, 0.3, 500)
    found = trends_of([{2000: 30 - n, 2020: n} for n in recent.tolist()])
    assert set(found.clusters["trend"]) == {"steady"}


def test_neighbours_share_the_ties_and_count_citations_each_way():
    corpus = make_corpus(6, [(0, 1), (0, 2), (1, 2), (3, 0), (4, 1)])
    tree = ClusterTree.from_partitions([np.array([0, 0, 1, 1, 2, 2])])
    links = corpus.citation_matrix
    found = neighbouring_clusters(corpus, tree, links + links.T).filter(cluster_id=0)
    assert found.drop("cluster_id").rows() == [(1, 0.75, 2, 1), (2, 0.25, 0, 1)]


def test_a_network_has_the_most_cited_papers_that_have_a_year():
    corpus = make_corpus(
        4, [(1, 0), (2, 0), (2, 1), (3, 0), (3, 1), (2, 3)], years=[None, 2001, 2002, 2003]
    )
    lines, dots = citation_network(in_one_cluster(corpus).study, 0, papers=2).data
    assert [doc_id for _, doc_id in dots.customdata] == [1, 3]
    assert len(lines.x) == 3  # one link: its ends and a gap


def test_the_overview_counts_a_keyword_once_a_paper_whatever_its_case():
    keywords = pl.DataFrame({"doc_id": [0, 0, 1, 2], "keyword": ["Tin", "TIN", "Tin", "ore"]})
    corpus = make_corpus(
        3, [(0, 2), (0, 4), (1, 4)], 2, years=[2001, None, 2001], keywords=keywords
    )
    project = in_one_cluster(corpus)
    leading = overview(project.study)
    assert leading.keywords.rows() == [("Tin", 2), ("ore", 1)]
    assert project.table("years").rows() == [(2001, 2)]
    assert (leading.papers.row(0), leading.references.row(0)) == ((2, 1), (4, 2))


def test_a_paper_lists_its_links_and_what_it_absorbed():
    corpus = make_corpus(3, [(0, 1), (1, 3), (2, 1)], 1, titles=["A", "B", "C"])
    project = Project.from_corpus(corpus)
    found = project.paper(1)
    assert (found.facts["name"], list(found.citers), list(found.references)) == ("B", [0, 2], [3])
    assert list(found.absorbed) == [3]
    assert project.paper(3).absorbed_by == 1


def test_a_large_collection_is_laid_out_under_its_own_numbers(monkeypatch):
    monkeypatch.setattr(layout, "_LARGE", 100)
    project = Project.from_corpus(generate(600, seed=1).corpus(), sizes=[50])
    points, leaves = project.layout, project.tree.primary(0, 600)
    assert points["doc_id"].to_list() == list(range(600))
    places = points.select("x", "y").to_numpy()
    nearest = KDTree(places).query(places, 2)[1][:, 1]
    assert np.mean(leaves[nearest] == leaves) > 0.85
    own = layout.cluster_places(project.study).row(0, named=True)
    assert own["x"] == pytest.approx(np.median(places[leaves == own["cluster_id"], 0]))
