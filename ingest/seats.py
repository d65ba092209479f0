"""Finding the byline to which an address belongs."""

import numpy as np
import polars as pl

from bibclust.arrays import Ints


def byline_rows(bylines: pl.DataFrame, addresses: pl.DataFrame) -> Ints:
    """For each address, the row of the sorted `bylines` with its `doc_id` and `position`, or -1."""
    seat = (pl.col("doc_id").cast(pl.Int64) * 2**32 + pl.col("position")).fill_null(-1)
    seats, wanted = (table.select(seat).to_series().to_numpy() for table in (bylines, addresses))
    rows = np.searchsorted(seats, wanted)
    return np.where(np.append(seats, -2)[rows] == wanted, rows, -1)
