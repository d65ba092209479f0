import numpy as np
import polars as pl
import pytest

from benchmarks.authors import b_cubed
from benchmarks.judged import average_precision
from benchmarks.quality import Curve, mean_size, paper_precision


def labels_of(*by_record):
    rows = [(record, label) for record, labels in enumerate(by_record) for label in labels]
    return pl.DataFrame(rows, ["doc_id", "label"], orient="row")


def test_paper_precision_by_hand():
    partition = np.array([0, 0, 0, 0, 1, 1, -1, -1])
    labels = labels_of("ab", "ab", "c", "", "a", "", "a", "a")
    # The first two agree with one of their two labelled fellows; the last three have none.
    assert paper_precision(partition, labels) == pytest.approx((1 / 2 + 1 / 2) / 6)
    assert mean_size(partition) == pytest.approx((4**4 * 2**2) ** (1 / 8))


def test_precision_is_interpolated_on_the_logarithm_of_the_size():
    curve = Curve(lambda size: np.arange(16) // (4 if size < 6 else 8))
    labels = labels_of(*"aaaabbbbccccdddd")
    assert curve.precision(32**0.5, labels) == pytest.approx((1 + 3 / 7) / 2)
    assert curve.precision(12, labels) is None


def test_b_cubed_by_hand():
    bylines = pl.DataFrame({"truth": list("aaab"), "found": [1, 1, 2, 2]})
    precision, recall = (1 + 1 + 1 / 2 + 1 / 2) / 4, (2 / 3 + 2 / 3 + 1 / 3 + 1) / 4
    assert b_cubed(bylines, "found") == pytest.approx(2 / (1 / precision + 1 / recall))


def test_average_precision_by_hand():
    assert average_precision([7, 1, 8, 2], {7, 8, 9}) == pytest.approx((1 + 2 / 3 + 0) / 3)
