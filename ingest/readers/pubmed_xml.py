"""PubMed XML, from the E-utilities or the annual baseline."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import polars as pl

from bibclust.files import File, tidy, xml_elements, year_of
from bibclust.ingest.batch import Batch, FileReport, Problem
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import assemble
from bibclust.ingest.readers.nested import schema_of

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
_PERSON = ["LastName", "ForeName", "CollectiveName", "Identifier"]
_SCHEMA = schema_of(
    {
        "line": pl.UInt32,
        **dict.fromkeys([*_SINGLE.values(), "doi", "pmcid"], str),
        **{name: [str] for name in _REPEATED.values()},
    }
)


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith("<") and "<Pubmed" in file.head[:5000]


def read(file: File) -> Batch:
    articles, people, cited, problems = [], [], [], []
    for line, article, is_whole in xml_elements(file, "PubmedArticle|PubmedBookArticle"):
        if not is_whole:
            problems.append(
                Problem(line, "the XML is malformed or cut off; it was read up to there")
            )
        people += _people(len(articles), article)
        cited += [
            (len(articles), *_reference(reference)) for reference in article.iter("Reference")
        ]
        articles.append(_description(line, article))
    bylines = _frame(people, position=pl.UInt32, **dict.fromkeys([*_PERSON, "address"], pl.String))
    name = pl.coalesce("CollectiveName", values.full_name(pl.col("LastName"), pl.col("ForeName")))
    ids = pl.concat_list(values.orcid(pl.col("Identifier")))
    references = _references(_frame(cited, **dict.fromkeys(["citation", "doi", "pmid"], pl.String)))
    return assemble(
        FileReport(file.name, "PubMed XML", problems=tuple(problems)),
        "pubmed",
        _fields(pl.DataFrame(articles, _SCHEMA)),
        authors=bylines.with_columns(name=name, ids=ids),
        affiliations=bylines.select(
            "row", "position", affiliation=pl.col("address").str.split("\0")
        ).explode("affiliation"),
        references=references.select("row", "grammar", "text"),
        cited_works=references.filter(pl.col("grammar") == "id").drop_nulls("doi"),
    )


def _frame(rows: list[tuple[object, ...]], **columns: type[pl.DataType]) -> pl.DataFrame:
    return pl.DataFrame(rows, {"row": pl.UInt32, **columns}, orient="row")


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
        found[name] = [_text(element) for element in own.iter(tag)]
    ids = article.find("*/ArticleIdList")
    located = (e.text for e in own.iter("ELocationID") if e.get("EIdType") == "doi")
    return found | {"doi": _id(ids, "doi") or next(located, None), "pmcid": _id(ids, "pmc")}


def _people(row: int, article: Element) -> Iterator[tuple[object, ...]]:
    lists = [names for names in article.iter("AuthorList") if names.get("Type") != "editors"]
    for position, author in enumerate(lists[0] if lists else (), 1):
        addresses = "\0".join(map(_text, author.iter("Affiliation")))
        yield row, position, *map(author.findtext, _PERSON), addresses


def _reference(reference: Element) -> tuple[str | None, ...]:
    citation = "".join(map(_text, reference.iter("Citation")))
    return citation, _id(reference, "doi"), _id(reference, "pubmed")


def _references(cited: pl.DataFrame) -> pl.DataFrame:
    id = pl.coalesce("pmid:" + pl.col("pmid"), clean_doi(pl.col("doi")))
    return cited.select(
        "row",
        "doi",
        grammar=pl.when(id.is_null()).then(pl.lit("free")).otherwise(pl.lit("id")),
        text=pl.coalesce(id, tidy(pl.col("citation"))),
    )


def _fields(articles: pl.DataFrame) -> pl.DataFrame:
    online = year_of(pl.col("online"))
    return articles.with_row_index("row").with_columns(
        pl.col("abstract").list.join(" "),
        pl.col("type").list.join("; "),
        key="pmid:" + pl.col("pmid"),
        title=pl.coalesce("title", "book"),
        early_year=pl.when(online < year_of(pl.col("year"))).then(online),
    )
