"""The terms that say what a class is about (Osteen 1972, chapter 6)."""

import polars as pl

from bibclust.errors import InputError


def characterise(centroids: pl.DataFrame, theta: float) -> pl.DataFrame:
    """Each class's terms by falling weight, whole ties at a time, until they hold θ of the total.

    Both tables have the term as `key`, the class as `item`, and a `weight`.
    """
    if not 0 < theta <= 1:
        raise InputError(f"--theta must be above 0 and at most 1, not {theta}.")
    weight = pl.col("weight").cast(pl.Float64)
    is_needed = weight.cum_sum() - weight < theta * weight.sum()
    ordered = centroids.sort("item", "weight", "key", descending=[False, True, False])
    return ordered.filter((weight >= weight.filter(is_needed).min()).over("item"))
