"""The first seeds of every trial. `python -m benchmarks.fuzz` goes on from there."""

import pytest

from support import fuzzing


@pytest.mark.parametrize("name", fuzzing.TRIALS)
def test_damaged_input_is_accounted_for_or_refused(name, tmp_path):
    for seed in range(3):
        fuzzing.run(name, seed, tmp_path)
