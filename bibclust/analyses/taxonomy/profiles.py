"""Clusters and concepts as vectors over one vocabulary."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.core.arrays import Sparse, sparse
from bibclust.core.corpus import SCHEMAS, Corpus
from bibclust.core.schema import ID, conform
from bibclust.ingest.vectors import (
    inverse_frequency,
    scale_columns,
    scale_rows,
    unit_rows,
    with_values,
)
from bibclust.text import count_terms

_RECORDS_PER_CLUSTER = 50
_FEW_RECORDS = 12
_ABSTRACTS = 2000  # shared among the clusters
_LEAST_ABSTRACTS_PER_CLUSTER = 2
_DAMPING = 0.7  # so that a cluster's commonest word does not drown the rest
_SYNONYM_WEIGHT = 0.6
_ANCESTOR_WEIGHT = 0.45


@dataclass(frozen=True)
class Profiles:
    """Rows of length 1, or empty, whose products are cosines."""

    clusters: Sparse
    leaves: Sparse
    """For each concept that is a leaf, its own words and those of the concepts above it."""
    branches: Sparse
    """For each concept, the words of all leaves at or under it."""
    words: pl.Series
    """The usual spelling of each column's stem."""
    sample: pl.DataFrame
    """The records that were read: `cluster`, and the `heading` made of title and keywords."""
    sampled: Sparse
    """The vector of each row of `sample`."""


def profile(
    corpus: Corpus, members: Sparse, taxonomy: Taxonomy, *tags: pl.DataFrame, briefly: bool = False
) -> Profiles:
    """Profile the rows of `members`. `tags` hold further `keyword`s by `doc_id`.

    With `briefly` only a few titles and their keywords are read.
    """
    sample, concepts = _sample(corpus, members, tags, briefly), taxonomy.concepts
    parts = [
        sample.select(pl.concat_str("heading", "abstract", separator=" ", ignore_nulls=True))[:, 0],
        concepts["label"],
        concepts["synonyms"].list.join(" "),
        concepts["description"],
    ]
    terms = count_terms(pl.concat(parts))
    ends = np.cumsum([0, *map(len, parts)])
    records, *names = (terms.counts[ends[i] : ends[i + 1]].sign() for i in range(len(parts)))
    rarity = inverse_frequency(records)
    label, synonyms, description = (unit_rows(scale_columns(part, rarity)) for part in names)
    own = unit_rows(label + _SYNONYM_WEIGHT * synonyms + description)
    inherited = unit_rows(taxonomy.parents @ taxonomy.lineage @ own)
    uses = sparse(sample["cluster"], np.arange(sample.height), (members.shape[0], sample.height))
    uses = uses @ records
    leaves = scale_rows(unit_rows(own + _ANCESTOR_WEIGHT * inherited), taxonomy.is_leaf * 1.0)
    return Profiles(
        unit_rows(scale_columns(with_values(uses, uses.data**_DAMPING), rarity)),
        leaves,
        unit_rows(taxonomy.lineage.T.tocsr() @ leaves),
        terms.vocabulary["word"],
        sample.select("cluster", "heading"),
        unit_rows(scale_columns(records, rarity)),
    )


def _sample(
    corpus: Corpus, members: Sparse, tags: tuple[pl.DataFrame, ...], briefly: bool
) -> pl.DataFrame:
    """Records spread evenly over each cluster. Abstracts are long, so few of them are read."""
    clusters, records = members.nonzero()
    sample = pl.DataFrame({"cluster": clusters, "doc_id": records}).cast({"doc_id": ID})
    sample = _spaced(sample, _FEW_RECORDS if briefly else _RECORDS_PER_CLUSTER)
    abstracts = conform(None, SCHEMAS["abstracts"]) if briefly else corpus.abstracts
    count = max(_LEAST_ABSTRACTS_PER_CLUSTER, _ABSTRACTS // max(members.shape[0], 1))
    abstracts = _spaced(sample.join(abstracts, on="doc_id", maintain_order="left"), count)
    keywords = pl.concat([corpus.keywords.select("doc_id", "keyword"), *tags])
    keywords = keywords.filter(pl.col("doc_id").is_in(sample["doc_id"].implode()))
    keywords = keywords.group_by("doc_id").agg(pl.col("keyword").str.join(", "))
    return (
        sample.with_columns(title=corpus.records["title"].gather(sample["doc_id"]))
        .join(keywords, on="doc_id", how="left", maintain_order="left")
        .join(abstracts, on=["cluster", "doc_id"], how="left", maintain_order="left")
        .with_columns(heading=pl.concat_str("title", "keyword", separator=". ", ignore_nulls=True))
    )


def _spaced(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    """At most `count` rows of each cluster, at even steps."""
    return rows.filter(((pl.int_range(pl.len()) * count) % pl.len() < count).over("cluster"))
