import pytest

from bibclust.analyses.taxonomy.reading import read_taxonomy
from bibclust.errors import InputError
from support.taxonomies import write
from support.taxonomy_files import NAMESPACES, SPELLINGS, TURTLE, XML

PATHS = [["Animals"], ["Animals", "Bees"], ["Animals", "Sheep"], ["Glass"]]


@pytest.fixture
def read(tmp_path):
    return lambda text: read_taxonomy(write(tmp_path, text, "crafts.txt")).concepts


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_format_gives_the_same_concepts(read, spelling):
    concepts = read(SPELLINGS[spelling])
    assert concepts["path"].to_list() == PATHS
    assert concepts["description"].to_list() == [None, "Hives", None, None]


@pytest.mark.parametrize("text", [XML, TURTLE])
def test_skos_gives_short_ids_and_synonyms(read, text):
    assert read(text).select("node_id", "synonyms").row(1) == ("b", ["Apis"])


@pytest.mark.parametrize("rows", ["c,a; b,Wax", "c,a,Wax\nc,b,Wax"])
def test_several_parents(read, rows):
    concepts = read(f"id,parent_id,label\na,,Bees\nb,,Candles\n{rows}\n")
    assert concepts.filter(node_id="c")["parent_ids"].to_list() == [["a", "b"]]


def test_an_outline_may_use_the_words_of_a_header(read):
    labels = ["Text", "Name", "Code, title and term", "Images"]
    assert read("Text\n  Name\n  Code, title and term\nImages")["label"].to_list() == labels


def test_codes_that_imply_parents(read):
    asjc = read("Code;Field\n1700;General Abacuses\n1702;Beads\n1702;Beeds\n1800;General Bells\n")
    assert asjc["path"].to_list() == [["Abacuses"], ["Abacuses", "Beads"], ["Bells"]]
    msc = read("code,text\n03-XX,A\n03Exx,B\n300,C\n3.00E+010,D\n05-XX,E\n05-01,F\n")
    assert msc.select("node_id", "parent_id").rows()[2:] == [
        ("03E02", "03Exx"),
        ("03E10", "03Exx"),
        ("05-XX", None),
        ("05-01", "05-XX"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,parent_id,label\na,,A\nb,a,B\nb,a,C\n", "line 4: the id 'b' is repeated"),
        ("id,parent_id,label\na,,A\na,,A\n", "line 3: the id 'a' is repeated"),
        ("id,parent_id,label\na,,A\n,a,B\n", "line 3: the id is empty"),
        ("id,parent_id,label\na,z,A\n", "unknown parent 'z'"),
        ("id,parent_id,wording\na,,A\n", "header row with id, label"),
        ("nr,above,wording\n1,,A\n2,1,B\n", "header row with id, label"),
        ("Level 1,Level 2\n,Bees\n", "line 2: a level is empty"),
        ("A\n  B\n  B\n", "line 3: 'A > B' is repeated"),
        ("", "no concepts"),
        ('{"concepts": ["a", "b"]}', "JSON"),
        (TURTLE + ":d skos:broader", "Turtle is malformed"),
        (TURTLE + ":a skos:broader :b .", "cycle"),
        (XML.replace("&x;d", "&x;a"), "a' is repeated"),
        (XML[:-5], "XML"),
        (f"<rdf:RDF {NAMESPACES}/>", "no skos:Concept"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=f"crafts.txt.*{message}"):
        read(text)


def test_outside_entities_are_not_loaded(read, tmp_path):
    other = write(tmp_path, "Private", "other.txt")
    text = XML.replace("]>", f'<!ENTITY other SYSTEM "{other.as_uri()}">]>')
    with pytest.raises(InputError, match="entities"):
        read(text.replace("Glass", "&other;"))


def test_a_code_that_ends_in_zero_is_not_taken_for_a_float(read):
    coded = read("id,parent_id,label\n3,,A\n3.0,3,B\n3.1,3.0,C\n4,,D\n")
    assert coded.select("node_id", "parent_id").rows()[1:3] == [("3.0", "3"), ("3.1", "3.0")]
    floats = read("id,parent_id,label\n1.0,,A\n2.0,1.0,B\n3.0,,C\n")
    assert floats.select("node_id", "parent_id").row(1) == ("2", "1")


def test_turtle_may_escape_a_character_in_halves(read):
    assert read(TURTLE.replace("Glass", r"\ud83d\udc1d \ud83d"))["label"][-1] == "🐝 \ufffd"


@pytest.mark.parametrize(
    ("file", "count", "areas", "node_id", "parent"),
    [
        ("acm-ccs2012/ACM*.xml", 2299, 14, "10010242", "10010240"),
        ("acm-ccs2012/acm_*.xml", 2113, 13, "10002944.10011122", "10002944"),
        ("anzsrc/*.ttl", 2203, 23, "300101", "3001"),
        ("arxiv/*.csv", 167, 8, "astro-ph.CO", "astro-ph"),
        ("asjc/*.tsv", 334, 27, "1702", "1700"),
        ("asjc/*.csv", 338, 5, "1700", "Physical Sciences"),
        ("msc2020/*.csv", 6603, 63, "26E05", "26Exx"),
        ("openalex/*.xlsx", 4798, 4, "T10001", "subfields/1908"),
    ],
)
def test_published_taxonomies(real_data, file, count, areas, node_id, parent):
    concepts = read_taxonomy(next((real_data / "taxonomies").glob(file))).concepts
    assert (concepts.height, concepts["area_id"].n_unique()) == (count, areas)
    assert concepts.filter(node_id=node_id)["parent_id"].item() == parent


@pytest.mark.parametrize(("area", "nothing"), [("a", "NA"), ("NA", "")])
def test_na_is_no_parent_unless_it_is_an_id(tmp_path, area, nothing):
    path = tmp_path / "regions.csv"
    path.write_text(
        f"id,parent_id,label\n{area},{nothing},America\nc,{area},Canada\ne,{nothing},Europe"
    )
    paths = read_taxonomy(path).concepts["path"].to_list()
    assert paths == [["America"], ["America", "Canada"], ["Europe"]]
