"""What a search needs beyond the terms by which the records were clustered."""

from collections.abc import Callable

import numpy as np
import polars as pl

from bibclust.core.arrays import sparse
from bibclust.core.corpus import Corpus
from bibclust.text import STOP_WORDS, Terms, count_terms, fold, stem
from bibclust.text.terms import joint_vocabulary
from bibclust.text.words import UNSPACED

_GAP = rf"[{UNSPACED}[^\p{{L}}\p{{M}}\p{{N}}]]"
# Without `\b`, which is many times slower on text that is not ASCII.
_MARKS = rf"(?:^|{_GAP})(?:(?:\d+|[a-zA-Z])(?:{_GAP}|$))+"


def searchable_terms(corpus: Corpus, terms: Terms) -> Terms:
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
    runs = _found(pl.concat([texts, names]), f"[{UNSPACED}]{{2,}}")
    marks = _found(texts, _MARKS).with_columns(pl.col("text").str.replace_all(_GAP, " "))
    rest = pl.concat([marks, runs.with_columns(pl.col("text").str.slice(1))])
    records = corpus.record_count
    return _summed(terms, _counted(names, stem, records), _counted(rest, _folded, records))


def _found(texts: pl.DataFrame, pattern: str) -> pl.DataFrame:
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
