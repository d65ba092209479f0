"""Papers from the Semantic Scholar Graph API."""

import polars as pl

from bibclust.ingest.batch import Batch
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import assemble, items
from bibclust.ingest.readers.nested import schema_of

_PAPER = {
    **dict.fromkeys(["paperId", "title", "year", "venue"], str),
    "externalIds": dict.fromkeys(["DOI", "PubMed", "PubMedCentral", "MAG", "ArXiv"], str),
    "journal": dict.fromkeys(["name", "volume", "pages"], str),
    "authors": [
        {"authorId": str, "name": str, "affiliations": [str], "externalIds": {"ORCID": str}}
    ],
}
SCHEMA = schema_of(
    {
        **_PAPER,
        **dict.fromkeys(["abstract", "citationCount", "referenceCount"], str),
        "publicationTypes": [str],
        "fieldsOfStudy": [str],
        "references": [_PAPER],
    }
)

_ids, _journal = pl.col("externalIds").struct, pl.col("journal").struct
_DESCRIPTION = {
    "doi": _ids["DOI"],
    "title": pl.col("title"),
    "year": pl.col("year"),
    "venue": pl.coalesce(_journal["name"].replace("", None), pl.col("venue").replace("", None)),
    "volume": _journal["volume"].replace("", None),
    **values.page_range(_journal["pages"]),
}


def papers_batch(papers: pl.DataFrame) -> Batch:
    fields = papers.select(
        "row",
        "file",
        "line",
        "abstract",
        **_DESCRIPTION,
        key="paperId",
        type=pl.col("publicationTypes").list.join("; "),
        times_cited="citationCount",
        declared_references="referenceCount",
        semanticscholar="fieldsOfStudy",
        pmid=_ids["PubMed"],
        pmcid=_ids["PubMedCentral"],
        mag=_ids["MAG"],
        arxiv=_ids["ArXiv"],
    )
    bylines = items(papers, byline=pl.col("authors")).unnest("byline")
    ids = pl.concat_list("semanticscholar:" + pl.col("authorId"), values.orcid(_ids["ORCID"]))
    addresses = bylines.select("row", "position", affiliation="affiliations")
    cited = items(papers, reference=pl.col("references")).unnest("reference")
    cited = cited.select(
        "row",
        "paperId",
        **_DESCRIPTION,
        first_author=pl.col("authors").list.first().struct["name"],
    ).with_columns(**values.reference_to(pl.col("paperId"), values.wording_of_parts()))
    return assemble(
        "semanticscholar",
        fields,
        authors=bylines.with_columns(ids=ids),
        affiliations=addresses.explode("affiliation"),
        references=cited.select("row", "grammar", "text"),
        cited_works=cited,
    )
