"""The terms and codes that speak for a concept."""

import polars as pl

from bibclust.arrays import Sparse
from bibclust.taxonomy.concepts import Taxonomy
from bibclust.taxonomy.shares import cells

_SHOWN = 5
_BLOCK = 2048


def term_evidence(
    pairs: pl.DataFrame, clusters: Sparse, concepts: Sparse, words: pl.Series
) -> pl.DataFrame:
    """For `pairs` of `cluster_id` and `concept`, the words that add most to their cosine."""
    blocks = []
    for start in range(0, max(pairs.height, 1), _BLOCK):
        block = pairs.slice(start, _BLOCK)
        products = clusters[block["cluster_id"].to_numpy()] * concepts[block["concept"].to_numpy()]
        found = cells(products, "pair", "term", "weight")
        named = block[found["pair"]].with_columns(
            evidence=words.gather(found["term"]), weight=found["weight"]
        )
        blocks.append(_strongest(named, "term"))
    return pl.concat(blocks)


def code_evidence(
    pairs: pl.DataFrame, shares: Sparse, categories: pl.DataFrame, taxonomy: Taxonomy
) -> pl.DataFrame:
    """For the same `pairs`, the codes at, below or above the concept, with their share of votes."""
    text = pl.when(pl.col("code") == pl.col("name")).then("code")
    codes = categories.select(
        coded="concept", evidence=text.otherwise(pl.format("{} ({})", "name", "code"))
    ).with_row_index("category")
    in_line = cells(taxonomy.lineage.maximum(taxonomy.lineage.T), "coded", "concept", "one")
    found = (
        cells(shares, "cluster_id", "category", "weight")
        .filter(pl.col("weight") >= 0.01)
        .join(codes, on="category")
        .join(pairs, on="cluster_id")
        .join(in_line, on=["coded", "concept"], how="semi")
    )
    return _strongest(found, "code")


def _strongest(found: pl.DataFrame, kind: str) -> pl.DataFrame:
    return (
        found.sort("weight", "evidence", descending=[True, False])
        .filter(pl.int_range(pl.len()).over("cluster_id", "concept") < _SHOWN)
        .select("cluster_id", "concept", pl.lit(kind).alias("kind"), "evidence", "weight")
        .cast({"weight": pl.Float32})
    )
