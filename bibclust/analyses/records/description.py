"""What a reader needs to know of a document, wherever one is listed."""

from typing import Any

import polars as pl

from bibclust.analyses.study import Study, local_citations
from bibclust.core.corpus import Corpus
from bibclust.export.report import Html, tag


def describe(corpus: Corpus, rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` with what a reader needs to know of each `doc_id`.

    `name` is the title, else the reference as cited, else null for a bare id. `url` is set only
    for a DOI or an OpenAlex id, so it is always safe to link to.
    """
    shown = "key", "is_record", "first_author", "year", "venue", "doi", "times_cited"
    key, doi = pl.col("key"), pl.col("doi")
    escaped = doi.str.replace_many({c: f"%{ord(c):02X}" for c in '%"#?<> \\'})
    facts = corpus.documents.select(*shown, "title", "reference")[rows["doc_id"]].select(
        *shown,
        name=pl.coalesce("title", "reference"),
        url=pl.coalesce(
            "https://doi.org/" + escaped,
            pl.when(key.str.contains(r"^W\d+$")).then("https://openalex.org/" + key),
        ),
    )
    return rows.hstack(facts)


def with_citations(study: Study, rows: pl.DataFrame) -> pl.DataFrame:
    """`describe`, with each document's `local_citations`."""
    cited = local_citations(study)[rows["doc_id"].to_numpy()]
    return describe(study.corpus, rows.with_columns(local_citations=cited))


def as_html(row: dict[str, Any]) -> Html:
    """A row of `describe`, for a report."""
    name = row["name"] or row["key"]
    facts = [str(row[part]) for part in ("first_author", "year", "venue") if row[part]]
    title = tag("a", name, href=row["url"]) if row["url"] else name
    return tag("span", title, tag("small", " · ".join(facts)))
