"""Formats in which each field starts with a tag at the start of a line."""

from collections.abc import Sequence

import polars as pl

from bibclust.files import File, limits
from bibclust.ingest.batch import Problem


def lines_of(file: File) -> pl.DataFrame:
    """The file's lines as `text`, with their `line` numbers."""
    lines = pl.read_lines(file.utf8, name="text", row_index_name="line", row_index_offset=1)
    limits.check_field(file.name, lines.select(pl.col("text").str.len_bytes().max()).item() or 0)
    return lines


def fields_of(lines: pl.DataFrame, tag: pl.Expr, value: pl.Expr, joint: str = "\n") -> pl.DataFrame:
    """Fields as `line`, `tag` and `value`. A line whose `tag` is null continues the field above."""
    tagged = lines.with_columns(tag=tag).with_columns(value=value.str.strip_chars())
    fields = tagged.select("value", field=pl.col("tag").is_not_null().cum_sum().set_sorted())
    values = fields.filter(pl.col("field") > 0).group_by("field", maintain_order=True).agg("value")
    joined = values["value"].list.join(joint).str.strip_chars()
    return tagged.select("line", "tag").drop_nulls().with_columns(joined)


def numbered(fields: pl.DataFrame, starts: pl.Expr) -> pl.DataFrame:
    """The fields with the `row` of their record. Those before the first record are dropped."""
    counted = fields.with_columns(row=starts.fill_null(False).cum_sum())
    return counted.filter(pl.col("row") > 0).with_columns(pl.col("row") - 1)


def by_record(fields: pl.DataFrame, tags: Sequence[str]) -> pl.DataFrame:
    """`row`, `line` and a column for each tag. Values of a repeated tag are on separate lines."""
    return spread(
        fields.filter(pl.col("row").is_first_distinct()).select("row", "line"), fields, tags
    )


def spread(records: pl.DataFrame, fields: pl.DataFrame, tags: Sequence[str]) -> pl.DataFrame:
    """The records with a further column for each tag."""
    column = pl.col("tag").cast(pl.Enum(tags), strict=False).to_physical().cast(pl.Int64)
    cells = fields.select("value", cell=column * len(records) + pl.col("row"))
    cells = cells.filter(pl.col("cell").is_not_null() & (pl.col("value") != ""))
    if cells["cell"].n_unique() < len(cells):
        cells = cells.group_by("cell").agg("value").with_columns(pl.col("value").list.join("\n"))
    # The columns are laid end to end and filled in one step.
    source = pl.repeat(None, len(tags) * len(records), dtype=pl.UInt32, eager=True)
    source.scatter(cells["cell"], pl.int_range(len(cells), dtype=pl.UInt32, eager=True))
    grid, height = cells["value"].gather(source), len(records)
    return records.hstack(
        [grid.slice(at * height, height).alias(tag) for at, tag in enumerate(tags)]
    )


def closed_records(
    fields: pl.DataFrame, opening: str, tags: Sequence[str]
) -> tuple[pl.DataFrame, tuple[Problem, ...]]:
    """`by_record` for formats that close each record with ER, and the records that lack it."""
    tag = pl.col("tag")
    starts = (tag == opening) | (tag.shift(fill_value="ER") == "ER")
    fields = fields.filter((tag != "ER") | (tag.shift(fill_value="ER") != "ER"))
    fields = numbered(fields, starts)
    records = by_record(fields, tags)
    unclosed = records.join(fields.filter(tag == "ER"), "row", "anti")["line"]
    reason = "the record has no end (ER), so it may be cut off; what is there was read"
    return records, tuple(Problem(line, reason) for line in unclosed)
