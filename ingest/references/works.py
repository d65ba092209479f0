"""Joining matched descriptions into works, without ever joining two that contradict each other.

A match is between two descriptions, but it joins two groups. So each group has a profile, with all
that its members say of the work, and it is the profiles that must agree. That is what keeps a vague
variant, such as a title cut short, from being a bridge between two works that it fits.
"""

from enum import IntFlag, auto

import numpy as np
import polars as pl

from bibclust.core.arrays import LOW, Bools, Ints, distinct, kernel, packed
from bibclust.ingest.references.wording import (
    CLOSE,
    DIFFERENT,
    Texts,
    compare_names,
    compare_phrases,
    tell_more,
)

DOMINANCE = 9
"""How many times as often as all its rivals a work must be cited to get what fits them too."""

_EDITIONS_APART = 3
"""The years between two dates that no early access or slip of the pen accounts for."""


class Trait(IntFlag):
    """What one work has only one of. Each is a column of the profiles, in this order."""

    RECORD = auto()
    DOI = auto()
    VOLUME = auto()
    PAGE = auto()
    YEAR = auto()
    IS_ISSUED = auto()
    INITIAL = auto()
    MIDDLE_INITIAL = auto()
    AUTHOR = auto()
    TITLE = auto()
    EDITION = auto()  # not a column: years far apart, and neither of them a rare error


_COLUMNS = [*(name.lower() for name in Trait.__members__ if name != "EDITION"), "source"]
_RECORD, _YEAR, _AUTHOR, _TITLE, _SOURCE = map(
    _COLUMNS.index, ["record", "year", "author", "title", "source"]
)
_BITS = np.array(list(Trait)[:_SOURCE])


class Works:
    """Groups of descriptions, joined in rounds from the surest evidence to the weakest."""

    def __init__(self, table: pl.DataFrame, record_count: int, texts: Texts) -> None:
        """At first only the descriptions that have the same `work` are together."""
        self._texts = texts
        self._profiles = _profiles(table, record_count)
        self._citations = table["count"].to_numpy().astype(np.int64)
        self._in_doubt = np.zeros(table.height, np.int64)  # traits on which its matches disagree
        items, works = np.arange(table.height), table["work"].to_numpy()
        firsts = np.full(works.max() + 1, table.height)
        np.minimum.at(firsts, works, items)
        self._parents = firsts[works]
        # A record's forms fill each other's blanks.
        forms = np.flatnonzero(self._parents != items)
        profiles, firsts = self._profiles, self._parents[forms]
        rows, columns = np.nonzero((profiles[firsts] == 0) & (profiles[forms] != 0))
        profiles[firsts[rows], columns] = profiles[forms[rows], columns]

    def groups(self, items: Ints) -> Ints:
        """For each description, the one that stands for its group."""
        while not np.array_equal(above := self._parents[items], items):
            items = above
        return items

    def is_in_doubt(self, items: Ints) -> Bools:
        return np.asarray(self._in_doubt[self.groups(items)] != 0)

    def forget_doubts(self) -> None:
        """Let undecided groups choose again, on new evidence or among rivals that have changed."""
        self._in_doubt[:] = 0

    def join(self, one: Ints, other: Ints, respected: Trait) -> tuple[Ints, Ints]:
        """Join the groups of each pair unless they differ in a `respected` trait or in several.

        Returns the pairs that are left undecided, because one of the two fits a rival as well.
        """
        while True:
            one, other = self._pairs_of_groups(one, other)
            is_clash, _, gains, gives = self._compare(one, other, respected)
            one, other, gains, gives = (part[~is_clash] for part in (one, other, gains, gives))
            pairs, news = np.column_stack([one, other]), np.column_stack([gains, gives])
            accepts = self._choose(pairs.ravel(), pairs[:, ::-1].ravel(), news.ravel(), respected)
            is_agreed = accepts.reshape(-1, 2).all(axis=1)
            if not is_agreed.any():
                return one, other
            state = self._parents, self._profiles, self._citations, self._in_doubt
            _merge(pairs[is_agreed], news[is_agreed], *state)

    def _pairs_of_groups(self, one: Ints, other: Ints) -> tuple[Ints, Ints]:
        """Each pair of distinct groups once, the most cited first."""
        one, other = self.groups(one), self.groups(other)
        pairs = distinct(packed(np.minimum(one, other), np.maximum(one, other))[one != other])
        one, other = pairs >> 32, pairs & LOW
        order = np.argsort(-self._citations[one] - self._citations[other], kind="stable")
        return one[order], other[order]

    def _compare(self, one: Ints, other: Ints, respected: Trait) -> tuple[Bools, Ints, Ints, Ints]:
        """Whether groups clash, and the traits that differ, that `one` would gain, and `other`."""
        a, b = self._profiles[one], self._profiles[other]
        differ = (a != b) & (a != 0) & (b != 0)
        gains, gives = (a == 0) & (b != 0), (b == 0) & (a != 0)
        differ[:, _AUTHOR] = compare_names(self._texts, a[:, _AUTHOR], b[:, _AUTHOR]) == DIFFERENT
        rows = np.flatnonzero(differ[:, _TITLE])
        titles = self._titles(a[rows], b[rows])
        differ[rows, _TITLE], gains[rows, _TITLE], gives[rows, _TITLE] = titles
        differing, gained, given = (part[:, :_SOURCE] @ _BITS for part in (differ, gains, gives))
        # One field may be mistyped or garbled, but two make another work, whatever the match.
        is_far = differ[:, _YEAR] & (abs(a[:, _YEAR] - b[:, _YEAR]) >= _EDITIONS_APART)
        is_elsewhere = differing & (Trait.VOLUME | Trait.PAGE) != 0
        signs = np.sum([is_far, is_elsewhere, differ[:, _AUTHOR], differ[:, _TITLE]], axis=0)
        fewer, more = np.sort([self._citations[one], self._citations[other]], axis=0)
        differing |= (is_far & (fewer > 1) & (DOMINANCE * fewer > more)) * Trait.EDITION
        return (differing & respected != 0) | (signs >= 2), differing, gained, given

    def _titles(self, a: Ints, b: Ints) -> tuple[Bools, Bools, Bools]:
        """Whether the titles of two profiles differ, whether `b` has the fuller, and whether `a`.

        What passes for a title may turn out to be the source of the other.
        """
        texts, one, other = self._texts, a[:, _TITLE], b[:, _TITLE]
        is_like = compare_phrases(texts, one, other) >= CLOSE
        a_is_source = self._is_source(one, b)
        b_is_source = self._is_source(other, a)
        return (
            ~(is_like | a_is_source | b_is_source),
            np.where(is_like, tell_more(texts, other, one), a_is_source & ~b_is_source),
            np.where(is_like, tell_more(texts, one, other), b_is_source & ~a_is_source),
        )

    def _is_source(self, title: Ints, profiles: Ints) -> Bools:
        """Whether a title is the source of a profile, and that is not just its own title cut."""
        source = profiles[:, _SOURCE]
        is_own = compare_phrases(self._texts, profiles[:, _TITLE], source) >= CLOSE
        return ~is_own & (compare_phrases(self._texts, title, source) >= CLOSE)

    def _choose(self, group: Ints, match: Ints, gains: Ints, respected: Trait) -> Bools:
        """Whether each group accepts each of its matches now. The most cited come first.

        It accepts all that tell it nothing new. Of the others it takes only the most cited, and
        none if they clash with each other: then it is in doubt about the traits at issue.
        """
        offers = np.flatnonzero((gains != 0) & (gains & self._in_doubt[group] == 0))
        _, firsts, owners = np.unique(group[offers], return_index=True, return_inverse=True)
        best = offers[firsts][owners]  # for each offer, the best one to the same group
        is_clash, differing, _, _ = self._compare(match[best], match[offers], respected)
        at_issue = is_clash * (differing & gains[best] & gains[offers])
        citations = self._citations[match]
        against = np.bincount(owners, citations[offers] * (at_issue != 0))[owners]
        is_open = (citations[best] < DOMINANCE * against) | (at_issue & Trait.RECORD != 0)
        if at_issue[is_open].any():
            np.bitwise_or.at(self._in_doubt, group[offers[is_open]], at_issue[is_open])
            return self._choose(group, match, gains, respected)  # among the offers that are left
        accepts: Bools = gains == 0
        accepts[best] = True
        return accepts


def _profiles(table: pl.DataFrame, record_count: int) -> Ints:
    """What each description says for certain of its work."""
    has_title, has_volume = pl.col("title").is_not_null(), pl.col("volume").is_not_null()
    is_book = ~has_volume & ~has_title & ~pl.col("is_meeting")
    # The page of a book is a chapter's if it recurs, and otherwise just the place that was meant.
    is_passage = is_book & (pl.col("count") == 1)
    is_numbered_article = has_title & (pl.col("page") == 1) & ~pl.col("is_record")
    has_heading = has_title | is_book & ~pl.col("is_generic")
    traits = table.with_columns(
        record=pl.when(pl.col("work") < record_count).then(pl.col("work") + 1),
        doi="doi_letters",
        volume=pl.when(pl.col("volume").ne_missing(pl.col("year"))).then("volume"),
        page=pl.when(~(is_passage | is_numbered_article)).then("page"),
        # So that a vague variant does not join a record in early access to an article in an issue.
        is_issued=pl.when(has_volume | pl.col("awaits_issue")).then(has_volume + 1),
        # Initials are often wrong, so they count only where there is no title to go by.
        initial=pl.when(~has_heading).then("initial"),
        middle_initial=pl.when(~has_heading).then("middle_initial"),
        title=pl.when(has_heading).then("heading"),
    )
    numbers = traits.select(pl.col(_COLUMNS).cast(pl.Int32).fill_null(0))
    return numbers.to_numpy(order="c", writable=True)


@kernel
def _merge(
    pairs: Ints, news: Ints, parents: Ints, profiles: Ints, citations: Ints, in_doubt: Ints
) -> None:
    """Merge pairs of groups in turn. Those whose profiles have changed by their turn must wait.

    A record, or else the more cited group, keeps its traits and takes what is `news` to it.
    """
    is_changed = np.zeros(len(parents), np.bool_)
    for pair in range(len(pairs)):
        (one, other), (gains, gives) = pairs[pair], news[pair]
        if is_changed[one] or is_changed[other]:
            continue
        is_less_cited = citations[one] < citations[other]
        if profiles[other, _RECORD] or (is_less_cited and not profiles[one, _RECORD]):
            one, other, gains = other, one, gives
        for column in range(profiles.shape[1]):
            if gains >> column & 1 or not profiles[one, column]:
                profiles[one, column] = profiles[other, column]
        parents[other] = one
        citations[one] += citations[other]
        in_doubt[one] |= in_doubt[other]
        is_changed[one], is_changed[other] = gains != 0, True
