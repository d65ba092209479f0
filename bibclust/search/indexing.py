"""Building the parts of the index. Each function gives the tables of one part."""

import numpy as np
import polars as pl

from bibclust.arrays import Floats, Sparse, sparse
from bibclust.corpus import Corpus
from bibclust.ingest.vectors import (
    citation_vectors,
    scale_columns,
    scale_rows,
    unit_rows,
    weighted,
    with_values,
)
from bibclust.progress import announce
from bibclust.search.descent import SearchTree
from bibclust.search.inverted import InvertedFile, inverted_tables, list_table
from bibclust.search.lists import Tables
from bibclust.text import STOP_WORDS, count_terms, fold, record_texts, stem
from bibclust.text.words import UNSPACED
from bibclust.tree import ClusterTree

_SATURATION = 1.5  # BM25's k1
_LENGTH_EFFECT = 0.75  # BM25's b


def word_tables(corpus: Corpus) -> Tables:
    """The records' BM25 weights, and the `terms` that they belong to."""
    announce("Indexing titles, keywords, abstracts and authors")
    terms = count_terms(_texts(corpus), _stems)
    counts = terms.counts
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log1p((counts.shape[0] - users + 0.5) / (users + 0.5)).astype(np.float32)
    vocabulary = terms.vocabulary.with_row_index("term").with_columns(rarity=rarity)
    return inverted_tables(scale_columns(_saturated(counts), rarity)) | {"terms": vocabulary}


def context_tables(corpus: Corpus, tree: ClusterTree) -> Tables:
    """Each record's citation `neighbours` and `home` cluster, and each leaf's `members`."""
    announce("Indexing citation links")
    count = corpus.record_count
    links = corpus.citations.filter(pl.col("cited_id") < count)
    cites = sparse(links["citing_id"], links["cited_id"], (count, count))
    neighbours = cites.maximum(cites.T)
    home = tree.primary(0, count)
    placed = np.flatnonzero(home >= 0)
    members = sparse(home[placed], placed, (tree.id_limit, count))
    # A much-cited record or a large cluster gathers votes by its size alone.
    return {
        "neighbours": list_table(scale_columns(neighbours, _discounts(neighbours))),
        "members": list_table(scale_rows(members, _discounts(members))),
        "home": pl.DataFrame({"cluster_id": home}),
    }


def citation_tables(corpus: Corpus) -> Tables:
    announce("Indexing citation vectors")
    return inverted_tables(weighted(citation_vectors(corpus)))


def centroid_tables(records: InvertedFile, tree: SearchTree, power: int) -> Tables:
    """For each node and feature, the `power`-norm of its records' weights; with 1, their sum.

    Records have length 1, so that a long one counts no more than a short one.
    """
    announce("Indexing the clusters")
    return inverted_tables(
        tree.centroids(unit_rows(records.matrix()).power(power)).power(1 / power)
    )


def _discounts(lists: Sparse) -> Floats:
    return np.asarray(np.maximum(np.diff(lists.indptr), 1) ** -0.5)


def _texts(corpus: Corpus) -> pl.Series:
    names = corpus.authorships.group_by("doc_id").agg(authors=pl.col("name").str.join(" "))
    # Initials would drown the letter of "vitamin D".
    names = names.with_columns(pl.col("authors").str.extract_all(r"\w\w+").list.join(" "))
    texts = record_texts(corpus).join(names, on="doc_id", how="left", maintain_order="left")
    fields = "title", "title", "keywords", "abstract", "authors"
    joined = pl.concat_str(fields, separator=" ", ignore_nulls=True)
    # Unspaced scripts are cut into pairs. A copy shifted by one gives the pairs in between too.
    return texts.select(joined.str.replace_all(f"[{UNSPACED}]([{UNSPACED}]+)", "$0 $1")).to_series()


def _stems(spellings: pl.Series) -> pl.Series:
    """Stems, and also numbers and single letters: "ALGOL 60" is not "ALGOL 68"."""
    folded = pl.select(fold(pl.lit(spellings))).to_series()
    return stem(spellings).fill_null(folded.set(folded.is_in([*STOP_WORDS, ""]), None))


def _saturated(counts: Sparse) -> Sparse:
    lengths = counts.sum(axis=1, dtype=np.float64)
    relative = lengths * np.count_nonzero(lengths) / max(lengths.sum(), 1)
    damping = (_SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)).astype(np.float32)
    return with_values(
        counts, counts.data / (counts.data + np.repeat(damping, np.diff(counts.indptr)))
    )
