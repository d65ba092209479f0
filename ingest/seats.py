"""Finding the byline at a place on a record."""

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints


def byline_rows(bylines: pl.DataFrame, places: pl.DataFrame) -> Ints:
    """For each place, the row of the sorted `bylines` with its `doc_id` and `position`, or -1."""
    seat = (pl.col("doc_id").cast(pl.Int64) * 2**32 + pl.col("position")).fill_null(-1)
    seats, wanted = (table.select(seat).to_series().to_numpy() for table in (bylines, places))
    rows = np.searchsorted(seats, wanted)
    return np.where(np.append(seats, -2)[rows] == wanted, rows, -1)
