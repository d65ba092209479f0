"""Records and references in the one reduced form in which they are compared."""

from collections.abc import Callable

import numpy as np
import polars as pl

from bibclust.ingest.interning import intern
from bibclust.ingest.match_keys import (
    first_word,
    name_words,
    page_number,
    plain_words,
    surname_first,
    volume_number,
)
from bibclust.ingest.references.comparison import FIELDS, Descriptions

_SMALL_WORDS = r"(?-u:\b)(?:the|of|and|for|in|on|an?|to|with|de|des|du|la|le|et|der|und|fur|y) "
_PLACEHOLDERS = ["no title captured", "title error", "undefined", "ibid", "op cit", "untitled"]
_MEETING = (
    r"^p |(?-u:\b)(?:proc|conf|sym|worksh|congr|meet|lect|ieee|acm|int c(?-u:\b)|(?:19|20)[0-9]{2})"
)


def of_records(versions: pl.DataFrame) -> pl.DataFrame:
    """The ways in which each version may be cited: in full, abbreviated, and before its issue."""
    # The title of an abstract or a correction is that of the paper, which is what gets cited by it.
    is_echo = pl.col("type").is_in(["meeting abstract", "correction"]).fill_null(False)
    table = versions.with_columns(
        surname_first(versions["first_author"]), title=pl.when(~is_echo).then("title")
    )
    short = table.filter(
        pl.col("venue_short").is_not_null() | pl.col("article_number").is_not_null()
    )
    early = table.filter(pl.col("early_year") != pl.col("year"))
    nothing = pl.lit(None, pl.String)
    return pl.concat(
        [
            table.with_columns(first_page=pl.coalesce("first_page", "article_number")),
            short.with_columns(
                venue=pl.coalesce("venue_short", "venue"),
                first_page=pl.coalesce("article_number", "first_page"),
            ),
            early.with_columns(year="early_year", volume=nothing, first_page=nothing),
        ]
    ).with_columns(pl.col("year").fill_null(pl.col("early_year")))


def reduced(table: pl.DataFrame) -> pl.DataFrame:
    """Numbers as numbers and texts as plain words, with the keys by which they are blocked."""
    authors = _for_each_distinct(table["first_author"], name_words, surname=first_word)
    titles = _for_each_distinct(table["title"], _phrase, title_key=_opening)
    sources = _for_each_distinct(
        table["venue"], _phrase, source_key=_opening, is_meeting=lambda s: s.str.contains(_MEETING)
    )
    return table.select(
        *("year", "doi"),
        *authors.rename({"words": "author", "code": "author_code"}),
        *titles.rename({"words": "title", "code": "title_code"}),
        *sources.rename({"words": "source", "code": "source_code"}),
        volume=volume_number(pl.col("volume")),
        page=page_number(pl.col("first_page")),
        last_page=page_number(pl.col("last_page")),
    )


def is_too_vague() -> pl.Expr:
    """For a `reduced` table: references such as "[Anonymous], 2010, NATURE" name no one work."""
    is_bare = pl.all_horizontal(pl.col("doi", "author", "title", "page").is_null())
    source = pl.col("source")
    return is_bare & (
        source.is_null() | source.str.contains("^[a-z0-9]+$") & pl.col("volume").is_null()
    )


def compiled(table: pl.DataFrame) -> Descriptions:
    """A `reduced` table, which also has `is_record` and `is_new`, as the kernels take it."""
    texts = pl.concat([pl.Series([""]), *(table[name].fill_null("") for name in _TEXTS)])
    codes, distinct = intern(texts)
    columns = dict(zip(_TEXTS, np.split(codes[1:], len(_TEXTS)), strict=True))
    columns["doi"] = intern(pl.concat([pl.Series([""]), table["doi"].fill_null("")]))[0][1:]
    fields = table.with_columns(**columns).select(pl.col(FIELDS).cast(pl.Int32).fill_null(0))
    letters = np.frombuffer(distinct.str.join(" ").cast(pl.Binary).item() + b"  ", np.uint8)
    starts = np.concatenate(
        [[0], np.cumsum(distinct.str.len_bytes().to_numpy() + 1, dtype=np.int64)]
    )
    return Descriptions(np.array(fields.to_numpy(order="c")), letters, starts)


_TEXTS = ("author", "title", "source")


def _for_each_distinct(
    texts: pl.Series, reduce: Callable[[pl.Expr], pl.Expr], **keys: Callable[[pl.Expr], pl.Expr]
) -> pl.DataFrame:
    codes, distinct = intern(texts)
    words = pl.col("words")
    table = (
        distinct.to_frame("words")
        .lazy()
        .select(reduce(words).alias("words"))
        .with_columns(**{name: key(words) for name, key in keys.items()})
        .collect(engine="streaming")
    )
    return table.with_row_index("code").rechunk()[codes]


def _phrase(text: pl.Expr) -> pl.Expr:
    words = plain_words(text.str.head(200)).str.replace_all(_SMALL_WORDS, "")
    return pl.when(~words.is_in(_PLACEHOLDERS)).then(words)


def _opening(words: pl.Expr) -> pl.Expr:
    """The initials of the first three words, which abbreviation leaves as they are."""
    parts = words.str.splitn(" ", 4)
    initials = pl.concat_str((parts.struct[i].str.head(1) for i in range(3)), ignore_nulls=True)
    return pl.when(words.is_not_null()).then(initials)
