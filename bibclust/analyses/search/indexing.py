"""Building the parts of the index. Each function gives the tables of one part."""

from collections.abc import Callable

import numpy as np
import polars as pl

from bibclust.analyses.search.descent import SearchTree
from bibclust.analyses.search.inverted import InvertedFile, inverted_tables, list_table
from bibclust.core.arrays import Floats, Sparse, sparse
from bibclust.core.cache import Tables
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.ingest.vectors import (
    citation_vectors,
    scale_columns,
    scale_rows,
    unit_rows,
    weighted,
    with_values,
)
from bibclust.progress import announce
from bibclust.text import STOP_WORDS, Terms, count_terms, fold, stem
from bibclust.text.terms import joint_vocabulary
from bibclust.text.words import UNSPACED

_SATURATION = 1.5  # BM25's k1
_LENGTH_EFFECT = 0.75  # BM25's b
_GAP = rf"[{UNSPACED}[^\p{{L}}\p{{M}}\p{{N}}]]"
# Without `\b`, which is many times slower on text that is not ASCII.
_MARKS = rf"(?:^|{_GAP})(?:(?:\d+|[a-zA-Z])(?:{_GAP}|$))+"


def word_tables(corpus: Corpus, terms: Terms) -> Tables:
    """The records' BM25 weights, and the `terms` that they belong to."""
    announce("Indexing titles, keywords, abstracts and authors")
    terms = _searchable_terms(corpus, terms)
    counts = terms.counts
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log1p((counts.shape[0] - users + 0.5) / (users + 0.5)).astype(np.float32)
    vocabulary = terms.vocabulary.with_row_index("term").with_columns(rarity=rarity)
    return inverted_tables(scale_columns(_saturated(counts), rarity)) | {"terms": vocabulary}


def context_tables(corpus: Corpus, tree: ClusterTree) -> Tables:
    """Each record's citation `neighbours` and `home` cluster, and each leaf's `members`."""
    announce("Indexing citation links")
    count = corpus.record_count
    cites = corpus.citation_matrix[:, :count]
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


def _saturated(counts: Sparse) -> Sparse:
    lengths = counts.sum(axis=1, dtype=np.float64)
    relative = lengths * np.count_nonzero(lengths) / max(lengths.sum(), 1)
    damping = (_SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)).astype(np.float32)
    return with_values(
        counts, counts.data / (counts.data + np.repeat(damping, np.diff(counts.indptr)))
    )


def _searchable_terms(corpus: Corpus, terms: Terms) -> Terms:
    """`terms` with the authors' names, and with numbers and single letters, as in "ALGOL 60".

    Names have no single letters: initials would drown the one of "vitamin D".
    """
    names = corpus.authorships.select("doc_id", text="name", weight=1)
    texts = pl.concat(
        [
            corpus.records.select("doc_id", text="title", weight=2),
            corpus.keywords.select("doc_id", text="keyword", weight=2),
            corpus.abstracts.select("doc_id", text="abstract", weight=1),
        ]
    )
    # Unspaced scripts are cut into pairs. A copy shifted by one gives the pairs in between too.
    runs = _matches(pl.concat([texts, names]), f"[{UNSPACED}]{{2,}}")
    marks = _matches(texts, _MARKS).with_columns(pl.col("text").str.replace_all(_GAP, " "))
    rest = pl.concat([marks, runs.with_columns(pl.col("text").str.slice(1))])
    records = corpus.record_count
    return _summed(terms, _counted(names, stem, records), _counted(rest, _folded, records))


def _matches(texts: pl.DataFrame, pattern: str) -> pl.DataFrame:
    text = pl.col("text")
    holders = texts.filter(text.str.contains(pattern))
    return holders.with_columns(text.str.extract_all(pattern)).explode("text")


def _folded(spellings: pl.Series) -> pl.Series:
    folded = pl.select(fold(pl.lit(spellings))).to_series()
    return folded.set(folded.is_in([*STOP_WORDS, ""]), None)


def _counted(texts: pl.DataFrame, stems: Callable[[pl.Series], pl.Series], records: int) -> Terms:
    """By record, the terms of each `text` times its `weight`."""
    terms = count_terms(texts["text"], stems)
    uses = sparse(texts["doc_id"], np.arange(len(texts)), (records, len(texts)), texts["weight"])
    return Terms(uses @ terms.counts, terms.vocabulary)


def _summed(*parts: Terms) -> Terms:
    vocabulary = joint_vocabulary(parts)
    first, *others = (part.counts_in(vocabulary) for part in parts)
    return Terms(sum(others, first), vocabulary)
