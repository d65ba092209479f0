from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bibclust.errors import InputError
from bibclust.taxonomy.reading import read_taxonomy
from support.taxonomies import write

PATHS = [["Animals"], ["Animals", "Bees"], ["Animals", "Sheep"], ["Glass"]]
NAMESPACES = (
    'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns:skos="http://www.w3.org/2004/02/skos/core#"'
)
XML = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY x "http://example.org/">]>
<rdf:RDF {NAMESPACES}>
<skos:ConceptScheme rdf:about="&x;crafts" skos:prefLabel="Crafts"/>
<skos:Concept rdf:about="&x;a">
  <skos:prefLabel xml:lang="de">Tiere</skos:prefLabel>
  <skos:prefLabel xml:lang="en">Animals</skos:prefLabel>
  <skos:narrower><skos:Concept rdf:about="&x;b" skos:prefLabel="Bees">
    <skos:definition>Hives</skos:definition><skos:altLabel>Apis</skos:altLabel>
  </skos:Concept></skos:narrower>
</skos:Concept>
<rdf:Description rdf:about="&x;c">
  <rdf:type rdf:resource="http://www.w3.org/2004/02/skos/core#Concept"/>
  <skos:prefLabel>Sheep</skos:prefLabel><skos:broader rdf:resource="&x;a"/>
</rdf:Description>
<skos:Concept rdf:about="&x;d"><skos:prefLabel>Glass</skos:prefLabel></skos:Concept>
</rdf:RDF>"""
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <http://example.org/> .
:a a skos:Concept; skos:prefLabel "Tiere"@de, "Animals"@en; skos:narrower :b .
:b a skos:Concept; skos:prefLabel "Bees"; skos:definition "Hives"; skos:altLabel "Apis" .
:c a skos:Concept; xl:prefLabel [ a xl:Label; xl:literalForm "Sheep"@en ]; skos:broader :a .
:d a skos:Concept; skos:prefLabel "Glass" .
"""
SPELLINGS = {
    "table": "id,parent_id,label,description\na,,Animals,\nb,a,Bees,Hives\nc,a,Sheep,\nd,,Glass,\n",
    "typed table": "Crafts\n\n Code ;Name;Parent;Definition\n1;Animals;;\n\n2;Bees;1.0;Hives\n"
    "3;Sheep;1;\n4;Glass;;",
    "levels": "Level 1,Level 2,Description\nAnimals,Bees,Hives\n,Sheep,\nGlass,,\n",
    "indented": "Animals\n\tBees: Hives\n\n\tSheep\nGlass\n",
    "bullets": "- Animals:\n  * Bees: Hives\n  * Sheep\n- Glass",
    "headings": "# Crafts\n## Animals\n- Bees: Hives\n- Sheep\n## Glass\n",
    "numbered": "1. Animals\n1.1 Bees: Hives\n1.2 Sheep\n2. Glass\n",
    "renumbered": "1) Animals\n   1) Bees: Hives\n   2) Sheep\n2) Glass\n",
    "xml": XML,
    "turtle": TURTLE,
}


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
    msc = read("code,text\n03-XX,A\n03Exx,B\n300,C\n3.00E+10,D\n05-XX,E\n05-01,F\n")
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


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(st.sampled_from(list(SPELLINGS.values())), st.data())
def test_damaged_files_are_read_or_refused(read, text, data):
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 30))
    with suppress(InputError):
        concepts = read(
            text[:start] + data.draw(st.text('\n\t,;:"<>#1. a', max_size=4)) + text[end:]
        )
        assert concepts["node_id"].is_unique().all()
        assert not concepts["label"].has_nulls()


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
