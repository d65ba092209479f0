from collections import Counter
from itertools import combinations

import polars as pl
import pytest
from hypothesis import given, settings

from bibclust.errors import InputError
from support.studies import Paper, collections, make_study


def byline(count, prefix="P"):
    return "; ".join(f"{prefix}{number}" for number in range(count))


@settings(max_examples=25)
@given(collections(most=20))
def test_links_agree_with_all_pairs(papers):
    study = make_study(papers)
    ids = dict(study.corpus.authors.select("name", "author_id").rows())
    shared, weights = Counter(), Counter()
    for paper in papers:
        for pair in combinations(sorted(ids[name] for name in paper.byline), 2):
            shared[pair] += 1
            weights[pair] += 1 / (len(paper.byline) - 1)
    links = study.coauthorship.rows()
    assert [link[:3] for link in links] == [(*pair, shared[pair]) for pair in sorted(shared)]
    assert {link[:2]: link[3] for link in links} == pytest.approx(weights)


@pytest.mark.parametrize("authors", [2, 6, 24, 25, 26, 3000])
def test_a_paper_gives_each_author_at_most_24_links_that_weigh_one(authors):
    study = make_study([Paper(byline(authors))])
    ends = study.coauthorship.unpivot(["source_id", "target_id"], index="weight")
    each = ends.group_by("value").agg(pl.len(), pl.col("weight").sum())
    assert each["len"].to_list() == [min(authors - 1, 24)] * authors
    assert each["weight"].to_list() == pytest.approx([1] * authors, rel=1e-5)
    assert study.authors["coauthors"].to_list() == [authors - 1] * authors


def communities_of(found):
    finest = found.members.filter(level=0).group_by("community_id").agg("name")
    return sorted(sorted(names) for names in finest["name"].to_list())


def test_communities_follow_coauthorship():
    papers = [Paper(byline(5, "A")), Paper(byline(5, "B"))] * 3 + [Paper("A0; B0"), Paper("Lone")]
    found = make_study(papers).author_communities(sizes=[5])
    assert communities_of(found) == [byline(5, team).split("; ") for team in "AB"]
    assert found.communities["label"].to_list() == ["A0; A1; A2", "B0; B1; B2"]


def test_communities_by_citations_join_people_who_never_wrote_together():
    papers = [Paper(f"A{n}", cites=[10, 11]) for n in range(5)]
    papers += [Paper(f"B{n}", cites=[12, 13]) for n in range(5)]
    study = make_study(papers, cited_works=["W", "X", "Y", "Z"])
    assert study.author_communities().members.is_empty()
    found = study.author_communities("citations", sizes=[5])
    assert communities_of(found) == [byline(5, team).split("; ") for team in "AB"]


@pytest.mark.parametrize("by", ["coauthorship", "citations"])
@pytest.mark.parametrize("papers", [[], [Paper()], [Paper("Ada")]])
def test_nobody_to_relate(papers, by):
    assert make_study(papers).author_communities(by).communities.is_empty()


def test_an_unknown_relation():
    with pytest.raises(InputError, match="coauthorship or by citations"):
        make_study([]).author_communities("friendship")
