import bibtexparser
import polars as pl
import pytest
import rispy

from bibclust.core.corpus import Corpus
from bibclust.export import bibliography
from bibclust.export.bylines import surname_first
from support.exportable import QUOTED, SCRIPT, make_exportable


@pytest.fixture(scope="module")
def project():
    return make_exportable()


@pytest.fixture
def chapter():
    facts = {"doc_id": 0, "key": "k", "is_record": True, "type": "chapter", "venue": "Q & A"}
    corpus = Corpus.of(
        documents=pl.DataFrame([facts | {"first_page": "3", "last_page": "9", "doi": "10.1/a_{b"}]),
        abstracts=pl.DataFrame({"doc_id": 0, "abstract": "One\nER  - \n@misc{two,"}),
        keywords=pl.DataFrame({"doc_id": 0, "keyword": ["moss", "fern"]}),
    )
    return bibliography.entries(corpus, corpus.records)


def written(write, rows, path):
    with path.open("wb") as stream:
        write(rows, stream)
    return path.read_text(encoding="utf-8")


def test_ris_reads_back(project, tmp_path):
    project.export("bibliography", tmp_path / "all.ris")
    found = rispy.load(tmp_path / "all.ris", encoding="utf-8")
    assert [row["title"] for row in found] == ["=1+1", SCRIPT, QUOTED, "Bell in DNA 漢字", "Alone"]
    assert found[1]["authors"] == ["Varga, Ilona", "Byron, A. K.", "van Dam, Ada"]
    assert found[3]["authors"] == ["Birch and Oak Consortium", "王小明"]
    one = rispy.loads(project.export_bytes("bibliography", "c.ris", cluster_id=2).decode())
    assert [(row["id"], row["year"]) for row in one] == [("d0", "2000"), ("d1", "2001")]


def test_bibtex_reads_back(project):
    library = bibtexparser.parse_string(project.export_bytes("bibliography", "a.bib").decode())
    found = library.entries
    assert not library.failed_blocks
    assert [row.key for row in found[:3]] == ["varga2000", "varga2001", "byron2002"]
    assert found[1]["author"] == "Varga, Ilona and Byron, A. K. and van Dam, Ada"
    assert found[2]["title"] == (
        r"""It's "odd", \textbraceleft{}50\% \& \textbackslash{}more\textbraceright{}; \$x\_1\$"""
    )
    assert found[3]["title"] == "Bell in {DNA} 漢字"
    assert found[3]["author"] == "{Birch and Oak Consortium} and {王小明}"


def test_an_abstract_cannot_end_its_ris_entry(chapter, tmp_path):
    (found,) = rispy.loads(written(bibliography.write_ris, chapter, tmp_path / "c"))
    assert found == {
        "type_of_reference": "CHAP",
        "id": "k",
        "secondary_title": "Q & A",
        "start_page": "3",
        "end_page": "9",
        "doi": "10.1/a_{b",
        "keywords": ["moss", "fern"],
        "abstract": "One ER - @misc{two,",
    }


def test_bibtex_keys_are_unique_and_fields_follow_the_type(chapter, tmp_path):
    text = written(bibliography.write_bibtex, chapter.vstack(chapter), tmp_path / "c")
    first, second = bibtexparser.parse_string(text).entries
    assert (first.entry_type, first.key, second.key) == ("incollection", "paper", "paper-2")
    assert (first["booktitle"], first["pages"], first["doi"]) == (r"Q \& A", "3--9", "10.1/a_%7Bb")


@pytest.mark.parametrize(
    ("name", "turned"),
    [
        ("Ada King Byron", "Byron, Ada King"),
        ("A. K. van der Berg", "van der Berg, A. K."),
        ("van der Berg A.K.", "van der Berg, A.K."),
        ("BYRON AK", "BYRON, AK"),
        ("A. K. LI", "LI, A. K."),
        ("Ada Byron Jr.", "Byron Jr., Ada"),
        ("King Byron, Ada", "King Byron, Ada"),
        ("Homer", "Homer"),
    ],
)
def test_surname_first(name, turned):
    assert pl.select(surname_first(pl.lit(name))).item() == turned
