"""The rules that decide whether two versions, set side by side, describe one work.

A pair has the fields of both, those of the second ending in "_right". A verdict on it is a `status`
and a `reason`; a match also has the `grade` of its evidence and a `rank` within that, lowest first.
"""

from enum import IntEnum

import polars as pl

from bibclust.ingest.records import titles
from bibclust.ingest.records.titles import LONG_TITLE, Titles
from bibclust.ingest.records.versions import DATABASES

MERGED, SUSPECTED, KEPT_APART = "merged", "suspected", "kept apart"


class Grade(IntEnum):
    COPY = 0
    SAME_ID = 1
    SAME_PLACE = 2
    SAME_TITLE = 3
    PREPRINT = 4


NEARLY_EQUAL = 0.9
"""The similarity from which two venues are one, and two titles are worth a look."""

YEARS_TO_PUBLISH = 6
"""How long after a preprint its published version may appear."""


def _same(name: str) -> pl.Expr:
    return (pl.col(name) == pl.col(f"{name}_right")).fill_null(False)


def _differ(name: str) -> pl.Expr:
    return (pl.col(name) != pl.col(f"{name}_right")).fill_null(False)


def _both(name: str) -> pl.Expr:
    return pl.col(name, f"{name}_right")


def _titles_are(*kinds: Titles) -> pl.Expr:
    return pl.col("titles").is_in([int(kind) for kind in kinds]).fill_null(False)


def _holds_surname(name: str, surname: str) -> pl.Expr:
    is_held = pl.col(name).str.contains(pl.col(surname), literal=True)
    return (is_held & (pl.col(surname).str.len_bytes() > 3)).fill_null(False)


_is_equal, _is_alike = _titles_are(Titles.EQUAL), _titles_are(Titles.EQUAL, Titles.ALIKE)
_is_long = (pl.min_horizontal(_both("title").str.len_bytes()) >= LONG_TITLE).fill_null(False)
_same_author = (
    _same("author")
    | _holds_surname("name", "author_right")
    | _holds_surname("name_right", "author")
)
_authors_differ = _differ("author") & ~_same_author
_years_apart = (pl.col("year") - pl.col("year_right")).abs().fill_null(0)
# Every numbered article starts on page 1.
_starts_at_1 = (pl.min_horizontal(_both("page")) == 1).fill_null(False)
_on_same_page = _same("page") & (~_starts_at_1 | _same("last_page"))
_same_length = _same("length") & (pl.col("length") > 2)
_has_preprint = pl.any_horizontal(_both("is_preprint"))
_languages_differ = titles.is_foreign(pl.col("title"), pl.col("written")).ne(
    titles.is_foreign(pl.col("title_right"), pl.col("written_right"))
)
_dois_differ = _differ("stem") & ~(
    pl.col("doi").str.strip_prefix(pl.col("doi_right")).str.contains("^[/.;&#][a-z]")
    | pl.col("doi_right").str.strip_prefix(pl.col("doi")).str.contains("^[/.;&#][a-z]")
).fill_null(False)
_is_other_paper = (
    _differ("year") & _differ("page") & _differ("length") & ~_same("volume") & ~_starts_at_1
)
_is_notice = _titles_are(Titles.NOTICE) & ~(_on_same_page & _same_author & ~_starts_at_1)

# Databases that gather from many catalogues hold a book with and without its subtitle.
_is_one_book = (
    pl.all_horizontal(_both("type").eq_missing("book"), _both("page").is_null())
    & (_is_alike & _same_author & _same("year") & ~_dois_differ & ~_differ("volume"))
    & (~_same("numbering") | pl.col("source").is_in(DATABASES))
)

_NUMBERED = "the titles differ in a number or letter"
_NOTICE = "one is a correction, comment or reply"
_RANKS = 10  # for each kind of difference between titles
_VERDICT = ["left", "right", "status", "reason", "grade", "rank"]


def by_id(pairs: pl.DataFrame) -> pl.DataFrame:
    """Verdicts on pairs that share an `id`, which the `scheme` names for a reader.

    Two tables may both count from 1, one DOI may cover a book's chapters or a page of reviews, and
    a converter may give all records one id. An id that is seen to cover different works vouches
    for no title that is missing, translated or reworded.
    """
    is_in_database = _both("source").is_in(DATABASES).fill_null(False)
    is_worldwide = pl.all_horizontal(is_in_database) | (pl.col("scheme") != "id")
    is_in_book = pl.any_horizontal(_both("is_in_book"))
    is_close = ~_differ("page") & ~_authors_differ & (_years_apart <= 1)
    is_vouched = _on_same_page & (
        ~_authors_differ & (_differ("file") | _same_length & ~_starts_at_1) | _languages_differ
    )
    is_translated = is_vouched | is_close & _same_author & (
        _languages_differ | ~is_in_book & (_differ("source") | _same("key") & _same("doi"))
    )
    is_retitled = ~is_in_book & (
        _differ("file") & (~_differ("page") & _differ("source") | ~_authors_differ)
        | is_close & _same("volume") & ~_starts_at_1
    )
    is_written_otherwise = (
        pl.when(_years_apart <= 1)
        .then(_is_long | _differ("source"))
        .otherwise(_is_long & ~_authors_differ)
    )
    fits = (
        pl.when(pl.col("titles").is_null())
        .then(~_dois_differ & (is_close | _on_same_page))
        .when(_is_alike)
        .then(is_close | _on_same_page | is_written_otherwise)
        .when(_titles_are(Titles.EXTENDED))
        .then(
            _same_author & (~is_in_book | _differ("source"))
            | is_worldwide & (is_translated | is_retitled)
        )
        .when(_titles_are(Titles.REWORDED))
        .then(is_worldwide & (is_translated | is_retitled))
        .otherwise(is_worldwide & is_translated)
    )
    is_book_and_chapter = _differ("type") & pl.all_horizontal(
        _both("type").is_in(["book", "chapter"])
    )
    objection = _first(
        (_titles_are(Titles.NUMBERED), _NUMBERED),
        (_is_notice, _NOTICE),
        (_is_other_paper, "the years and pages differ"),
        (
            is_book_and_chapter & ~_is_equal & ~_on_same_page & ~_differ("source"),
            "one is a book and one a chapter",
        ),
        (~fits & (_is_alike | pl.col("titles").is_null()), "the authors, years or DOIs differ"),
        (~fits, "the titles differ"),
    )
    is_doubtful = pl.col("objection").is_not_null().any().over("id")
    stands_alone = _is_alike & is_close & (_is_long | ~_differ("year")) | is_vouched & _same_author
    # A database may list a paper in press and again in its issue. Two full entries stay two.
    is_reissued = _differ("is_in_press") & _is_alike
    is_entered_twice = _same("numbering") & _differ("key") & ~is_reissued & ~_has_preprint
    same, but = "same " + pl.col("scheme"), "same " + pl.col("scheme") + ", but "
    judged = (
        _with_titles(pairs)
        .with_columns(objection=objection)
        .with_columns(
            *_verdict(
                (pl.col("objection").is_not_null(), KEPT_APART, but + pl.col("objection")),
                (is_doubtful & ~stands_alone, KEPT_APART, but + "it covers several works"),
                (is_entered_twice, SUSPECTED, but + "one source lists them as two"),
                (pl.lit(True), MERGED, same),
            ),
            grade=int(Grade.SAME_ID),
            rank=_rank(_same("page"), _same_author),
        )
    )
    # That two tables number their rows alike is nothing to report.
    is_chance = ~is_worldwide & _differ("file") & (pl.col("status") == KEPT_APART)
    return judged.filter(~is_chance).select(_VERDICT)


def by_content(pairs: pl.DataFrame) -> pl.DataFrame:
    """Verdicts on the pairs that are one work by what they say, or nearly so."""
    # Proceedings are often paginated twice.
    is_repaginated = _starts_at_1 | _same_length & _same("year")
    is_elsewhere = _differ("page") | _differ("article")
    is_possible = (
        ~_same("numbering")
        & (_years_apart <= 2)
        & (~_differ("volume") | _on_same_page & _same_length)
        & (~_differ("issue") | _on_same_page)
        & (~is_elsewhere | _on_same_page | _is_long & (is_repaginated | ~_differ("page")))
    )
    same_venue = (pl.col("venue_similarity") >= NEARLY_EQUAL).fill_null(False)
    same_outlet = _same("volume") | _on_same_page | same_venue
    same_place = _same("volume") & (_on_same_page | _same("article")) & ~_differ("issue")
    is_own_place = ~_starts_at_1 | _same("article")
    is_reworded = _titles_are(Titles.EXTENDED, Titles.REWORDED) & is_own_place
    is_translated = _same_length & (is_own_place | _languages_differ)
    # The same pages under the same long title settle it, even if the DOIs differ.
    is_identical = _is_equal & _is_long & _same_author & _same("year") & _on_same_page
    # Proceedings have no volume in one database, and that of their series in another.
    same_range = _same("page") & _same("last_page") & ~_starts_at_1 & (_years_apart <= 1)
    by_range = same_range & _same_author & _is_long & (_is_alike | _titles_are(Titles.EXTENDED))
    by_place = (
        is_identical & _same_length
        | by_range & ~_dois_differ
        | same_place
        & (
            _is_alike & _is_long & (_same_author | ~_dois_differ)
            | _is_alike & ~_dois_differ & (_same_author | ~_authors_differ & same_venue)
            | _same_author & ~_dois_differ & _same("year") & (is_reworded | is_translated)
        )
    )
    has_no_venue = pl.col("venue_similarity").is_null()
    by_title = _is_alike & (
        _is_long & _same_author & ((_years_apart == 0) | (_years_apart == 1) & same_outlet)
        | _is_long & ~_authors_differ & _same("year") & (same_outlet | has_no_venue)
        | _is_long & _same("year") & _on_same_page
        | _is_equal & _same_author & _same("year") & same_outlet & ~_differ("issue")
    )
    # A correction or an abstract may have the very title of the paper.
    is_echo = pl.any_horizontal(_both("type").is_in(["correction", "meeting abstract"]))
    is_echo = is_echo.fill_null(False) & ~_same("type")
    is_misplaced = is_elsewhere & ~_on_same_page & ~(_is_equal & _same_author)
    in_doubt = is_misplaced | is_echo & _differ("type") | _dois_differ | _differ("is_preprint")
    wait = (pl.col("year") - pl.col("year_right")) * (1 - 2 * pl.col("is_preprint").cast(pl.Int32))
    is_published = (
        _has_preprint
        & _same_author
        & (_is_alike & _is_long | _is_equal & (pl.col("title").str.count_matches(" ") >= 2))
        & (wait.fill_null(0) >= -1)
        & ~is_echo
    )
    is_near = _is_long & (
        _same_author & ((pl.col("similarity") >= NEARLY_EQUAL) | _is_alike)
        | _same_author & _has_preprint & _titles_are(Titles.EXTENDED, Titles.REWORDED)
        | _is_equal & _same("year")
    )
    difference = _first(
        (~_is_alike, "the titles differ slightly"),
        (_authors_differ, "the first authors differ"),
        (_dois_differ, "the DOIs differ"),
        (_differ("year"), "the years differ"),
        (_same("numbering"), "one source lists them as two"),
        (pl.lit(True), "they appeared in different places"),
    )
    may_recur = _is_long | _has_preprint | pl.col("is_in_book")
    is_in_time = _years_apart <= pl.when(_has_preprint).then(YEARS_TO_PUBLISH).otherwise(2)
    table = _with_titles(pairs.filter(is_in_time, is_possible | _same_author & may_recur))
    is_distinct = _titles_are(Titles.NUMBERED, Titles.NOTICE)
    grade = (
        pl.when(is_possible & by_place & ~is_distinct)
        .then(int(Grade.SAME_PLACE))
        .when(is_possible & by_title & ~in_doubt | _is_one_book)
        .then(int(Grade.SAME_TITLE))
        .when(is_published)
        .then(int(Grade.PREPRINT))
    )
    is_article = pl.any_horizontal(_both("type") == "article")
    but = pl.lit("like titles, but ")
    judged = (
        table.with_columns(venue_similarity=titles.similarity(table["venue"], table["venue_right"]))
        .with_columns(grade=grade)
        .filter(pl.col("grade").is_not_null() | is_near)
        .with_columns(
            *_verdict(
                (pl.col("grade") == Grade.SAME_PLACE, MERGED, pl.lit("same volume and pages")),
                (pl.col("grade") == Grade.SAME_TITLE, MERGED, pl.lit("same title")),
                (pl.col("grade") == Grade.PREPRINT, MERGED, pl.lit("preprint of the same work")),
                (_titles_are(Titles.NUMBERED), KEPT_APART, pl.lit(_NUMBERED)),
                (_titles_are(Titles.NOTICE), KEPT_APART, pl.lit(_NOTICE)),
                (pl.lit(True), SUSPECTED, but + difference),
            ),
            rank=pl.when(pl.col("grade") == Grade.PREPRINT)
            .then(_rank(is_article))
            .otherwise(_rank(same_outlet, _same("year"), ~is_elsewhere)),
        )
    )
    return judged.select(_VERDICT)


def barriers(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs that no chain of matches may join, if one of those is of this `grade` or weaker.

    `has_other_title` tells that the work is known to go by several titles.
    """
    is_excused = pl.col("has_other_title") | _on_same_page & _same_author & ~_starts_at_1
    is_other_title = _titles_are(Titles.REWORDED, Titles.UNRELATED) & ~is_excused
    is_other_author = _authors_differ & (_differ("page") | _differ("year")) & ~_is_alike
    # Databases may paginate a paper differently, so only pages that no id vouches for count.
    has_no_ids = pl.all_horizontal(_both("key").is_null(), _both("doi").is_null())
    is_elsewhere = _differ("volume") | _differ("page") & has_no_ids & ~_starts_at_1
    is_entered_twice = _same("doi") | _is_alike & _on_same_page | _is_one_book
    grade = (
        pl.when(_titles_are(Titles.NUMBERED) | _is_notice | is_other_title | is_other_author)
        .then(int(Grade.SAME_ID))
        .when(_has_preprint)
        .then(None)
        .when(_is_other_paper)
        .then(int(Grade.SAME_ID))
        .when(_same("numbering") & _differ("key") & ~is_entered_twice)
        .then(int(Grade.SAME_PLACE))
        .when(_dois_differ | is_elsewhere | (_years_apart > 1))
        .then(int(Grade.SAME_TITLE))
        .otherwise(int(Grade.PREPRINT))
    )
    return _with_titles(pairs).select("left", "right", grade=grade).drop_nulls()


def allows_other_title() -> pl.Expr:
    """Whether a match was made although the titles are worded differently."""
    return (pl.col("rank") // _RANKS).is_between(int(Titles.REWORDED), int(Titles.NOTICE))


def _rank(*agreements: pl.Expr) -> pl.Expr:
    """Closer titles come first and a missing one last; then whichever agrees in more."""
    closeness = pl.col("titles").cast(pl.Int32).fill_null(len(Titles))
    return closeness * _RANKS + len(agreements) - pl.sum_horizontal(agreements).cast(pl.Int32)


def _with_titles(pairs: pl.DataFrame) -> pl.DataFrame:
    table = pairs.with_columns(similarity=titles.similarity(pairs["title"], pairs["title_right"]))
    return table.with_columns(titles=titles.compared(table))


def _first(*cases: tuple[pl.Expr, str]) -> pl.Expr:
    return pl.coalesce(pl.when(holds).then(pl.lit(text)) for holds, text in cases)


def _verdict(*cases: tuple[pl.Expr, str, pl.Expr]) -> list[pl.Expr]:
    """The `status` and `reason` of the first case that holds."""
    reasons = (pl.when(holds).then(reason) for holds, _, reason in cases)
    status = _first(*((holds, status) for holds, status, _ in cases))
    return [status.alias("status"), pl.coalesce(reasons).alias("reason")]
