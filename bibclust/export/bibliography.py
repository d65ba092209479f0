"""Records as RIS and BibTeX, for reference managers."""

from typing import IO

import polars as pl
import polars.selectors as cs

from bibclust.core.corpus import Corpus
from bibclust.export.bylines import surname_first
from bibclust.export.text import one_line
from bibclust.files.signatures import MARK
from bibclust.names import parse

_TYPES = {
    "book": ("BOOK", "book", "series"),
    "chapter": ("CHAP", "incollection", "booktitle"),
    "conference paper": ("CPAPER", "inproceedings", "booktitle"),
    "thesis": ("THES", "phdthesis", "school"),
    "report": ("RPRT", "techreport", "institution"),
    "preprint": ("UNPB", "misc", "howpublished"),
    "dataset": ("DATA", "misc", "howpublished"),
}
"""The RIS type, the BibTeX type and BibTeX's field for the venue."""
_ARTICLE = ("JOUR", "article", "journal")
_RIS_TAGS = {
    "key": "ID",
    "authors": "AU",
    "title": "TI",
    "year": "PY",
    "venue": "T2",
    "volume": "VL",
    "issue": "IS",
    "first_page": "SP",
    "last_page": "EP",
    "article_number": "C7",
    "doi": "DO",
    "language": "LA",
    "keywords": "KW",
    "abstract": "AB",
}
_LATEX = {sign: "\\" + sign for sign in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "''": "'{}'",  # not a closing quotation mark
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_ROWS_AT_ONCE = 50_000


def entries(corpus: Corpus, records: pl.DataFrame) -> pl.DataFrame:
    """Rows of `corpus.records` with their `abstract`, and lists of `authors` and `keywords`."""

    def own(table: pl.DataFrame, column: str) -> pl.DataFrame:
        rows = table.join(records, on="doc_id", how="semi", maintain_order="left")
        return rows.select("doc_id", one_line(pl.col(column))).drop_nulls()

    bylines, name = own(corpus.authorships, "name"), pl.col("name")
    is_person = parse(bylines["name"])["given"].fill_null("") != ""
    # "Byron, AK" would be cut to one initial.
    spaced = (
        surname_first(name)
        .str.replace(r"(\p{Ll}, )(\p{Lu})(\p{Lu})(\p{Lu})$", "$1$2. $3. $4.")
        .str.replace(r"(\p{Ll}, )(\p{Lu})(\p{Lu})$", "$1$2. $3.")
    )
    bylines = bylines.with_columns(name=pl.when(is_person).then(spaced).otherwise(name))
    records = records.with_columns(one_line(cs.string()), pl.col("year").cast(pl.String))
    for extra in (
        bylines.group_by("doc_id").agg(authors="name"),
        own(corpus.keywords, "keyword").group_by("doc_id").agg(keywords="keyword"),
        own(corpus.abstracts, "abstract"),
    ):
        records = records.join(extra, on="doc_id", how="left", maintain_order="left")
    return records


def write_ris(rows: pl.DataFrame, stream: IO[bytes]) -> None:
    def lines(column: str, tag: str) -> pl.Expr:
        value = pl.col(column)
        if rows.schema[column] == pl.List:
            value = value.list.join(f"\r\n{tag}  - ")
        return f"{tag}  - " + value

    parts = ["TY  - " + _type(0), *map(lines, _RIS_TAGS, _RIS_TAGS.values())]
    entry = pl.concat_str(parts, separator="\r\n", ignore_nulls=True) + "\r\nER  - \r\n\r\n"
    _write(rows, entry, stream)


def write_bibtex(rows: pl.DataFrame, stream: IO[bytes]) -> None:
    name = _latex(pl.element())
    is_person = name.str.contains("^[^,]+(,[^,]+){1,2}$") & ~name.str.contains("(?i) and ")
    names = pl.col("authors").list.eval(pl.when(is_person).then(name).otherwise("{" + name + "}"))
    pages = pl.coalesce(pl.format("{}--{}", "first_page", "last_page"), "first_page")
    fields = {
        "author": names.list.join(" and "),
        # Braces keep a style from lowering the capitals of "DNA".
        "title": _latex(pl.col("title")).str.replace_all(r"[\p{L}\d]+\p{Lu}[\p{L}\d]*", "{${0}}"),
        "year": pl.col("year"),
        "volume": _latex(pl.col("volume")),
        "number": _latex(pl.col("issue")),
        "pages": _latex(pages),
        "eid": _latex(pl.col("article_number")),
        "doi": pl.col("doi").str.replace_many({"{": "%7B", "}": "%7D", "\\": "%5C"}),
        "language": _latex(pl.col("language")),
        "keywords": _latex(pl.col("keywords").list.join("; ")),
        "abstract": _latex(pl.col("abstract")),
    }
    lines = [f"  {field} = {{" + value + "}" for field, value in fields.items()]
    lines.insert(2, "  " + _type(2) + " = {" + _latex(pl.col("venue")) + "}")
    head = "@" + _type(1) + "{" + pl.col("citation_key") + ",\n"
    entry = head + pl.concat_str(lines, separator=",\n", ignore_nulls=True) + "\n}\n\n"
    _write(_with_keys(rows), entry, stream)
    stream.write(f"% {MARK}\n".encode())


def _with_keys(rows: pl.DataFrame) -> pl.DataFrame:
    """A `citation_key` such as "byron1843", then "byron1843-2"."""
    surname = pl.col("authors").list.first().str.split(",").list.first()
    letters = surname.str.normalize("NFKD").str.to_lowercase().str.replace_all("[^a-z]", "")
    stem = letters.replace("", None).fill_null("paper") + pl.col("year").fill_null("")
    turns = rows.select(stem=stem).with_columns(turn=pl.col("stem").cum_count().over("stem"))
    key = pl.when(pl.col("turn") == 1).then("stem").otherwise(pl.format("{}-{}", "stem", "turn"))
    return rows.hstack(turns.select(citation_key=key))


def _type(part: int) -> pl.Expr:
    names = {kind: forms[part] for kind, forms in _TYPES.items()}
    return pl.col("type").replace_strict(names, default=_ARTICLE[part], return_dtype=pl.String)


def _latex(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_LATEX)


def _write(rows: pl.DataFrame, entry: pl.Expr, stream: IO[bytes]) -> None:
    for some in rows.iter_slices(_ROWS_AT_ONCE):
        stream.write(some.lazy().select(entry.str.join("").cast(pl.Binary)).collect().item())
