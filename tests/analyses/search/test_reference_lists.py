import pytest

import bibclust
from bibclust.analyses.search.reference_lists import readings
from bibclust.errors import InputError
from support.searchable import found

QUILL = "Quill, A. (1961). Merge sorting on magnetic tape. Journal of Drums, 4(2), 17-29."
NIB = "Nib, E. (1980). Spectra of cold iron. Iron Letters, 12, 301-305."
RECORDS = """id,title,authors,year,venue,doi,references
a,Polyphase merging,"Plume, Cora",1990,Tape Review,,"Quill A, 1961, J DRUMS, V4, P17"
b,Oscillating sorts,"Öster, Dag",1991,Tape Review,,"Quill A, 1961, J DRUMS, V4, P17; 10.5555/iron"
c,Warm iron revisited,"Reed, Ida",1992,Iron Letters,10.5555/warm,10.5555/iron
d,Rust in the long run,"Slate, Jon",1995,Iron Letters,,c
"""


@pytest.mark.parametrize(
    "text",
    [
        f"References\n{QUILL}\n{NIB}",
        f"[1] {QUILL}\n2. {NIB}",
        f"- {QUILL}\r\n\r\n- {NIB}\r\n",
        f"{QUILL}; {NIB}",
        f"{QUILL}\n{NIB}".replace("Journal ", "Journal\n    ").replace("E. ", "E.\n"),
    ],
)
def test_each_layout_gives_the_references(text):
    assert {QUILL, NIB} <= {stretch for reading in readings(text) for stretch in reading}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "records.csv"
    path.write_text(RECORDS, "utf-8")
    return bibclust.run(path)


def keys(project, *query, **options):
    return project.documents["key"][found(project, *query, **options)].to_list()


def test_a_reference_in_another_style_finds_those_that_cite_the_work(project):
    assert keys(project, references=f"{QUILL}\n{NIB}") == ["a", "b"]
    assert keys(project, references=f"{QUILL}\nhttps://doi.org/10.5555/IRON")[0] == "b"


def test_a_list_of_dois(project):
    assert sorted(keys(project, references="10.5555/iron\n10.5555/none")) == ["b", "c"]


def test_a_reference_to_a_record_finds_it_and_its_citers(project):
    reference = "I. Reed, “Warm iron revisited,” Iron Letters, 1992."
    assert sorted(keys(project, references=reference)) == ["c", "d"]


def test_a_pasted_list_counts_by_references_and_by_words(project):
    assert sorted(keys(project, f"{QUILL}\n{NIB}")) == ["a", "b", "c"]


@pytest.mark.parametrize("text", [NIB, "nothing of the kind"])
def test_unknown_references_get_advice(project, text):
    with pytest.raises(InputError, match="None of these references"):
        project.search(references=text)
