"""The rules that decide whether two versions, set side by side, describe one work."""

import polars as pl

from bibclust.ingest.records.versions import DATABASES

SAME_ID, SAME_PLACE, SAME_TITLE = range(3)

ALIKE, RELATED = 0.9, 0.6
"""Title similarities from which two titles are one but for slips, and not clearly different."""

LONG_TITLE = 25
"""Bytes from which a title is unlikely to recur by chance."""

# What tells a sequel, a correction or a reply from the paper whose title it repeats.
_SEQUEL = (
    r"(?-u:\b)(?:[0-9]+|[ivx]{1,4}|part (?:[a-e]|one|two|three)|errat(?:um|a)|corrigendum"
    r"|correction|addendum|retraction|comments?|reply|response|rejoinder|discussion|abstract$)"
    r"(?-u:\b)"
)
_NUMERALS = {"part ": "", "iii": "3", "ii": "2", "iv": "4", "one": "1", "two": "2", "three": "3"}


def by_id(pairs: pl.LazyFrame) -> pl.DataFrame:
    """Of pairs that share an id, those that are one work.

    Two tables may both count from 1, and one DOI may cover a book's chapters or a page of reviews.
    """
    title = pl.col("similarity")
    is_one_entry = _same("key") & _same("source") & pl.col("source").is_in(DATABASES)
    is_listed_twice = (title >= ALIKE) & _same("sequel") & ~_differ("page") & ~_authors_differ()
    is_translated = ~_is_local("") | ~_is_local("_right") | _same("doi")
    is_like = (
        title.is_null()
        | (title >= ALIKE) & (_same("doi") | _same("sequel"))
        | (title >= RELATED) & ~_authors_differ() & _same("sequel")
        | is_translated & (_same_author() | _same("page") & ~_authors_differ())
        | is_translated & (title >= RELATED) & ~_differ("page")
    )
    is_same = pl.when(_same("numbering") & _differ("key")).then(is_listed_twice).otherwise(is_like)
    scored = _with_similarity(pairs, "title")
    return scored.filter(is_one_entry | is_same).select("left", "right", round=SAME_ID)


def by_content(pairs: pl.LazyFrame) -> pl.DataFrame:
    """Of pairs that share no id, those that are one work, with the round in which to join them."""
    years_apart = (pl.col("year") - pl.col("year_right")).abs().fill_null(0)
    # Where articles are numbered, each of them starts on page 1.
    pages_differ = _differ("page") & (
        (pl.min_horizontal("page", "page_right") > 1) | _same("last_page").not_() & _same("source")
    )
    possible = pairs.filter(
        _differ("group"),
        ~_same("numbering"),
        years_apart <= 2,
        ~_differ("volume") | _same("page") & _same("last_page"),
        ~pages_differ & ~_differ("article") & (~_differ("issue") | _same("page")),
    )
    title, venue = pl.col("similarity"), pl.col("venue_similarity")
    is_long = pl.min_horizontal(pl.col("title", "title_right").str.len_bytes()) >= LONG_TITLE
    on_same_page = _same("page") & (pl.col("page") > 1) | _same("page") & _same("last_page")
    same_place = _same("volume") & (on_same_page | _same("article")) & ~_differ("issue")
    is_alike = (title >= ALIKE) & _same("sequel")
    same_length = _same("last_page") & (pl.col("last_page") > pl.col("page") + 1)
    by_place = same_place & (
        is_alike & is_long & (~_authors_differ() | ~_differ("doi"))
        | is_alike & ~_differ("doi") & ~_authors_differ() & (_same_author() | (venue >= ALIKE))
        | _same_author() & ~_differ("doi") & _same("year") & ((title >= RELATED) | same_length)
    )
    same_outlet = _same("volume") | on_same_page | (venue >= ALIKE)
    by_title = is_alike & (
        is_long & _same_author() & ((years_apart == 0) | (years_apart == 1) & same_outlet)
        | is_long & ~_authors_differ() & _same("year") & (same_outlet | venue.is_null())
        | is_long & _same("year") & on_same_page
        | (title == 1) & _same_author() & _same("year") & same_outlet & ~_differ("issue")
    )
    accepted = (
        _with_similarity(
            _with_similarity(possible, "venue").rename({"similarity": "venue_similarity"}).lazy(),
            "title",
        )
        .with_columns(round=pl.when(by_place).then(SAME_PLACE).when(by_title).then(SAME_TITLE))
        .filter(pl.col("round").is_not_null())
        .with_columns(
            score=title
            + (pl.col("round") == SAME_PLACE)
            + 0.05 * (same_outlet.cast(pl.Int8) + _same("year"))
        )
    )
    return _unrivalled(accepted, pairs)


def _unrivalled(accepted: pl.DataFrame, pairs: pl.LazyFrame) -> pl.DataFrame:
    """The pairs in which neither side has as good a match among the other side's neighbours."""
    both_ways = pl.concat(
        accepted.select("left", "right", "score", one=one, other=other, numbering=numbering)
        for one, other, numbering in [
            ("group", "group_right", "numbering_right"),
            ("group_right", "group", "numbering"),
        ]
    ).drop_nulls("numbering")
    is_best = pl.col("score") == pl.col("score").max()
    best = pl.col("other").filter(is_best)
    beaten = both_ways.filter(
        ((best.n_unique() > 1) | (pl.col("other") != best.first())).over("one", "numbering")
    )
    kept = accepted.join(beaten, on=["left", "right"], how="anti", maintain_order="left")
    return kept.select("left", "right", "round")


def _with_similarity(pairs: pl.LazyFrame, name: str) -> pl.DataFrame:
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cpdist

    table = pairs.collect()
    one, other = (table[side].fill_null("").to_list() for side in (name, f"{name}_right"))
    scores = pl.Series(
        cpdist(one, other, scorer=Indel.normalized_similarity) if one else [], dtype=pl.Float32
    )
    left, right = pl.col(name), pl.col(f"{name}_right")
    # One database often leaves out a subtitle.
    is_cut = (left.str.starts_with(right) | right.str.starts_with(left)) & (
        pl.min_horizontal(left.str.len_bytes(), right.str.len_bytes()) >= LONG_TITLE
    )
    similarity = (
        pl.when(is_cut).then(scores.clip(ALIKE + 0.001)).when(is_cut.is_not_null()).then(scores)
    )
    return table.with_columns(
        similarity=similarity,
        sequel=_sequel(pl.col("title")),
        sequel_right=_sequel(pl.col("title_right")),
    )


def _sequel(title: pl.Expr) -> pl.Expr:
    marks = title.str.extract_all(_SEQUEL).list.join("")
    return marks.str.replace_many(_NUMERALS, leftmost=True).str.replace_all("i", "1")


def _same(name: str) -> pl.Expr:
    return (pl.col(name) == pl.col(f"{name}_right")).fill_null(False)


def _differ(name: str) -> pl.Expr:
    return (pl.col(name) != pl.col(f"{name}_right")).fill_null(False)


def _is_local(side: str) -> pl.Expr:
    return ~pl.col(f"source{side}").is_in(DATABASES).fill_null(False)


def _same_author() -> pl.Expr:
    one, other = (
        pl.col(side).str.replace_many(["ae", "oe", "ue"], ["a", "o", "u"]).str.head(5)
        for side in ("author", "author_right")
    )
    return (one == other).fill_null(False)


def _authors_differ() -> pl.Expr:
    return _differ("author") & ~_same_author()
