import pytest

from bibclust.ingest.readers import read


@pytest.fixture(scope="session")
def batch_from(tmp_path_factory):
    """Read text or bytes from a file whose name tells nothing of its format."""
    path = tmp_path_factory.mktemp("export") / "export.dat"

    def batch(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read([path])

    return batch
