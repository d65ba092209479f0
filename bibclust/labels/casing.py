"""The letter case in which authors write a word in mid-sentence: "pottery", "Maya", "GIS"."""

import polars as pl

from bibclust.corpus import Corpus
from bibclust.labels.phrases import WORD

_TITLES, _ABSTRACTS = 40_000, 1_000


def usual_case(corpus: Corpus) -> dict[str, str]:
    """Lower-case words that are usually written otherwise, and how."""
    titles, abstracts = corpus.records["title"].drop_nulls(), corpus.abstracts["abstract"]
    samples = [titles.gather_every(1 + len(titles) // _TITLES)]
    samples.append(abstracts.gather_every(1 + len(abstracts) // _ABSTRACTS))
    text, word = pl.col("text"), pl.col("word")
    small, capital = (
        text.str.count_matches(rf"\s\p{{{case}}}\p{{L}}{{3}}") for case in ("Ll", "Lu")
    )
    is_acronym = word.str.contains(r"^.+\p{Lu}") & ~word.str.contains(r"-\p{Lu}\p{Ll}")
    uses = (
        pl.concat(samples)
        .to_frame("text")
        .filter(text.str.contains(r"\p{Ll}{3}"))  # text in capitals says nothing
        .select(
            is_prose=small > capital,
            word=text.str.replace_all(rf"(^|[.:?!]\s)\s*{WORD}", "").str.extract_all(WORD),
        )
        .explode("word")
        .drop_nulls()
        # In Title Case only acronyms show how a word is written.
        .with_columns(
            word=pl.when(pl.col("is_prose") | is_acronym)
            .then(word)
            .otherwise(word.str.to_lowercase())
        )
        .group_by("word")
        .agg(weight=(pl.col("is_prose") * 20 + 1).sum())
        .sort("weight", "word", descending=True)
        .select(lower=word.str.to_lowercase(), word=word)
        .unique("lower", keep="first")
    )
    return dict(uses.filter(pl.col("lower") != word).rows())
