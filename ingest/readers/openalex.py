"""OpenAlex works, as the API and the snapshot nest them."""

import polars as pl

from bibclust.files import File, parquet
from bibclust.files.opening import refusing_damage
from bibclust.ingest.batch import Batch, FileReport
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import Frame, assemble, items
from bibclust.ingest.readers.nested import fitted, schema_of
from bibclust.ingest.readers.parsed import Parsed

_NAMED = {"id": str, "display_name": str}
_LEVELS = ("domain", "field", "subfield")
_TOPIC = {**_NAMED, "score": str, **dict.fromkeys(_LEVELS, _NAMED)}
_INDEX = pl.Map(pl.String, pl.List(pl.UInt32))
PLACEHOLDERS = ["A9999999999", "A5317838346"]

SCHEMA = schema_of(
    {
        **dict.fromkeys(["id", "doi", "title", "display_name", "abstract", "type"], str),
        **dict.fromkeys(["publication_year", "language", "cited_by_count"], str),
        "abstract_inverted_index": _INDEX,
        "ids": dict.fromkeys(["pmid", "pmcid", "mag"], str),
        "biblio": dict.fromkeys(["volume", "issue", "first_page", "last_page"], str),
        "primary_location": {"source": _NAMED, "raw_source_name": str},
        "host_venue": _NAMED,
        "authorships": [
            {
                "author": {**_NAMED, "orcid": str},
                "raw_author_name": str,
                "raw_affiliation_strings": [str],
                "institutions": [{**_NAMED, "country_code": str}],
            }
        ],
        "referenced_works": [str],
        "primary_topic": _TOPIC,
        "topics": [_TOPIC],
        "keywords": [{"display_name": str, "keyword": str}],
        "mesh": [{"descriptor_name": str}],
    }
)
"""The fields that are read. Pass it to `polars.read_ndjson`."""


def short_id(link: pl.Expr) -> pl.Expr:
    """The "W123" of "https://openalex.org/W123"."""
    return link.str.strip_prefix("https://openalex.org/")


def recognises_parquet(file: File) -> bool:
    schema = parquet.schema_of(file)
    nested = [schema[name] for name in ("authorships", "referenced_works") if name in schema]
    return "id" in schema and any(dtype.is_nested() for dtype in nested)


def read_parquet(file: File) -> Parsed:
    works = parquet.columns_of(file, SCHEMA.names()).with_row_index("line", 1)
    with refusing_damage(file, "OpenAlex works"):
        return parsed_works(FileReport(file.name, "OpenAlex Parquet"), works)


def parsed_works(report: FileReport, works: pl.DataFrame) -> Parsed:
    """From a frame of works with any of the fields of `SCHEMA`, and perhaps their `line`."""
    return Parsed(report, {works_batch: fitted(works, SCHEMA)})


def works_batch(works: pl.DataFrame) -> Batch:
    """From the columns of `SCHEMA`."""
    location, keyword = pl.col("primary_location").struct, pl.element().struct
    fields = works.join(_abstracts(works), "row", "left", maintain_order="left").select(
        "row",
        "file",
        "line",
        "doi",
        "type",
        "language",
        pl.col("ids", "biblio").struct.unnest(),
        key=short_id(pl.col("id")),
        title=pl.coalesce("title", "display_name"),
        abstract=pl.coalesce("abstract", "word"),
        year="publication_year",
        times_cited="cited_by_count",
        venue=pl.coalesce(
            location["source"].struct["display_name"],
            location["raw_source_name"],
            pl.col("host_venue").struct["display_name"],
        ),
        references=pl.col("referenced_works").list.eval(short_id(pl.element())),
        assigned_keywords=pl.col("keywords").list.eval(
            pl.coalesce(keyword["display_name"], keyword["keyword"])
        ),
        mesh=pl.col("mesh").list.eval(keyword["descriptor_name"]),
    )
    bylines = items(works, byline=pl.col("authorships")).unnest("byline").unnest("author").collect()
    every = pl.concat_list(pl.col("topics").fill_null([]), "primary_topic")
    topics = items(works, topic=every).unnest("topic")
    return assemble(
        "openalex",
        fields,
        authors=authors_of(bylines),
        affiliations=_affiliations(bylines),
        categories=topics_of(
            topics.with_columns(pl.col(_LEVELS).struct.field("display_name").name.keep())
        ),
    )


def authors_of(bylines: Frame) -> pl.LazyFrame:
    """From `id`, `orcid`, `display_name` and `raw_author_name`."""
    id = short_id(pl.col("id")).str.extract("^(A[0-9]+)$")
    is_person = ~id.is_in(PLACEHOLDERS).fill_null(False)
    ids = pl.concat_list("openalex:" + id, values.orcid(pl.col("orcid")))
    name = pl.coalesce(pl.when(is_person).then("display_name"), "raw_author_name")
    return bylines.lazy().select("row", "position", name=name, ids=pl.when(is_person).then(ids))


def topics_of(topics: Frame) -> pl.LazyFrame:
    """From `id`, `display_name`, `score` and the names of the three levels above."""
    return topics.lazy().select(
        "row",
        scheme=pl.lit("openalex"),
        code=pl.coalesce(short_id(pl.col("id")), "display_name"),
        path=pl.concat_list(*_LEVELS, "display_name").list.drop_nulls(),
        weight=pl.col("score").cast(pl.Float32, strict=False),
    )


def _abstracts(works: pl.DataFrame) -> pl.DataFrame:
    entries = works.lazy().select("row", entry=pl.col("abstract_inverted_index").map.entries())
    words = entries.explode("entry").unnest("entry").rename({"key": "word"}).explode("value")
    ordered = words.drop_nulls().sort("row", "value", maintain_order=True)
    return ordered.group_by("row").agg("word").with_columns(pl.col("word").list.join(" ")).collect()


def _affiliations(bylines: pl.DataFrame) -> pl.DataFrame:
    """An author's institutions, or the raw addresses where OpenAlex has matched none."""
    raw, matched = pl.col("raw_affiliation_strings"), pl.col("institutions")
    institution = matched.struct
    known = bylines.explode("institutions").select(
        "row",
        "position",
        affiliation=pl.when(raw.list.len() == 1).then(raw.list.first()),
        institution=institution["display_name"],
        institution_id=short_id(institution["id"]),
        country=institution["country_code"],
    )
    unmatched = bylines.filter(matched.list.len().fill_null(0) == 0)
    written = unmatched.select("row", "position", affiliation=raw).explode("affiliation")
    return pl.concat([known, written], how="diagonal")
