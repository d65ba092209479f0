import pytest

import bibclust
from bibclust.errors import InputError
from support.studies import Paper, make_study, write_roster

PAPERS = [
    Paper("Varga, Ilona", addresses=[(1, "Elm College", "GB")]),
    Paper("Varga, Imre; Varga, Ilona"),
    Paper("Tanaka, Keiko"),
]
ROSTER = [("A", "Varga, I."), ("B", "Varga, I."), ("B", "Keiko Tanaka")]


@pytest.fixture
def study(tmp_path):
    return make_study(PAPERS, folder=tmp_path / "project")


@pytest.fixture
def roster(tmp_path):
    return write_roster(tmp_path / "staff.csv", ROSTER)


def test_institutions_are_compared_until_something_else_is(study, roster):
    assert (study.comparisons, study.comparison().name) == ([], "institutions")
    study.groups(by="countries")
    expected = study.groups(roster, control_size=1, seed=3).summary
    roster.unlink()
    again = bibclust.load(study.path)
    assert again.comparisons == ["countries", "staff"]
    assert again.comparison().summary.equals(expected)
    assert again.comparison("countries").summary["group"][0] == "United Kingdom"
    again.remove_comparison("staff")
    assert again.comparison().name == "countries"
    with pytest.raises(InputError, match="no comparison 'staff'"):
        again.comparison("staff")


def test_a_new_roster_replaces_its_namesake(study, roster):
    study.groups(roster)
    study.groups(write_roster(roster, ROSTER[2:]))
    assert study.comparisons == ["staff"]
    assert study.record_groups().rows() == [(2, "B")]


def test_settling_a_name(study, roster):
    def outcome():
        return bibclust.load(study.path).comparison().matches["author_ids"].to_list()[:2]

    study.groups(roster)
    study.settle("varga, i.", 0)
    assert outcome() == [[0], [0]]
    study.settle("Varga, I.", [0, 1], group="B")
    study.groups(roster)
    assert outcome() == [[0], [0, 1]]
    assert study.comparison().people["papers"].to_list()[:2] == [2, 2]
    study.settle("Varga, I.", [], group="A")
    study.settle("Varga, I.", None, group="B")
    assert study.comparison().matches["status"].to_list() == ["absent", "ambiguous", "matched"]


def test_choices_and_roster_ids_outlast_a_renumbering_of_authors(study, tmp_path):
    rows = [("A", "Varga, I.", ""), ("B", "I. Varga", 0)]
    study.groups(write_roster(tmp_path / "r.csv", rows, ("group", "name", "author_id")))
    study.settle("Varga, I.", 1)
    swapped = {
        name: table.with_columns(table["author_id"].replace({0: 1, 1: 0}))
        for name, table in [
            ("authors", study.corpus.authors),
            ("authorships", study.corpus.authorships),
        ]
    }
    swapped["authors"] = swapped["authors"].sort("author_id")
    study.store.update(lambda snapshot: (snapshot.changed(swapped), None))
    matches = study.comparison().matches.select("author", "author_ids")
    assert matches.rows() == [("Varga, Imre", [0]), ("Varga, Ilona", [1])]


def test_choices_and_roster_ids_outlast_add_and_corrections(tmp_path):
    def export(name, rows):
        return write_roster(tmp_path / name, rows, ("id", "title", "authors", "references"))

    first = [("a", "Lenses", "Abel, Una; Bell, Bo; Varga, Ilona", "")]
    first += [("b", "Mirrors", "Varga, Imre", "a"), ("c", "Fibres", "Cole, Una", "a")]
    later = [(f"d{n}", f"Prisms of kind {n}", "Varga, Imre", "b") for n in range(2)]
    project = bibclust.run(export("first.csv", first), tmp_path / "grown")
    ids = dict(project.authors.select("name", "author_id").rows())
    rows = [("A", "Varga, I.", ""), ("B", "I. Varga", ids["Varga, Ilona"])]
    project.groups(write_roster(tmp_path / "r.csv", rows, ("group", "name", "author_id")))
    project.settle("Varga, I.", ids["Varga, Imre"])
    project.merge_authors([ids["Abel, Una"], ids["Cole, Una"]])
    project.add(export("later.csv", later))
    found = bibclust.load(project.path).comparison()
    assert found.matches["author"].to_list() == ["Varga, Imre", "Varga, Ilona"]
    assert found.summary["distinct_papers"].to_list()[:2] == [3, 1]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda study, roster: study.groups(roster, by="countries"), "not both"),
        (lambda study, roster: study.groups(by="cities"), "institutions or countries"),
        (lambda study, roster: study.groups(by="countries", top=0), "--top"),
        (lambda study, roster: study.groups(roster, control_size=-1), "--control-size"),
        (lambda study, roster: study.settle("Nia Nobody", 0), "has no 'Nia Nobody'"),
        (lambda study, roster: study.settle("Varga, I.", 9), "no author 9"),
        (lambda study, roster: study.write_workbook("w.csv"), "must end in .xlsx"),
    ],
)
def test_a_mistake_changes_nothing(study, roster, act, message):
    before = study.groups(roster).summary
    with pytest.raises(InputError, match=message):
        act(study, roster)
    assert bibclust.load(study.path).comparison().summary.equals(before)


def test_a_guessed_code_page_is_named_with_words_to_check(study, roster):
    assert "Unicode" not in " ".join(study.groups(roster).notes)
    roster.write_bytes('group,name\nA,"Müller, Jürgen"\nA,"Peña, José"\n'.encode("cp1252"))
    study.groups(roster)
    note = bibclust.load(study.path).comparison().notes[0]
    assert "staff.csv: The file is not Unicode, and was read as Windows-1252: Müller" in note
