"""Exports that have been through a spreadsheet, an editor or a web page."""

import unicodedata

import pytest

from bibclust.errors import InputError
from bibclust.ingest.readers import read
from support import exports

PAPERS = exports.three_papers()


def test_the_report_names_the_encoding_and_shows_a_guess(batch_from):
    text = "id,title,references\n1,Müller on moss,2\n2,Peña on rust,1\n"
    (sure,), (guessed,) = (batch_from(text.encode(code)).files for code in ("utf-8", "cp1252"))
    assert (sure.encoding, sure.advice) == ("UTF-8", ())
    assert guessed.encoding == "Windows-1252"
    assert "Windows-1252: Müller, Peña. If such words look wrong" in guessed.advice[0]


@pytest.mark.parametrize("write", [exports.wos_text, exports.table_csv, exports.ris])
def test_accents_are_composed(write, batch_from):
    clean = batch_from(write(PAPERS))
    resaved = batch_from(unicodedata.normalize("NFD", write(PAPERS).decode()))
    assert resaved.records.equals(clean.records)
    assert resaved.authors.equals(clean.authors)


@pytest.mark.parametrize("typed", [(" ", "\xa0"), ("  - ", "  – ")])
@pytest.mark.parametrize(
    "write", [exports.ris, exports.scopus_ris, exports.medline, exports.wos_bibtex]
)
def test_spaces_and_dashes_from_a_web_page_or_word_processor(write, typed, batch_from):
    clean, resaved = batch_from(write(PAPERS)), batch_from(write(PAPERS).decode().replace(*typed))
    for table in "records", "authors", "affiliations", "references":
        assert getattr(resaved, table).equals(getattr(clean, table))


def test_ris_whose_tags_cannot_be_read_is_refused_and_not_taken_for_empty(batch_from):
    with pytest.raises(InputError, match="known format"):
        batch_from(exports.ris(PAPERS).decode().replace("  - ", " – "))


@pytest.mark.parametrize("date", ["JAN 2020", "Jan-20", "01/01/20", "2020-01-01 00:00:00"])
def test_an_early_access_date(date, batch_from):
    assert batch_from(f"PT\tTI\tPY\tEA\nJ\tMoss\t\t{date}\n").records["year"][0] == 2020


@pytest.mark.parametrize(
    ("rows", "cited"),
    [
        ("7,A,\n8,B,7\n9,C,007; 008", ["7", "7", "8"]),
        ("007,A,\n008,B,7\n009,C,007; 008", ["007", "007", "008"]),
        ("7,A,\n07,B,7\n9,C,07; 007", ["7", "07", "007"]),
    ],
)
def test_references_reach_ids_that_have_lost_their_zeros(rows, cited, batch_from):
    assert batch_from(f"id,title,references\n{rows}").references["text"].to_list() == cited


def test_rounded_ids_join_nothing(batch_from):
    table = batch_from("id,title\n1.23457E+11,Moss\n1.23457E+11,Rust\n")
    assert table.records["key"].to_list() == [None, None]
    links = batch_from("citing,cited\n1.23457E+11,1\n2,#REF!\n3,NA\n2,1\n")
    assert links.links.rows() == [("2", "1")]
    assert [problem.line for problem in links.files[0].problems] == [2, 3, 4]


def test_a_cell_that_a_spreadsheet_has_cut_is_reported(batch_from):
    rows = [["title", "references"], ["Moss", "é" * 32_767], ["Rust", "é" * 20_000]]
    (problem,) = batch_from(exports.workbook(A=rows)).files[0].problems
    assert (problem.line, "cut a long cell" in problem.reason) == (2, True)


def test_records_with_a_source_and_a_target_are_no_edge_list(batch_from):
    assert batch_from("title,source,target\nMoss,Scopus,Walls\n").records["title"][0] == "Moss"


def test_a_download_called_citation_is_no_note(tmp_path):
    (tmp_path / "citation.ris").write_bytes(exports.ris(PAPERS))
    (tmp_path / "CITATION.bib").write_bytes(exports.bibtex(PAPERS))
    assert [file.records for file in read([tmp_path]).files] == [0, 3]


def test_a_sheet_that_is_not_read_is_reported(batch_from):
    book = exports.workbook(A=[["title"], ["Moss"]], More=[["Rust"]], Empty=[])
    assert [(file.name, file.format) for file in batch_from(book).files] == [
        ("export.dat (sheet A)", "table"),
        ("export.dat (sheet More)", None),
    ]
