from collections import Counter

import pytest
from hypothesis import given, settings

from bibclust import Project
from bibclust.datasets.synthetic import generate
from bibclust.errors import InputError
from support import indicator_oracle as oracle
from support.studies import Paper, collections, make_study

PAPERS = [
    Paper("Ada; Bo", 2000, outside=10, addresses=[(1, "Elm College", "GB")]),
    Paper("Ada", 2001, outside=2, cites=[0]),
    Paper("Bo; Ada; Cy", 2001, outside=0, cites=[0, 1], cluster=1),
    Paper("Di", 2003, outside=1, cites=[0, 1, 5], cluster=1),
    Paper("Eve", 2004, cites=[0, 5], cluster=-1),
]


@pytest.fixture(scope="module")
def study():
    return make_study(PAPERS, cited_works=["Ada", "Zed"])


def test_a_hand_worked_author(study):
    # Ada's papers have 4, 2 and 0 local citations, and 2, 1 and 0 from others.
    assert study.authors.drop("person_id").row(0, named=True) == pytest.approx(
        {
            "author_id": 0,
            "name": "Ada",
            "orcid": None,
            "papers": 3,
            "fractional_papers": 1 / 2 + 1 + 1 / 3,
            "local_citations": 6,
            "fractional_local_citations": 4 / 2 + 2,
            "local_citations_without_self": 3,
            "global_citations": 12,
            "papers_with_global_citations": 3,
            "h_index": 2,
            "g_index": 2,
            "m_index": 2 / 5,
            "h_index_without_self": 1,
            "g_index_without_self": 1,
            "global_h_index": 2,
            "global_g_index": 3,
            "mncs": (1 + 2 + 0) / 3,
            "fractional_mncs": (1 / 2 + 2) / (11 / 6),
            "top10_share": (0.1 + 0.2 + 0) / 3,
            "local_mncs": 1,
            "local_top10_share": 0.1,
            "first_author_papers": 2,
            "first_author_local_citations": 6,
            "first_author_global_citations": 12,
            "first_year": 2000,
            "last_year": 2001,
            "active_years": 2,
            "clusters": 2,
            "author_clusters": 1,
            "main_cluster_id": study.tree.primary(0, 5)[0],
            "coauthors": 2,
            "cited_works": 1,
            "cited_work_citations": 2,
        }
    )


def test_uncited_is_zero_and_unknown_is_null(study):
    assert study.authors["name"].to_list() == ["Ada", "Bo", "Cy", "Di", "Eve"]
    columns = "local_citations", "h_index", "global_citations", "global_h_index", "main_cluster_id"
    assert study.authors.select(columns).row(2)[:4] == (0, 0, 0, 0)
    assert study.authors.select(columns).row(4) == (0, 0, None, None, None)


def test_a_profile(study):
    profile = study.author(0)
    assert profile.papers.select("doc_id", "position").rows() == [(0, 1), (1, 1), (2, 2)]
    assert profile.years.rows() == [(2000, 1, 4), (2001, 2, 2)]
    assert profile.clusters.select("level", "papers").rows() == [(0, 2), (0, 1), (1, 3)]
    assert profile.coauthors.rows() == [(1, "Bo", 2, 1.5), (2, "Cy", 1, 0.5)]
    assert profile.links.rows() == [(0, 1, 2, 1.5), (0, 2, 1, 0.5), (1, 2, 1, 0.5)]
    assert profile.institutions.rows() == [("Elm College", 1)]
    assert study.author(4).coauthors.is_empty()


@pytest.mark.parametrize("author_id", [-1, 5])
def test_only_authors_of_records_have_a_profile(study, author_id):
    with pytest.raises(InputError, match="No record has an author"):
        study.author(author_id)


def expected_row(papers, name, leaves):
    own = [i for i, paper in enumerate(papers) if name in paper.byline]
    led = [i for i in own if papers[i].byline[0] == name]
    share = {i: 1 / len(papers[i].byline) for i in own}
    local = oracle.local_citations(papers)
    others = oracle.local_citations(papers, without_self=True)
    ncs, _ = oracle.scores(papers, oracle.basis(papers))
    scored = [i for i in own if ncs[i] is not None]
    local_ncs, local_top10 = oracle.scores(papers, others)
    years = oracle.known(papers[i].year for i in own)
    end = max(oracle.known(paper.year for paper in papers), default=None)
    clusters = Counter(leaves[i] for i in own if leaves[i] >= 0)
    row = oracle.portfolio(papers, own)
    no_lead = None if row["global_citations"] is None else 0
    return row | {
        "papers": len(own),
        "fractional_papers": sum(share.values()),
        "fractional_local_citations": sum(share[i] * local[i] for i in own),
        "fractional_mncs": sum(share[i] * ncs[i] for i in scored) / sum(share[i] for i in scored)
        if scored
        else None,
        "local_mncs": oracle.mean([local_ncs[i] for i in own]),
        "local_top10_share": oracle.mean([local_top10[i] for i in own]),
        "h_index_without_self": oracle.h_index([others[i] for i in own]),
        "g_index_without_self": oracle.g_index([others[i] for i in own]),
        "m_index": row["h_index"] / (end - min(years) + 1) if years else None,
        "first_author_papers": len(led),
        "first_author_local_citations": sum(local[i] for i in led),
        "first_author_global_citations": oracle.portfolio(papers, led)["global_citations"]
        if led
        else no_lead,
        "first_year": min(years, default=None),
        "last_year": max(years, default=None),
        "active_years": len(set(years)) or None,
        "clusters": len(clusters),
        "author_clusters": sum(count >= 2 for count in clusters.values()),
        "main_cluster_id": min(clusters, key=lambda c: (-clusters[c], c), default=None),
        "coauthors": len({other for i in own for other in papers[i].byline}) - 1,
    }


@settings(max_examples=25)
@given(collections(most=30))
def test_the_table_agrees_with_the_oracle(papers):
    study = make_study(papers)
    assert set(study.authors["name"]) == {name for paper in papers for name in paper.byline}
    for row in study.authors.iter_rows(named=True):
        expected = expected_row(papers, row["name"], study.tree.primary(0, len(papers)))
        assert {column: row[column] for column in expected} == pytest.approx(expected)


def test_the_table_is_the_same_however_it_is_cut_into_blocks(monkeypatch):
    corpus = generate(400, cited_works=100).corpus()
    whole = Project.from_corpus(corpus, text=False).authors
    monkeypatch.setattr("bibclust.analyses.authors.coauthors._LINKS_AT_ONCE", 333)
    assert Project.from_corpus(corpus, text=False).authors.equals(whole)
