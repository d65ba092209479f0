"""Cut and broken files give a batch or a clear refusal, and never lose a record in silence."""

import pytest

from bibclust.errors import InputError
from support import exports

PAPERS = exports.three_papers()


@pytest.mark.parametrize(
    "write",
    [
        *(exports.wos_text, exports.wos_bibtex, exports.scopus_csv, exports.scopus_ris),
        *(exports.openalex_lines, exports.openalex_page, exports.crossref_json),
        *(exports.medline, exports.pubmed_xml, exports.bibtex, exports.table_csv),
    ],
)
def test_a_cut_in_the_last_record_is_reported_and_the_rest_is_read(write, batch_from):
    whole = write(PAPERS)
    cut = batch_from(whole[: whole.rindex(b"Mauerflechten") + 6])
    assert cut.records["title"][:2].to_list() == [paper.title for paper in PAPERS[:2]]
    assert [problem.line for problem in cut.files[0].problems] == [
        batch_from(whole).records["line"][2]
    ]


@pytest.mark.parametrize(
    ("write", "sound", "broken", "titles"),
    [
        (exports.openalex_lines, b'"publication_year": 2005', b'"publication_year" 2005', 2),
        (exports.openalex_page, b'"publication_year": 2005', b'"publication_year" 2005', 2),
        (exports.pubmed_xml, b"&amp;", b"&", 3),
        (exports.bibtex, b"a survey", b"{a survey", 3),
        (exports.wos_text, b"000002\nER", b"000002", 3),
        (exports.table_csv, b"2005,", b"2005,one,too,many,", 2),
    ],
)
def test_a_fault_in_the_middle_costs_one_record_at_most(write, sound, broken, titles, batch_from):
    batch = batch_from(write(PAPERS).replace(sound, broken))
    assert len(batch.records) == titles
    assert batch.records["title"][[0, -1]].to_list() == [PAPERS[0].title, PAPERS[2].title]
    assert [problem.line for problem in batch.files[0].problems] == [
        batch_from(write(PAPERS)).records["line"][1]
    ]


@pytest.mark.parametrize("write", [exports.table_xlsx, exports.table_parquet])
def test_a_cut_binary_file_is_refused(write, batch_from):
    with pytest.raises(InputError, match=r"export\.dat cannot be .* again"):
        batch_from(write(PAPERS)[:-40])


@pytest.mark.parametrize(
    ("write", "start"),
    [
        (exports.medline, b"PMID- 2"),
        (exports.smart, b".I 2"),
        (exports.ris, b"ER  - \n\nTY  - JOUR"),
        (exports.bibtex, b"\n@article"),
        (exports.pubmed_xml, b"<PubmedArticle>"),
    ],
)
def test_a_record_that_has_lost_its_start_is_reported(write, start, batch_from):
    assert batch_from(write(PAPERS).replace(start, b"", 1)).files[0].problems


def test_a_fault_that_ends_a_json_file_says_so(batch_from):
    batch = batch_from('[{"DOI": "10.5555/a"}, {"DOI" "10.5555/b"}, {"DOI": "10.5555/c"}]')
    assert batch.records["doi"].to_list() == ["10.5555/a"]
    assert "was read up to here" in batch.files[0].problems[0].reason
