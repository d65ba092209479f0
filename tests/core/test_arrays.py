import numba.core.caching
import numpy as np

from bibclust.core.arrays import distinct, in_threads, kernel


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)

    @kernel
    def doubled(number):
        return 2 * number

    assert doubled(4) == 8 and doubled.stats.cache_path is None


def test_threads_keep_the_order_of_their_items():
    assert in_threads(lambda n: n * n, range(50)) == [n * n for n in range(50)]


def test_distinct_equals_unique():
    numbers = np.random.default_rng(0).integers(30, size=100)
    assert np.array_equal(distinct(numbers.copy()), np.unique(numbers))
