from collections import Counter

import numpy as np
import polars as pl

from bibclust.text import count_terms, fold, record_terms, sequences, stem, words
from bibclust.text.sequences import stemmed
from support.corpora import make_corpus


def as_dicts(terms):
    stems = terms.vocabulary["stem"].to_list()
    return [{s: n for s, n in zip(stems, row, strict=True) if n} for row in terms.counts.toarray()]


def test_folding():
    written = pl.Series(["Börger", "STRAßE", "Łódź", "ﬁle", "Теория"])
    folded = pl.select(fold(pl.lit(written))).to_series()
    assert folded.to_list() == ["borger", "strasse", "lodz", "file", "теория"]


def test_words_part_at_punctuation_and_unspaced_scripts_come_in_pairs():
    cut = pl.select(words(pl.lit("Time-sharing (CO2): 机器学习法"))).item()
    assert cut.to_list() == ["Time", "sharing", "CO2", "机器", "学习", "法"]


def test_stop_words_numbers_and_letters_have_no_stem():
    stems = stem(pl.Series(["Sorting", "the", "1976", "x", "cafés"]))
    assert stems.to_list() == ["sort", None, None, None, "cafe"]


def test_a_stem_is_shown_in_its_commonest_spelling():
    terms = count_terms(pl.Series(["Sorting the sorted tapes", None, "sorting"]))
    assert terms.vocabulary.rows() == [("sort", "sorting"), ("tape", "tapes")]
    assert as_dicts(terms) == [{"sort": 2, "tape": 1}, {}, {"sort": 1}]


def test_another_stemmer():
    terms = count_terms(pl.Series(["60 68 the"]), lambda spellings: spellings.str.head(1))
    assert as_dicts(terms) == [{"6": 2, "t": 1}]


def test_many_texts_agree_with_plain_counting():
    texts = np.random.default_rng(0).choice([f"w{n}x" for n in range(20)], (9000, 3)).tolist()
    terms = count_terms(pl.Series([" ".join(text) for text in texts]))
    assert as_dicts(terms) == [Counter(text) for text in texts]


def test_titles_and_keywords_count_twice():
    corpus = make_corpus(
        2,
        titles=["tape", None],
        keywords=pl.DataFrame({"doc_id": [0], "keyword": ["drum"]}),
        abstracts=pl.DataFrame({"doc_id": [0], "abstract": ["tape disk"]}),
    )
    assert as_dicts(record_terms(corpus)) == [{"tape": 3, "drum": 2, "disk": 1}, {}]


def test_pairs_recur_skip_stop_words_and_stay_within_a_text():
    texts = ["glass beads", "glass of beads glass", None, "beads", "glass bead, glass", "beads"]
    pairs = stemmed(pl.Series(texts)).pair_counts()
    assert pairs.toarray().tolist() == [[1], [1], [0], [0], [1], [0]]


def test_counts_do_not_depend_on_blocks(monkeypatch):
    texts = pl.Series(["tape drum", "", "the", "drum disk tape drum", None, "tape drum"] * 3)
    whole = stemmed(texts)
    monkeypatch.setattr(sequences, "_BLOCK", 7)
    parts = stemmed(texts)
    assert len(parts.blocks) > 5 and parts.vocabulary.equals(whole.vocabulary)
    assert (parts.counts() != whole.counts()).nnz == 0
    assert (parts.pair_counts() != whole.pair_counts()).nnz == 0
