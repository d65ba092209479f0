"""PubMed fields, whether they came as MEDLINE text or as XML."""

from typing import Any

import polars as pl

from bibclust.files import tidy, year_of
from bibclust.ingest.batch import Batch
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import assemble, items


def pubmed_batch(fields: pl.DataFrame) -> Batch:
    """From a record's fields, the date it went `online`, its `bylines`, and what it `cites`."""
    online = year_of(pl.col("online"))
    fields = fields.with_columns(
        key="pmid:" + tidy(pl.col("pmid")),
        early_year=pl.when(online < year_of(pl.col("year"))).then(online),
    )
    bylines = items(fields, byline=pl.col("bylines")).unnest("byline")
    addresses = bylines.select("row", "position", affiliation="addresses")
    return assemble(
        "pubmed",
        fields,
        authors=bylines.with_columns(ids=pl.concat_list(values.orcid(pl.col("id")))),
        affiliations=addresses.explode("affiliation"),
        **(_references(fields) if "cites" in fields.columns else {}),
    )


def _references(fields: pl.DataFrame) -> dict[str, Any]:
    id = pl.coalesce("pmid:" + tidy(pl.col("pmid")), clean_doi(pl.col("doi")))
    cited = items(fields, work=pl.col("cites")).unnest("work")
    cited = cited.with_columns(**values.reference_to(id, pl.col("citation")))
    return {
        "references": cited.select("row", "grammar", "text"),
        "cited_works": cited.select("text", "doi").drop_nulls(),
    }
