"""The last step of every reader: from fields of raw text to a clean batch."""

from collections.abc import Iterable, Iterator

import polars as pl

from bibclust.core.arrays import in_threads
from bibclust.files import tidy
from bibclust.ingest.batch import Batch
from bibclust.ingest.readers.cleaning import CLEANERS

Frame = pl.DataFrame | pl.LazyFrame

_ID_SCHEMES = ("pmid", "pmcid", "mag", "arxiv")
_FLAT_SCHEMES = ("wos", "mesh", "lens", "crossref", "semanticscholar", "categories")


def with_fields(table: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """The table with null columns for the names that it lacks."""
    absent = dict.fromkeys(name for name in names if name not in table.columns)
    return table.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)


def items(table: Frame, **lists: pl.Expr) -> pl.LazyFrame:
    """One row for each item of a list column, with its record's `row` and a `position` from 1."""
    ((name, cells),) = lists.items()
    listed = table.lazy().select("row", **{name: cells}).drop_nulls(name)
    position = pl.int_ranges(1, pl.col(name).list.len() + 1, dtype=pl.UInt32)
    return listed.with_columns(position=position).explode(name, "position")


def if_as_long(cells: pl.Expr, other: pl.Expr) -> pl.Expr:
    """A list whose items go with those of another one by place, which needs equal lengths."""
    return pl.when(cells.list.len() == other.list.len()).then(cells)


def zipped(table: Frame, **lists: pl.Expr) -> pl.LazyFrame:
    """The `items` of the first list, each with its match in every list of the same length."""
    (name, leading), *others = lists.items()
    rows = items(table, **{name: leading})
    for name, cells in others:
        more = items(table, **{name: if_as_long(cells, leading)})
        rows = rows.join(more, ["row", "position"], "left", maintain_order="left")
    return rows


def assemble(source: str, fields: pl.DataFrame, grammar: str = "id", **tables: Frame) -> Batch:
    """A batch from values that are still as the source wrote them.

    `fields` has a row for each record, with any of: the columns of a batch's records; `pages`; a
    column for each of `_ID_SCHEMES`; lists of `authors`, `affiliations`, `references`, `keywords`
    and `assigned_keywords`; and lists of names in `_FLAT_SCHEMES`. Where a source knows more than
    such a list can hold, `tables` has further rows for the batch's table of that name.
    """
    parts: dict[str, list[Frame]] = {"records": [fields.with_columns(source=pl.lit(source))]}
    for name, part in [*_listed(fields, grammar), *tables.items()]:
        parts.setdefault(name, []).append(part)

    def cleaned(name: str) -> pl.DataFrame:
        raw = [part.collect() if isinstance(part, pl.LazyFrame) else part for part in parts[name]]
        return CLEANERS[name](pl.concat(raw, how="diagonal_relaxed"))

    return Batch.of((), **dict(zip(parts, in_threads(cleaned, parts), strict=True)))


def _listed(fields: pl.DataFrame, grammar: str) -> Iterator[tuple[str, pl.LazyFrame]]:
    """The rows of other tables that the columns of `fields` hold."""
    for name in fields.columns:
        cell = pl.col(name)
        if name == "authors":
            yield name, items(fields, name=cell.list.filter(pl.element().str.strip_chars() != ""))
        elif name == "affiliations":
            yield name, items(fields, affiliation=cell).drop("position")
        elif name == "references":
            yield name, items(fields, text=cell).with_columns(grammar=pl.lit(grammar))
        elif name in ("keywords", "assigned_keywords"):
            yield "keywords", items(fields, keyword=cell).with_columns(by_author=name == "keywords")
        elif name in _FLAT_SCHEMES:
            # A MeSH heading may carry a star for "major topic", and subheadings after a slash.
            code = (
                pl.col("code").str.replace_all(r"\*|/.*", "") if name == "mesh" else pl.col("code")
            )
            codes = items(fields, code=cell).select("row", tidy(code))
            yield "categories", codes.with_columns(scheme=pl.lit(name), path=pl.concat_list("code"))
        elif name in _ID_SCHEMES:
            yield "identifiers", fields.lazy().select("row", scheme=pl.lit(name), value=cell)
