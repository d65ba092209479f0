"""The taxonomies that are at hand without a file: the built-in ones and the records' own."""

import polars as pl

from bibclust.corpus import Corpus
from bibclust.datasets.taxonomies import TITLES, taxonomy_file
from bibclust.taxonomy.codes import distinct_categories, match_categories
from bibclust.taxonomy.concepts import SCHEMA, Taxonomy
from bibclust.taxonomy.reading import read_taxonomy

_SCHEME_TITLES = {
    "openalex": "OpenAlex topics",
    "wos": "Web of Science categories",
    "mesh": "MeSH headings",
    "cacm": "Computing Reviews categories",
    "categories": "The records' categories",
}
# Indexers add these to nearly every record, to say who was studied and not what.
_MESH_CHECK_TAGS = """Adolescent|Adult|Aged|Aged, 80 and over|Animals|Child|Child, Preschool|Female
|Humans|Infant|Infant, Newborn|Male|Mice|Middle Aged|Rats|Young Adult""".replace("\n", "").split(
    "|"
)


def at_hand(corpus: Corpus) -> dict[str, str]:
    """The title of each, by name."""
    schemes = corpus.categories["scheme"].unique().sort()
    return {
        name: _SCHEME_TITLES.get(name, f"The records' {name} codes") for name in schemes
    } | TITLES


def named(name: str, corpus: Corpus) -> Taxonomy:
    """One of `at_hand`."""
    if name in TITLES:
        return read_taxonomy(taxonomy_file(name))
    uses = corpus.categories.filter(scheme=name)
    if name == "wos":
        return _under_oecd_fields(uses)
    categories = distinct_categories(uses)
    if name == "mesh":
        categories = categories.filter(~pl.col("name").is_in(_MESH_CHECK_TAGS))
    return Taxonomy.of(_concepts_of(categories), f"The records' scheme {name!r}")


def _concepts_of(categories: pl.DataFrame) -> pl.DataFrame:
    """A concept for each category and each step of its path. A step's id is the path to it."""
    codes: dict[tuple[str, ...], list[str]] = {}
    for code, labels in categories.select("code", "path").iter_rows():
        path = tuple(step.strip() for label in labels for step in label.split(" > "))
        codes.setdefault(path, []).append(code)
    steps = sorted({path[:end] for path in codes for end in range(1, len(path) + 1)})
    ids = {path: codes[path][0] if path in codes else " > ".join(path) for path in steps}
    return pl.DataFrame(
        [(ids[path], path[-1], [ids.get(path[:-1])], codes.get(path)) for path in steps],
        schema={name: SCHEMA[name] for name in ("node_id", "label", "parent_ids", "codes")},
        orient="row",
    )


def _under_oecd_fields(uses: pl.DataFrame) -> Taxonomy:
    """Web of Science's categories have no hierarchy of their own."""
    fields = read_taxonomy(taxonomy_file("oecd"))
    matched = match_categories(uses, fields)
    parents = fields.concepts["node_id"].gather(matched["concept"])
    categories = matched.select(
        node_id="code", label="name", parent_ids=pl.concat_list(parents.fill_null("other"))
    )
    other = pl.DataFrame({"node_id": ["other"], "label": ["Multidisciplinary and other"]})
    parts = [fields.concepts.drop("codes"), other.head(parents.null_count()), categories]
    return Taxonomy.of(pl.concat(parts, how="diagonal"), "The Web of Science categories")
