"""The phrases of titles and keywords that could name a topic."""

from dataclasses import dataclass

import polars as pl

from bibclust.corpus import Corpus
from bibclust.text import stem

LONGEST = 3
WORD = r"[\p{L}\p{M}\p{N}]+(?:[-'’][\p{L}\p{M}\p{N}]+)*"
_WORD_OR_MARK = rf"{WORD}|[^\s]"
_MARKUP = r"</?[a-zA-Z][^<>]{0,40}>|&#?\w+;"

# Words that describe a paper and not its subject. They may be part of a phrase, never all of it.
_FILLERS = """analysis application approach article aspect assessment based case comment comparative
comparison contribution correction data development discussion editorial effect erratum evaluation
evidence example first general ii iii implication insight introduction investigation issue method
new note novel overview paper part perspective preliminary problem recent reply report research
result review role special study survey technique three toward two vol"""


@dataclass(frozen=True)
class Phrases:
    uses: pl.DataFrame
    """Distinct pairs of `doc_id` and `phrase`, with the `weight` of the use."""
    phrases: pl.DataFrame
    """`phrase`, the number of `records` with it, its `form`, and `token`, the start of one use."""
    tokens: pl.DataFrame

    def spelled(self, chosen: pl.DataFrame) -> pl.DataFrame:
        """`chosen` with the `words` and the `stems` of each `phrase`."""

        def run_of(column: str) -> pl.Expr:
            at = [pl.col("token") + i for i in range(LONGEST)]
            last = self.tokens.height - 1
            parts = [pl.lit(self.tokens[column]).gather(i.clip(upper_bound=last)) for i in at]
            return pl.concat_list(parts).list.head("length")

        return chosen.with_columns(words=run_of("word"), stems=run_of("stem"))


def find_phrases(corpus: Corpus) -> Phrases:
    """Runs of up to three words that cross no punctuation, and no stop word but "of".

    `form` judges a phrase without a grammar: a whole noun phrase often has a boundary on both
    sides ("stable isotopes"), while a fragment does not ("stable", "age britain").
    """
    tokens = _tokens(corpus)
    runs = pl.concat([_runs(tokens.lazy(), length) for length in range(1, LONGEST + 1)]).collect()
    share = {edge: (pl.col(edge).sum() + 0.3) / (pl.len() + 1) for edge in ("opens", "closes")}
    by_spelling = runs.group_by("phrase", "spelling").agg(pl.col("token").min(), times=pl.len())
    commonest = pl.col("token").sort_by("times", "token", descending=[True, False]).first()
    phrases = (
        runs.group_by("phrase")
        .agg(
            pl.col("length").first(),
            records=pl.col("doc_id").n_unique(),
            form=share["opens"] ** 0.5 * share["closes"] ** 0.7,
        )
        .join(by_spelling.group_by("phrase").agg(commonest), on="phrase")
    )
    return Phrases(runs.group_by("doc_id", "phrase").agg(pl.col("weight").max()), phrases, tokens)


def _tokens(corpus: Corpus) -> pl.DataFrame:
    """Words and marks in order, with a null `stem` at each boundary."""
    # An indexer's keywords are broad and noisy: they weigh less, and only fill in for missing ones.
    by_author = pl.col("by_author").fill_null(True)
    keywords = corpus.keywords.filter(by_author | ~by_author.any().over("doc_id"))
    texts = pl.concat(
        [
            corpus.records.select("doc_id", text="title", weight=3).drop_nulls(),
            keywords.select("doc_id", text="keyword", weight=1 + by_author.cast(pl.Int32) * 2),
        ]
    )
    text = pl.col("text").str.replace_all(_MARKUP, "").str.to_lowercase() + "."
    tokens = texts.select(
        "doc_id", pl.col("weight").cast(pl.UInt8), word=text.str.extract_all(_WORD_OR_MARK)
    ).explode("word")
    known = tokens.select(pl.col("word").drop_nulls().unique().sort()).with_row_index("word_id")
    fillers = stem(pl.Series(_FILLERS.split())).drop_nulls().to_list()
    known = known.with_columns(
        stem=pl.when(pl.col("word").str.contains(r"\p{L}")).then(stem(known["word"]))
    ).with_columns(stem_id=pl.col("stem").rank("dense"), is_filler=pl.col("stem").is_in(fillers))
    return tokens.join(known, on="word", maintain_order="left")


def _runs(tokens: pl.LazyFrame, length: int) -> pl.LazyFrame:
    def following(column: str) -> list[pl.Expr]:
        return [pl.col(column).shift(-i).alias(f"{column}{i}") for i in range(length)]

    is_word = [word.is_not_null() for word in following("stem_id")]
    is_filler = following("is_filler")
    is_wanted = pl.all_horizontal(is_word) & ~pl.all_horizontal(is_filler)
    if length == 3:  # "Web of Science"
        is_of = pl.col("word").shift(-1) == "of"
        is_wanted |= is_word[0] & is_of & is_word[2] & ~is_filler[0] & ~is_filler[2]
    return (
        tokens.with_row_index("token")
        .select(
            "doc_id",
            "token",
            "weight",
            length=pl.lit(length, pl.UInt8),
            phrase=pl.struct(following("stem_id")).hash(),
            spelling=pl.struct(following("word_id")).hash(),
            opens=pl.col("stem_id").shift(1).is_null(),
            closes=pl.col("stem_id").shift(-length).is_null(),
            is_wanted=is_wanted,
        )
        .filter("is_wanted")
        .drop("is_wanted")
    )
