"""How far two titles, sources or names agree, when either may be abbreviated, cut or mistyped."""

from typing import NamedTuple

import numpy as np

from bibclust.core.arrays import Bools, Ints, kernel, kernel_helper

# Degrees of agreement. A text is CUT if the other goes on where it ends.
DIFFERENT, UNKNOWN, RELATED, CLOSE, CUT, SAME = range(6)

_SPACE, _ZERO, _NINE, _I, _V, _X = b" 09ivx"
_LONG_TITLE = 10


class Texts(NamedTuple):
    """Numbered texts of plain words. Number 0 is the missing text."""

    letters: Ints  # all of them in UTF-8, each followed by a space
    starts: Ints


@kernel
def compare_phrases(texts: Texts, ones: Ints, others: Ints) -> Ints:
    """The agreement of each pair of titles or sources."""
    found = np.full(len(ones), UNKNOWN, np.int8)
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        if one and other:
            a, b = _text(texts, one), _text(texts, other)
            found[pair] = SAME if one == other else _phrases_agree(texts.letters, a, b)
    return found


@kernel
def compare_names(texts: Texts, ones: Ints, others: Ints) -> Ints:
    """The agreement of each pair of names, which are written surname first."""
    found = np.full(len(ones), UNKNOWN, np.int8)
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        if one and other:
            a, b = _text(texts, one), _text(texts, other)
            found[pair] = SAME if one == other else _names_agree(texts.letters, a, b)
    return found


@kernel
def tell_more(texts: Texts, ones: Ints, others: Ints) -> Bools:
    """Whether each of `ones` singles out a work better than the title with which it agrees.

    What follows a long title is as a rule a publisher or a remark, unless it has a number.
    """
    found = np.zeros(len(ones), np.bool_)
    for pair in range(len(ones)):
        a, b = _text(texts, ones[pair]), _text(texts, others[pair])
        if _size(a) > _size(b):
            words, numerals = _count_words(texts.letters, b)
            found[pair] = words < _LONG_TITLE or _count_words(texts.letters, a)[1] > numerals
    return found


@kernel
def count_words(texts: Texts, numbers: Ints) -> Ints:
    """The words in each text. In a script without spaces, four characters count as one."""
    found = np.zeros(len(numbers), np.int32)
    for place, number in enumerate(numbers):
        text = _text(texts, number)
        found[place] = max(_count_words(texts.letters, text)[0], (_size(text) + 1) // 12)
    return found


class _Span(NamedTuple):
    """A word or a text, as the places of its first letter and of the space after it."""

    start: int
    end: int


@kernel_helper
def _text(texts: Texts, number: int) -> _Span:
    return _Span(texts.starts[number], texts.starts[number + 1] - 1)


@kernel_helper
def _word(letters: Ints, start: int) -> _Span:
    end = start
    while letters[end] != _SPACE:
        end += 1
    return _Span(start, end)


@kernel_helper
def _size(span: _Span) -> int:
    return span.end - span.start


@kernel_helper
def _shared_start(letters: Ints, a: _Span, b: _Span) -> int:
    shared, most = 0, min(_size(a), _size(b))
    while shared < most and letters[a.start + shared] == letters[b.start + shared]:
        shared += 1
    return shared


@kernel_helper
def _shared_end(letters: Ints, a: _Span, b: _Span) -> int:
    shared, most = 0, min(_size(a), _size(b))
    while shared < most and letters[a.end - shared - 1] == letters[b.end - shared - 1]:
        shared += 1
    return shared


@kernel_helper
def _is_digit(letter: int) -> bool:
    return _ZERO <= letter <= _NINE


@kernel_helper
def _is_numeral(letters: Ints, word: _Span) -> bool:
    """Whether a word is a number, in digits or in the letters i, v and x."""
    for at in range(word.start, word.end):
        if letters[at] != _I and letters[at] != _V and letters[at] != _X:
            return _is_digit(letters[word.start])
    return True


@kernel_helper
def _is_typo(letters: Ints, a: _Span, b: _Span) -> bool:
    """Whether two words of some length differ in one letter, or in two that were swapped."""
    if min(_size(a), _size(b)) < 5:
        return False
    head = _shared_start(letters, a, b)
    wrong = max(_size(a), _size(b)) - head - _shared_end(letters, a, b)
    if wrong == 2 and _size(a) == _size(b):
        i, j = a.start + head, b.start + head
        return bool(letters[i] == letters[j + 1] and letters[i + 1] == letters[j])
    return wrong <= 1 and abs(_size(a) - _size(b)) <= 1


@kernel_helper
def _words_match(letters: Ints, a: _Span, b: _Span) -> bool:
    """Whether two words with one first letter are the same, as "natl" and "national" are."""
    if _size(a) > _size(b):
        a, b = b, a
    shared = _shared_start(letters, a, b)
    if _is_digit(letters[a.start]):
        return not (_is_digit(letters[a.start + shared]) or _is_digit(letters[b.start + shared]))
    if shared == _size(a):
        return shared == _size(b) or not _is_numeral(letters, b)
    at = a.start + shared
    for other in range(b.start + shared, b.end):
        if at < a.end and letters[at] == letters[other]:
            at += 1
    if at == a.end and _size(a) <= 6:
        return True
    if _size(a) >= 8 and shared >= 3:  # mistyped, and perhaps cut as well
        for size in range(_size(a) - 1, min(_size(a) + 2, _size(b))):
            if _is_typo(letters, a, _Span(b.start, b.start + size)):
                return True
    return _is_typo(letters, a, b)


@kernel_helper
def _count_words(letters: Ints, text: _Span) -> tuple[int, int]:
    """The numbers of words and of numerals in a text."""
    words, numerals, at = 0, 0, text.start
    while at < text.end:
        word = _word(letters, at)
        words, numerals, at = words + 1, numerals + _is_numeral(letters, word), word.end + 1
    return words, numerals


@kernel_helper
def _find(letters: Ints, word: _Span, start: int, end: int) -> _Span:
    """The first word between two places that matches `word`; an empty span if there is none."""
    while start < end:
        other = _word(letters, start)
        if letters[start] == letters[word.start] and _words_match(letters, word, other):
            return other
        start = other.end + 1
    return _Span(end, end)


@kernel_helper
def _phrases_agree(letters: Ints, a: _Span, b: _Span) -> int:
    """Seek the words of the shorter phrase, in their order, in the longer."""
    (fewer, numerals), (more, other_numerals) = _count_words(letters, a), _count_words(letters, b)
    if (fewer, _size(a)) > (more, _size(b)):
        a, b, fewer, more = b, a, more, fewer
    matched = matched_numerals = leading = 0
    is_replaced = False  # as in "vitamin D" and "vitamin K", which no length of title makes up for
    at, resume, previous = a.start, b.start, _Span(b.start, b.start)
    while at < a.end:
        word = _word(letters, at)
        at = word.end + 1
        found = _find(letters, word, resume, b.end)
        if _size(found):
            leading += found.start == resume and leading == matched
            matched_numerals += _is_numeral(letters, word)
            matched, resume, previous = matched + 1, found.end + 1, found
        elif 3 <= _size(word) == _shared_end(letters, word, previous):  # "trade offs", "tradeoffs"
            fewer -= 1
        elif resume < b.end:
            other = _word(letters, resume)
            is_alike = _shared_start(letters, word, other) + _shared_end(letters, word, other) >= 3
            is_replaced |= not is_alike
    if matched == more:
        return SAME
    if min(numerals, other_numerals) == matched_numerals:
        if leading == fewer >= 2:
            return CUT
        if matched == fewer and (fewer >= 3 or (fewer == 2 and leading)):
            return CLOSE
        if matched >= 0.85 * more and not is_replaced:
            return CLOSE
    return RELATED if 2 * matched >= fewer else DIFFERENT


@kernel_helper
def _has_word(letters: Ints, text: _Span, word: _Span) -> bool:
    """Whether a text has a word of three letters or more."""
    at = text.start
    while at < text.end and _size(word) >= 3:
        other = _word(letters, at)
        if _shared_start(letters, word, other) == _size(word) == _size(other):
            return True
        at = other.end + 1
    return False


@kernel_helper
def _is_acronym(letters: Ints, short: _Span, name: _Span) -> bool:
    """Whether `short` is the initials of three or more words, perhaps less "of", "for" or "and"."""
    if not 3 <= _size(short) <= 6:
        return False
    letter, at = short.start, name.start
    while at < name.end and letter < short.end:
        word = _word(letters, at)
        if letters[at] == letters[letter]:
            letter += 1
        elif _size(word) > 3:
            return False
        at = word.end + 1
    return letter == short.end


@kernel_helper
def _names_agree(letters: Ints, a: _Span, b: _Span) -> int:
    """SAME for surname and initials, CLOSE for a typo or no initials, RELATED for a shared part."""
    a_surname, b_surname = _word(letters, a.start), _word(letters, b.start)
    shorter = min(_size(a_surname), _size(b_surname))
    longer = max(_size(a_surname), _size(b_surname))
    has_initials = a_surname.end < a.end and b_surname.end < b.end
    # Spaces are passed over, since databases differ on where a double surname has them.
    i, j, shared, in_word = a.start, b.start, 0, 0
    while i < a.end and j < b.end and letters[i] == letters[j]:
        a_gap, b_gap = letters[i + 1] == _SPACE, letters[j + 1] == _SPACE
        i, j, shared = i + 1 + a_gap, j + 1 + b_gap, shared + 1
        in_word = 0 if a_gap or b_gap else in_word + 1
    if shared >= longer and i < a.end and j < b.end:
        # Two bodies, or two given names, that begin alike: "European Commission", "… Council".
        is_spelt_out = letters[a.end - 2] != _SPACE and letters[b.end - 2] != _SPACE
        left = min(_size(_word(letters, i)), _size(_word(letters, j)))
        if is_spelt_out and in_word <= 2 and left >= 4:
            return DIFFERENT
        if shared == longer or max(a.end - i, b.end - j) == 1:
            return RELATED
    if shared >= longer:
        return SAME if shared > longer else CLOSE
    if shared >= 8 or _is_typo(letters, a_surname, b_surname):
        is_alike = not has_initials or letters[a_surname.end + 1] == letters[b_surname.end + 1]
        return CLOSE if is_alike else RELATED
    if shared >= max(shorter, 4):
        return CLOSE if shared > shorter + 1 else RELATED
    if shared > shorter and (i >= a.end or j >= b.end):  # "De P" and "De Pia"
        return RELATED
    if _is_acronym(letters, a, b) or _is_acronym(letters, b, a):
        return CLOSE
    is_turned = _has_word(letters, a, b_surname) or _has_word(letters, b, a_surname)
    return RELATED if is_turned else DIFFERENT
