"""The codes that records carry, as votes for concepts."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.shares import best_products
from bibclust.core.arrays import Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.ingest.vectors import row_shares, scale_rows
from bibclust.text import fold

_KIND = ["scheme", "code"]
_KNOWN = 0.3
_LEAST_RARITY = 0.15
_STEPS = 3
_BORROWED_WEIGHT = 0.5
_BORROWED_CODES = 5


@dataclass(frozen=True)
class Codes:
    """The records' categories in the schemes that a taxonomy knows."""

    votes: Sparse
    """Records by `categories`. A record has one vote, or less if it took its codes from others."""
    categories: pl.DataFrame
    """`code`, `name` and `concept`: a row of the taxonomy, or null if it has no such one."""
    concepts: Sparse
    """The same, as a matrix of categories by concepts."""
    tags: pl.DataFrame
    """`doc_id` and `keyword`: the names of categories in other schemes, which count as text."""


def gather_codes(corpus: Corpus, taxonomy: Taxonomy) -> Codes:
    """Match the records' categories with concepts, and spread them along citations."""
    kinds = match_categories(corpus.categories, taxonomy)
    known = kinds.filter("is_known").with_row_index("column")
    uses = corpus.categories.drop("path")
    is_found = pl.col("concept").is_not_null()
    # A code that the taxonomy lacks is a vote for "elsewhere" only if the record has no other.
    coded = uses.join(known.drop("path"), on=_KIND, maintain_order="left").filter(
        is_found | ~is_found.any().over("doc_id")
    )
    # A code that nearly all records carry is what was searched for. Their other codes say more.
    rarity = (1 - pl.col("uses") / pl.col("doc_id").n_unique()).clip(_LEAST_RARITY)
    stated = pl.col("weight").fill_nan(None).fill_null(1).clip(1e-3, 1e3)
    weights = coded.select(stated * rarity).to_series()
    own = sparse(coded["doc_id"], coded["column"], (corpus.record_count, known.height), weights)
    foreign = kinds.filter(~pl.col("is_known")).select(*_KIND, keyword="name")
    found = known.filter(is_found)
    return Codes(
        _spread(row_shares(own), corpus),
        known.select("concept", "code", "name"),
        sparse(found["column"], found["concept"], (known.height, len(taxonomy.rows))),
        uses.join(foreign, on=_KIND, maintain_order="left").select("doc_id", "keyword"),
    )


def distinct_categories(categories: pl.DataFrame) -> pl.DataFrame:
    """Each `scheme` and `code` once, with its `path`, its own `name` and its number of `uses`."""
    path = pl.when(pl.col("path").list.len() > 0).then("path").otherwise(pl.concat_list("code"))
    return (
        categories.group_by(_KIND)
        .agg(pl.col("path").first(), uses=pl.len())
        .with_columns(pl.col("path").list.drop_nulls())
        .with_columns(path=path, name=path.list.last())
        .sort(_KIND)
    )


def match_categories(categories: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """`distinct_categories`, each with its `concept` and whether its scheme `is_known`.

    A few names or numbers in common with a foreign scheme are chance, not a classification.
    """
    is_found, uses = pl.col("concept").is_not_null(), pl.col("uses")
    is_known = pl.min_horizontal(is_found.mean(), (uses * is_found).sum() / uses.sum()) >= _KNOWN
    matched = _matched(distinct_categories(categories), taxonomy)
    return matched.with_columns(is_known=is_known.over("scheme"))


def _matched(kinds: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """Each category's `concept`: by its code, else by the narrowest of its names that is known."""
    concepts = taxonomy.concepts.with_row_index("concept")
    columns = [pl.col(name) for name in ("codes", "node_id", "label", "synonyms")]
    whole_path = pl.col("path").list.join(" ")
    known = pl.concat(
        concepts.select("concept", key=pl.concat_list(name), kind=kind).explode("key")
        for kind, name in enumerate([*columns[:2], whole_path, *columns[2:]])
    )
    known = known.with_columns(match_key(pl.col("key"))).filter(pl.col("key") != "")
    # A name that stands for several concepts says nothing on which is meant.
    known = known.filter(pl.col("kind") == pl.col("kind").min().over("key"))
    known = known.unique(["key", "concept"]).unique("key", keep="none")
    # A taxonomy may tie a code to its scheme, as in "cacm:4.2", lest it be taken for another's.
    names = pl.concat_list("code", pl.col("path").list.join(" "), pl.col("path").list.reverse())
    found = (
        kinds.select(*_KIND, key=names)
        .explode("key")
        .with_columns(key=pl.concat_list(pl.format("{}:{}", "scheme", "key"), "key"))
        .explode("key")
        .with_columns(match_key(pl.col("key")))
        .join(known, on="key", maintain_order="left")
        .group_by(_KIND)
        .agg(pl.col("concept").first())
    )
    return kinds.join(found, on=_KIND, how="left", maintain_order="left")


def match_key(name: pl.Expr) -> pl.Expr:
    """A code or name without its case, accents and most punctuation."""
    plain = fold(name).str.replace_all("&", " and ", literal=True)
    return plain.str.replace_all(r"[^\p{L}\p{N}.+#]+", " ").str.strip_chars()


def _spread(own: Sparse, corpus: Corpus) -> Sparse:
    """Give records without codes those of the records that they cite or are cited by."""
    lacking = np.diff(own.indptr) == 0
    if lacking.all() or not lacking.any():
        return own
    links = corpus.record_links
    links = scale_rows((links + links.T).tocsr(), lacking)
    spread = own
    for _ in range(_STEPS):
        spread = own + _BORROWED_WEIGHT * row_shares(best_products(links, spread, _BORROWED_CODES))
    return spread
