import pytest
from hypothesis import given, settings

from bibclust.analyses.authors.impact import LEAST_REFERENCE_SET as LEAST
from support import indicator_oracle as oracle
from support.studies import Paper, collections, make_study


def test_ties_share_what_is_left_of_the_top_tenth():
    counts = [50] * 7 + [20] * 6 + [1] * 87
    table = make_study([Paper(outside=count) for count in counts]).paper_indicators
    assert table["top10"].to_list() == [1] * 7 + [0.5] * 6 + [0] * 87
    assert table["ncs"][0] == pytest.approx(50 / 5.57)


def test_a_small_set_gives_way_to_its_parent_and_then_to_the_collection():
    papers = [Paper(outside=2, cluster=0)] * LEAST
    papers += [Paper(outside=8, cluster=1), Paper(outside=5, cluster=2)]
    papers += [Paper(outside=7, cluster=-1), Paper(outside=9, year=1990)]
    table = make_study(papers).paper_indicators.tail(5)
    whole = (2 * LEAST + 20) / (LEAST + 3)
    assert table["reference_level"].to_list() == [0, 1, None, None, None]
    assert table["reference_size"].to_list() == [LEAST, LEAST + 1, LEAST + 3, LEAST + 3, 1]
    assert table["ncs"].to_list() == pytest.approx(
        [1, 8 / ((2 * LEAST + 8) / (LEAST + 1)), 5 / whole, 7 / whole, 1]
    )


def test_a_set_that_nobody_cites_is_average():
    table = make_study([Paper(cites=[4])] * 4 + [Paper(year=1990)]).paper_indicators
    assert table.select("ncs", "top10").rows() == [(1, 0.1)] * 5


def test_without_any_citations_there_are_no_scores():
    table = make_study([Paper(outside=0)] * 2).paper_indicators
    assert table.select("ncs", "top10", "local_ncs").rows() == [(None, None, None)] * 2


def test_an_unknown_count_has_no_score_and_does_not_lower_the_mean():
    study = make_study([Paper(outside=count) for count in (2, 4, 6, 4, None)])
    assert study.impact_basis == "outside"
    assert study.paper_indicators["ncs"].to_list() == [0.5, 1, 1.5, 1, None]


def test_with_few_outside_counts_the_basis_is_local_without_self_citations():
    study = make_study([Paper("A", outside=90), Paper("A", cites=[0, 2]), Paper("B", cites=[1])])
    assert study.impact_basis == "local"
    assert study.paper_indicators["ncs"].to_list() == [0, 1.5, 1.5]


@settings(max_examples=40)
@given(collections(most=90))
def test_scores_agree_with_the_oracle(papers):
    table = make_study(papers).paper_indicators
    without_self = oracle.local_citations(papers, without_self=True)
    assert table["local_citations"].to_list() == oracle.local_citations(papers)
    assert table["local_citations_without_self"].to_list() == without_self
    for prefix, counts in (("", oracle.basis(papers)), ("local_", without_self)):
        ncs, top10 = oracle.scores(papers, counts)
        assert table[prefix + "ncs"].to_list() == pytest.approx(ncs)
        assert table[prefix + "top10"].to_list() == pytest.approx(top10)
