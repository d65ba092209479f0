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
    tagged = lines.lazy().with_columns(tag=tag).with_columns(value=value.str.strip_chars())
    starts = pl.when(pl.col("tag").is_not_null()).then("line").forward_fill()
    return (
        tagged.with_columns(line=starts)
        .drop_nulls("line")
        .group_by("line", maintain_order=True)
        .agg(pl.col("tag").first(), "value")
        .with_columns(pl.col("value").list.join(joint).str.strip_chars())
        .collect()
    )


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
    wanted = fields.lazy().filter(pl.col("tag").is_in(tags) & (pl.col("value") != ""))
    joined = (
        wanted.group_by("tag", "row").agg("value").with_columns(pl.col("value").list.join("\n"))
    )
    parts = joined.collect().partition_by("tag", as_dict=True)
    columns = {
        tag: pl.Series(tag, dtype=pl.String).extend_constant(None, len(records)) for tag in tags
    }
    for (tag,), part in parts.items():
        columns[str(tag)].scatter(part["row"], part["value"])
    return records.hstack(list(columns.values()))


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
