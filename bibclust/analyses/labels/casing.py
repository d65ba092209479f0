"""The letter case in which authors write a phrase in mid-sentence: "New Guinea", "GIS", "diet"."""

import polars as pl

from bibclust.core.corpus import Corpus

_SAMPLE = {"title": 40_000, "abstract": 4_000}
_MUCH_PROSE = 3_000


def usual_case(corpus: Corpus, phrases: set[str]) -> dict[str, str]:
    """How each lower-case phrase is usually written; word by word if prose never has it whole."""
    if not phrases:
        return {}
    wanted = phrases | {word for phrase in phrases for word in phrase.split()}
    written = pl.col("written")
    texts = _texts(corpus)
    uses = (
        texts.select(
            "is_prose",
            written=pl.col("text").str.extract_many(
                [f" {phrase} " for phrase in sorted(wanted)],
                ascii_case_insensitive=True,
                overlapping=True,
            ),
        )
        .explode("written")
        .group_by("written")
        .agg(in_prose=pl.col("is_prose").sum(), in_all=pl.len())
        .with_columns(written.str.strip_chars())
    )
    # In Title Case only acronyms show how a word is written.
    is_acronym = written.str.contains(r"^\S*(\p{L}\p{Lu}|\p{Lu}\d)\S*$") & (
        pl.col("in_all") * 2 > pl.col("in_all").sum().over("lower")
    )
    # A word that much prose never uses, and titles do, is most likely a name.
    is_name = ~written.str.contains(" ") & (texts["is_prose"].sum() >= _MUCH_PROSE)
    usual = dict(
        uses.with_columns(lower=written.str.to_lowercase())
        .filter((pl.col("in_prose") > 0) | is_acronym | is_name)
        .sort("in_prose", "in_all", "written")
        .select("lower", "written")
        .rows()
    )
    return {
        p: usual.get(p) or " ".join(usual.get(word, word) for word in p.split()) for p in phrases
    }


def _texts(corpus: Corpus) -> pl.DataFrame:
    """A sample of texts without their sentences' first words, with a space around every word."""
    columns = corpus.records["title"].drop_nulls(), corpus.abstracts["abstract"]
    sample = pl.concat(
        [c.gather_every(1 + len(c) // _SAMPLE[c.name]).alias("text") for c in columns]
    )
    text = pl.col("text")
    small, capital = (text.str.count_matches(rf" \p{{{c}}}\p{{L}}{{3}}") for c in ("Ll", "Lu"))
    return (
        sample.to_frame()
        .filter(text.str.contains(r"\p{Ll}{3}"))  # text in capitals says nothing
        .select(
            is_prose=small > capital,
            text=text.str.replace_all(r"(?:^|[.:?!] )\S+|[.,;:?!()]", " | ") + " ",
        )
    )
