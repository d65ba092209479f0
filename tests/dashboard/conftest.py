import pytest

import bibclust
from bibclust.dashboard.access import Access
from bibclust.dashboard.app import create_app
from bibclust.dashboard.workspace import Workspace
from support.dashboard import write_exports


@pytest.fixture(scope="session")
def exports(tmp_path_factory):
    return write_exports(tmp_path_factory.mktemp("exports"))


@pytest.fixture(scope="session")
def field(exports):
    """The invented field's project. Tests that write use `workspace`, which has a copy."""
    return bibclust.run(exports, sizes=(8, 20))


@pytest.fixture
def workspace(field, tmp_path):
    copy = bibclust.Project.of(field.study)
    copy.save(tmp_path / "field")
    return Workspace(copy, tmp_path / "library")


@pytest.fixture
def client(workspace):
    return create_app(workspace, Access.for_host("127.0.0.1")).server.test_client()
