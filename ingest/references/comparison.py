"""The rules by which two descriptions stand for the same work, and how sure each rule is."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bibclust.core.arrays import Ints, kernel, kernel_helper
from bibclust.ingest.references.wording import (
    CLOSE,
    CUT,
    DIFFERENT,
    RELATED,
    SAME,
    UNKNOWN,
    Texts,
    compare_names,
    compare_phrases,
    count_words,
)


class Match(IntEnum):
    """Kinds of match, the surest first."""

    NONE = 0
    DOI_AND_PLACE = auto()
    SAME_DOI = auto()
    SAME_PLACE = auto()
    RECORD_TITLE = auto()
    SAME_TITLE = auto()
    LIKE_TITLE = auto()
    ONE_ERROR = auto()
    NUMBERED_RECORD = auto()
    SAME_VOLUME = auto()
    SAME_BOOK = auto()
    CUT_BOOK = auto()
    LIKE_BOOK = auto()
    OTHER_PAGE = auto()
    EARLY_RECORD = auto()
    LESS_DETAIL = auto()
    RECORD_IN_PRESS = auto()
    OTHER_YEAR = auto()
    NO_YEAR = auto()
    LIKE_AUTHOR = auto()
    NO_AUTHOR = auto()


class Description(NamedTuple):
    """The fields of a row of `Descriptions`. 0 is unknown, and a text is its number in `Texts`."""

    year: int
    volume: int
    page: int
    last_page: int
    doi: int
    doi_letters: int  # without its punctuation, which is often garbled
    author: int
    name: int  # a code for the start of the surname
    title: int
    source: int
    heading: int  # the title or else the source: a cited book's title stands where a journal would
    letters: int  # a code for the first letters of the heading
    last_initials: int  # a code for the last word of the name, if that is initials
    is_record: int
    is_chapter: int
    is_meeting: int
    is_generic: int  # its source is no title: a journal, a series, "annual report"
    is_vague: int  # it names no one work
    is_early_access: int
    awaits_issue: int  # a record that has appeared only in early access


class Descriptions(NamedTuple):
    rows: NDArray[Any]  # a structured array
    texts: Texts


class _Agreement(NamedTuple):
    """How far two descriptions agree in each field."""

    author: int
    title: int
    source: int
    heading: int
    year: int
    volume: int
    page: int
    doi: int
    years_apart: int
    words: int  # in the shorter heading, if the headings agree
    has_one_title: int


def kinds_of_match(descriptions: Descriptions, one: Ints, other: Ints) -> Ints:
    """Three rows: the pairs of descriptions that match, and their `Match`."""
    rows, texts = descriptions
    # Most pairs are ruled out by their numbers or their authors, which are quicker than phrases.
    one, other, authors, needs_author = _with_possible_numbers(rows, one, other)
    author = compare_names(texts, *authors)
    is_possible = author >= needs_author
    one, other, author = one[is_possible], other[is_possible], author[is_possible]
    kinds = _apply_rules(rows, one, other, author, *_compare_phrases(descriptions, one, other))
    return np.stack([one, other, kinds])[:, kinds != Match.NONE]


def likeness(descriptions: Descriptions, one: Ints, other: Ints) -> Ints:
    """Points for pairs of references in the lists that two databases give for the same paper."""
    a, b = descriptions.rows[one], descriptions.rows[other]
    author = compare_names(descriptions.texts, a["author"].copy(), b["author"].copy())
    source, heading, words = _compare_phrases(descriptions, one, other)
    # Each list has the points for DIFFERENT, UNKNOWN, RELATED, CLOSE, CUT and SAME.
    points = np.take([-2, 0, 2, 3, 3, 3], author)
    points += np.take([-1, 0, 1, 3, 3, 4], np.maximum(source, heading))
    points += np.take([-3, 0, 0, 2, 2, 2], heading) * ((a["title"] > 0) & (b["title"] > 0))
    points += 2 * (words >= 3) + 2 * (abs(a["year"] - b["year"]) == 1)
    for field, reward in (("year", 2), ("volume", 2), ("page", 3)):
        points += np.where(a[field] == b[field], reward, -2) * ((a[field] > 0) & (b[field] > 0))
    return points


def _compare_phrases(descriptions: Descriptions, one: Ints, other: Ints) -> tuple[Ints, Ints, Ints]:
    """The `source`, `heading` and `words` of each pair's `_Agreement`."""
    rows, texts = descriptions
    source = compare_phrases(texts, rows["source"][one], rows["source"][other])
    a, b = rows["heading"][one], rows["heading"][other]
    heading, titled = source.copy(), np.flatnonzero(rows["title"][one] | rows["title"][other])
    heading[titled] = compare_phrases(texts, a[titled], b[titled])
    words, alike = np.zeros(len(one), np.int32), np.flatnonzero(heading >= CLOSE)
    words[alike] = np.minimum(count_words(texts, a[alike]), count_words(texts, b[alike]))
    return source, heading, words


@kernel
def _with_possible_numbers(
    rows: NDArray[Any], one: Ints, other: Ints
) -> tuple[Ints, Ints, tuple[Ints, Ints], Ints]:
    """The pairs whose numbers allow a match, their authors, and how far those must agree."""
    found = np.empty((5, len(one)), np.int32)
    count = 0
    for pair in range(len(one)):
        a, b = rows[one[pair]], rows[other[pair]]
        same_doi, same_page = a.doi and a.doi == b.doi, a.page and a.page == b.page
        if (a.is_record and b.is_record) or (_is_at_odds(a, b) and not (same_doi or same_page)):
            continue
        may_share_title = (a.title and b.title) or ((a.title or b.title) and a.letters == b.letters)
        if same_doi or may_share_title:
            needs_author = DIFFERENT
        elif a.year != b.year and a.name != b.name:
            continue
        elif same_page or not (a.author and b.author):
            needs_author = UNKNOWN
        else:
            needs_author = RELATED if a.letters == b.letters else CLOSE
        for row, value in enumerate((one[pair], other[pair], a.author, b.author)):
            found[row, count] = value
        found[4, count] = needs_author
        count += 1
    return (
        found[0, :count],
        found[1, :count],
        (found[2, :count], found[3, :count]),
        found[4, :count],
    )


@kernel
def _apply_rules(
    rows: NDArray[Any],
    one: Ints,
    other: Ints,
    author: Ints,
    source: Ints,
    heading: Ints,
    words: Ints,
) -> Ints:
    kinds = np.zeros(len(one), np.int8)
    for pair in range(len(one)):
        a, b = rows[one[pair]], rows[other[pair]]
        agreement = _Agreement(
            author=author[pair],
            title=heading[pair] if a.title and b.title else UNKNOWN,
            source=source[pair],
            heading=heading[pair],
            year=_numbers_agree(a.year, b.year),
            volume=_volumes_agree(a, b),
            page=_numbers_agree(a.page, b.page),
            doi=_numbers_agree(a.doi, b.doi),
            years_apart=abs(a.year - b.year) if a.year and b.year else 0,
            words=words[pair],
            has_one_title=(a.title > 0) != (b.title > 0),
        )
        kinds[pair] = _match(agreement, a, b).value
    return kinds


@kernel_helper
def _numbers_agree(one: int, other: int) -> int:
    return UNKNOWN if not one or not other else SAME if one == other else DIFFERENT


@kernel_helper
def _volumes_agree(a: Description, b: Description) -> int:
    """Proceedings are often given their year in place of their volume."""
    is_year = a.volume == a.year or b.volume == b.year
    return UNKNOWN if is_year and a.volume != b.volume else _numbers_agree(a.volume, b.volume)


@kernel_helper
def _is_at_odds(a: Description, b: Description) -> bool:
    return DIFFERENT in (_numbers_agree(a.doi_letters, b.doi_letters), _volumes_agree(a, b))


@kernel_helper
def _match(e: _Agreement, a: Description, b: Description) -> Match:
    if e.doi == SAME:
        return _by_doi(e, a, b)
    kind = _by_page(e, a, b) if e.page == SAME else Match.NONE
    if kind != Match.NONE or _is_at_odds(a, b):
        return kind
    is_without_source = e.has_one_title and e.heading == SAME and e.words >= 5
    if e.title >= CLOSE or is_without_source:
        return _by_title(e, a, b)
    if e.title != UNKNOWN and not (e.title == RELATED and e.volume == SAME):
        return Match.NONE
    if e.author >= CLOSE:
        return _by_author_and_source(e, a, b)
    return Match.NONE if e.author == DIFFERENT else _by_source_alone(e, a, b)


@kernel_helper
def _by_doi(e: _Agreement, a: Description, b: Description) -> Match:
    if e.title >= CLOSE or (e.page == SAME and e.author >= RELATED):
        return Match.DOI_AND_PLACE
    # A book is sometimes given the DOI of a review of it, and a chapter that of its book.
    is_other_part = e.source == DIFFERENT or a.is_chapter or b.is_chapter
    is_elsewhere = e.page == DIFFERENT or (is_other_part and e.page != SAME)
    return Match.NONE if e.author == DIFFERENT and is_elsewhere else Match.SAME_DOI


@kernel_helper
def _by_page(e: _Agreement, a: Description, b: Description) -> Match:
    """For the same page. Page 1 is not telling: an issue or a numbered article starts there."""
    is_telling, phrase = a.page > 1, max(e.source, e.title)
    if e.title == DIFFERENT and not (e.author >= CLOSE and e.source >= CLOSE and is_telling):
        return Match.NONE
    if e.year == SAME and e.volume == SAME:
        if e.author >= RELATED and phrase >= RELATED:
            return Match.SAME_PLACE if is_telling and e.title != DIFFERENT else Match.ONE_ERROR
        if is_telling and (e.author >= RELATED or (e.author == UNKNOWN and e.source == SAME)):
            return Match.ONE_ERROR
    if e.author >= CLOSE and phrase >= CLOSE:
        if e.year == SAME and (e.volume == UNKNOWN or is_telling or e.title == SAME):
            return Match.ONE_ERROR
        if e.volume == SAME and (e.years_apart <= 1 or is_telling):
            return Match.ONE_ERROR
    # The names of conferences vary too much to be compared.
    is_related = e.source == RELATED or (a.is_meeting and b.is_meeting)
    is_in_proceedings = e.volume == UNKNOWN and e.year == SAME and is_related
    return Match.ONE_ERROR if is_in_proceedings and e.author == SAME and is_telling else Match.NONE


@kernel_helper
def _by_title(e: _Agreement, a: Description, b: Description) -> Match:
    """For titles that agree. The shorter they are, the more else has to agree."""
    same_outlet = e.source >= CLOSE or e.volume == SAME or e.page == SAME
    if e.author >= RELATED:
        is_enough = same_outlet or e.words >= (3 if e.heading == SAME else 5)
    else:
        is_anonymous = e.author == UNKNOWN and e.year != DIFFERENT
        is_enough = e.words >= 5 and e.heading == SAME and (same_outlet or is_anonymous)
    if not is_enough or e.years_apart > (3 if e.volume == SAME else 1):
        return Match.NONE
    to_record, is_exact = a.is_record or b.is_record, e.heading == SAME and e.words >= 3
    if e.page == DIFFERENT and min(a.page, b.page) > 1:
        return Match.OTHER_PAGE if same_outlet and is_exact and e.year == SAME else Match.NONE
    if e.years_apart:
        # Not a yearly report, nor the conference paper on which an article is based.
        is_one_paper = (to_record or a.volume or b.volume) and e.source != DIFFERENT
        if not is_one_paper or not (same_outlet or is_exact):
            return Match.NONE
        return Match.RECORD_IN_PRESS if to_record and is_exact else Match.OTHER_YEAR
    if e.year == UNKNOWN:
        return Match.RECORD_IN_PRESS if to_record and is_exact and same_outlet else Match.NO_YEAR
    if not is_exact:
        return Match.LIKE_TITLE
    return Match.RECORD_TITLE if to_record else Match.SAME_TITLE


@kernel_helper
def _by_source_alone(e: _Agreement, a: Description, b: Description) -> Match:
    """Where an author is missing or in doubt, only the title of a book can tell."""
    if e.heading < CLOSE or e.year != SAME or e.page != UNKNOWN or a.is_vague or b.is_vague:
        return Match.NONE
    is_whole = a.page == b.page and not (a.volume or b.volume or a.is_record or b.is_record)
    is_named = not (a.is_generic or b.is_generic or a.is_meeting or b.is_meeting)
    is_same_book = is_whole and e.heading == SAME and e.words >= 2
    if e.author == RELATED:
        is_person = a.last_initials > 0 or b.last_initials > 0
        is_half_a_surname = a.last_initials == b.last_initials
        is_enough = is_same_book and is_person and (is_named or is_half_a_surname)
        return Match.LIKE_AUTHOR if is_enough else Match.NONE
    if is_whole and e.heading == SAME and a.author == b.author:
        return Match.SAME_BOOK
    is_long = e.words >= (3 if e.heading == SAME else 4)
    is_enough = bool((is_same_book and is_named) or (is_long and (is_whole or e.has_one_title)))
    return Match.NO_AUTHOR if is_enough else Match.NONE


@kernel_helper
def _by_author_and_source(e: _Agreement, a: Description, b: Description) -> Match:
    to_record, has_volume = a.is_record or b.is_record, a.volume or b.volume
    if (a.is_early_access and b.volume) or (b.is_early_access and a.volume):
        return Match.NONE
    if e.year == DIFFERENT:
        # A paper that is cited in press has neither volume nor page, and often an earlier year.
        early, late = (a, b) if a.year < b.year else (b, a)
        is_in_press = e.years_apart <= 2 and late.volume and not (early.volume or early.page)
        is_same_paper = is_in_press and e.source == SAME and e.author == SAME
        return Match.OTHER_YEAR if is_same_paper else Match.NONE
    if e.year == UNKNOWN:
        is_same_book = e.heading == SAME and (e.has_one_title or not to_record)
        return Match.NO_YEAR if is_same_book and e.page != DIFFERENT else Match.NONE
    if e.page == DIFFERENT:
        if a.page <= b.page <= a.last_page or b.page <= a.page <= b.last_page:
            return Match.OTHER_PAGE if e.source >= CLOSE else Match.NONE
        if has_volume or to_record or e.has_one_title or a.is_meeting or b.is_meeting:
            return Match.NONE
    if e.volume == SAME and e.source >= CLOSE:
        # Web of Science cites a numbered article with no page at all.
        is_numbered = to_record and not (a.last_page or b.last_page) and e.author == SAME
        return Match.NUMBERED_RECORD if is_numbered else Match.SAME_VOLUME
    if e.has_one_title or not has_volume:
        if e.heading == SAME:
            return Match.SAME_BOOK
        # An author's book or report often begins with the same words as an article of that year.
        if e.heading >= CLOSE and not (to_record and has_volume):
            return Match.CUT_BOOK if e.heading == CUT else Match.LIKE_BOOK
    if (a.awaits_issue or b.awaits_issue) and e.source == SAME and not (a.page or b.page):
        return Match.EARLY_RECORD
    return Match.LESS_DETAIL if e.source >= CLOSE else Match.NONE
