import polars as pl
import pytest

from bibclust.analyses.groups.institutions import fold_institutions
from bibclust.errors import InputError
from support.studies import Paper, make_study


def is_one(*spellings):
    rows = [(*spelling, None)[:3] for spelling in spellings]
    schema = dict.fromkeys(["institution", "country", "institution_id"], pl.String)
    return fold_institutions(pl.DataFrame(rows, schema, orient="row"))["unit"].n_unique() == 1


@pytest.mark.parametrize(
    "spellings",
    [
        [("Univ Calif Elmford", "US"), ("The University of California, Elmford", "US")],
        [("Elmford Inst Technol", "US"), ("ELMFORD INSTITUTE OF TECHNOLOGY", None)],
        [("Universität Tannau", "DE"), ("Tannau University", "DE"), ("Univ. of Tannau", "DE")],
        [
            ("Elm Sch Econ & Polit Sci", "GB"),
            ("Elm School of Economics and Political Science", "GB"),
        ],
        [("Natl Res Ctr", "EG"), ("National Research Centre", "EG")],
        [("EIT", "US", "I1"), ("Elm Institute", "US", "I1"), ("Elm Inst", "US")],
    ],
)
def test_variants_are_folded(spellings):
    assert is_one(*spellings)


@pytest.mark.parametrize(
    "spellings",
    [
        [("Elmford University", "US"), ("University of Elmford", "US")],
        [("Northern University", "US"), ("Northern University", "CN")],
        [("Elm College", "US", "I1"), ("Elm College", "US", "I2")],
        [("Elm University", "GB"), ("Elm State University", "GB")],
    ],
)
def test_different_institutions_stay_apart(spellings):
    assert not is_one(*spellings)


ELM, OAK, ASH = ("Elm University", "GB"), ("Oak College", "US"), ("Ash Institute", "US")
PAPERS = [
    Paper("Ada; Bo", addresses=[(1, *ELM), (2, *ELM), (2, *OAK)]),
    Paper("Ada", addresses=[(1, "Univ Elm", "GB"), (None, *ELM)]),
    Paper("Ada", addresses=[(1, *ASH)]),
    Paper("Cy; Di", addresses=[(None, *ELM)]),
    Paper("Eve; Flo", addresses=[(None, *ELM), (None, *OAK)]),
]


def test_an_institution_has_the_papers_that_give_its_address():
    found = make_study(PAPERS).groups(by="institutions", top=2)
    columns = "group", "persons", "distinct_papers", "fractional_papers"
    assert found.summary.select(columns).rows() == [
        ("Elm University", 4, 4, 0.75 + 1 + 1 + 0.5),
        ("Oak College", 1, 2, 0.25 + 0.5),
        ("Control sample", 2, 1, 1),
    ]
    assert found.spellings.filter(group="Elm University")["spelling"].to_list() == [
        "Elm University",
        "Univ Elm",
    ]
    assert any("which author has which address: 1." in note for note in found.notes)


def test_countries():
    summary = make_study(PAPERS).groups(by="countries", control_size=0).summary
    assert summary["distinct_papers"].to_list() == [4, 3]
    assert summary["group"].to_list() == ["United Kingdom", "United States"]


def test_namesakes_get_different_names():
    papers = [Paper("Ada", addresses=[(1, "Elm College", "GB"), (1, "Elm College", "US")])]
    groups = make_study(papers).comparison().summary["group"]
    assert groups.to_list() == ["Elm College (GB)", "Elm College (US)"]


@pytest.mark.parametrize("papers", [[], [Paper("Ada")]])
def test_without_addresses(papers):
    study = make_study(papers)
    assert study.comparison().summary.is_empty()
    assert "name no institutions" in study.comparison().notes[0]
    with pytest.raises(InputError, match="name no countries"):
        study.groups(by="countries")
