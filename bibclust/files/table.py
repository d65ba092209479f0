"""A user's table, and the rows that had to be skipped in it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from bibclust.core.schema import on_all_cores


@dataclass(frozen=True)
class Table:
    """The rows below a header, without the empty ones.

    `rows` has `line`, the place of each row in the file, then the columns under their
    `header_name`. Cells are text without outer spaces, and null if empty. Cells to the right of
    the last header are in `surplus`, a list.
    """

    name: str
    rows: pl.DataFrame
    unit: str = "line"
    skipped: tuple[tuple[int, str], ...] = ()  # the line and the reason
    ends_early: bool = False  # the text stops before the last row's last cell

    @property
    def headers(self) -> list[str]:
        return [name for name in self.rows.columns if name not in ("line", "surplus")]

    def place(self, line: int) -> str:
        """For a message: "staff.csv, line 7"."""
        return f"{self.name}, {self.unit} {line}"

    def select(self, fields: Mapping[str, str]) -> pl.DataFrame:
        """`line`, and each field that the table has under one of its space-separated headers."""
        present = {
            name: found[0]
            for name, headers in fields.items()
            if (found := [header for header in headers.split() if header in self.rows.columns])
        }
        return self.rows.select("line", **present)

    def without_totals(self) -> "Table":
        """Skip the sparse rows that a spreadsheet's owner has added to sum up the others."""
        is_total = pl.nth(1).str.contains("^(?i:(?:grand )?totals?|sum):?$").fill_null(False)
        totals = self.rows.filter(on_all_cores(self.rows, is_total)).filter(
            pl.sum_horizontal(pl.col(self.headers).is_null()) >= len(self.headers) / 2
        )
        return self.skipping(totals["line"], "a row of totals")

    def aligned(self) -> "Table":
        """Skip the rows with more cells than headers: their values are in the wrong columns."""
        if "surplus" not in self.rows.columns:
            return self
        fits = pl.col("surplus").list.drop_nulls().list.len() == 0
        reason = "there are more cells than headers; put quotes around cells that hold a separator"
        table = replace(self, rows=self.rows.drop("surplus"))
        return table.skipping(self.rows.filter(~fits)["line"], reason)

    def skipping(self, lines: pl.Series, reason: str) -> "Table":
        if lines.is_empty():
            return self
        skipped = sorted([*self.skipped, *((line, reason) for line in lines)])
        rows = self.rows.filter(~pl.col("line").is_in(lines.implode()))
        return replace(self, rows=rows, skipped=tuple(skipped))
