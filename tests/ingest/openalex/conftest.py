import pytest

from bibclust.ingest.openalex import client
from support.openalex import Service


@pytest.fixture
def service(monkeypatch, tmp_path):
    """A local service, which is also the default address, so no test can reach the real one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(client.KEY_VARIABLE, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client, "_PAUSES", (0.001, 0.002, 0.004))
    with Service() as running:
        monkeypatch.setattr(client, "_SERVICE", running.url)
        yield running
