"""How far a mean can be trusted: bootstrap intervals and permutation tests."""

from math import erfc, nan, sqrt

import numpy as np

from bibclust.core.arrays import Floats, kernel

BOOTSTRAP_SAMPLES = 1_000
PERMUTATIONS = 4_999
LEAST_VALUES = 5
"""With fewer values, or only equal ones, a bootstrap interval is far too narrow to give."""
MOST_RESAMPLED = 1_000
"""Past this many values the resampled mean is close to normal, and its formula is used."""


def interval(values: Floats, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean."""
    count = len(values)
    if count < LEAST_VALUES or values.min() == values.max():
        return nan, nan
    if count > MOST_RESAMPLED:
        margin = 1.96 * values.std() / sqrt(count)
        return max(float(values.mean() - margin), 0.0), float(values.mean() + margin)
    # `scipy.stats.bootstrap` gives the same numbers, but its import adds 0.6 s to every comparison.
    draws = np.random.default_rng(seed).integers(count, size=(BOOTSTRAP_SAMPLES, count))
    low, high = np.quantile(np.sort(values)[draws].mean(axis=1), [0.025, 0.975])
    return float(low), float(high)


def permutation_p(ours: Floats, theirs: Floats, seed: int) -> float:
    """The chance of a difference in means this large, either way, if the labels were shuffled."""
    fewer, pool = min(ours, theirs, key=len), np.sort(np.concatenate([ours, theirs]))
    count = len(fewer)
    if not count:
        return nan
    if pool[0] == pool[-1]:
        return 1.0
    expected = count * pool.mean()
    excess = abs(fewer.sum() - expected)
    if count > MOST_RESAMPLED:
        variance = count * pool.var() * (len(pool) - count) / (len(pool) - 1)
        return max(erfc(excess / sqrt(2 * variance)), 1 / (PERMUTATIONS + 1))
    sums = _sums_of_draws(pool, np.random.default_rng(seed).random((PERMUTATIONS, count)))
    as_large = np.count_nonzero(np.abs(sums - expected) >= excess - 1e-9 * np.abs(pool).sum())
    return (int(as_large) + 1) / (PERMUTATIONS + 1)


def holm(p_values: Floats) -> Floats:
    """P-values adjusted for the number of tests (Holm 1979). NaN is a test that was not made."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


@kernel
def _sums_of_draws(pool: Floats, chances: Floats) -> Floats:
    """For each row of `chances`, the sum of a draw without replacement. Shuffles `pool`."""
    sums = np.zeros(len(chances))
    for row in range(len(chances)):
        for place in range(chances.shape[1]):
            drawn = place + int(chances[row, place] * (len(pool) - place))
            pool[place], pool[drawn] = pool[drawn], pool[place]
            sums[row] += pool[place]
    return sums
