"""What bylines can have in common, and how much each shared thing says."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Bools, Floats, Ints, Sparse
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.mentions import byline_rows
from bibclust.ingest.authors.shared_features import SharedFeatures, shared_features
from bibclust.ingest.interning import intern
from bibclust.names.keys import paired
from bibclust.text import fold, words

_MOST_COAUTHORS = 40
_MOST_ADDRESSES = 40  # more that are nobody's in particular say nothing of any one author


class FeatureKind(NamedTuple):
    """A feature on a share q of records adds `scale` × log(`recurrence` / q) to the log odds."""

    recurrence: float  # how often one person's feature is on another of their papers
    scale: float
    most: float
    cost: float  # charged whenever both sides have features of this kind


KINDS = {
    "coauthor": FeatureKind(0.3, 1.2, 10.0, 1.0),
    "venue": FeatureKind(0.5, 0.5, 2.0, 0.2),
    "reference": FeatureKind(0.05, 0.5, 5.0, 0.5),
    "address": FeatureKind(0.3, 0.5, 5.0, 1.0),
    "country": FeatureKind(2.0, 1.0, 1.5, 1.0),
}
LIMITS = np.array([(kind.most, kind.cost) for kind in KINDS.values()], np.float32)

Found = tuple[Sparse, Ints]
"""Who has which features of one kind, and how often each is used."""


@dataclass(frozen=True)
class BylineFeatures:
    """Features are numbered kind by kind, so a co-author's is their signature."""

    of_records: Sparse
    places: Sparse
    """The places that belong to each record as a whole, and then those of each byline."""
    of_places: Sparse
    kinds: Ints
    weights: Floats

    @classmethod
    def of(cls, corpus: Corpus, bylines: pl.DataFrame, signatures: Ints, is_wanted: Bools) -> Self:
        """For the `bylines` that are wanted. A signature is a number for surname and initial."""
        records, doc_ids = corpus.record_count, bylines["doc_id"].to_numpy()
        holders, places = _places(corpus, bylines)
        uses = np.bincount(holders.indices, minlength=places.height)
        venues = corpus.records["venue"]
        found = {
            "coauthor": _coauthors(doc_ids, signatures, records),
            "venue": _coded(venues.str.to_lowercase(), np.ones(records)),
            "reference": _references(
                corpus, np.bincount(doc_ids[is_wanted], minlength=records) > 0
            ),
            "address": _address_words(places["address"], uses),
            "country": _coded(places["country"], uses),
        }
        weights = [_weights(name, found[name][1], records) for name in KINDS]
        tables = [found[name][0] for name in KINDS]
        return cls(
            _side_by_side(tables[:3]),
            holders,
            _side_by_side(tables[3:]),
            np.repeat(np.arange(len(KINDS), dtype=np.int8), list(map(len, weights))),
            np.concatenate(weights, dtype=np.float32),
        )

    def shared(
        self, bylines: Ints, doc_ids: Ints, signatures: Ints, bounds: Ints
    ) -> SharedFeatures:
        """What the bylines between each two `bounds` have in common."""
        places = self.places[doc_ids] + self.places[self.of_records.shape[0] + bylines]
        cells = _side_by_side([self.of_records[doc_ids], places @ self.of_places])
        return shared_features(cells, bounds, signatures, self.kinds, self.weights)


def _weights(name: str, uses: Ints, records: int) -> Floats:
    share = np.maximum(uses, 1) / max(uses.sum() if name == "country" else records, 200)
    return np.asarray(np.maximum(KINDS[name].scale * np.log(KINDS[name].recurrence / share), 0))


def _side_by_side(tables: list[Sparse]) -> Sparse:
    return scipy.sparse.hstack(tables, format="csr")


def _marked(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return scipy.sparse.csr_array((np.ones(len(rows), np.bool_), cells), shape)


def _places(corpus: Corpus, bylines: pl.DataFrame) -> tuple[Sparse, pl.DataFrame]:
    """`BylineFeatures.places`, and the `address` and `country` of each place."""
    rows, records = corpus.affiliations, corpus.record_count
    places = rows.select("country", address=pl.coalesce("affiliation", "institution"))
    codes, _ = intern(places.select(paired(pl.col("country"), pl.col("address")))["country"])
    doc_ids, byline = rows["doc_id"].to_numpy(), byline_rows(bylines, rows)
    is_own = byline >= 0
    is_kept = (
        is_own | (np.bincount(doc_ids[~is_own], minlength=records) <= _MOST_ADDRESSES)[doc_ids]
    )
    holders = np.where(is_own, records + byline, doc_ids)
    places = places[pl.Series(codes).arg_unique()]
    return _marked(holders[is_kept], codes[is_kept], (records + len(bylines), len(places))), places


def _coded(values: pl.Series, uses: Ints | Floats) -> Found:
    rows = values.is_not_null().arg_true().to_numpy()
    codes, distinct = intern(values.drop_nulls())
    table = _marked(rows, codes, (len(values), len(distinct)))
    return table, uses @ table


def _coauthors(doc_ids: Ints, signatures: Ints, records: int) -> Found:
    """Of a long byline only a sample counts, chosen alike on every paper of a collaboration."""
    is_kept = (np.bincount(doc_ids) <= _MOST_COAUTHORS)[doc_ids]
    crowds = pl.DataFrame({"doc_id": doc_ids[~is_kept], "signature": signatures[~is_kept]})
    scattered = pl.col("signature").cast(pl.Int64) * 2654435761 % 2**32
    rank = crowds.select(scattered.rank("ordinal").over("doc_id")).to_series()
    is_kept[~is_kept] = rank.to_numpy() <= _MOST_COAUTHORS
    uses = np.bincount(signatures)
    return _marked(doc_ids[is_kept], signatures[is_kept], (records, len(uses))), uses


def _address_words(addresses: pl.Series, uses: Ints) -> Found:
    """Words, since one institution is written in many ways. Rare ones outweigh "university"."""
    tokens = addresses.to_frame("word").select(words(pl.col("word"))).with_row_index("place")
    tokens = tokens.explode("word").drop_nulls()
    spelling, spellings = intern(tokens["word"])
    word, vocabulary = intern(spellings.to_frame().select(fold(pl.col("word"))).to_series())
    table = _marked(tokens["place"].to_numpy(), word[spelling], (len(addresses), len(vocabulary)))
    return table, uses @ table


def _references(corpus: Corpus, is_wanted: Bools) -> Found:
    """A record is its own reference too, so that citing a namesake's paper counts."""
    citing, cited = (end.to_numpy() for end in corpus.citations)
    shape = corpus.record_count, corpus.documents.height
    uses = np.bincount(cited, minlength=shape[1])
    uses[: shape[0]] += 1
    is_kept = is_wanted[citing] & (uses > 1)[cited]  # most are used once, and so cannot be shared
    starts = np.searchsorted(citing[is_kept], np.arange(shape[0] + 1, dtype=citing.dtype))
    links = np.ones(starts[-1], np.bool_), cited[is_kept].astype(np.int32), starts.astype(np.int32)
    own = np.flatnonzero(uses[: shape[0]] > 1)
    return scipy.sparse.csr_array(links, shape) + _marked(own, own, shape), uses
