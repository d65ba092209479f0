from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from bibclust.analyses.groups.inference import MOST_RESAMPLED, holm, interval, permutation_p


def test_a_hand_worked_interval():
    # Ten draws from five 0s and five 1s are binomial: 1.1% lie under 2, and 5.5% at or under it.
    assert interval(np.array([0.0, 1.0] * 5), seed=0) == pytest.approx((0.2, 0.8))
    assert np.isnan([interval(values, 0) for values in (np.arange(4.0), np.zeros(9))]).all()


@pytest.mark.parametrize(("count", "slack"), [(80, 1e-9), (MOST_RESAMPLED + 1, 0.08)])
def test_intervals_agree_with_scipy(count, slack):
    values = np.random.default_rng(1).lognormal(size=count)
    low, high = stats.bootstrap(
        [np.sort(values)], np.mean, method="percentile", n_resamples=1000, rng=0
    ).confidence_interval
    assert interval(values, seed=0) == pytest.approx((low, high), abs=slack * (high - low))
    assert interval(values[::-1], seed=0) == pytest.approx(interval(values, seed=0))


def test_a_hand_worked_test():
    # Of the 20 ways to split six values in halves, two are as extreme as this one.
    p = permutation_p(np.array([1.0, 2, 3]), np.array([4.0, 5, 6]), seed=0)
    assert p == pytest.approx(0.1, abs=0.015)
    assert permutation_p(np.ones(3), np.ones(5), seed=0) == 1


@pytest.mark.parametrize("seed", range(4))
def test_p_agrees_with_all_permutations(seed):
    pool = np.random.default_rng(seed).poisson(2, 12) / 3

    def gap(chosen):
        return abs(pool[list(chosen)].mean() - np.delete(pool, chosen).mean())

    exact = np.mean([gap(c) >= gap(range(8)) - 1e-12 for c in combinations(range(12), 8)])
    assert permutation_p(pool[:8], pool[8:], seed=0) == pytest.approx(exact, abs=0.025)


def test_large_samples_agree_with_scipy():
    ours, theirs = np.random.default_rng(3).exponential([[1.04], [1]], (2, MOST_RESAMPLED + 1))
    expected = stats.ttest_ind(ours, theirs).pvalue
    assert 0.01 < expected < 0.9
    assert permutation_p(ours, theirs, seed=0) == pytest.approx(expected, abs=0.005)


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])
