"""Comparing descriptions of works, each with its neighbours in a block. All of it is compiled."""

from typing import NamedTuple

import numpy as np

from bibclust.core.arrays import Ints, kernel, kernel_helper

# Kinds of match, the surest first.
NONE = 0
DOI_AND_PLACE, SAME_DOI, SAME_PLACE, RECORD_TITLE, SAME_TITLE, LIKE_TITLE = range(1, 7)
ONE_SLIP, NUMBERED_RECORD, SAME_VOLUME, SAME_BOOK, LIKE_BOOK, OTHER_PAGE = range(7, 13)
EARLY_RECORD, LESS_DETAIL, RECORD_IN_PRESS, OTHER_YEAR, NO_YEAR, NO_AUTHOR = range(13, 19)

# How far two fields agree.
DIFFERENT, UNKNOWN, RELATED, CLOSE, SAME = range(5)

WINDOW = 8
"""How many of its successors in a block a description is compared with."""

_SPACE = 32


class Work(NamedTuple):
    """A description. 0 is unknown, and a text is an index into `starts`."""

    year: int
    volume: int
    page: int
    last_page: int
    doi: int
    author: int
    title: int
    source: int
    is_record: int
    is_new: int
    is_meeting: int
    is_early_access: int
    awaits_issue: int  # a record that has appeared only in early access


class Descriptions(NamedTuple):
    fields: Ints  # a row for each, as in `Work`
    letters: Ints  # the texts in UTF-8, each followed by a space
    starts: Ints


class _Evidence(NamedTuple):
    author: int
    title: int
    source: int
    book: int  # agreement of the titles, with the source in place of a missing one
    year: int
    volume: int
    page: int
    years_apart: int
    words: int  # in the shorter of the two texts compared for `book`, if they agree
    has_one_title: bool


@kernel_helper
def _word_end(letters: Ints, start: int) -> int:
    while letters[start] != _SPACE:
        start += 1
    return start


@kernel_helper
def _is_digit(letter: int) -> bool:
    return 48 <= letter <= 57


@kernel_helper
def _is_numeral(letters: Ints, start: int, end: int) -> bool:
    """Whether a word is a number, in digits or in the letters i, v and x."""
    for at in range(start, end):
        if letters[at] != 105 and letters[at] != 118 and letters[at] != 120:
            return _is_digit(letters[start])
    return True


@kernel_helper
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


@kernel_helper
def _words_match(letters: Ints, a: int, a_end: int, b: int, b_end: int) -> bool:
    """Whether the shorter word is the longer, or stands for it, as "natl" for "national"."""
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


@kernel_helper
def _count_words(letters: Ints, start: int, end: int) -> tuple[int, int]:
    """The numbers of words and of numerals in a text."""
    words = numerals = 0
    while start < end:
        stop = _word_end(letters, start)
        words, numerals, start = words + 1, numerals + _is_numeral(letters, start, stop), stop + 1
    return words, numerals


@kernel_helper
def _length(letters: Ints, starts: Ints, text: int) -> int:
    """A text's words. In a script without spaces, four characters count as one."""
    start, end = starts[text], starts[text + 1]
    return int(max(_count_words(letters, start, end)[0], (end - start) // 12))


@kernel_helper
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
    a, resume, start_alike = starts[one], starts[other], False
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


@kernel_helper
def _has_word(letters: Ints, start: int, end: int, word: int, word_end: int) -> bool:
    """Whether a text has a word of three letters or more."""
    while start < end and word_end - word >= 3:
        stop, shared = _word_end(letters, start), 0
        while start + shared < stop and letters[start + shared] == letters[word + shared]:
            shared += 1
        if shared == stop - start == word_end - word:
            return True
        start = stop + 1
    return False


@kernel_helper
def _authors_agree(letters: Ints, starts: Ints, one: int, other: int) -> int:
    """SAME for surname and initials, CLOSE for a slip or no initials, RELATED for a shared part."""
    if not one or not other:
        return UNKNOWN
    if one == other:
        return SAME
    a, b, a_stop, b_stop = starts[one], starts[other], starts[one + 1], starts[other + 1]
    a_end, b_end = _word_end(letters, a), _word_end(letters, b)
    # Spaces are passed over, since databases differ on where a double surname has them.
    i, j, shared = a, b, 0
    while i < a_stop and j < b_stop and letters[i] == letters[j]:
        i, j, shared = i + 1, j + 1, shared + 1
        i += letters[i] == _SPACE
        j += letters[j] == _SPACE
    shorter, longer = min(a_end - a, b_end - b), max(a_end - a, b_end - b)
    has_initials = a_end + 1 < a_stop and b_end + 1 < b_stop
    if shared > longer:
        return RELATED if 0 < a_stop - i <= 2 and 0 < b_stop - j <= 2 else SAME
    if shared == longer:
        return RELATED if has_initials else CLOSE
    if shared >= 8 or _differ_by_a_slip(letters, a, a_end, b, b_end):
        return CLOSE if not has_initials or letters[a_end + 1] == letters[b_end + 1] else RELATED
    if shared >= max(shorter, 4):
        return CLOSE if shared > shorter + 1 else RELATED
    if shared > shorter and (i == a_stop or j == b_stop):  # "De P" and "De Pia"
        return RELATED
    is_turned = _has_word(letters, a, a_stop, b, b_end) or _has_word(letters, b, b_stop, a, a_end)
    return RELATED if is_turned else DIFFERENT


@kernel_helper
def _numbers_agree(one: int, other: int) -> int:
    return UNKNOWN if not one or not other else SAME if one == other else DIFFERENT


@kernel_helper
def _by_doi(e: _Evidence) -> int:
    if e.title >= CLOSE or (e.page == SAME and e.author >= RELATED):
        return DOI_AND_PLACE
    # A book is sometimes given the DOI of a review of it, and a chapter that of its book.
    is_elsewhere = e.page == DIFFERENT or (e.source == DIFFERENT and e.page != SAME)
    return NONE if e.author == DIFFERENT and is_elsewhere else SAME_DOI


@kernel_helper
def _by_page(e: _Evidence, a: Work, b: Work) -> int:
    """For the same page. Page 1 is not telling: an issue or a numbered article starts there."""
    is_telling = a.page > 1
    if e.title == DIFFERENT and not (e.author >= CLOSE and e.source >= CLOSE and is_telling):
        return NONE
    if e.year == SAME and e.volume == SAME:
        if e.author >= RELATED and max(e.source, e.title) >= RELATED:
            return SAME_PLACE if is_telling and e.title != DIFFERENT else ONE_SLIP
        if is_telling and (e.author >= RELATED or (e.author == UNKNOWN and e.source == SAME)):
            return ONE_SLIP
    if e.author >= CLOSE and max(e.source, e.title) >= CLOSE:
        if e.year == SAME and (e.volume == UNKNOWN or is_telling or e.title == SAME):
            return ONE_SLIP
        if e.volume == SAME and (e.years_apart <= 1 or is_telling):
            return ONE_SLIP
    # The names of conferences vary too much to be compared.
    is_related = e.source == RELATED or (a.is_meeting and b.is_meeting)
    is_in_proceedings = e.volume == UNKNOWN and e.year == SAME and is_related
    return ONE_SLIP if is_in_proceedings and e.author == SAME and is_telling else NONE


@kernel_helper
def _by_title(e: _Evidence, a: Work, b: Work) -> int:
    """For titles that agree. The shorter they are, the more else has to agree."""
    same_outlet = e.source >= CLOSE or e.volume == SAME or e.page == SAME
    if e.author >= RELATED:
        is_enough = same_outlet or e.words >= (3 if e.book == SAME else 5)
    else:
        is_anonymous = e.author == UNKNOWN and e.year != DIFFERENT
        is_enough = e.words >= 5 and e.book == SAME and (same_outlet or is_anonymous)
    if not is_enough or e.years_apart > (3 if e.volume == SAME else 1):
        return NONE
    to_record, is_exact = a.is_record or b.is_record, e.book == SAME and e.words >= 3
    if e.page == DIFFERENT and min(a.page, b.page) > 1:
        return OTHER_PAGE if same_outlet and is_exact and e.year == SAME else NONE
    if e.years_apart:
        # Not a yearly report, nor the conference paper on which an article is based.
        is_one_paper = (to_record or a.volume or b.volume) and e.source != DIFFERENT
        if not is_one_paper or not (same_outlet or is_exact):
            return NONE
        return RECORD_IN_PRESS if to_record and is_exact else OTHER_YEAR
    if e.year == UNKNOWN:
        return RECORD_IN_PRESS if to_record and is_exact and same_outlet else NO_YEAR
    return (RECORD_TITLE if to_record else SAME_TITLE) if is_exact else LIKE_TITLE


@kernel_helper
def _by_source_alone(e: _Evidence, a: Work, b: Work) -> int:
    """Where an author is missing, only the title of a book can tell."""
    if e.book < CLOSE or e.year != SAME or e.page != UNKNOWN:
        return NONE
    is_whole = a.page == b.page and not (a.volume or b.volume or a.is_record or b.is_record)
    if is_whole and e.book == SAME and a.author == b.author:
        return SAME_BOOK
    is_long = e.words >= (3 if e.book == SAME else 4)
    return NO_AUTHOR if is_long and (is_whole or e.has_one_title) else NONE


@kernel_helper
def _by_author_and_source(e: _Evidence, a: Work, b: Work) -> int:
    to_record, has_volume = a.is_record or b.is_record, a.volume or b.volume
    if (a.is_early_access and b.volume) or (b.is_early_access and a.volume):
        return NONE
    if e.year == DIFFERENT:
        # A paper that is cited in press has neither volume nor page, and often an earlier year.
        early, late = (a, b) if a.year < b.year else (b, a)
        is_in_press = e.years_apart <= 2 and late.volume and not (early.volume or early.page)
        return OTHER_YEAR if is_in_press and e.source == SAME and e.author == SAME else NONE
    if e.year == UNKNOWN:
        is_same_book = e.book == SAME and e.page != DIFFERENT and (e.has_one_title or not to_record)
        return NO_YEAR if is_same_book else NONE
    if e.page == DIFFERENT:
        if a.page <= b.page <= a.last_page or b.page <= a.page <= b.last_page:
            return OTHER_PAGE if e.source >= CLOSE else NONE
        if has_volume or to_record or e.has_one_title or a.is_meeting or b.is_meeting:
            return NONE
    if e.volume == SAME and e.source >= CLOSE:
        # WoS cites a numbered article with no page at all.
        is_numbered = to_record and not (a.last_page or b.last_page) and e.author == SAME
        return NUMBERED_RECORD if is_numbered else SAME_VOLUME
    # An author's book or report often begins with the same words as an article of that year.
    enough = SAME if to_record and has_volume else CLOSE
    if e.book >= enough and (e.has_one_title or not has_volume):
        return SAME_BOOK if e.book == SAME else LIKE_BOOK
    if (a.awaits_issue or b.awaits_issue) and e.source == SAME and not (a.page or b.page):
        return EARLY_RECORD
    return LESS_DETAIL if e.source >= CLOSE else NONE


@kernel_helper
def _evidence(a: Work, b: Work, author: int, letters: Ints, starts: Ints) -> _Evidence:
    source = _phrases_agree(letters, starts, a.source, b.source)
    # In a reference without a title, a book's title stands where a journal's name would.
    one, other = a.title or a.source, b.title or b.source
    has_title = a.title or b.title
    book = _phrases_agree(letters, starts, one, other) if has_title else source
    words = 0
    if book >= CLOSE:
        words = min(_length(letters, starts, one), _length(letters, starts, other))
    has_both = a.title != 0 and b.title != 0
    return _Evidence(
        author,
        book if has_both else UNKNOWN,
        source,
        book,
        _numbers_agree(a.year, b.year),
        _numbers_agree(a.volume, b.volume),
        _numbers_agree(a.page, b.page),
        abs(a.year - b.year) if a.year and b.year else 0,
        words,
        has_title != 0 and not has_both,
    )


@kernel_helper
def _may_share_title(a: Work, b: Work, letters: Ints, starts: Ints) -> bool:
    """A quick test, which spares most pairs the comparison of their words."""
    if a.title and b.title:
        return True
    one, other = starts[a.title or a.source], starts[b.title or b.source]
    return bool(a.title or b.title) and letters[one] == letters[other]


@kernel_helper
def _match(a: Work, b: Work, letters: Ints, starts: Ints) -> int:
    """The kind of match between two descriptions."""
    doi = _numbers_agree(a.doi, b.doi)
    is_at_odds = doi == DIFFERENT or _numbers_agree(a.volume, b.volume) == DIFFERENT
    is_anchored = doi == SAME or _numbers_agree(a.page, b.page) == SAME
    if is_at_odds and not is_anchored:
        return NONE
    author = _authors_agree(letters, starts, a.author, b.author)
    is_stranger = author == DIFFERENT or (author == RELATED and not is_anchored)
    if is_stranger and doi != SAME and not _may_share_title(a, b, letters, starts):
        return NONE
    e = _evidence(a, b, author, letters, starts)
    if doi == SAME:
        return _by_doi(e)
    kind = _by_page(e, a, b) if e.page == SAME else NONE
    if kind != NONE or is_at_odds:
        return kind
    if e.title >= CLOSE:
        return _by_title(e, a, b)
    if e.has_one_title and e.book == SAME and e.words >= 5:  # an article, cited without its source
        return _by_title(e, a, b)
    if e.title != UNKNOWN and not (e.title == RELATED and e.volume == SAME):
        return NONE
    if author == UNKNOWN:
        return _by_source_alone(e, a, b)
    return _by_author_and_source(e, a, b) if author >= CLOSE else NONE


@kernel_helper
def _likeness(a: Work, b: Work, letters: Ints, starts: Ints) -> int:
    """Points for two references in the lists that two databases give for the same paper."""
    e = _evidence(a, b, _authors_agree(letters, starts, a.author, b.author), letters, starts)
    points = (-2, 0, 2, 3, 3)[e.author] + (-1, 0, 1, 3, 4)[max(e.source, e.book)]
    points += (-3, 0, 0, 2, 2)[e.title] + 2 * (e.book >= CLOSE and e.words >= 3)
    points += (-2, 0, 0, 0, 2)[e.year] + 2 * (e.years_apart == 1)
    points += (-2, 0, 0, 0, 2)[e.volume] + (-2, 0, 0, 0, 3)[e.page]
    return points if points >= 4 else NONE


@kernel_helper
def _work(fields: Ints, item: int) -> Work:
    f = fields[item]
    return Work(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9], f[10], f[11], f[12])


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
    for place in range(len(items) - 1):
        if blocks[place + 1] != blocks[place]:
            continue
        a = _work(fields, items[place])
        for other in range(place + 1, min(place + 1 + WINDOW, len(items))):
            if blocks[other] != blocks[place]:
                break
            b = _work(fields, items[other])
            if is_one_paper:
                kind = _likeness(a, b, letters, starts)
            elif (a.is_new or b.is_new) and not (a.is_record and b.is_record):
                kind = _match(a, b, letters, starts)
            else:
                continue
            if kind != NONE:
                found[count, 0], found[count, 1], found[count, 2] = place, other, kind
                count += 1
    return found[:count].copy()
