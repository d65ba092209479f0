"""Formats in which each field starts with a tag at the start of a line."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.files import File, limits
from bibclust.ingest.batch import Problem


def lines_of(file: File) -> pl.DataFrame:
    """The file's lines as `text`, with their `line` numbers."""
    limits.check_lines(file.name, file.utf8)
    return pl.read_lines(file.utf8, name="text", row_index_name="line", row_index_offset=1)


def fields_of(file: File, tag: pl.Expr, width: int, joint: str = "\n") -> pl.DataFrame:
    """Fields as `line`, `tag` and `value`, which starts `width` characters into the line's `text`.

    A line whose `tag` is null continues the field above.
    """
    text = pl.col("text")
    value = pl.when(pl.col("tag").is_null()).then(text).otherwise(text.str.slice(width))
    tagged = lines_of(file).with_columns(tag=tag).with_columns(value=value.str.strip_chars())
    starts = tagged["tag"].is_not_null().arg_true()
    joined = _joined(tagged["value"], starts.to_numpy().astype(np.int64), joint)
    return tagged.select("line", "tag")[starts].with_columns(joined)


def _joined(values: pl.Series, starts: Ints, joint: str) -> pl.Series:
    """Each run of values, from one of `starts` to the next, as one text. Most are one value."""
    lengths, firsts = np.diff(starts, append=len(values)), values.gather(starts)
    if not len(long := np.flatnonzero(lengths > 1)):
        return firsts
    runs = values.to_frame("value")[int(starts[0]) :].with_columns(
        run=pl.Series(np.repeat(np.where(lengths > 1, starts, -1), lengths))
    )
    runs = runs.filter(pl.col("run") >= 0).set_sorted("run")
    lists = runs.group_by("run", maintain_order=True).agg("value")["value"]
    return firsts.scatter(long, lists.list.join(joint).str.strip_chars())


def numbered(fields: pl.DataFrame, starts: pl.Expr) -> pl.DataFrame:
    """The fields with the `row` of their record. Those before the first record are dropped."""
    counted = fields.with_columns(row=starts.fill_null(False).cum_sum())
    return counted.filter(pl.col("row") > 0).with_columns(pl.col("row") - 1)


def by_record(fields: pl.DataFrame, tags: Sequence[str]) -> pl.DataFrame:
    """`row`, `line` and a column for each tag. Values of a repeated tag are on separate lines."""
    firsts = fields.select("row", "line").filter(pl.col("row").ne_missing(pl.col("row").shift()))
    return spread(firsts, fields, tags)


def spread(records: pl.DataFrame, fields: pl.DataFrame, tags: Sequence[str]) -> pl.DataFrame:
    """The records with a further column for each tag."""
    column = pl.col("tag").cast(pl.Enum(tags), strict=False).to_physical()
    cells = fields.select("row", "value", column=column)
    cells = cells.filter(pl.col("column").is_not_null() & (pl.col("value") != ""))
    # The columns are laid end to end and filled in one step: a pivot makes reading 10% slower.
    height = len(records)
    places = cells["column"].to_numpy().astype(np.int64) * height + cells["row"].to_numpy()
    order = np.argsort(places, kind="stable")
    starts = np.flatnonzero(np.diff(places[order], prepend=-1))
    values = _joined(cells["value"].gather(order), starts, "\n")
    source = np.full(len(tags) * height, len(values), np.uint32)
    source[places[order[starts]]] = np.arange(len(values))
    grid = values.extend_constant(None, 1).gather(source)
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
    closed = fields.select("row", "tag").filter(tag="ER")["row"]
    unclosed = records["line"].filter(~records["row"].is_in(closed.implode()))
    reason = "the record has no end (ER), so it may be cut off; what is there was read"
    return records, (*(Problem(line, reason) for line in unclosed), *run_together(fields, "TI"))


def run_together(fields: pl.DataFrame, title: str) -> list[Problem]:
    """The places of second titles, which show that the start of a record is lost."""
    titles = fields.select("row", "line", "tag").filter(tag=title)
    reason = "a second title: two records may have run together, and were read as one"
    return [
        Problem(line, reason) for line in titles.filter(~pl.col("row").is_first_distinct())["line"]
    ]
