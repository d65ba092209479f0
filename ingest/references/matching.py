"""Grouping the descriptions of records and references that stand for the same work."""

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, in_threads
from bibclust.ingest.references.blocks import Blocking, blockings, neighbours
from bibclust.ingest.references.comparison import Match, kinds_of_match
from bibclust.ingest.references.context import in_context
from bibclust.ingest.references.lists import counterparts
from bibclust.ingest.references.works import Trait, Works

UNUSABLE = -1

_IDS = Trait.RECORD | Trait.DOI | Trait.EDITION
_PLACE = _IDS | Trait.VOLUME | Trait.PAGE
_ALL = _PLACE | Trait.TITLE
_INITIALS = Trait.INITIAL | Trait.MIDDLE_INITIAL
_RESPECTED = {
    Match.DOI_AND_PLACE: Trait.RECORD,
    Match.SAME_DOI: Trait.RECORD,
    Match.SAME_PLACE: Trait.RECORD,  # so that a mistyped DOI does not part two variants
    Match.RECORD_TITLE: _IDS,
    Match.SAME_TITLE: _PLACE,
    Match.LIKE_TITLE: _ALL,
    Match.ONE_ERROR: _IDS,
    Match.NUMBERED_RECORD: _IDS | Trait.TITLE,
    Match.SAME_VOLUME: _ALL | _INITIALS,
    Match.SAME_BOOK: _ALL,
    Match.CUT_BOOK: _ALL,
    Match.LIKE_BOOK: _ALL,
    Match.OTHER_PAGE: _ALL & ~Trait.PAGE,
    Match.EARLY_RECORD: _ALL,
    Match.LESS_DETAIL: _ALL | _INITIALS | Trait.IS_ISSUED,
    Match.RECORD_IN_PRESS: _IDS,
    Match.OTHER_YEAR: _ALL | Trait.IS_ISSUED,
    Match.NO_YEAR: _ALL | Trait.YEAR,
    Match.LIKE_AUTHOR: _ALL,
    Match.NO_AUTHOR: _ALL | Trait.AUTHOR,
}
"""For each kind of match, the traits in which two groups must not differ to be joined by it."""


def match(table: pl.DataFrame, record_count: int, lists: pl.DataFrame | None = None) -> Ints:
    """For each description, the lowest `work` among those of the same work, or `UNUSABLE`.

    Descriptions with the same `work` are known to be of one work, and no two works numbered below
    `record_count` are joined. `lists` has the `citing_id`, `list` and `work` of the references of
    merged records.
    """
    # Ordered by what they say, so that the order in which they came makes no difference.
    content = table.select("author", "year", "title", "source", "volume", "page", "doi", "count")
    order = np.argsort(content.hash_rows().to_numpy())
    table, descriptions = in_context(table.rechunk()[order].with_row_index("item"))

    def matches(blocking: Blocking) -> Ints:
        return np.hstack([kinds_of_match(descriptions, *pairs) for pairs in neighbours(blocking)])

    one, other, kinds = np.hstack(in_threads(matches, blockings(table)))
    works = Works(table, record_count, descriptions.texts)
    undecided = [
        works.join(one[kinds == kind], other[kinds == kind], traits)
        for kind, traits in _RESPECTED.items()
    ]
    if lists is not None and lists.height:
        listed = lists.join(table.unique("work", keep="first"), on="work")
        listed = listed.sort("citing_id", "list", "item")
        is_in_doubt = works.is_in_doubt(listed["item"].to_numpy())
        listed = listed.with_columns(pl.col("is_vague") | pl.Series(is_in_doubt))
        works.forget_doubts()
        for key in ("year", "name", "opening"):
            listed = listed.with_columns(group=works.groups(listed["item"].to_numpy()))
            one, other, is_settled = counterparts(listed, descriptions, key)
            works.join(one, other, _IDS | Trait.TITLE)
            works.join(one[~is_settled], other[~is_settled], _IDS)
    works.forget_doubts()
    one, other = np.hstack(undecided)
    works.join(one, other, ~Trait(0))

    groups = works.groups(np.arange(table.height))
    lowest = np.full(table.height, np.iinfo(np.int32).max, np.int32)
    np.minimum.at(lowest, groups, table["work"].to_numpy().astype(np.int32))
    lowest[np.bincount(groups, ~table["is_vague"].to_numpy(), table.height) == 0] = UNUSABLE
    numbers = np.empty_like(lowest)
    numbers[order] = lowest[groups]
    return numbers
