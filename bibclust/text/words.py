"""From text to words and stems."""

from importlib.resources import files

import polars as pl
from Stemmer import Stemmer

STOP_WORDS = frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN = dict(zip("ßæœøłđðþı", ["ss", "ae", "oe", "o", "l", "d", "d", "th", "i"], strict=True))
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
# Scripts written without spaces are cut into pairs of characters, which stand in for words.
WORD = rf"[{UNSPACED}]{{1,2}}|[\p{{L}}\p{{M}}\p{{N}}--{UNSPACED}]+"


def fold(text: pl.Expr) -> pl.Expr:
    """Lower case without accents, for matching: "Börger" and "BORGER" both give "borger"."""
    bare = text.str.normalize("NFKD").str.replace_all("[\u0300-\u036f]", "")
    return bare.str.to_lowercase().str.replace_many(_PLAIN)


def words(text: pl.Expr) -> pl.Expr:
    """The list of a text's words, as written."""
    return text.str.extract_all(WORD)


def stem(spellings: pl.Series) -> pl.Series:
    """The folded English stem of each word; null for stop words, numbers and single letters."""
    word = pl.col("word")
    folded = spellings.to_frame("word").select(fold(word))
    stems = pl.Series(Stemmer("english", 0).stemWords(folded["word"].to_list()), dtype=pl.String)
    is_empty = word.is_in(sorted(STOP_WORDS)) | word.str.contains(r"^(\d*|[a-z])$")
    return folded.select(pl.when(~is_empty).then(stems).alias(spellings.name)).to_series()
