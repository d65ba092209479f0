"""Records and references in the one reduced form in which they are compared."""

from collections.abc import Callable
from typing import TypeAlias

import polars as pl

from bibclust.core.arrays import in_threads
from bibclust.ingest import match_keys
from bibclust.ingest.interning import intern

Reduction: TypeAlias = Callable[[pl.Expr], pl.Expr]

_SMALL_WORDS = (
    r"(?-u:\b)(?:the|of|and|for|from|by|in|on|an?|to|with|de|des|du|la|le|et|der|und|fur|y) "
)
_PLACEHOLDERS = "^(?:no title captured|title error|undefined|ibid|op cit|untitled)$"
_TWO_INITIALS = "^[^ ]+ [a-z] ?[a-z]$"
_MEETING = (
    r"(?-u:\b)(?:proc |proceed|confer|sympos|worksh|congr|meet|lect|ieee|acm"
    r"|(?:conf|symp?|int c)(?: |$))"
    r"|^p |^(?:19|20)[0-9]{2} |^[a-z]+ (?:19|20)[0-9]{2}$"  # "P 7 INT", "2015 ICDE", "ICDE 2015"
)


def of_records(versions: pl.DataFrame) -> pl.DataFrame:
    """The ways in which each version may be cited: in full, abbreviated, and before its issue."""
    # The title of an abstract or a correction is that of the paper, which is what gets cited by it.
    is_echo = pl.col("type").is_in(["meeting abstract", "correction"]).fill_null(False)
    is_early = pl.col("early_year").is_not_null() & pl.col("volume").is_null()
    full = versions.with_columns(
        match_keys.surname_first(versions["first_author"]),
        title=pl.when(~is_echo).then("title"),
        year=pl.coalesce("year", "early_year"),
        awaits_issue=is_early,
    )
    short = full.filter(pl.any_horizontal(pl.col("venue_short", "article_number").is_not_null()))
    early = full.filter(pl.col("early_year") != pl.col("year"))
    nothing = pl.lit(None, pl.String)
    forms = [
        full.with_columns(first_page=pl.coalesce("first_page", "article_number")),
        short.with_columns(
            venue=pl.coalesce("venue_short", "venue"),
            first_page=pl.coalesce("article_number", "first_page"),
        ),
        early.with_columns(year="early_year", volume=nothing, first_page=nothing),
    ]
    return _reduced(
        pl.concat(forms).with_columns(is_record=True, count=0, is_early_access=is_early)
    )


def of_references(parsed: pl.DataFrame) -> pl.DataFrame:
    """A description of each parsed variant, in their order."""
    rows = (~parsed["is_surname_first"] & parsed["first_author"].is_not_null()).arg_true()
    authors = parsed["first_author"].clone()
    authors.scatter(rows, match_keys.surname_first(authors[rows]))
    return _reduced(
        parsed.with_columns(
            authors,
            last_page=pl.lit(None, pl.String),
            is_record=False,
            is_early_access=False,
            awaits_issue=False,
            type=pl.lit(None, pl.String),
        )
    )


def code(text: pl.Expr) -> pl.Expr:
    """A positive number for each text, where it does no harm if two now and then share one."""
    return pl.when(text.is_not_null()).then(text.hash() % (2**31 - 1) + 1).cast(pl.Int32)


def surname_start(name: pl.Expr) -> pl.Expr:
    return match_keys.first_word(name).str.head(6)


def _reduced(table: pl.DataFrame) -> pl.DataFrame:
    """Numbers as numbers and texts as plain words, with the keys by which they are blocked."""
    author, source = pl.col("author"), pl.col("source")
    author_keys = {
        "name": code(surname_start(author)),
        "initial": code(author.str.splitn(" ", 2).struct[1].str.head(1)),
        "middle_initial": code(
            pl.when(author.str.contains(_TWO_INITIALS)).then(author.str.tail(1))
        ),
        "last_initials": code(author.str.extract(" [a-z]{1,2}$", 0)),
        "is_acronym": author.str.contains("^[a-z]{2,6}$"),
    }
    source_keys = {
        **_phrase_keys("source"),
        "is_meeting": source.str.contains(_MEETING).fill_null(False),
        "is_one_word": source.str.contains("^[a-z0-9]+$"),
    }
    fields: list[tuple[pl.Series, Reduction, dict[str, pl.Expr]]] = [
        (table["venue"].alias("source"), _phrase, source_keys),
        (table["first_author"].alias("author"), match_keys.name_words, author_keys),
        (table["title"], _phrase, _phrase_keys("title")),
        (table["volume"], match_keys.volume_number, {}),
        (table["first_page"].alias("page"), match_keys.page_number, {}),
        (table["last_page"], match_keys.page_number, {}),
    ]
    reduced = in_threads(lambda field: _for_each_distinct(*field), fields)
    kept = "year", "doi", "type", "is_record", "is_early_access", "awaits_issue"
    return (
        table.select(*kept, pl.col("count").cast(pl.UInt32), work="doc_id")
        .hstack([column for part in reduced for column in part])
        .with_columns(
            opening=pl.coalesce("title_opening", "source_opening"),
            letters=pl.coalesce("title_letters", "source_letters"),
        )
        .drop("title_opening", "title_letters", "source_letters")
    )


def _for_each_distinct(
    texts: pl.Series, reduce: Reduction, keys: dict[str, pl.Expr]
) -> pl.DataFrame:
    codes, distinct = intern(texts)
    table = distinct.to_frame().lazy().select(reduce(pl.col(texts.name)).alias(texts.name))
    return table.with_columns(**keys).collect(engine="streaming").rechunk()[codes]


def _phrase(text: pl.Expr) -> pl.Expr:
    words = match_keys.plain_words(text.str.head(200)).str.replace_all(_SMALL_WORDS, "")
    return words.str.replace(_PLACEHOLDERS, "").replace("", None)


def _phrase_keys(name: str) -> dict[str, pl.Expr]:
    """The initials of the first three words, which abbreviation leaves as they are, and starts."""
    words = pl.col(name)
    parts = words.str.splitn(" ", 4)
    initials = pl.concat_str((parts.struct[i].str.head(1) for i in range(3)), ignore_nulls=True)
    return {
        f"{name}_opening": code(initials.replace("", None)),
        f"{name}_letters": code(words.str.head(3)),
        f"{name}_start": code(words.str.head(32)),
    }
