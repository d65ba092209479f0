"""What is particular to each format."""

import json
from dataclasses import replace

import polars as pl
import pytest

from bibclust.ingest.doi import clean_doi
from support import exports

PAPERS = exports.three_papers()
SICI = "10.5555/(sici)1097-0000(199009)41:6<391::aid-x1>3.0.co;2-9"


def test_dois_are_cleaned():
    written = [
        "https://doi.org/10.5555/A%2FB.",
        "(doi: 10.5555/a(1)b)",
        f"DOI {SICI.upper()}",
        "10.5",
    ]
    cleaned = pl.DataFrame({"text": written}).select(clean_doi(pl.col("text")))
    assert cleaned["text"].to_list() == ["10.5555/a/b", "10.5555/a(1)b", SICI, None]


def test_wos_ids_reach_the_right_byline(batch_from):
    batch = batch_from(
        "PT J\nAF Li, Xin\n   Li, Xiao\n   Boerner, Ute\n   Ng, T.\nTI Moss\n"
        "OI Li, Xiao/0000-0002-0000-0002; Börner, Dr. Ute\n   Maria/0000-0002-0000-0003; "
        "Li, X/0000-0002-0000-0009; Ng, Tam/0000-0002-0000-0004; Ng, Tia/0000-0002-0000-0005\n"
        "RI Xin, Li/AB-1234-2010\nER\n"
    )
    assert batch.authors["ids"].to_list() == [
        ["rid:AB-1234-2010"],
        ["orcid:0000-0002-0000-0002"],
        ["orcid:0000-0002-0000-0003"],
        [],
    ]


def test_old_wos_addresses_have_a_position_only_for_the_reprint_author(batch_from):
    batch = batch_from(
        "PT J\nAU ROY, B\n   LIND, A\nC1 OAK COLL,ELMTON,MA 01000.\n"
        "RP LIND, A (reprint author), UNIV TARN,DEPT BOT,TARN,SCOTLAND.\nUT ISI:1\nER\n"
    )
    placed = batch.affiliations.select("position", "institution", "country")
    assert placed.rows() == [(None, "OAK COLL", "US"), (2, "UNIV TARN", "GB")]
    assert batch.records["key"][0] == "WOS:1"


@pytest.mark.parametrize("write", [exports.wos_text, exports.scopus_csv])
def test_a_paper_with_thousands_of_authors(write, batch_from):
    names = ["".join(chr(97 + int(digit)) for digit in f"{at:04}").title() for at in range(3000)]
    people = [
        exports.Person(name, "Ann", at, f"University {at % 200}") for at, name in enumerate(names)
    ]
    batch = batch_from(write([replace(PAPERS[0], authors=people)]))
    assert batch.authors["ids"].list.len().to_list() == [1] * 3000
    assert batch.affiliations["institution"].to_list() == [person.institution for person in people]


def test_joined_wos_exports_and_semicolons_in_dois(batch_from):
    assert len(batch_from(exports.wos_text(PAPERS) * 2).records) == 6
    cited = [f"Roy B, 1990, J MOSS, V41, P391, DOI {SICI}", "Lind A, 1991, STONE WALLS"]
    assert (
        batch_from(f"PT\tTI\tPY\tCR\nJ\tMoss\t2000\t{'; '.join(cited)}\n")
        .references["text"]
        .to_list()
        == cited
    )


@pytest.mark.parametrize(
    "references",
    [
        [
            "Roy, B., Lind, A., Moss; a survey (1990) J Moss, 4. , Oakhaven; Elm Press",
            f"(1991) Stone walls, , DOI {SICI}",
            "http://example.org/undated",
        ],
        [
            "Roy B., Lind A., Moss; a survey, J Moss, 4, pp. 1-9, (1990)",
            "An Undated Report",
            "van der Wyk P., Walls, (1991)",
        ],
        [
            "Roy B.C.; Tseng M-L; Rahmawati; van der Wyk P., Moss, J Moss, 4, pp. 1-9, (1990)",
            "Lind A., An undated report",
            "Quill, Marta; Lind, Åse, Walls, (1991)",
        ],
    ],
    ids=["2022", "2023", "2025"],
)
def test_scopus_reference_grammars(references, batch_from):
    row = {
        "Title": "Moss",
        "References": "; ".join([*references, "undefined, (2020)"]),
        "EID": "2-s2.0-1",
    }
    batch = batch_from(exports.delimited([row]))
    is_newest = references[0].startswith("Roy B.C.;")
    assert batch.references["text"].to_list() == [
        r.replace(";", ",") if is_newest else r for r in references
    ]
    assert "undefined" in batch.files[0].problems[0].reason


def test_old_scopus_authors_and_rows_with_a_cell_too_many(batch_from):
    batch = batch_from(
        "Authors,Author(s) ID,Title,Funding Text 1,References,EID\n"
        '"Roy Jr., B.C., van Wyk, P.-J., Li, X.",1;2;3;,A,B,C,"Li, X., (1990) Walls",2-s2.0-1\n'
        "[No author name available],,Rust,One,,2-s2.0-2\n"
    )
    assert batch.authors.select("name", "ids").rows() == [
        ("Roy Jr., B.C.", ["scopus:1"]),
        ("van Wyk, P.-J.", ["scopus:2"]),
        ("Li, X.", ["scopus:3"]),
    ]
    assert batch.records["key"].to_list() == ["2-s2.0-1", "2-s2.0-2"]
    assert batch.references["text"].to_list() == ["Li, X., (1990) Walls"]


def test_openalex_topics_and_placeholders(batch_from):
    work = exports.openalex_work(PAPERS[0])
    nobody = {"id": "https://openalex.org/A9999999999", "display_name": "NULL AUTHOR_ID"}
    work["authorships"][0] |= {"author": nobody, "raw_author_name": "S. Ødegård"}
    batch = batch_from(json.dumps(work | {"cited_by_count": float("nan")}))
    assert batch.authors.select("name", "ids").row(0) == ("S. Ødegård", [])
    assert batch.categories.rows() == [
        (0, "openalex", "T1", ["Life Sciences", "Biology", "Botany", "Lichens"], 0.5)
    ]


def test_the_institution_is_picked_from_the_address(batch_from):
    addresses = [
        "Dept of Botany, Oak University, Elmton, Ohio",
        "Moss Works, Inc., Tarn, UK. a@b.org",
        "Fern Code, Co., Ltd, Kawa, Japan",
        "Inc., Lund, Sweden",
    ]
    batch = batch_from(exports.delimited([{"title": "Moss", "affiliations": "; ".join(addresses)}]))
    assert batch.affiliations.select("institution", "country").rows() == [
        ("Oak University", "US"),
        ("Moss Works Inc.", "GB"),
        ("Fern Code Co. Ltd", "JP"),
        (None, "SE"),
    ]


def test_the_lens_placeholder_is_no_author(batch_from):
    batch = batch_from("Lens ID,Title,Author/s\n000-000-000-000-001,Moss,null null; null Roy\n")
    assert batch.authors.select("position", "name").rows() == [(1, "Roy")]


def test_structured_references_describe_the_cited_work(batch_from):
    cited = batch_from(exports.dimensions_csv(PAPERS)).cited_works.row(0)
    assert cited == (
        "pub.1",
        PAPERS[0].doi,
        "Ødegård, Solveig",
        2001,
        None,
        PAPERS[0].venue,
        "21",
        "11",
    )
    reference = {"author": "Roy", "year": "1990", "journal-title": "J Moss", "volume": "4"}
    batch = batch_from(json.dumps({"DOI": "10.5555/a", "reference": [reference]}))
    assert batch.references.rows() == [(0, "free", "Roy, 1990, J Moss, 4")]
    assert batch.cited_works.select("text", "venue").rows() == [("Roy, 1990, J Moss, 4", "J Moss")]


def test_bibtex_as_people_write_it(batch_from):
    batch = batch_from(
        r"""@string{jm = "Journal of " # {Moss}}
% @article{old, title = {Commented out}}
@Book(a, TITLE = "The {DNA} of \emph{Fran\c{c}ais} -- 5\%", year = 1990, journal = jm # " B",
  author = {M{\"u}ller, J\'{\i}ri and {Moss and Sons} and S{\o}ren {\L}ada and others})
@misc{b, title={One}}@misc{c, title={Two = {b}, c}}"""
    )
    assert batch.records.select("line", "title", "year", "venue", "type").rows() == [
        (3, "The DNA of Français – 5%", 1990, "Journal of Moss B", "book"),
        (5, "One", None, None, "other"),
        (5, "Two = b, c", None, None, "other"),
    ]
    assert batch.authors["name"].to_list() == ["Müller, Jíri", "Moss and Sons", "Søren Łada"]
    assert batch.files[0].problems == ()


def test_one_library_may_hold_records_of_several_databases(batch_from):
    batch = batch_from(
        exports.wos_ris(PAPERS[:1]) + exports.scopus_ris(PAPERS[1:2]) + exports.ris(PAPERS[2:])
    )
    assert batch.records.select("source", "year").rows() == [
        ("wos", 2001),
        ("scopus", 2005),
        ("ris", 2010),
    ]
    assert (batch.files[0].format, batch.files[0].references) == ("RIS", 1)


def test_smart_links_run_from_the_later_paper(batch_from):
    text = ".I 1\n.T\nA\n.B\nCACM June, 1960\n.C\n3.74, 5\n.X\n2\t5\t1\n"
    text += ".I 2\n.T\nB\n.B\nCACM May, 1960\n.X\n1\t5\t2\n"
    batch = batch_from(text)
    assert batch.references.rows() == [(0, "id", "2")]
    assert batch.categories["path"].to_list() == [["3", "3.7", "3.74"], ["5"]]
    assert batch_from(text + "2\t9\t2\n").references.is_empty()  # counts, as in CISI


@pytest.mark.parametrize(
    ("cell", "references"),
    [
        (
            f"12.0; https://doi.org/{SICI.upper()}; Roy B. J Moss 1998;35(2):47",
            ["12", SICI, "Roy B. J Moss 1998;35(2):47"],
        ),
        ("p1, p2", ["p1", "p2"]),
        ("['p1', 'https://openalex.org/W2']", ["p1", "W2"]),
        ("Roy B, 1990, J MOSS", ["Roy B, 1990, J MOSS"]),
    ],
)
def test_references_in_a_plain_table(cell, references, batch_from):
    batch = batch_from(exports.delimited([{"id": "a", "references": cell}]))
    assert batch.references["text"].to_list() == references


def test_a_plain_table_reports_what_it_cannot_read(batch_from):
    batch = batch_from(
        "id;Title;Year;Times cited\n1;Moss;1/3/19;1.234\n2;Rust;2019,0;lots\nTotal;;;1234\n"
    )
    assert batch.records.select("year", "times_cited").rows() == [(None, 1234), (2019, None)]
    assert [problem.line for problem in batch.files[0].problems] == [2, 3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "% konect\n02 1 \n3 1 \n",
        "02 ==> 1\n3 ==> 1",
        "02,1,0.5\n\n3,1,1\n",
        "cited citing\n1 02\n1 3\n",
        "Cited;Citing\n1;02\n1.0;3",
    ],
)
def test_edge_lists(text, batch_from):
    assert batch_from(text).links.rows() == [("02", "1"), ("3", "1")]


def test_a_hash_inside_a_bibtex_value_is_text(batch_from):
    batch = batch_from(
        "@misc{a, title = {The {C}# language}, abstract = {{A}# " + "b" * 20_000 + "}}"
    )
    assert batch.records["title"][0] == "The C# language"
    assert len(batch.records["abstract"][0]) == 20_003
