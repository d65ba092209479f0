"""The last step of every reader: from fields of raw text to a clean batch."""

from collections.abc import Iterable, Mapping

import polars as pl

from bibclust.files import Table, count_of, tidy, whole_number, year_of
from bibclust.ingest.batch import SCHEMAS, Batch, FileReport, Problem
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import addresses, values
from bibclust.schema import conform

Frame = pl.DataFrame | pl.LazyFrame


def with_fields(table: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """The table with a `row` number, and with null columns for the names that it lacks."""
    absent = dict.fromkeys(name for name in names if name not in table.columns)
    filled = table.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
    return filled.drop("row", strict=False).with_row_index("row")


def items(table: Frame, **lists: pl.Expr) -> pl.LazyFrame:
    """One row for each item of a list column, with its record's `row` and a `position` from 1."""
    ((name, cells),) = lists.items()
    listed = table.lazy().select("row", **{name: cells}).drop_nulls(name)
    position = pl.int_ranges(1, pl.col(name).list.len() + 1, dtype=pl.UInt32)
    return listed.with_columns(position=position).explode(name, "position")


def keywords(table: Frame, by_author: pl.Expr | None, assigned: pl.Expr | None) -> pl.LazyFrame:
    """The keywords table, from lists chosen by the authors and lists assigned by a database."""
    return pl.concat(
        items(table, keyword=cells).with_columns(by_author=is_own)
        for cells, is_own in ((by_author, True), (assigned, False))
        if cells is not None
    )


def flat_categories(table: Frame, **schemes: pl.Expr) -> pl.LazyFrame:
    """The categories table, from lists of names in schemes without a hierarchy."""
    return pl.concat(
        items(table, code=cells)
        .with_columns(tidy(pl.col("code")), scheme=pl.lit(scheme))
        .with_columns(path=pl.concat_list("code"))
        for scheme, cells in schemes.items()
    )


def identifiers(table: Frame, **schemes: pl.Expr) -> pl.LazyFrame:
    return pl.concat(
        table.lazy().select("row", scheme=pl.lit(scheme), value=whole_number(tidy(value)))
        for scheme, value in schemes.items()
    )


def table_problems(table: Table) -> list[Problem]:
    problems = [Problem(line, f"skipped: {reason}") for line, reason in table.skipped]
    if table.ends_early and table.rows.height:
        problems.append(Problem(table.rows["line"][-1], "the file ends in the middle of this row"))
    return problems


def assemble(
    file: str,
    format: str,
    source: str,
    records: pl.DataFrame,
    problems: Iterable[Problem] = (),
    **tables: Frame,
) -> Batch:
    """A batch from tables whose values are still as the source wrote them.

    Columns that a source lacks may be left out. The institution and country of an affiliation
    are taken from its address where they are not given.
    """
    names = list(tables)
    raw = dict(zip(names, pl.collect_all(tables[name].lazy() for name in names), strict=True))
    cleaners = {
        "authors": _authors,
        "affiliations": _affiliations,
        "keywords": _keywords,
        "cited_works": _cited_works,
    }
    clean = {n: cleaners[n](t) if n in cleaners else _stated(t, n) for n, t in raw.items()}
    clean["records"] = _records(records).with_columns(source=pl.lit(source), file=pl.lit(file))
    ordered = sorted(problems, key=lambda problem: problem.line or 0)
    return Batch.of([FileReport(file, format, problems=tuple(ordered))], **clean)


def _as_text(table: pl.DataFrame, schema: Mapping[str, object]) -> pl.DataFrame:
    """The schema's columns as tidy text without markup, but for those that number the rows."""
    kept = {"row": pl.UInt32, "line": pl.UInt32, "text": pl.String}
    text = conform(table, {name: kept.get(name, pl.String) for name in schema})
    marked = [name for name in ("title", "abstract", "venue") if name in schema]
    text = text.with_columns(values.without_markup(text[name]) for name in marked)
    return text.with_columns(
        tidy(pl.col(name)) for name in table.columns if name in schema and name not in kept
    )


def _records(table: pl.DataFrame) -> pl.DataFrame:
    records = _as_text(table, SCHEMAS["records"])
    numbered = pl.col("volume", "issue", "first_page", "last_page", "article_number")
    return records.with_columns(
        whole_number(numbered),
        count_of(pl.col("times_cited", "declared_references")),
        clean_doi(pl.col("doi")),
        values.language(pl.col("language")).alias("language"),
        values.work_types(records["type"]),
        pl.col("abstract").replace("[No abstract available]", None),
        year=pl.coalesce(year_of(pl.col("year")), year_of(pl.col("early_year"))),
        early_year=year_of(pl.col("early_year")),
    )


def _cited_works(table: pl.DataFrame) -> pl.DataFrame:
    works = _as_text(table, SCHEMAS["cited_works"]).drop_nulls("text")
    works = works.with_columns(clean_doi(pl.col("doi")), year_of(pl.col("year")))
    return works.unique(maintain_order=True)


def _authors(table: pl.DataFrame) -> pl.DataFrame:
    authors = conform(table, SCHEMAS["authors"]).with_columns(
        tidy(pl.col("name")), pl.col("ids").fill_null([]).list.drop_nulls()
    )
    return authors.drop_nulls("name")


def _affiliations(table: pl.DataFrame) -> pl.DataFrame:
    stated = conform(table, SCHEMAS["affiliations"])
    written = pl.col("affiliation")
    # Thousands of authors share a few addresses, so each distinct one is taken apart once.
    address = pl.col("address")
    distinct = stated.lazy().select(written.unique())
    distinct = distinct.with_columns(address=tidy(addresses.without_contact(tidy(written))))
    distinct = distinct.with_columns(last=addresses.last_part(address)).with_columns(
        named=addresses.institution_in(address), land=addresses.country_named(pl.col("last"))
    )
    joined = stated.lazy().join(distinct, "affiliation", "left", maintain_order="left")
    found = joined.select(
        "row",
        "position",
        "institution_id",
        affiliation=address,
        institution=pl.coalesce(tidy(pl.col("institution")), "named"),
        country=pl.coalesce("country", "land"),
    )
    known = pl.any_horizontal(pl.col("institution", "country").is_not_null())
    return found.filter(known).unique(maintain_order=True).collect()


def _keywords(table: pl.DataFrame) -> pl.DataFrame:
    plain = table.with_columns(values.without_markup(table["keyword"]))
    return _stated(plain.with_columns(tidy(pl.col("keyword"))), "keywords")


def _stated(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """The rows that state a value. Only references may repeat, since the report counts them."""
    value = {"references": "text", "keywords": "keyword", "categories": "code"}.get(name, "value")
    stated = table.filter(pl.col(value) != "")
    if name == "references":
        return stated
    same = [column for column in ("row", "scheme", value) if column in table.columns]
    return stated.unique(same, keep="first", maintain_order=True)
