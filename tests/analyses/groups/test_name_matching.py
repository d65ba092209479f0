import pytest

from bibclust.errors import InputError
from support.studies import Paper, make_study, write_roster

AUTHORS = [
    "Varga, Ilona",
    "Varga, Imre",
    "Varga, I.",
    "Müller, José",
    "Tanaka, K",
    "Chen, Wei",
    "Chen, Wei #2",
    "Okafor, Benjamin",
    "van der Meer, Els",
    "Иванова, Ольга",
    "Reed, M. Lena",
]
ORCID = "0000-0001-0000-0001"
HEADER = "group", "name", "orcid", "author_id", "affiliation"


@pytest.fixture(scope="module")
def study():
    papers = [Paper(name) for name in AUTHORS]
    papers[5] = Paper(AUTHORS[5], addresses=[(1, "EMA", "GB")])
    papers[6] = Paper(AUTHORS[6], addresses=[(1, "Univ Elmford", "GB")])
    return make_study(
        papers, ["Quill, Una"], orcids={"Chen, Wei": ORCID}, ids={"Varga, Imre": ["openalex:A77"]}
    )


def match(study, tmp_path, *people, **options):
    rows = [("G", *person, *[""] * (4 - len(person))) for person in people]
    return study.groups(write_roster(tmp_path / "roster.csv", rows, HEADER), **options)


@pytest.mark.parametrize(
    ("person", "status", "taken", "others"),
    [
        (["Ilona Varga"], "matched", [0], [2]),
        (["Dr. Jose Muller"], "matched", [3], []),
        (["Assoc. Prof. Dr.-Ing. Jose Muller, FBA, OBE"], "matched", [3], []),
        (["Jose Muller MD"], "matched", [3], []),
        (["Wei Chen", "", "", "Elmford Marine Academy"], "matched", [5], [6]),
        (["Lena Reed"], "absent", [], [10]),
        (["MUELLER J"], "matched", [3], []),
        (["Müller José"], "matched", [3], []),
        (["Keiko Tanaka"], "matched", [4], []),
        (["Els van der Meer"], "matched", [8], []),
        (["Ольга Иванова"], "matched", [9], []),
        (["Varga, I."], "ambiguous", [], [0, 1, 2]),
        (["Wei Chen"], "ambiguous", [], [5, 6]),
        (["Ben Okafor"], "ambiguous", [], [7]),
        (["Tanaka Keiko"], "ambiguous", [], [4]),
        (["Wei Chen-Smith", ORCID], "matched", [5], [6]),
        (["Wei Chen", "0000-0002-0000-0002"], "matched", [6], []),
        (["Wei Chen", "", "", "University of Elmford"], "matched", [6], [5]),
        (["Varga, I.", "", "1; 2"], "matched", [1, 2], [0]),
        (["Varga, I.", "", "https://openalex.org/A77"], "matched", [1], [0, 2]),
        (["Keiko Tanaka", "", "3"], "ambiguous", [], [3, 4]),
        (["Hiro Tanaka"], "absent", [], []),
        (["Benjamin Okafro"], "absent", [], [7]),
        (["Okafor"], "absent", [], [7]),
        (["Una Quill"], "absent", [], []),
        (["???"], "absent", [], []),
    ],
)
def test_each_name_is_accounted_for(study, tmp_path, person, status, taken, others):
    found = match(study, tmp_path, person, control_size=0)
    assert found.matches.select("status", "author_ids").rows() == [(status, taken)]
    assert found.candidates.filter(is_taken=False)["author_id"].to_list() == others
    assert found.summary.select("persons", "distinct_papers").rows() == [(1, len(taken))]


def test_a_person_typed_in_both_orders_is_one_person(study, tmp_path):
    found = match(study, tmp_path, ["José Müller"], ["Müller José"], control_size=0)
    assert found.matches["status"].to_list() == ["matched", "matched"]
    assert found.summary["persons"].to_list() == [1]


def test_a_father_and_a_son_are_not_one_person(study, tmp_path):
    found = match(study, tmp_path, ["José Müller Jr"], ["José Müller Sr"], control_size=0)
    assert found.matches["status"].to_list() == ["ambiguous", "ambiguous"]


def test_two_people_cannot_both_be_one_author(study, tmp_path):
    matches = match(study, tmp_path, ["Keiko Tanaka"], ["Kenji Tanaka"]).matches
    assert matches["status"].to_list() == ["ambiguous"] * 2
    assert "also fits Kenji Tanaka" in matches["how"][0]


def test_one_person_spelt_twice_counts_once(study, tmp_path):
    found = match(study, tmp_path, ["Keiko Tanaka"], ["Tanaka, K."])
    assert found.matches["status"].to_list() == ["matched"] * 2
    assert found.summary["persons"][0] == 1


def test_cited_authors_are_found_on_request(study, tmp_path):
    found = match(study, tmp_path, ["Una Quill"], cited_works=True)
    assert found.summary.select("papers_per_person", "distinct_papers").row(0) == (1, 0)


def test_an_author_id_that_does_not_exist(study, tmp_path):
    with pytest.raises(InputError, match=r"roster\.csv, line 2: there is no author 99"):
        match(study, tmp_path, ["Wei Chen", "", "99"])
