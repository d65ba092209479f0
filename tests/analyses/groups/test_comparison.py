from collections import Counter
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings

from support import indicator_oracle as oracle
from support.studies import Paper, collections, make_study, surname, write_roster


def person(number):
    return f"{surname(number)}, Ada"


def test_the_example_row_of_fig_7(tmp_path):
    # 82 persons: 21 with two or more papers in a cluster, 35 with one paper and 26 with none.
    counts = [13] * 15 + [12] * 6 + [1] * 35
    papers = [Paper(person(n), cluster=n % 4) for n, c in enumerate(counts) for _ in range(c)]
    outside = [0] * 10 + [31] * 14 + [30] * 53 + [""] * 5
    rows = [("Society", person(n), count) for n, count in enumerate(outside)]
    roster = write_roster(tmp_path / "r.csv", rows, ("group", "name", "outside_citations"))
    row = make_study(papers).groups(roster).summary.row(0, named=True)
    shares = "share_authors", "share_in_clusters", "share_uncited", "share_over_30"
    assert row["persons"] == 82
    assert round(row["papers_per_person"], 2) == 3.68
    assert [round(100 * row[share]) for share in shares] == [68, 26, 13, 18]
    assert (row["persons_in_clusters"], row["outside_known"]) == (21, 77)
    assert row["outside_source"] == "roster"


PAPERS = [
    Paper("Ames, Ada; Bell, Bo", 2000, outside=40),
    Paper("Ames, Ada; Bell, Bo; Cole, Cy", 2000, outside=0, cites=[0]),
    Paper("Cole, Cy", 2002, outside=0, cites=[0, 1, 4], cluster=2),
    Paper("Dunn, Di", 2002, outside=6, cites=[2], cluster=2),
]
ROSTER = [("A", "Ada Ames"), ("A", "Bo Bell"), ("A", "Nia Nobody"), ("B", "Cy Cole")]


@pytest.fixture(scope="module")
def roster(tmp_path_factory):
    return write_roster(tmp_path_factory.mktemp("roster") / "r.csv", ROSTER)


@pytest.fixture(scope="module")
def found(roster):
    return make_study(PAPERS, ["Cole, Cy"]).groups(roster)


def test_joint_papers_count_once(found):
    expected = {
        "persons": 3,
        "absent": 1,
        "papers_per_person": 4 / 3,
        "share_authors": 2 / 3,
        "share_in_clusters": 2 / 3,
        "summed_papers": 4,
        "distinct_papers": 2,
        "fractional_papers": 1 + 2 / 3,
        "local_citations": 3,
        "local_citations_without_self": 1,
        "global_citations": 40,
        "h_index": 1,
        "mncs": 1,
        "mncs_low": None,
        "outside_known": 2,
        "share_over_30": 1,
        "outside_source": "records",
    }
    assert found.summary.select(expected.keys()).row(0, named=True) == pytest.approx(expected)


def test_profiles_trends_and_flows(found):
    leaves = found.profiles.filter(level=0).select("group", "papers", "share", "specialisation")
    assert leaves.rows()[:3] == [("A", 2, 1, 2), ("B", 1, 0.5, 1), ("B", 1, 0.5, 1)]
    assert found.trends.filter(group="B").rows() == [
        ("B", 2000, 1, 0),
        ("B", 2001, 0, None),
        ("B", 2002, 1, 0),
    ]
    assert found.flows.rows() == [
        ("A", "A", 2, 1),
        ("A", "B", 1, 0),
        ("B", "A", 1, 3),
        ("B", "B", 2, 1),
    ]


def test_absent_people_are_not_tested_against_a_control_of_authors(found):
    test = found.tests.filter(group="A", measure="papers_per_person")
    assert test.select("value", "control_value", "compared").row(0) == (2, 1, 2)


def test_cited_works_can_make_an_author_cluster(roster):
    study = make_study(PAPERS, ["Cole, Cy"])
    for cited_works, expected in ((False, (2, 0)), (True, (3, 1))):
        summary = study.groups(roster, cited_works=cited_works).summary.filter(group="B")
        assert summary.select("papers_per_person", "share_in_clusters").row(0) == expected


def control_of(found):
    return found.people.filter(group="Control sample")["name"].to_list()


def test_the_control_is_seeded_and_outside_the_groups(tmp_path):
    study = make_study([Paper(person(n)) for n in range(300)])
    roster = write_roster(tmp_path / "r.csv", [("G", person(n)) for n in range(150)])
    first, again, other = (
        control_of(study.groups(roster, control_size=40, seed=s)) for s in (1, 1, 2)
    )
    assert first == again != other
    assert len(set(first)) == 40
    assert set(first) <= {person(n) for n in range(150, 300)}
    assert len(control_of(study.groups(roster))) == 150


def test_a_supplied_population_in_any_order(tmp_path, roster):
    study = make_study(PAPERS, ["Cole, Cy"])
    names = [("Dunn, Di",), ("Ames, Ada",), *((person(n),) for n in range(9))]
    one, other = (write_roster(tmp_path / f"{s}.csv", names[::s], ["name"]) for s in (1, -1))
    draws = [study.groups(roster, population=p, control_size=4) for p in (one, other)]
    assert control_of(draws[0]) == control_of(draws[1])
    found = study.groups(roster, population=one)
    assert found.summary.select("persons", "share_authors").row(-1) == (10, 0.1)
    assert found.tests.filter(group="A", measure="papers_per_person")["compared"].item() == 3
    assert any("from the people in 1.csv" in note for note in found.notes)


def test_a_real_difference_is_found_and_none_is_invented(tmp_path):
    papers = [Paper(person(n), outside=n % 10 + 20 * (n < 30)) for n in range(160)]
    rows = [("Strong" if n < 30 else "Usual", person(n)) for n in range(60)]
    found = make_study(papers).groups(write_roster(tmp_path / "r.csv", rows))
    assert found.tests.filter(measure="mncs")["p_adjusted"].to_list() == [2 / 5000, 1]
    low, mncs, high = found.summary.select("mncs_low", "mncs", "mncs_high").row(0)
    assert mncs == pytest.approx(24.5 / 8.25)
    assert 2.7 < low < mncs < high < 3.2


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(papers=collections(most=30))
def test_groups_agree_with_the_oracle(tmp_path, papers):
    groups = {"A": [person(n) for n in range(5)], "B": [person(n) for n in (4, 7, 99)]}
    rows = [(group, name) for group, names in groups.items() for name in names]
    found = make_study(papers).groups(write_roster(tmp_path / "r.csv", rows))
    owned = {
        group: [i for i, paper in enumerate(papers) if set(paper.byline) & set(names)]
        for group, names in groups.items()
    }
    for group, names in groups.items():
        works = [[paper for paper in papers if name in paper.byline] for name in names]
        clusters = [Counter(p.cluster for p in own if p.cluster >= 0) for own in works]
        outside = [oracle.known(paper.outside for paper in own) for own in works]
        expected = oracle.portfolio(papers, owned[group]) | {
            "persons": len(names),
            "papers_per_person": oracle.mean([len(own) for own in works]),
            "share_authors": oracle.mean([bool(own) for own in works]),
            "share_in_clusters": oracle.mean([max(c.values(), default=0) > 1 for c in clusters]),
            "share_uncited": oracle.mean([sum(c) == 0 for c in outside if c]),
            "share_over_30": oracle.mean([sum(c) > 30 for c in outside if c]),
            "distinct_papers": len(owned[group]),
            "fractional_papers": sum(1 / len(p.byline) for own in works for p in own),
        }
        row = found.summary.filter(group=group).select(expected.keys()).row(0, named=True)
        assert row == pytest.approx(expected)
    flows = {(source, target): tuple(counts) for source, target, *counts in found.flows.rows()}
    for source, target in product(groups, repeat=2):
        pairs = list(product(owned[source], owned[target]))
        expected = (
            sum(i == j for i, j in pairs),
            sum(i != j and j in papers[i].cites for i, j in pairs),
        )
        assert flows.get((source, target), (0, 0)) == expected
