"""The rules that decide whether two versions, set side by side, describe one work."""

import polars as pl

from bibclust.ingest.records.versions import DATABASES

SAME_ID, SAME_PLACE, SAME_TITLE = range(3)

ALIKE, RELATED = 0.9, 0.6
"""Similarities from which two titles are one but for slips, and not clearly different."""

LONG_TITLE = 25
"""Bytes from which a title is unlikely to recur by chance."""

# What tells a sequel, a correction or a reply from the paper whose title it repeats.
_SEQUEL = (
    r"(?-u:\b)(?:[0-9]+|[ivx]{1,4}|part (?:[a-e]|one|two|three)|errat(?:um|a)|corrigendum"
    r"|correction|addendum|retraction|comments?|reply|response|rejoinder|discussion|abstract$)"
    r"(?-u:\b)"
)
_NUMERALS = {"part ": "", "iii": "3", "ii": "2", "iv": "4", "one": "1", "two": "2", "three": "3"}

_title, _venue = pl.col("title_similarity"), pl.col("venue_similarity")


def by_id(pairs: pl.LazyFrame) -> pl.DataFrame:
    """Of pairs that share an id, those that are one work.

    Two tables may both count from 1, and one DOI may cover a book's chapters or a page of reviews.
    """
    is_one_entry = _same("key") & _same("source") & _is_database("source")
    # A database may list a paper in press and again in its issue. Two full entries stay two.
    is_reissued = (_is_in_press("") != _is_in_press("_right")) & _is_alike()
    is_worldwide = _is_database("source") & _is_database("source_right") | _same("doi")
    is_repaginated = _same("volume") | (pl.min_horizontal("page", "page_right") == 1)
    is_other_paper = _differ("year") & _differ("page") & _differ("length") & ~is_repaginated
    is_like = (
        _title.is_null()
        | _is_alike()
        | (_title >= RELATED) & _same_author() & _same("sequel")
        | is_worldwide & (_title >= RELATED) & (~_differ("page") | ~_authors_differ())
        # The title may be a translation.
        | is_worldwide & _same_author() & ~_differ("page")
        | is_worldwide & _same("page") & ~_authors_differ()
    ) & ~is_other_paper
    is_same = pl.when(_same("numbering") & _differ("key")).then(is_reissued).otherwise(is_like)
    accepted = _with_similarities(pairs.filter(~is_one_entry), "title").filter(is_same)
    return pl.concat(
        part.select("left", "right", round=SAME_ID)
        for part in (pairs.filter(is_one_entry).collect(), accepted)
    )


def by_content(pairs: pl.LazyFrame) -> pl.DataFrame:
    """Of pairs that share no id, those that are one work, with the round in which to join them."""
    years_apart = (pl.col("year") - pl.col("year_right")).abs().fill_null(0)
    is_long = pl.min_horizontal(pl.col("title", "title_right").str.len_bytes()) >= LONG_TITLE
    on_same_page = _same("page") & ((pl.col("page") > 1) | _same("last_page"))
    same_length = _same("length") & (pl.col("length") > 2)
    # A numbered article starts on page 1, and proceedings are often paginated twice.
    is_repaginated = (pl.min_horizontal("page", "page_right") == 1) | same_length & _same("year")
    is_elsewhere = _differ("page") | _differ("article")
    possible = pairs.filter(
        _differ("group") & ~_same("numbering") & (years_apart <= 2),
        ~_differ("volume") | on_same_page & same_length,
        ~_differ("issue") | on_same_page,
        ~is_elsewhere | on_same_page | is_long & (is_repaginated | ~_differ("page")),
    )
    same_place = _same("volume") & (on_same_page | _same("article")) & ~_differ("issue")
    # The same pages under the same long title settle it, even if the DOIs differ.
    is_identical = (_title == 1) & is_long & _same_author() & _same("year") & on_same_page
    same_outlet = (_same("volume") | on_same_page | (_venue >= ALIKE)).fill_null(False)
    by_place = is_identical & same_length | same_place & (
        _is_alike() & is_long & (_same_author() | ~_differ("doi"))
        | _is_alike() & ~_differ("doi") & (_same_author() | ~_authors_differ() & (_venue >= ALIKE))
        | _same_author() & ~_differ("doi") & _same("year") & ((_title >= RELATED) | same_length)
    )
    by_title = _is_alike() & (
        is_long & _same_author() & ((years_apart == 0) | (years_apart == 1) & same_outlet)
        | is_long & ~_authors_differ() & _same("year") & (same_outlet | _venue.is_null())
        | is_long & _same("year") & on_same_page
        | (_title == 1) & _same_author() & _same("year") & same_outlet & ~_differ("issue")
    )
    in_doubt = is_elsewhere & ~on_same_page & ((_title < 1) | ~_same_author())
    agreements = pl.sum_horizontal(same_outlet, _same("year"), ~is_elsewhere)
    accepted = (
        _with_similarities(possible, "title", "venue")
        .with_columns(
            round=pl.when(by_place).then(SAME_PLACE).when(by_title & ~in_doubt).then(SAME_TITLE)
        )
        .drop_nulls("round")
        .with_columns(score=_title.fill_null(0) - pl.col("round") + 0.05 * agreements)
    )
    return _unrivalled(accepted)


def _unrivalled(accepted: pl.DataFrame) -> pl.DataFrame:
    """The pairs in which neither side matches another entry of the same numbering as well."""
    both_ways = pl.concat(
        accepted.select(
            *("left", "right", "score"),
            one=f"group{side}",
            other=pl.coalesce(f"doi{opposite}", pl.col(f"group{opposite}").cast(pl.String)),
            numbering=f"numbering{opposite}",
        )
        for side, opposite in [("", "_right"), ("_right", "")]
    ).drop_nulls("numbering")
    rivals = ["one", "numbering"]
    best = (
        both_ways.filter(pl.col("score") == pl.col("score").max().over(rivals))
        .unique([*rivals, "other"])
        .filter(pl.struct(rivals).is_unique())
    )
    beaten = both_ways.join(best, on=[*rivals, "other"], how="anti")
    kept = accepted.join(beaten, on=["left", "right"], how="anti", maintain_order="left")
    return kept.select("left", "right", "round")


def _with_similarities(pairs: pl.LazyFrame, *names: str) -> pl.DataFrame:
    table = pairs.collect()
    return table.with_columns(
        *(_similarity(table[n], table[f"{n}_right"]).alias(f"{n}_similarity") for n in names),
        sequel=_sequel(pl.col("title")),
        sequel_right=_sequel(pl.col("title_right")),
    )


def _similarity(one: pl.Series, other: pl.Series) -> pl.Series:
    """From 0 to 1, or null if either text is missing."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cpdist

    unequal = (one != other).arg_true()
    one_text, other_text = one[unequal], other[unequal]
    texts = one_text.str.head(400).to_list(), other_text.str.head(400).to_list()
    scores = pl.Series(cpdist(*texts, scorer=Indel.normalized_similarity), dtype=pl.Float64)
    # One database often leaves out a subtitle.
    left, right = pl.lit(one_text), pl.lit(other_text)
    is_cut = (left.str.starts_with(right) | right.str.starts_with(left)) & (
        pl.min_horizontal(left.str.len_bytes(), right.str.len_bytes()) >= LONG_TITLE
    )
    raised = pl.select(pl.when(is_cut).then(scores.clip(ALIKE)).otherwise(scores)).to_series()
    return (one == other).cast(pl.Float64).scatter(unequal, raised)


def _sequel(title: pl.Expr) -> pl.Expr:
    marks = title.str.extract_all(_SEQUEL).list.join("")
    return marks.str.replace_many(_NUMERALS, leftmost=True).str.replace_all("i", "1")


def _is_alike() -> pl.Expr:
    return (_title >= ALIKE) & _same("sequel")


def _same(name: str) -> pl.Expr:
    return (pl.col(name) == pl.col(f"{name}_right")).fill_null(False)


def _differ(name: str) -> pl.Expr:
    return (pl.col(name) != pl.col(f"{name}_right")).fill_null(False)


def _is_in_press(side: str) -> pl.Expr:
    return pl.col(f"volume{side}").is_null() & pl.col(f"page{side}").is_null()


def _is_database(column: str) -> pl.Expr:
    return pl.col(column).is_in(DATABASES).fill_null(False)


def _same_author() -> pl.Expr:
    """The first authors' surnames begin alike, or one is a part of the other's name."""
    parts = [
        pl.col(name).str.contains(pl.col(part), literal=True) & (pl.col(part).str.len_bytes() > 3)
        for name, part in [("name", "author_right"), ("name_right", "author")]
    ]
    return _same("author") | pl.any_horizontal(parts).fill_null(False)


def _authors_differ() -> pl.Expr:
    return _differ("author") & ~_same_author()
