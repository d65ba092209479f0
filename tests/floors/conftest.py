"""Floors under the benchmarks' measures of quality, on the real collections.

Each lies just under what its benchmark measures, by a few times what another seed changes. A
change that goes through one has made bibclust worse: mend the change, and leave the floor.
"""

import pytest


@pytest.fixture(scope="package")
def real_data(real_data, tmp_path_factory):
    """The benchmarks find the data by themselves, and here write only to a temporary folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIBCLUST_WORK", str(tmp_path_factory.mktemp("work")))
        yield real_data
