import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from bibclust.ingest.interning import intern


@given(st.lists(st.text("abé", max_size=3)))
def test_interning_numbers_texts_as_they_first_occur(texts):
    codes, distinct = intern(pl.Series(texts, dtype=pl.String))
    assert distinct.to_list() == list(dict.fromkeys(texts))
    assert [distinct[int(code)] for code in codes] == texts
