"""Folding the spellings of an institution's name together."""

import polars as pl

from bibclust.text import fold

# Words that Web of Science cuts short, in their forms in several languages: the cut, then the rest.
_ENDINGS = {
    "univ": "ersi.*",
    "inst": "itu[tu].*",
    "technol": "og.*",
    "tech": "nical|nische",
    "polytech": "ni.*",
    "politecn": "ic.*",
    "acad": "em.*",
    "sci": "ences?",
    "res": "earch",
    "sch": "ool",
    "coll": "ege",
    "hosp": "ital",
    "med": "ic[ai].*",
    "lab": "orator.*",
    "agr": "icultur.*",
    "educ": "ation",
    "econ": "omics",
    "fed": "eral.*",
    "int": "ernational",
    "informat": "ion",
    "archaeol": "og.*",
    "corp": "oration",
    "calif": "ornia",
    "penn": "sylvania",
    "n": "orth",
    "s": "outh",
    "e": "ast",
    "w": "est",
}
_CONTRACTIONS = {
    "national": "natl",
    "nacional": "nacl",
    "center": "ctr",
    "centre": "ctr",
    "centro": "ctr",
    "engineering": "engn",
    "health": "hlth",
    "foundation": "fdn",
    "saint": "st",
    "department": "dept",
}
_FILLERS = "^(the|of|at|and|for|in|de|del|della|di|degli|studi|du|des|la|le|da|do|fur|zu|van)$"


def institution_words(name: pl.Expr) -> pl.Expr:
    """The words that "Univ Calif Berkeley" and "University of California, Berkeley" share."""
    word = pl.element()
    plain = fold(name).str.replace_all(r"['’]", "").str.extract_all(r"[\p{L}\p{M}\p{N}]+")
    cuts = "|".join(f"({cut})(?:{rest})" for cut, rest in _ENDINGS.items())
    kept = "".join(f"${{{number + 1}}}" for number in range(len(_ENDINGS)))
    short = word.replace(_CONTRACTIONS).str.replace(f"^(?:{cuts})$", kept)
    return plain.list.eval(short.filter(~word.str.contains(_FILLERS)))


def fold_institutions(spellings: pl.DataFrame) -> pl.DataFrame:
    """Give each `institution`, `institution_id` and `country` a `unit`: one number per institution.

    Different ids are never joined. A name without an id takes the id, and one without a country
    the country, of its namesakes, if they agree on one.
    """

    def agreed(column: str, *keys: str) -> pl.Expr:
        values = pl.col(column).drop_nulls()
        only = pl.when(values.n_unique() == 1).then(values.first()).over(keys)
        return pl.coalesce(column, only)

    words = institution_words(pl.col("institution"))
    # "Tokyo University" is the University of Tokyo, but Washington has one of each.
    is_order_free = pl.col("land") != "US"
    return (
        spellings.with_columns(words=words, key=words.list.join(" "))
        .with_columns(land=agreed("country", "key"))
        .with_columns(
            key=pl.when(is_order_free)
            .then(pl.col("words").list.sort().list.join(" "))
            .otherwise("key")
        )
        .with_columns(
            unit=pl.coalesce(
                agreed("institution_id", "key", "land"),
                pl.format("{}|{}", "key", pl.col("land").fill_null("")),
            ).rank("dense")
        )
        .drop("words", "key", "land")
    )
