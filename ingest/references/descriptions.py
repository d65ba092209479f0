"""Records and references in the one reduced form in which they are compared."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import polars as pl

from bibclust.core.arrays import in_threads
from bibclust.ingest import match_keys
from bibclust.ingest.interning import intern
from bibclust.ingest.references.comparison import Descriptions, Work

Reduction: TypeAlias = Callable[[pl.Expr], pl.Expr]

_TEXTS = ("author", "title", "source")
_SMALL_WORDS = r"(?-u:\b)(?:the|of|and|for|in|on|an?|to|with|de|des|du|la|le|et|der|und|fur|y) "
_PLACEHOLDERS = "^(?:no title captured|title error|undefined|ibid|op cit|untitled)$"
_MEETING = (
    r"^p |(?-u:\b)(?:proc|conf|sym|worksh|congr|meet|lect|ieee|acm|int c(?-u:\b)|(?:19|20)[0-9]{2})"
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
        pl.concat(forms).with_columns(is_record=True, is_recurring=True, is_early_access=is_early)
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
            is_recurring=pl.col("count") > 1,
        )
    )


def is_too_vague() -> pl.Expr:
    """Whether a description, such as "[Anonymous], 2010, NATURE", names no one work."""
    is_bare = pl.all_horizontal(pl.col("doi", "author", "title", "page").is_null())
    is_one_word = pl.col("source").str.contains("^[a-z0-9]+$") & pl.col("volume").is_null()
    return is_bare & is_one_word.fill_null(True) | is_bare & pl.col("source").is_null()


def compiled(table: pl.DataFrame) -> Descriptions:
    """Descriptions as the kernels take them."""
    nothing = pl.Series([""])
    codes, texts = intern(pl.concat([nothing, *(table[name].fill_null("") for name in _TEXTS)]))
    columns = dict(zip(_TEXTS, np.split(codes[1:], len(_TEXTS)), strict=True))
    columns["doi"] = intern(pl.concat([nothing, table["doi"].fill_null("")]))[0][1:]
    fields = table.with_columns(**columns).select(pl.col(Work._fields).cast(pl.Int32).fill_null(0))
    letters = np.frombuffer(texts.str.join(" ").cast(pl.Binary).item() + b"  ", np.uint8)
    ends = np.cumsum(texts.str.len_bytes().to_numpy() + 1, dtype=np.int64)
    return Descriptions(fields.to_numpy(order="c", writable=True), letters, np.append(0, ends))


def _reduced(table: pl.DataFrame) -> pl.DataFrame:
    """Numbers as numbers and texts as plain words, with the keys by which they are blocked."""
    source_keys: dict[str, Reduction] = {"source_opening": _opening, "is_meeting": _is_meeting}
    author_keys: dict[str, Reduction] = {"name": _surname_start, "initial": _initial}
    fields: list[tuple[pl.Series, Reduction, dict[str, Reduction]]] = [
        (table["venue"].alias("source"), _phrase, source_keys),
        (table["first_author"].alias("author"), match_keys.name_words, author_keys),
        (table["title"], _phrase, {"title_opening": _opening}),
        (table["volume"], match_keys.volume_number, {}),
        (table["first_page"].alias("page"), match_keys.page_number, {}),
        (table["last_page"], match_keys.page_number, {}),
    ]
    reduced = in_threads(lambda field: _for_each_distinct(*field), fields)
    flags = "is_new", "is_record", "is_recurring", "is_early_access", "awaits_issue"
    return (
        table.select("year", "doi", *flags, work="doc_id")
        .hstack([column for part in reduced for column in part])
        .with_columns(
            place=pl.col("volume").cast(pl.Int64) * 2**32 + pl.col("page"),
            opening=pl.coalesce("title_opening", "source_opening"),
        )
        .drop("title_opening")
    )


def _for_each_distinct(
    texts: pl.Series, reduce: Reduction, keys: dict[str, Reduction]
) -> pl.DataFrame:
    codes, distinct = intern(texts)
    words = pl.col(texts.name)
    table = distinct.to_frame().lazy().select(reduce(words).alias(texts.name))
    keyed = table.with_columns(**{name: key(words) for name, key in keys.items()})
    return keyed.collect(engine="streaming").rechunk()[codes]


def _phrase(text: pl.Expr) -> pl.Expr:
    words = match_keys.plain_words(text.str.head(200)).str.replace_all(_SMALL_WORDS, "")
    return words.str.replace(_PLACEHOLDERS, "").replace("", None)


def _surname_start(name: pl.Expr) -> pl.Expr:
    return match_keys.first_word(name).str.head(6)


def _initial(name: pl.Expr) -> pl.Expr:
    letter = name.str.splitn(" ", 2).struct[1].str.head(1)
    return letter.hash().cast(pl.UInt8, wrap_numerical=True)


def _is_meeting(source: pl.Expr) -> pl.Expr:
    return source.str.contains(_MEETING).fill_null(False)


def _opening(words: pl.Expr) -> pl.Expr:
    """The initials of the first three words, which abbreviation leaves as they are."""
    parts = words.str.splitn(" ", 4)
    initials = pl.concat_str((parts.struct[i].str.head(1) for i in range(3)), ignore_nulls=True)
    return initials.replace("", None)
