import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from bibclust.ingest.grouping import Groups
from bibclust.ingest.interning import intern


def test_an_item_between_two_marks_joins_neither_now_or_later():
    groups = Groups(pl.DataFrame({"doi": ["a", None, "b", None]}))
    groups.join(np.array([0, 1]), np.array([1, 2]), ["doi"])
    groups.join(np.array([0, 1]), np.array([1, 3]), ["doi"])
    assert groups.firsts().tolist() == [0, 1, 2, 1]


@given(
    st.lists(st.sampled_from([None, 1, 2]), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12),
)
def test_no_chain_joins_two_marks(marks, pairs):
    groups = Groups(pl.DataFrame({"doi": pl.Series(marks, dtype=pl.Int32)}))
    groups.join(*np.array(pairs, int).reshape(-1, 2).T, ["doi"])
    firsts = groups.firsts()
    for first in firsts:
        assert len({m for m, f in zip(marks, firsts, strict=True) if f == first and m}) <= 1
    assert all(firsts[a] == firsts[b] for a, b in pairs if marks[a] == marks[b] and marks[a])


@given(st.lists(st.text("abé", max_size=3)))
def test_interning_numbers_texts_as_they_first_occur(texts):
    codes, distinct = intern(pl.Series(texts, dtype=pl.String))
    assert distinct.to_list() == list(dict.fromkeys(texts))
    assert [distinct[int(code)] for code in codes] == texts
