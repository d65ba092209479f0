import re

import polars as pl
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from bibclust.ingest.authors import correct, find_person, identify, identify_again
from bibclust.ingest.authors.corrections import merging, splitting
from support.bylines import with_bylines

NAMES = ["Quill, Ada", "Marsh, Eva", "Holt, Tom"]


def ids(corpus):
    """The `person_id` of each record's author."""
    return corpus.authors["person_id"].gather(corpus.authorships["author_id"]).to_list()


def papers_of(corpus, person_id):
    is_theirs = pl.col("author_id") == find_person(corpus, person_id)
    return corpus.authorships.filter(is_theirs)["doc_id"].to_list()


def test_an_id_outlasts_earlier_papers_and_a_respelling():
    before = identify(with_bylines("Holt, Tom", "Lind, A", cited=["Moor B"]))
    later = with_bylines("Reed, Eva; Holt, T", "Lindh, Asa", "Lindh, Asa", cited=["Moor B"])
    grown = identify_again(later, [], before).corpus
    assert [find_person(grown, one) for one in before.authors["person_id"]] == [1, 2, 3]
    assert all(re.fullmatch(r"p\d+", one) for one in grown.authors["person_id"])
    assert find_person(grown, "p0") is None


def test_an_id_stays_with_the_larger_part_of_a_split():
    corpus = identify(with_bylines(*["Lind, Asa"] * 3))
    for part, kept in ([0], [1, 2]), ([0, 1], [0, 1]):
        assert papers_of(correct(corpus, splitting(corpus, 0, part)).corpus, ids(corpus)[0]) == kept


def test_ids_go_back_when_a_merge_is_withdrawn_whoever_has_grown_since():
    bylines = ["Quill, Ada", "Quill, Ada", "Marsh, Eva"]
    before = identify(with_bylines(*bylines))
    merge, (quill, _, marsh) = merging(before, [0, 1]), ids(before)
    later = with_bylines(*bylines, *["Marsh, Eva"] * 3)
    grown = identify_again(later, merge, correct(before, merge).corpus).corpus
    assert ids(grown) == [quill] * 6
    assert papers_of(grown, marsh) == [*range(6)]
    assert ids(identify_again(grown, [], grown).corpus) == [quill] * 2 + [marsh] * 4


@settings(max_examples=10, phases=[Phase.generate])
@given(st.lists(st.sampled_from(NAMES), min_size=3, max_size=7), st.data())
def test_every_id_means_the_same_papers_when_corrections_are_withdrawn(bylines, data):
    corpus, history, corrections = identify(with_bylines(*bylines)), [], []
    for _ in range(3):
        author = data.draw(st.integers(0, corpus.authors.height - 1))
        other = data.draw(st.integers(0, corpus.authors.height - 1))
        own = corpus.authorships.filter(author_id=author)["doc_id"].to_list()
        if author != other:
            new = merging(corpus, [author, other])
        elif len(own) > 1:
            part = st.lists(st.sampled_from(own), min_size=1, max_size=len(own) - 1, unique=True)
            new = splitting(corpus, author, data.draw(part))
        else:
            continue
        history.append(({one: papers_of(corpus, one) for one in ids(corpus)}, corrections))
        corpus, corrections = correct(corpus, new).corpus, corrections + new
        assert corpus.authors["person_id"].is_unique().all()
        assert ids(identify_again(corpus, corrections, corpus).corpus) == ids(corpus)
        assert all(papers_of(corpus, one) for earlier, _ in history for one in earlier)
    for earlier, kept in reversed(history):
        corpus = identify_again(corpus, kept, corpus).corpus
        assert {one: papers_of(corpus, one) for one in earlier} == earlier


def test_a_split_that_undoes_a_merge_gives_the_ids_back():
    before = identify(with_bylines(*NAMES[:1] * 3, *NAMES[1:] * 2))
    merged = correct(before, merging(before, [0, 1, 2])).corpus
    parted = correct(merged, splitting(merged, 0, [0, 1, 2])).corpus
    assert [papers_of(parted, one) for one in ids(before)[2:5]] == [[0, 1, 2], *[[3, 4, 5, 6]] * 2]
