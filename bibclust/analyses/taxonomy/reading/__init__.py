"""A user's taxonomy file, in whichever format it is."""

import re
from pathlib import Path

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.reading.outline import read_outline
from bibclust.analyses.taxonomy.reading.skos import read_rdf_xml, read_turtle
from bibclust.analyses.taxonomy.reading.spreadsheets import read_concept_table
from bibclust.files import open_file

_TURTLE = re.compile(
    r"^[ \t]*(@prefix|@base|(?i:prefix)\s+\w*:\s*<|<\w+:\S+>\s+(a\s|<))", re.MULTILINE
)


def read_taxonomy(path: Path) -> Taxonomy:
    """Read SKOS, a table or an outline. The content decides which, not the extension."""
    file = open_file(path)
    if file.kind == "text" and re.match(r"\s*<(\?xml|!|[\w:.-]+\s+xml)", file.head):
        concepts = read_rdf_xml(file)
    elif file.kind == "text" and _TURTLE.search(file.head):
        concepts = read_turtle(file)
    elif (table := read_concept_table(path, file)) is not None:
        concepts = table
    else:
        concepts = read_outline(file)
    return Taxonomy.of(concepts, file.name)
