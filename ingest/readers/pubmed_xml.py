"""PubMed XML, from the E-utilities or the annual baseline."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import polars as pl

from bibclust.files import File, xml_elements
from bibclust.ingest.batch import FileReport, Problem
from bibclust.ingest.readers import values
from bibclust.ingest.readers.nested import schema_of
from bibclust.ingest.readers.parsed import Parsed
from bibclust.ingest.readers.pubmed import pubmed_batch

# Elements that occur at most once within an article's or a book's description.
_SINGLE = {
    "ArticleTitle": "title",
    "BookTitle": "book",
    "Title": "venue",
    "ISOAbbreviation": "venue_short",
    "Volume": "volume",
    "Issue": "issue",
    "MedlinePgn": "pages",
    "Language": "language",
    "PubDate": "year",
    "ArticleDate": "online",
    "PMID": "pmid",
}
_REPEATED = {
    "AbstractText": "abstract",
    "PublicationType": "type",
    "Keyword": "keywords",
    "DescriptorName": "mesh",
}
_SCHEMA = schema_of(
    {
        "line": pl.UInt32,
        **dict.fromkeys([*_SINGLE.values(), "doi", "pmcid", *_REPEATED.values()], str),
    }
)
_BYLINE = schema_of(
    {"row": pl.UInt32, **dict.fromkeys(["surname", "given", "group", "id", "addresses"], str)}
)
_CITED = schema_of({"row": pl.UInt32, **dict.fromkeys(["citation", "doi", "pmid"], str)})
# Lists travel as text, since polars builds flat columns from Python values much faster.
_JOINT = "\0"


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith("<") and "<Pubmed" in file.head[:5000]


def read(file: File) -> Parsed:
    articles: list[dict[str, object]] = []
    people: list[tuple[object, ...]] = []
    cited, problems = [], []
    for line, article, is_whole in xml_elements(file, "PubmedArticle|PubmedBookArticle"):
        if not is_whole:
            problems.append(
                Problem(line, "the XML is malformed or cut off; it was read up to there")
            )
        row = len(articles)
        people += _people(row, article)
        cited += [(row, *_reference(reference)) for reference in article.iter("Reference")]
        articles.append(_description(line, article))
    fields = _fields(
        pl.DataFrame(articles, _SCHEMA),
        pl.DataFrame(people, _BYLINE, orient="row"),
        pl.DataFrame(cited, _CITED, orient="row"),
    )
    return Parsed(
        FileReport(file.name, "PubMed XML", problems=tuple(problems)), {pubmed_batch: fields}
    )


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _id(parent: Element | None, kind: str) -> str | None:
    ids = () if parent is None else parent.iter("ArticleId")
    return next((id.text for id in ids if id.get("IdType") == kind), None)


def _description(line: int, article: Element) -> dict[str, object]:
    own = article[0] if len(article) else article
    found: dict[str, object] = {"line": line}
    for tag, name in _SINGLE.items():
        if (element := next(own.iter(tag), None)) is not None:
            found[name] = " ".join(element.itertext()) if "Date" in tag else _text(element)
    for tag, name in _REPEATED.items():
        found[name] = _JOINT.join(map(_text, own.iter(tag)))
    ids = article.find("*/ArticleIdList")
    located = (e.text for e in own.iter("ELocationID") if e.get("EIdType") == "doi")
    return found | {"doi": _id(ids, "doi") or next(located, None), "pmcid": _id(ids, "pmc")}


def _people(row: int, article: Element) -> Iterator[tuple[object, ...]]:
    lists = [names for names in article.iter("AuthorList") if names.get("Type") != "editors"]
    for author in lists[0] if lists else ():
        addresses = _JOINT.join(map(_text, author.iter("Affiliation")))
        yield (
            row,
            *map(author.findtext, ["LastName", "ForeName", "CollectiveName", "Identifier"]),
            addresses,
        )


def _reference(reference: Element) -> tuple[str | None, ...]:
    citation = "".join(map(_text, reference.iter("Citation")))
    return citation, _id(reference, "doi"), _id(reference, "pubmed")


def _fields(articles: pl.DataFrame, people: pl.DataFrame, cited: pl.DataFrame) -> pl.DataFrame:
    name = pl.coalesce("group", values.full_name(pl.col("surname"), pl.col("given"))).alias("name")
    byline = pl.struct(name, "id", pl.col("addresses").str.split(_JOINT))
    fields = articles.with_row_index("row").with_columns(
        pl.col("abstract", "type").str.replace_all(_JOINT, " "),
        pl.col("keywords", "mesh").str.split(_JOINT),
        title=pl.coalesce("title", "book"),
    )
    for lists in (
        people.select("row", bylines=byline).group_by("row").agg("bylines"),
        cited.group_by("row").agg(cites=pl.struct(pl.exclude("row"))),
    ):
        fields = fields.join(lists, "row", "left", maintain_order="left")
    return fields
