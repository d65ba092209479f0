import itertools

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bibclust.names import matches, parse

FORMS = {
    ("lovelace", "a b", None): [
        "Lovelace AB",
        "LOVELACE AB",
        "LOVELACE, AB",
        "Lovelace A.B.",
        "Lovelace A. B.",
        "Lovelace A.-B.",
        "Lovelace, A.B",
        "A. B. Lovelace",
        "A.B.Lovelace",
        "AB Lovelace",
        " Lovelace ,\u00a0A  B ",
    ],
    ("lovelace", "ada", None): [
        "Ada Lovelace",
        "Lovelace, Ada (5550001)",
        "LOVELACE Ada",
        "Ada LOVELACE",
        "ada lovelace",
        "Prof. Dr. Ada Lovelace",
        "Professor Emerita Ada Lovelace, PhD, MSc",
        "Lovelace, Dr Ada",
        "Dr.Ada Lovelace <ada@example.org>",
        "12. Lady Ada Lovelace",
        'Ada "Addie" Lovelace',
    ],
    ("lovelace", "a b c d", None): ["Lovelace ABCD", "Lovelace, ABCD"],
    ("van den bussche", "jan", None): [
        "Van den Bussche, Jan",
        "Jan Van den Bussche",
        "Bussche, Jan van den",
    ],
    ("van den bussche", "j", None): ["Van den Bussche J.", "VAN DEN BUSSCHE J"],
    ("quill", "john", "jr"): [
        "Quill, John, Jr.",
        "Quill Jr., John",
        "John Quill, Jr",
        "Quill, Jr., John",
        "QUILL, JOHN, JR",
    ],
    ("quill", "j e", "ii"): ["J. E. Quill II", "Quill, J.E., II"],
    ("quill", "john", "ii"): ["John Quill II", "Quill, John II", "Quill II, John"],
    ("quill", "i i", None): ["Quill II", "Quill, II"],
    ("van quill", "i i", None): ["Van Quill II"],
    ("lord", "a", None): ["Lord A", "Lord, A.", "A. Lord"],
    ("bureau", "ada", None): ["Ada Bureau", "Bureau, Ada"],
    ("quill", "j r", None): ["Quill JR", "QUILL, JR"],
    ("wang", "wei", "0002"): ["Wei Wang 0002"],
    ("wang", "di", None): ["Di Wang", "Wang, Di"],
    ("li", "x", None): ["Li X", "LI X", "X. Li", "X LI"],
    ("oquill", "sean", None): ["O’Quill, Seán", "Sean O'Quill"],
    ("王", "伟明", None): ["王伟明", "王 伟明", "王，伟明"],
    ("иванов", "и п", None): ["Иванов И.П.", "И. П. Иванов"],
    ("quill study group", "", None): ["Quill Study Group", "*QUILL STUDY GROUP"],
    ("plato", "", None): ["Plato"],
    (None, None, None): ["[Anonymous]", "Anon.", "[No author name available]", "", "-", None],
}


@pytest.mark.parametrize(("parts", "spellings"), FORMS.items())
def test_spellings_of_one_name_parse_alike(parts, spellings):
    parsed = parse(pl.Series(spellings)).rows()
    assert dict(zip(spellings, parsed, strict=True)) == dict.fromkeys(spellings, parts)


def match(one, other):
    return matches(parse(pl.Series([one])), parse(pl.Series([other])))


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Börger, Egon", "Boerger, Egon", True),
        ("Borger, Egon", "Boerger, E.", False),
        ("VANDENBUSSCHE J", "Van den Bussche, J.", True),
        ("Bussche, J.", "Van den Bussche, Jan", False),
        ("Wang, Xiao-Ming", "Xiaoming Wang", True),
        ("WANG, WEI", "Wang, Wei", True),
        ("Wang XM", "Wang, Xiaoming", False),
        ("Quill, Ada C.", "Quill, A. B. C.", False),
        ("Quill, Chris", "Quill, Christopher J.", False),
        ("Quill, Bill", "Quill, William", False),
        ("Pardo-Lezama, Jesús M.", "Pardo, Jesús", False),
        ("Pardo-Lezama, Jesús M.", "Jesús María Pardo Lezama", False),
        ("Pardo Lezama, Jesús", "Lezama, J.P.", False),
        ("Pardo, Jesús", "Lezama, Jesús Pardo", False),
        ("Pardo, María del Mar", "Pardo, M.M.", False),
    ],
)
def test_names_that_can_be_one_person(one, other, is_same):
    assert match(one, other)["is_same"].to_list() == [is_same]
    assert match(other, one)["is_same"].to_list() == [is_same]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Quill, John", "Quill, James"),
        ("Quill, J. A.", "Quill, John B."),
        ("Quill, A. B. C.", "Quill, A. C. B."),
        ("Quill, John, Jr.", "Quill, John, Sr."),
        ("Pardo-Lezama, J.", "Pardo-Ortiz, J."),
        ("Pardo-Lezama, J.", "Ortiz-Lezama, J."),
        ("Xue, Li", "Xu, Li"),
        ("Wang, Yi", "Wang, Ying"),
        ("Gao, Jian", "Gao, Jianbo"),
        ("王伟", "王伟明"),
        ("Quill", "Quill, J."),
        ("[Anonymous]", "[Anonymous]"),
    ],
)
def test_names_that_cannot(one, other):
    assert match(one, other).is_empty()
    assert match(other, one).is_empty()


def test_a_crowd_with_one_first_name_still_matches_itself_and_its_initial():
    middles = ["".join(letters) for letters in itertools.product("bcdfghk", repeat=3)]
    names = parse(pl.Series(["Wang, W.", *(f"Wang, Wei {middle}" for middle in middles)]))
    others = range(1, len(middles) + 1)
    expected = {(0, 0)} | {pair for i in others for pair in [(0, i), (i, 0), (i, i)]}
    assert set(matches(names, names).select("left", "right").rows()) == expected


@settings(max_examples=40)
@given(st.lists(st.text("AaBbeöJr王 ,.-()*'1", max_size=12), max_size=8))
def test_matching_is_symmetric_and_every_name_matches_itself(spellings):
    names = parse(pl.Series(spellings, dtype=pl.String))
    pairs = set(matches(names, names.clone()).select("left", "right").rows())
    assert pairs == {(right, left) for left, right in pairs}
    assert {left for left, right in pairs if left == right} == set(
        names["surname"].is_not_null().arg_true()
    )
