"""What bylines can have in common, and how much each shared thing says."""

from typing import NamedTuple

import numpy as np
import polars as pl

from bibclust.arrays import Bools, Floats, Ints, sparse
from bibclust.corpus import Corpus
from bibclust.ingest.interning import intern
from bibclust.text import fold, words

_MOST_COAUTHORS = 40


class Kind(NamedTuple):
    """A feature on a share q of records adds `scale` × log(`recurrence` / q) to the log odds."""

    recurrence: float  # how often one person's feature is on another of their papers
    scale: float
    most: float
    cost: float  # charged whenever both sides have features of this kind


KINDS = {
    "coauthor": Kind(0.3, 1.2, 10.0, 1.0),
    "address": Kind(0.3, 0.5, 5.0, 1.0),
    "country": Kind(2.0, 1.0, 1.5, 1.0),
    "venue": Kind(0.5, 0.5, 2.0, 0.2),
    "reference": Kind(0.05, 0.5, 5.0, 0.5),
}


class Evidence(NamedTuple):
    """Features by row: first one row for each record, then one for each byline."""

    starts: Ints
    features: Ints
    kinds: Ints  # of each feature, as an index into `KINDS`
    weights: Floats
    limits: Floats  # `most` and `cost` by kind


def evidence(corpus: Corpus, bylines: pl.DataFrame, is_open: Bools) -> Evidence:
    """The features of the bylines still to be decided, and of their records.

    `bylines` has `doc_id`, `position` and `signature`, a number for the surname and initial.
    Signatures keep their numbers as features.
    """
    records = corpus.record_count
    doc_ids = bylines["doc_id"].to_numpy()
    is_wanted = np.concatenate([np.bincount(doc_ids[is_open], minlength=records) > 0, is_open])
    owners = bylines.select("doc_id", "position").with_row_index("row", records)
    places = corpus.affiliations.join(owners, on=["doc_id", "position"], how="left").select(
        "country",
        row=pl.coalesce("row", "doc_id"),
        address=pl.coalesce("affiliation", "institution"),
    )
    venues = corpus.records.select(pl.col("venue").str.to_lowercase(), row="doc_id")
    found = {
        "coauthor": _coauthors(bylines),
        "address": _address_words(places, is_wanted),
        "country": _coded(places, "country"),
        "venue": _coded(venues, "venue"),
        "reference": _references(corpus),
    }
    rows, columns, weights = [], [], []
    sizes: list[int] = []
    for name, (row, feature, uses) in found.items():
        kind = KINDS[name]
        share = np.maximum(uses, 1) / max(uses.sum() if name == "country" else records, 200)
        weight = np.maximum(kind.scale * np.log(kind.recurrence / share), 0)
        is_kept = is_wanted[row]
        if name == "reference":  # most are used once, and so cannot be shared
            is_kept &= (uses > 1)[feature]
        rows.append(row[is_kept].astype(np.int32))
        columns.append(feature[is_kept].astype(np.int32) + sum(sizes))
        weights.append(weight.astype(np.float32))
        sizes.append(len(weight))
    matrix = sparse(np.concatenate(rows), np.concatenate(columns), (len(is_wanted), sum(sizes)))
    return Evidence(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        np.repeat(np.arange(len(sizes), dtype=np.int8), sizes),
        np.concatenate(weights),
        np.array([(KINDS[name].most, KINDS[name].cost) for name in found], np.float32),
    )


def _counted(rows: Ints, features: Ints) -> tuple[Ints, Ints, Ints]:
    return rows, features, np.bincount(features)


def _coded(table: pl.DataFrame, column: str) -> tuple[Ints, Ints, Ints]:
    table = table.drop_nulls(column)
    return _counted(table["row"].to_numpy(), intern(table[column])[0])


def _coauthors(bylines: pl.DataFrame) -> tuple[Ints, Ints, Ints]:
    """Of a long byline only a sample counts, chosen alike on every paper of a collaboration."""
    doc_ids, signatures = bylines["doc_id"].to_numpy(), bylines["signature"].to_numpy()
    is_long = (np.bincount(doc_ids) > _MOST_COAUTHORS)[doc_ids]
    scattered = pl.col("signature").cast(pl.Int64) * 2654435761 % 2**32
    rank = bylines.filter(is_long).select(scattered.rank("ordinal").over("doc_id")).to_series()
    is_kept = ~is_long
    is_kept[is_long] = rank.to_numpy() <= _MOST_COAUTHORS
    return doc_ids[is_kept], signatures[is_kept], np.bincount(signatures)


def _address_words(places: pl.DataFrame, is_wanted: Bools) -> tuple[Ints, Ints, Ints]:
    """Words, since one institution is written in many ways. Rare ones outweigh "university"."""
    places = places.drop_nulls("address")
    codes, addresses = intern(places["address"])
    tokens = addresses.to_frame("word").select(words(pl.col("word"))).with_row_index("address")
    tokens = tokens.explode("word").drop_nulls()
    spelling, spellings = intern(tokens["word"])
    word, vocabulary = intern(spellings.to_frame().select(fold(pl.col("word"))).to_series())
    contents = sparse(tokens["address"], word[spelling], (len(addresses), len(vocabulary))).sign()
    uses = np.bincount(codes, minlength=len(addresses)) @ contents
    rows = places["row"].to_numpy()
    wanted = is_wanted[rows]
    cells = contents[codes[wanted]].tocoo()
    return rows[wanted][cells.row], cells.col, uses


def _references(corpus: Corpus) -> tuple[Ints, Ints, Ints]:
    """A record is its own reference too, so that citing a namesake's paper counts."""
    own = np.arange(corpus.record_count, dtype=np.uint32)
    citing, cited = (np.concatenate([end.to_numpy(), own]) for end in corpus.citations)
    return _counted(citing, cited)
