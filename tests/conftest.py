import os
from pathlib import Path

import pytest
from hypothesis import settings

# Seeded, and without deadlines: a kernel's first call includes its compilation.
settings.register_profile("bibclust", derandomize=True, deadline=None, database=None)
settings.load_profile("bibclust")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("BIBCLUST_REAL_DATA")
    if not folder:
        pytest.skip("BIBCLUST_REAL_DATA is not set")
    return Path(folder).resolve()
