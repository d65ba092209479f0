"""The same three papers, written in every format, are read as the same three papers."""

import polars as pl
import pytest

from bibclust.ingest.batch import SCHEMAS
from bibclust.ingest.readers import read
from support import exports

PAPERS = exports.three_papers()

# Each format's name, its key for the first paper, and what it cannot hold.
FORMATS = {
    "wos_text": ("Web of Science text", PAPERS[0].ut, ""),
    "wos_tab": ("Web of Science tab", PAPERS[0].ut, ""),
    "wos_excel": ("Web of Science Excel", PAPERS[0].ut, ""),
    "wos_bibtex": ("Web of Science BibTeX", PAPERS[0].ut, ""),
    "wos_ris": ("Web of Science RIS", PAPERS[0].ut, "references orcid positions"),
    "scopus_csv": ("Scopus CSV", PAPERS[0].eid, "orcid"),
    "scopus_bibtex": ("Scopus BibTeX", PAPERS[0].eid, "orcid positions"),
    "scopus_ris": ("Scopus RIS", PAPERS[0].eid, "orcid positions"),
    "openalex_lines": ("OpenAlex JSON", "W1", ""),
    "openalex_page": ("OpenAlex JSON", "W1", ""),
    "openalex_parquet": ("OpenAlex Parquet", "W1", ""),
    "openalex_csv": ("OpenAlex CSV", "W1", ""),
    "crossref_json": ("Crossref", None, "keywords"),
    "semantic_scholar_json": ("Semantic Scholar", f"{1:040x}", "keywords orcid affiliations"),
    "lens_csv": ("Lens", PAPERS[0].lens_id, "orcid affiliations"),
    "dimensions_csv": ("Dimensions", "pub.1", "orcid keywords"),
    "medline": ("PubMed MEDLINE", "pmid:1", "references times_cited"),
    "pubmed_xml": ("PubMed XML", "pmid:1", "times_cited"),
    "ris": ("RIS", None, "references times_cited orcid positions"),
    "bibtex": ("BibTeX", None, "references times_cited orcid affiliations"),
    "smart": (
        "SMART",
        "1",
        "doi venue volume first_page last_page type times_cited orcid affiliations",
    ),
    **dict.fromkeys(
        ["table_csv", "table_xlsx", "table_parquet"],
        ("table", "001", "volume first_page last_page type orcid affiliations"),
    ),
}


def of_record(table, row, *columns):
    return table.filter(row=row).select(columns).rows()


@pytest.mark.parametrize("write", exports.RECORD_WRITERS)
def test_every_format_gives_the_same_papers(write, batch_from):
    format, key, lacks = FORMATS[write.__name__]
    batch, lacks = batch_from(write(PAPERS)), lacks.split()
    for name, schema in SCHEMAS.items():
        assert getattr(batch, name).schema == pl.Schema(schema)
    (report,) = batch.files
    references = 0 if "references" in lacks else 3
    assert (report.format, report.records, report.references) == (format, 3, references)
    assert (report.problems, bool(report.advice)) == ((), not references)
    assert batch.records["key"][0] == key
    assert batch.records["row"].to_list() == [0, 1, 2]
    assert batch.records["line"].null_count() == 0
    for record, paper in zip(batch.records.to_dicts(), PAPERS, strict=True):
        stated = ["title", "abstract", "year", "doi", "venue", "volume", "times_cited"]
        expected = {name: getattr(paper, name) for name in stated}
        expected |= {"first_page": paper.pages[0], "last_page": paper.pages[1], "type": "article"}
        expected = {name: value for name, value in expected.items() if name not in lacks}
        assert record == record | expected | {"file": "export.dat"}
        check_people(batch, record["row"], paper.authors, lacks)
        if "keywords" not in lacks:
            assert of_record(batch.keywords, record["row"], "keyword") == [
                ("lichen",),
                ("stone walls",),
            ]
    if references:
        check_references(batch)


def check_people(batch, row, people, lacks):
    bylines = of_record(batch.authors, row, "position", "name", "ids")
    for at, ((position, name, ids), person) in enumerate(zip(bylines, people, strict=True), 1):
        assert position == at
        assert name in (person.name, person.natural)
        assert "orcid" in lacks or f"orcid:{person.orcid}" in ids
    if "affiliations" not in lacks:
        assert of_record(batch.affiliations, row, "position", "institution", "country") == [
            (None if "positions" in lacks else at, person.institution, person.code)
            for at, person in enumerate(people, 1)
        ]


def check_references(batch):
    """Ids are spelled as the keys that they point to, and other references are left as written."""
    assert batch.references["row"].to_list() == [1, 2, 2]
    own = batch.records.select(pl.coalesce("key", "doi")).to_series().to_list()
    spellings = {
        "id": own,
        "free": own,
        "wos": [exports.wos_reference(paper) for paper in PAPERS],
        "scopus": [exports.scopus_reference(p, g) for g in (2022, 2023) for p in PAPERS],
    }
    cited = [spellings[g].index(text) % 3 for _, g, text in batch.references.iter_rows()]
    assert cited == [0, 0, 1]


@pytest.mark.parametrize("write", exports.LINK_WRITERS)
def test_lists_of_citations_give_only_links(write, batch_from):
    batch = batch_from(write(PAPERS))
    prefix = "10.5555/inv." if write is exports.opencitations_csv else ""
    assert batch.links.rows() == [(prefix + a, prefix + b) for a, b in ["21", "31", "32"]]
    assert (batch.records.height, batch.files[0].references, batch.files[0].advice) == (0, 3, ())


def test_all_formats_mix_in_one_folder(tmp_path):
    for write in exports.RECORD_WRITERS + exports.LINK_WRITERS:
        (tmp_path / write.__name__).write_bytes(write(PAPERS))
    batch = read([tmp_path])
    assert batch.records["row"].to_list() == list(range(3 * len(FORMATS)))
    assert {file.name: file.records for file in batch.files if file.records} == dict.fromkeys(
        FORMATS, 3
    )
    bylines = batch.authors.join(batch.records, "row").filter(pl.col("year") == 2005)
    assert bylines["name"].str.contains("Quill").to_list() == [True] * len(FORMATS)
