"""Comparing descriptions of works, each with its neighbours in a block. All of it is compiled."""

from typing import NamedTuple

import numpy as np

from bibclust.arrays import Ints, kernel

FIELDS = (
    *("year", "volume", "page", "last_page", "doi", "author", "title", "source"),
    *("is_record", "is_new", "is_meeting"),
)
YEAR, VOLUME, PAGE, LAST_PAGE, DOI, AUTHOR, TITLE, SOURCE, IS_RECORD, IS_NEW, IS_MEETING = range(11)

# Kinds of match, the surest first.
NONE = 0
DOI_AND_PLACE, SAME_DOI, SAME_PLACE, SAME_TITLE, ONE_SLIP, SAME_VOLUME = range(1, 7)
SAME_BOOK, LIKE_BOOK, OTHER_PAGE, LESS_DETAIL, OTHER_YEAR, NO_AUTHOR = range(7, 13)

# How far two fields agree.
DIFFERENT, UNKNOWN, RELATED, CLOSE, SAME = range(5)

WINDOW = 8
"""How many of its successors in a block a description is compared with."""

_SPACE = 32


class Descriptions(NamedTuple):
    fields: Ints  # a row of FIELDS for each; 0 is unknown, and a text is an index into `starts`
    letters: Ints  # the texts in UTF-8, each followed by a space
    starts: Ints


@kernel
def _word_end(letters: Ints, start: int) -> int:
    while letters[start] != _SPACE:
        start += 1
    return start


@kernel
def _is_digit(letter: int) -> bool:
    return 48 <= letter <= 57


@kernel
def _is_numeral(letters: Ints, start: int, end: int) -> bool:
    """Whether a word is a number, in digits or in the letters i, v and x."""
    for at in range(start, end):
        if letters[at] != 105 and letters[at] != 118 and letters[at] != 120:
            return _is_digit(letters[start])
    return True


@kernel
def _differ_by_a_slip(letters: Ints, a: int, a_end: int, b: int, b_end: int) -> bool:
    """Whether two words of some length differ in one letter, or in two that were swapped."""
    if min(a_end - a, b_end - b) < 5:
        return False
    while a < a_end and b < b_end and letters[a] == letters[b]:
        a, b = a + 1, b + 1
    while a < a_end and b < b_end and letters[a_end - 1] == letters[b_end - 1]:
        a_end, b_end = a_end - 1, b_end - 1
    if a_end - a == 2 and b_end - b == 2:
        return bool(letters[a] == letters[b + 1] and letters[a + 1] == letters[b])
    return max(a_end - a, b_end - b) <= 1


@kernel
def _words_match(letters: Ints, a: int, a_end: int, b: int, b_end: int) -> bool:
    """Whether the shorter word is the longer, or can stand for it, as "natl" does for "national"."""
    if letters[a] != letters[b]:
        return False
    if a_end - a > b_end - b:
        a, a_end, b, b_end = b, b_end, a, a_end
    shared = 1
    while a + shared < a_end and letters[a + shared] == letters[b + shared]:
        shared += 1
    if _is_digit(letters[a]):
        return not _is_digit(letters[a + shared]) and not _is_digit(letters[b + shared])
    if a + shared == a_end:
        return b + shared == b_end or not _is_numeral(letters, b, b_end)
    at = a + shared
    for other in range(b + shared, b_end):
        if at < a_end and letters[at] == letters[other]:
            at += 1
    return (at == a_end and a_end - a <= 6) or _differ_by_a_slip(letters, a, a_end, b, b_end)


@kernel
def _count_words(letters: Ints, start: int, end: int) -> tuple[int, int]:
    """The numbers of words and of numerals in a text."""
    words = numerals = 0
    while start < end:
        stop = _word_end(letters, start)
        words, numerals, start = words + 1, numerals + _is_numeral(letters, start, stop), stop + 1
    return words, numerals


@kernel
def _phrases_agree(letters: Ints, starts: Ints, one: int, other: int) -> int:
    """Compare titles or sources word by word, either of which may be abbreviated or cut short."""
    if not one or not other:
        return UNKNOWN
    if one == other:
        return SAME
    fewer, numerals = _count_words(letters, starts[one], starts[one + 1])
    more, other_numerals = _count_words(letters, starts[other], starts[other + 1])
    if (fewer, one) > (more, other):
        one, other, fewer, more = other, one, more, fewer
    matched = matched_numerals = 0
    a, resume, start_alike = np.int64(starts[one]), np.int64(starts[other]), False
    while a < starts[one + 1]:
        a_end, b = _word_end(letters, a), resume
        while b < starts[other + 1]:
            b_end = _word_end(letters, b)
            if _words_match(letters, a, a_end, b, b_end):
                start_alike |= a == starts[one] and b == starts[other]
                matched, resume = matched + 1, b_end + 1
                matched_numerals += _is_numeral(letters, a, a_end)
                break
            b = b_end + 1
        a = a_end + 1
    if matched == more:
        return SAME
    if min(numerals, other_numerals) == matched_numerals:
        if matched == fewer and (fewer >= 3 or (fewer == 2 and start_alike)):
            return CLOSE
        if matched >= 0.85 * more:
            return CLOSE
    return RELATED if 2 * matched >= fewer else DIFFERENT


@kernel
def _authors_agree(letters: Ints, starts: Ints, one: int, other: int) -> int:
    """SAME for surname and initial, CLOSE if an initial is missing or the surname has a slip."""
    if not one or not other:
        return UNKNOWN
    a, b = np.int64(starts[one]), np.int64(starts[other])
    a_end, b_end = _word_end(letters, a), _word_end(letters, b)
    a_stop, b_stop = starts[one + 1], starts[other + 1]
    # Spaces are passed over, since databases differ on where a double surname has them.
    i, j, shared = a, b, 0
    while i < a_stop and j < b_stop and letters[i] == letters[j] and letters[i] != _SPACE:
        i, j, shared = i + 1, j + 1, shared + 1
        i += letters[i] == _SPACE
        j += letters[j] == _SPACE
    shorter, longer = min(a_end - a, b_end - b), max(a_end - a, b_end - b)
    has_initials = a_end + 1 < a_stop and b_end + 1 < b_stop
    if shared > longer or one == other:
        return SAME
    if shared >= longer:
        return RELATED if has_initials else CLOSE
    if shared >= max(shorter, 4) or shared >= 8 or _differ_by_a_slip(letters, a, a_end, b, b_end):
        same_initial = not has_initials or letters[a_end + 1] == letters[b_end + 1]
        return CLOSE if same_initial or shared > shorter else RELATED
    return DIFFERENT


@kernel
def _numbers_agree(one: int, other: int) -> int:
    return UNKNOWN if not one or not other else SAME if one == other else DIFFERENT


@kernel
def _is_inside(page: int, work: Ints) -> bool:
    return bool(work[PAGE] <= page <= work[LAST_PAGE])


@kernel
def _match(a: Ints, b: Ints, letters: Ints, starts: Ints) -> int:
    """The kind of match between two descriptions."""
    doi, year = _numbers_agree(a[DOI], b[DOI]), _numbers_agree(a[YEAR], b[YEAR])
    volume, page = _numbers_agree(a[VOLUME], b[VOLUME]), _numbers_agree(a[PAGE], b[PAGE])
    if doi != SAME and page != SAME and (doi == DIFFERENT or volume == DIFFERENT):
        return NONE
    author = _authors_agree(letters, starts, a[AUTHOR], b[AUTHOR])
    if author == DIFFERENT and doi != SAME and page != SAME and not (a[TITLE] and b[TITLE]):
        return NONE
    title = _phrases_agree(letters, starts, a[TITLE], b[TITLE])
    source = _phrases_agree(letters, starts, a[SOURCE], b[SOURCE])
    if doi == SAME:
        if title >= CLOSE or (page == SAME and author >= RELATED):
            return DOI_AND_PLACE
        # A book is sometimes given the DOI of a review of it, and a chapter that of its book.
        is_other = page == DIFFERENT or (source == DIFFERENT and page != SAME)
        return NONE if author == DIFFERENT and is_other else SAME_DOI

    years_apart = abs(a[YEAR] - b[YEAR]) if year != UNKNOWN else 0
    to_record = a[IS_RECORD] or b[IS_RECORD]
    if page == SAME and (
        title != DIFFERENT or (author >= CLOSE and source >= CLOSE and volume == SAME)
    ):
        is_telling = a[PAGE] > 1  # many works start on page 1 of an issue, or of their own
        if author >= RELATED and year == SAME and volume == SAME:
            if source >= RELATED or title >= CLOSE:
                return SAME_PLACE if is_telling and title != DIFFERENT else ONE_SLIP
            if is_telling:
                return ONE_SLIP
        if author >= CLOSE and source >= CLOSE:
            if year == SAME and (volume == UNKNOWN or is_telling):
                return ONE_SLIP
            if volume == SAME and (years_apart <= 1 or is_telling):
                return ONE_SLIP
        if year == SAME and volume == SAME and source == SAME and is_telling:
            return ONE_SLIP if author != DIFFERENT else OTHER_PAGE
    if doi == DIFFERENT or volume == DIFFERENT:
        return NONE

    if title != UNKNOWN:
        words = min(
            _count_words(letters, starts[a[TITLE]], starts[a[TITLE] + 1])[0],
            _count_words(letters, starts[b[TITLE]], starts[b[TITLE] + 1])[0],
        )
        if title >= CLOSE and years_apart <= 1:
            same_outlet = source >= CLOSE or volume == SAME or page == SAME
            is_sure = (words >= 3 and title == SAME) or words >= 5 or same_outlet
            if (author >= RELATED and is_sure) or (
                words >= 5
                and title == SAME
                and (same_outlet or (author == UNKNOWN and year == SAME))
            ):
                if page == DIFFERENT:
                    return OTHER_PAGE if volume == SAME and title == SAME and words >= 3 else NONE
                if years_apart == 0:
                    return SAME_TITLE
                return OTHER_YEAR if same_outlet else NONE
        # A comma in a book's title makes its end look like a source.
        if title < CLOSE and not (
            title == RELATED and volume == SAME and source >= CLOSE and page != DIFFERENT
        ):
            return NONE

    # A book's title stands where a journal's name would.
    book = source
    if a[TITLE] and not b[TITLE]:
        book = _phrases_agree(letters, starts, a[TITLE], b[SOURCE])
    elif b[TITLE] and not a[TITLE]:
        book = _phrases_agree(letters, starts, b[TITLE], a[SOURCE])
    one_title = (a[TITLE] != 0) != (b[TITLE] != 0)
    if author == UNKNOWN:
        name = a[SOURCE] if not a[TITLE] else b[SOURCE]
        words = _count_words(letters, starts[name], starts[name + 1])[0] if name else 0
        both = not a[AUTHOR] and not b[AUTHOR]
        if book >= CLOSE and year == SAME and page == UNKNOWN and not a[VOLUME] and not b[VOLUME]:
            if both and book == SAME and a[PAGE] == b[PAGE]:
                return SAME_BOOK
            if words >= (3 if book == SAME else 4) and (
                one_title or (a[PAGE] == b[PAGE] and not to_record)
            ):
                return NO_AUTHOR
        return NONE
    if author < CLOSE:
        return NONE
    if years_apart:
        is_early = volume == UNKNOWN and page == UNKNOWN and years_apart == 1 and to_record
        return (
            OTHER_YEAR
            if is_early
            and source == SAME
            and author == SAME
            and not (a[VOLUME] or a[PAGE]) * (b[VOLUME] or b[PAGE])
            else NONE
        )
    if year == UNKNOWN:
        return (
            OTHER_YEAR
            if book == SAME
            and page != DIFFERENT
            and not to_record
            and (a[YEAR] or b[YEAR] or author == SAME)
            else NONE
        )
    if volume == SAME and source >= CLOSE:
        if page == UNKNOWN:
            return SAME_VOLUME
        if _is_inside(a[PAGE], b) or _is_inside(b[PAGE], a):
            return OTHER_PAGE
        return NONE
    if page == DIFFERENT:
        if _is_inside(a[PAGE], b) or _is_inside(b[PAGE], a):
            return OTHER_PAGE if source >= CLOSE else NONE
        if a[VOLUME] or b[VOLUME] or a[IS_MEETING] or b[IS_MEETING] or to_record or one_title:
            return NONE
    if book >= CLOSE and (one_title or not (a[VOLUME] or b[VOLUME])):
        return SAME_BOOK if book == SAME else LIKE_BOOK
    return LESS_DETAIL if source >= CLOSE else NONE


@kernel
def _likeness(a: Ints, b: Ints, letters: Ints, starts: Ints) -> int:
    """Points for two references in the lists that two databases give for the same paper."""
    author = _authors_agree(letters, starts, a[AUTHOR], b[AUTHOR])
    title = _phrases_agree(letters, starts, a[TITLE], b[TITLE])
    name = max(title, _phrases_agree(letters, starts, a[SOURCE], b[SOURCE]))
    name = max(name, _phrases_agree(letters, starts, a[TITLE], b[SOURCE]))
    name = max(name, _phrases_agree(letters, starts, b[TITLE], a[SOURCE]))
    points = (-2, 0, 2, 3, 3)[author] + (-1, 0, 1, 3, 4)[name] + (-3, 0, 0, 2, 2)[title]
    points += (-2, 0, 0, 0, 2)[_numbers_agree(a[YEAR], b[YEAR])]
    for field in (VOLUME, PAGE):
        points += (-2, 0, 0, 0, 2)[_numbers_agree(a[field], b[field])]
    return points if points >= 4 else NONE


@kernel
def compare_neighbours(
    descriptions: Descriptions, items: Ints, blocks: Ints, is_one_paper: bool
) -> Ints:
    """Rows of two places in `items` and their kind of match, or their points if `is_one_paper`.

    Each item is compared with its next few successors that have the same value in `blocks`, so
    that a block of any size costs linear time.
    """
    fields, letters, starts = descriptions
    found = np.empty((len(items) * WINDOW, 3), np.int32)
    count = 0
    for place in range(len(items)):
        a = fields[items[place]]
        for other in range(place + 1, min(place + 1 + WINDOW, len(items))):
            if blocks[other] != blocks[place]:
                break
            b = fields[items[other]]
            if is_one_paper:
                kind = _likeness(a, b, letters, starts)
            elif (a[IS_NEW] or b[IS_NEW]) and not (a[IS_RECORD] and b[IS_RECORD]):
                kind = _match(a, b, letters, starts)
            else:
                continue
            if kind != NONE:
                found[count, 0], found[count, 1], found[count, 2] = place, other, kind
                count += 1
    return found[:count].copy()
