"""The phrases of titles and keywords that could name a topic."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Bools, Floats, Ints, Sparse, in_threads, sparse
from bibclust.core.corpus import Corpus
from bibclust.text import stem

_LONGEST = 3
_SPELLINGS_SEEN = 25
_INDEXER_WEIGHT = 0.4
_MANY_TOKENS = 1_000_000  # past this, a run of words that is used only once is no candidate
_WORD = r"[\p{L}\p{M}\p{N}]+(?:[-'’][\p{L}\p{M}\p{N}]+)*"
_WORD_OR_MARK = rf"{_WORD}|[^\s]"
_MARKUP = r"</?[a-zA-Z][^<>]{0,40}>|&#?\w+;"

# Words that describe a paper and not its subject. They may be part of a phrase, never all of it.
_FILLERS = """analysis application approach article aspect assessment based case comment comparative
comparison contribution correction data development discussion editorial effect erratum evaluation
evidence example first general ii iii implication insight introduction investigation issue method
new note novel overview paper part perspective preliminary problem recent reply report research
result review role special study survey technique three toward two vol"""


@dataclass(frozen=True)
class Phrases:
    """Phrases with the same stems are one. Each array has an entry per column of `uses`."""

    uses: Sparse
    """Records by phrases: 1 for a use, and less for one in an indexer's keyword."""
    lengths: Ints
    form: Floats
    firsts: Ints
    """Where each phrase's uses begin in `places`, and where the last one's end."""
    places: Ints
    """The token at which each use starts."""
    tokens: Ints
    """Each token's row in `words`."""
    words: pl.DataFrame

    def spelled(self, chosen: Ints) -> dict[int, tuple[str, list[str]]]:
        """For each chosen phrase, its usual spelling in lower case, and its stems."""
        phrases = np.unique(chosen)
        first, end = self.firsts[phrases], self.firsts[phrases + 1]
        seen = (
            pl.DataFrame(
                {"phrase": phrases, "first": first, "end": np.minimum(end, first + _SPELLINGS_SEEN)}
            )
            .select("phrase", use=pl.int_ranges("first", "end"))
            .explode("use")
        )
        at, lengths = self.places[seen["use"].to_numpy()], self.lengths[seen["phrase"].to_numpy()]
        ids = {f"word{i}": self.tokens[at + np.minimum(i, lengths - 1)] for i in range(_LONGEST)}
        usual = (
            seen.with_columns(length=lengths, **ids)
            .group_by("phrase", "length", *ids)
            .len()
            .sort("phrase", "len", *ids, descending=[False, True, *[False] * _LONGEST])
            .filter(pl.col("phrase").is_first_distinct())
        )
        word, stems = (
            pl.concat_list(pl.lit(self.words[column]).gather(i) for i in ids).list.head("length")
            for column in ("word", "stem")
        )
        rows = usual.select(
            "phrase", word.list.join(" "), stems.list.drop_nulls().alias("stems")
        ).iter_rows()
        return {phrase: (spelling, parts) for phrase, spelling, parts in rows}


def find_phrases(corpus: Corpus) -> Phrases:
    """Runs of up to three words that cross no punctuation, and no stop word but "of".

    `form` judges a phrase without a grammar: a whole noun phrase often has a boundary on both
    sides ("stable isotopes"), while a fragment does not ("stable", "age britain").
    """
    tokens, words = _tokens(corpus)
    word_ids, records, weights = (column.to_numpy() for column in tokens)
    stems, is_filler, is_of = (
        words[c].to_numpy()[word_ids] for c in ("stem_id", "is_filler", "is_of")
    )
    is_word = stems > 0

    def of_length(length: int) -> tuple[Sparse, Ints, Floats, Ints, Ints]:
        places, phrase = _runs(stems, _starts(is_word, is_filler, is_of, length), length)
        times = np.bincount(phrase)
        opens, closes = (
            (np.bincount(phrase, ~is_word[beside]) + 0.3) / (times + 1)
            for beside in (places - 1, places + length)
        )
        uses = sparse(records[places], phrase, (corpus.record_count, len(times)), weights[places])
        np.minimum(uses.data, 1, out=uses.data)
        return uses, np.full(len(times), length), opens**0.5 * closes**0.7, times, places

    uses, *columns = zip(*in_threads(of_length, range(1, _LONGEST + 1)), strict=True)
    lengths, form, times, places = map(np.concatenate, columns)
    firsts = np.concatenate([[0], np.cumsum(times)])
    return Phrases(
        scipy.sparse.hstack(uses, format="csr"), lengths, form, firsts, places, word_ids, words
    )


def _tokens(corpus: Corpus) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Words and marks in order, each text ending in a mark; and a table of the distinct ones."""
    # An indexer's keywords are broad and noisy: they weigh less, and only fill in for missing ones.
    by_author = pl.col("by_author").fill_null(True)
    keywords = corpus.keywords.filter(by_author | ~by_author.any().over("doc_id"))
    weight = pl.when(by_author).then(1.0).otherwise(_INDEXER_WEIGHT)
    texts = pl.concat(
        [
            corpus.records.select("doc_id", text="title", weight=1.0),
            keywords.select("doc_id", text="keyword", weight=weight),
        ]
    ).drop_nulls()
    plain = pl.col("text").str.replace_all(_MARKUP, "").str.replace_all("[\u2010\u2011]", "-")
    text = plain.str.to_lowercase() + "."
    numbering = pl.Categories.random()
    tokens = (
        texts.lazy()
        .select(
            "doc_id", pl.col("weight").cast(pl.Float32), word=text.str.extract_all(_WORD_OR_MARK)
        )
        .explode("word")
        .cast({"word": pl.Categorical(numbering)})
        .collect(engine="streaming")
    )
    words = (
        numbering.to_series().to_frame("word").with_row_index("number").drop_nulls().sort("word")
    )
    row_of = np.zeros(words["number"].to_numpy().max(initial=0) + 1, np.int32)
    row_of[words["number"].to_numpy()] = np.arange(words.height)
    stems = pl.when(pl.col("word").str.contains(r"\p{L}")).then(stem(words["word"]))
    fillers = stem(pl.Series(_FILLERS.split())).drop_nulls().to_list()
    words = words.with_columns(stem=stems).with_columns(
        stem_id=pl.col("stem").rank("dense").fill_null(0),
        is_filler=pl.col("stem").is_in(fillers).fill_null(True),
        is_of=pl.col("word") == "of",
    )
    word_id = pl.Series(row_of[tokens["word"].to_physical().to_numpy()])
    return tokens.select(word_id, "doc_id", "weight"), words


def _starts(is_word: Bools, is_filler: Bools, is_of: Bools, length: int) -> Ints:
    """The tokens at which a candidate of this length starts."""
    words, fillers = ([np.roll(flags, -i) for i in range(length)] for flags in (is_word, is_filler))
    is_start = np.logical_and.reduce(words) & ~np.logical_and.reduce(fillers)
    if length == 3:  # "Web of Science"
        is_start |= ~fillers[0] & np.roll(is_of, -1) & ~fillers[2]
    return np.flatnonzero(is_start).astype(np.int32)


def _runs(stems: Ints, starts: Ints, length: int) -> tuple[Ints, Ints]:
    """The starts, with those of one phrase together, and the number of the phrase at each."""
    keys = np.zeros(len(starts), np.uint64)
    for i in range(length):  # exact for up to 2**21 stems, and a hash beyond that
        keys = keys * np.uint64(2**21 + 17) + stems[starts + i].astype(np.uint64)
    runs = pl.DataFrame({"key": keys, "start": starts}).sort("key", maintain_order=True)
    if length > 1 and len(stems) > _MANY_TOKENS:
        key = pl.col("key")
        runs = runs.filter(key.eq_missing(key.shift(1)) | key.eq_missing(key.shift(-1)))
    return runs["start"].to_numpy(), runs["key"].rle_id().to_numpy().astype(np.int32)
