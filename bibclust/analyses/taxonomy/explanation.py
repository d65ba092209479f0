"""What speaks for a concept. Each function explains `pairs` of `cluster_id` and `concept`."""

import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.meaning import Meanings
from bibclust.analyses.taxonomy.profiles import Profiles
from bibclust.analyses.taxonomy.shares import best_products, cells
from bibclust.core.arrays import Ints, Sparse
from bibclust.core.schema import ID
from bibclust.ingest.vectors import row_shares, unit_rows

_SHOWN = {"code": 5, "term": 5, "learnt": 3, "title": 1}
_TERMS_KEPT = 100
_LEAST_SHARE = 0.01
_BLOCK = 2048


def of_codes(
    pairs: pl.DataFrame, counts: Sparse, categories: pl.DataFrame, taxonomy: Taxonomy
) -> pl.DataFrame:
    """The codes at, below or above the concept, with their share of the cluster's votes."""
    text = pl.when(pl.col("code") == pl.col("name")).then("code")
    codes = categories.select(
        coded="concept", evidence=text.otherwise(pl.format("{} ({})", "name", "code"))
    ).with_row_index("category")
    in_line = cells(taxonomy.lineage.maximum(taxonomy.lineage.T), "coded", "concept", "one")
    found = (
        cells(row_shares(counts), "cluster_id", "category", "weight")
        .filter(pl.col("weight") >= _LEAST_SHARE)
        .join(codes, on="category")
        .join(pairs, on="cluster_id")
        .join(in_line, on=["coded", "concept"], how="semi")
    )
    return _best(found, "code")


def of_terms(
    pairs: pl.DataFrame, upward: Sparse, profiles: Profiles, learnt: Sparse
) -> pl.DataFrame:
    """The words that add most to the cosine with the concept's own words, then its `learnt` ones.

    `upward` makes every cluster from the finest.
    """
    clusters = unit_rows(best_products(upward, profiles.clusters, _TERMS_KEPT))
    learnt = unit_rows(learnt.tocsr())
    learnt = learnt - learnt * profiles.branches.sign()
    found = []
    for start in range(0, max(pairs.height, 1), _BLOCK):
        block = pairs.slice(start, _BLOCK)
        own = clusters[block["cluster_id"].to_numpy()]
        for kind, concepts in [("term", profiles.branches), ("learnt", learnt)]:
            shared = cells(own * concepts[block["concept"].to_numpy()], "pair", "term", "weight")
            words = profiles.words.gather(shared["term"])
            found.append(
                _best(block[shared["pair"]].with_columns(shared["weight"], evidence=words), kind)
            )
    return pl.concat(found)


def of_titles(
    pairs: pl.DataFrame, finest: Ints, meanings: Meanings, taxonomy: Taxonomy
) -> pl.DataFrame:
    """For the `finest` clusters, the title that gave most of its vote to the concept."""
    clusters, titles = meanings.titles.nonzero()
    owners = pl.DataFrame({"cluster_id": finest[clusters], "title": titles}).cast(ID)
    found = (
        cells(row_shares(meanings.nearest) @ taxonomy.lineage, "title", "concept", "weight")
        .join(owners.with_columns(evidence=meanings.headings.gather(titles)), on="title")
        .join(pairs, on=["cluster_id", "concept"])
    )
    return _best(found, "title")


def _best(found: pl.DataFrame, kind: str) -> pl.DataFrame:
    return (
        found.sort("weight", "evidence", descending=[True, False])
        .filter(pl.int_range(pl.len()).over("cluster_id", "concept") < _SHOWN[kind])
        .select("cluster_id", "concept", pl.lit(kind).alias("kind"), "evidence", "weight")
        .cast({"weight": pl.Float32})
    )
