"""The taxonomies that are at hand without a file: the built-in ones and the records' own."""

from collections import defaultdict

import polars as pl

from bibclust.analyses.taxonomy.codes import distinct_categories, match_categories, match_key
from bibclust.analyses.taxonomy.concepts import SCHEMA, Taxonomy
from bibclust.analyses.taxonomy.reading import read_taxonomy
from bibclust.core.corpus import Corpus
from bibclust.datasets.taxonomies import TITLES, taxonomy_file

_SCHEME_TITLES = {
    "openalex": "OpenAlex topics",
    "wos": "Web of Science categories",
    "mesh": "MeSH headings",
    "cacm": "Computing Reviews categories",
    "categories": "The records' categories",
}
# Indexers add these to nearly every record, to say who was studied and not what.
_MESH_CHECK_TAG = (
    r"^(Adolescent|Adult|Aged(, 80 and over)?|Animals|Child(, Preschool)?|Female|Humans"
    r"|Infant(, Newborn)?|Male|Mice|Middle Aged|Rats|Young Adult)$"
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
        is_tag = pl.col("name").str.contains(_MESH_CHECK_TAG)
        categories = categories.filter(~is_tag | is_tag.all())
    return Taxonomy.of(_concepts_of(categories), f"The records' scheme {name!r}")


def _concepts_of(categories: pl.DataFrame) -> pl.DataFrame:
    """A concept for each category and each step of its path, under its commonest spelling.

    The id is the category's code, or else the path.
    """
    labels = (
        pl.col("path").list.join(" > ").str.split(" > ").list.eval(pl.element().str.strip_chars())
    )
    paths = categories.sort("uses", descending=True, maintain_order=True).select(
        "code", labels, keys=labels.list.eval(match_key(pl.element()))
    )
    names: dict[tuple[str, ...], str] = {}
    ids: dict[tuple[str, ...], str] = {}
    codes: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for code, path, keys in paths.iter_rows():
        for end in range(1, len(path) + 1):
            names.setdefault(tuple(keys[:end]), path[end - 1])
            ids.setdefault(tuple(keys[:end]), " > ".join(path[:end]))
        codes[tuple(keys)].append(code)
    taken = set(ids.values())
    ids |= {key: own[0] for key, own in codes.items() if own[0] not in taken}
    return pl.DataFrame(
        [(ids[key], names[key], [ids.get(key[:-1])], codes[key]) for key in sorted(names)],
        schema={name: SCHEMA[name] for name in ("node_id", "label", "parent_ids", "codes")},
        orient="row",
    )


def _under_oecd_fields(uses: pl.DataFrame) -> Taxonomy:
    """Web of Science's categories have no hierarchy of their own."""
    fields = read_taxonomy(taxonomy_file("oecd"))
    matched = match_categories(uses, fields).filter(match_key(pl.col("code")).is_first_distinct())
    parents = fields.concepts["node_id"].gather(matched["concept"])
    categories = matched.select(
        node_id="code", label="name", parent_ids=pl.concat_list(parents.fill_null("other"))
    )
    other = pl.DataFrame({"node_id": ["other"], "label": ["Multidisciplinary and other"]})
    parts = [fields.concepts.drop("codes"), other.head(parents.null_count()), categories]
    return Taxonomy.of(pl.concat(parts, how="diagonal"), "The Web of Science categories")
