"""Folding the spellings of an institution's name together."""

import polars as pl

from bibclust.text import fold

# Words that Web of Science cuts short, each with a bar where it cuts. The rest is a pattern.
_CUT_WORDS = """
    acad|em.* aeronaut|ic.* agr|icultur.* anthropol|og.* appl|ied archaeol|og.* astronaut|ic.*
    autonom|ous biol|og.* calif|ornia cathol|ic cent|ral chem|i[cs].* coll|ege commun|ications?
    comp|ut(?:er|ing) corp|oration e|ast econ|omics? educ|ation elect|r[io].* environm|ent.*
    fed|eral.* geol|og.* hist|ory hosp|ital ind|ustr.* informat|ion inst|itu[tu].* int|ernational
    lab|orator.* math|ematic.* med|ic[ai].* mem|orial n|orth nat|ural nucl|ear penn|sylvania
    petr|oleum pharmaceut|ical phys|ic(?:s|al) polit|ic.* politecn|ic.* polytech|ni.* res|earch
    s|outh sch|ool sci|en[ct].* so|uthern stat|istic.* syst|ems? tech|ni(?:cal|sche) technol|og.*
    telecommun|ications? univ|ersi.* w|est
"""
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
    halves = [entry.split("|", 1) for entry in _CUT_WORDS.split()]
    cuts = "|".join(f"({start}){rest}" for start, rest in halves)
    kept = "".join(f"${{{number + 1}}}" for number in range(len(halves)))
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
