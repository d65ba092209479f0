"""One small taxonomy in every format that is read."""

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
