"""BibTeX, as people, reference managers, Scopus and Web of Science write it."""

import re

import polars as pl

from bibclust.files import File, tidy
from bibclust.ingest.batch import Batch, FileReport
from bibclust.ingest.readers import scopus, values, wos
from bibclust.ingest.readers.assemble import assemble
from bibclust.ingest.readers.bibtex_syntax import ENTRY_START, entries_of
from bibclust.ingest.readers.latex import plain_text
from bibclust.ingest.readers.parsed import Origin, Parsed, by_origin

# Each field, and the BibTeX fields that may hold it, best first.
_FIELDS = {
    "title": "title",
    "abstract": "abstract",
    "year": "year date",
    "venue": "journal journaltitle booktitle series school institution",
    "venue_short": "abbrev_source_title journal-iso shortjournal",
    "volume": "volume",
    "issue": "number issue",
    "pages": "pages",
    "article_number": "art_number article-number articleno eid",
    "language": "language langid",
    "names": "author",
    "addresses": "affiliation affiliations",
    "pmid": "pmid pubmed_id",
}
_WOS_FIELDS = {
    "UT": "unique-id",
    "CR": "cited-references",
    "NR": "number-of-cited-references",
    "TC": "times-cited",
    "EA": "earlyaccessdate",
    "DE": "keywords",
    "ID": "keywords-plus",
    "WC": "web-of-science-categories",
    "OI": "orcid-numbers",
    "RI": "researcherid-numbers",
}
_OTHERS = ["doi", "url", "type", "document_type", "source", "note", "author_keywords", "references"]
_NAMES = sorted({*_OTHERS, "eprint", *_WOS_FIELDS.values(), *" ".join(_FIELDS.values()).split()})


def recognises(file: File) -> bool:
    return bool(re.search(rf"^[ \t]*{ENTRY_START}[^@]{{0,2000}}?=", file.head, re.MULTILINE))


def read(file: File) -> Parsed:
    entries, problems = entries_of(file, _NAMES)
    entries = entries.with_columns(_by_author(pl.col("author")))
    entries = entries.with_columns(
        plain_text(entries[name]) for name in _NAMES if entries[name].count()
    )
    entries = entries.with_columns(pl.col(_NAMES).replace("", None)).with_columns(
        **{name: pl.coalesce(fields.split()) for name, fields in _FIELDS.items()},
        doi=pl.coalesce("doi", pl.col("url").str.extract(r"doi\.org/(\S+)")),
    )
    is_scopus = (pl.col("source") == "Scopus") | pl.col("url").str.contains(scopus.EID)
    from_wos = pl.when(pl.col("unique-id").is_not_null()).then(pl.lit("Web of Science"))
    origin = from_wos.when(is_scopus).then(pl.lit("Scopus")).otherwise(pl.lit(""))
    origins: dict[str, Origin] = {
        "Web of Science": (wos.wos_batch, _from_wos),
        "Scopus": (scopus.scopus_batch, _from_scopus),
        "": (_batch, _from_elsewhere),
    }
    return by_origin(FileReport(file.name, "BibTeX", problems=problems), entries, origin, origins)


def _by_author(field: pl.Expr) -> pl.Expr:
    """Names between semicolons. An "and" inside a name's own braces is part of the name."""
    inside = tidy(field).str.replace(r"^\{(.*)\}$", "$1").str.replace_all(r"([^\\])~", "$1 ")
    names = inside.str.extract_all(r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^\s])+")
    word = pl.element()
    marked = names.list.eval(pl.when(word.is_in(["and", "AND"])).then(pl.lit(";")).otherwise(word))
    return marked.list.join(" ").str.replace(r"; others$", "")


def _from_elsewhere(entries: pl.DataFrame) -> pl.DataFrame:
    keywords = pl.col("keywords")
    by_semicolon = keywords.str.contains(";")
    return entries.with_columns(
        pl.col("title").str.replace_many(["---", "--", "~"], ["—", "–", " "], leftmost=True),
        pl.col("references").str.split(";"),
        type="kind",
        arxiv=pl.col("eprint").str.extract(r"^([0-9]{4}\.[0-9]{4,5}|[a-z-]+/[0-9]{7})"),
        authors=pl.col("names").str.split(";"),
        affiliations=pl.col("addresses").str.split(";"),
        keywords=pl.when(by_semicolon)
        .then(keywords.str.split(";"))
        .otherwise(keywords.str.split(",")),
    )


def _batch(fields: pl.DataFrame) -> Batch:
    return assemble("bibtex", fields, "free")


def _from_scopus(entries: pl.DataFrame) -> pl.DataFrame:
    return entries.drop("affiliations").with_columns(
        names=pl.col("names") + ";",
        key=pl.col("url").str.extract(scopus.EID),
        type=pl.coalesce("document_type", "type", "kind"),
        times_cited=pl.col("note").str.extract(r"(?i)cited by:? *([0-9]+)"),
        keywords="author_keywords",
        assigned_keywords="keywords",
    )


def _from_wos(entries: pl.DataFrame) -> pl.DataFrame:
    entries = entries.with_columns(**values.page_range(pl.col("pages")))
    fields = entries.select(
        "line",
        **{tag: name for name, tag in wos.RECORD_TAGS.items() if name in entries.columns},
        **_WOS_FIELDS,
        AF=pl.col("names").str.replace_all(" ; ", "\n"),
        JI="venue_short",
        C1=_wos_addresses(pl.col("affiliation")),
    )
    return fields.with_columns(pl.col("CR").str.replace_all(r"(?m)\.$", ""))


def _wos_addresses(field: pl.Expr) -> pl.Expr:
    """Put back the brackets around an address's authors, which only BibTeX goes without."""
    others = field.str.replace_all(r"(?mi)^.*\((?:corresponding|reprint) author\).*\n", "")
    others = others.str.replace(r"(?i)^.*\((?:corresponding|reprint) author\), ", "\x1f")
    named = others.str.replace_all(r"(?m)^ *((?:[^;\n\x1f]+; )*[^,;\n\x1f]+, [^,;\n]+), ", "[$1] ")
    first_author = pl.col("names").str.split(" ; ").list.first()
    has_names = others.str.contains(first_author, literal=True)
    return pl.when(has_names).then(named).otherwise(others).str.replace("\x1f", "")
