import pickle
import subprocess
import sys

import numba.core.caching
import numpy as np

from bibclust.core.arrays import distinct, in_threads, kernel, kernel_helper


@kernel_helper
def plus_one(number):
    return number + 1


@kernel
def squared(number):
    return number * number


@kernel
def next_square(number):
    return squared(plus_one(number))


def test_kernels_call_each_other_from_any_thread_and_are_cached():
    assert in_threads(next_square, range(8)) == [(n + 1) ** 2 for n in range(8)]
    again = kernel(next_square.function)
    assert again(2) == 9 and again.compiled().stats.cache_hits


def test_a_kernel_is_pickled_by_name():
    assert pickle.loads(pickle.dumps(squared)) is squared


def test_declaring_a_kernel_loads_neither_numba_nor_sparse_matrices():
    program = (
        "import sys, bibclust.core.corpus; from bibclust.core.arrays import kernel;"
        "kernel(lambda: 0); print({'numba', 'scipy.sparse'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)

    @kernel
    def doubled(number):
        return 2 * number

    assert doubled(4) == 8 and doubled.compiled().stats.cache_path is None


def test_threads_keep_the_order_of_their_items():
    assert in_threads(lambda n: n * n, range(50)) == [n * n for n in range(50)]


def test_distinct_equals_unique():
    numbers = np.random.default_rng(0).integers(30, size=100)
    assert np.array_equal(distinct(numbers.copy()), np.unique(numbers))


def test_the_cache_of_an_earlier_version_is_not_read(tmp_path):
    source = """
from collections import namedtuple
from bibclust.core.arrays import kernel
NAME = namedtuple("NAME", "x")
@kernel
def first(pair):
    return pair.x
"""
    for name in "Old", "Renamed":
        (tmp_path / "loops.py").write_text(source.replace("NAME", name))
        program = f"import loops; print(loops.first(loops.{name}(7)))"
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)
        assert int(printed) == 7
