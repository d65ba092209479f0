"""Crossref works, from the API or the public data file."""

import polars as pl

from bibclust.ingest.batch import Batch
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import assemble, items
from bibclust.ingest.readers.nested import schema_of

_DATES = ["published-print", "issued", "published", "published-online"]
_CITED = ["DOI", "unstructured", "author", "year", "volume", "first-page"]
_CITED_TITLES = ["article-title", "journal-title", "volume-title", "series-title"]

SCHEMA = schema_of(
    {
        **dict.fromkeys(["DOI", "abstract", "volume", "issue", "page", "article-number"], str),
        **dict.fromkeys(["type", "language", "is-referenced-by-count", "reference-count"], str),
        **{name: [str] for name in ("title", "subtitle", "subject")},
        **{name: [str] for name in ("container-title", "short-container-title")},
        **{name: {"date-parts": [[str]]} for name in _DATES},
        "author": [
            {
                **dict.fromkeys(["family", "given", "name", "ORCID"], str),
                "affiliation": [{"name": str}],
            }
        ],
        "reference": [dict.fromkeys([*_CITED, *_CITED_TITLES], str)],
    }
)


def works_batch(works: pl.DataFrame) -> Batch:
    years = [pl.col(name).struct["date-parts"].list.first().list.first() for name in _DATES]
    title, subtitle = pl.col("title").list.first(), pl.col("subtitle").list.first()
    fields = works.select(
        "row",
        "file",
        "line",
        "volume",
        "issue",
        "type",
        "language",
        doi="DOI",
        title=pl.coalesce(title + ": " + subtitle.replace("", None), title),
        abstract=pl.col("abstract").str.replace("<jats:title>Abstract</jats:title>", ""),
        year=pl.coalesce(years),
        early_year=pl.when(years[-1] < years[0]).then(years[-1]),
        venue=pl.col("container-title").list.first(),
        venue_short=pl.col("short-container-title").list.first(),
        pages="page",
        article_number="article-number",
        times_cited="is-referenced-by-count",
        declared_references="reference-count",
        crossref="subject",
    )
    bylines = items(works, byline=pl.col("author")).unnest("byline")
    name = pl.coalesce("name", values.full_name(pl.col("family"), pl.col("given")))
    addresses = bylines.select("row", "position", "affiliation").explode("affiliation")
    cited = _cited(works)
    return assemble(
        "crossref",
        fields,
        authors=bylines.with_columns(name=name, ids=pl.concat_list(values.orcid(pl.col("ORCID")))),
        affiliations=addresses.with_columns(affiliation=pl.col("affiliation").struct["name"]),
        references=cited.select("row", "grammar", "text"),
        cited_works=cited.filter(
            pl.any_horizontal(pl.col("title", "venue", "first_author").is_not_null())
        ),
    )


def _cited(works: pl.DataFrame) -> pl.DataFrame:
    """A reference is known by its DOI, or else by its text, or else by its parts."""
    cited = (
        items(works, reference=pl.col("reference"))
        .unnest("reference")
        .select(
            "row",
            "unstructured",
            "year",
            "volume",
            doi=clean_doi(pl.col("DOI")),
            first_author="author",
            title="article-title",
            venue=pl.coalesce(_CITED_TITLES[1:]),
            first_page="first-page",
        )
    )
    wording = pl.coalesce("unstructured", values.wording_of_parts())
    return cited.with_columns(**values.reference_to(pl.col("doi"), wording)).collect()
