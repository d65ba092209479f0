"""The guards, tried in process. Nothing here listens on or connects to another address."""

import socket

import pytest

from bibclust.dashboard.access import Access
from bibclust.dashboard.app import create_app
from bibclust.dashboard.server import Server
from bibclust.errors import InputError

PATHS = ["/", "/_dash-layout", "/assets/style.css", "/progress", "/caption?paper=0"]


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1:8050", "[::1]:8050", "LOCALHOST"])
def test_this_computer_s_own_names_are_served(client, host):
    assert {client.get(path, headers={"Host": host}).status_code for path in PATHS} == {200}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "localhost.other.invalid"},
        {"Host": "other.invalid@localhost"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_foreign_requests_are_refused(client, headers):
    assert {client.get(path, headers=headers).status_code for path in PATHS} == {403}
    assert client.post("/do/rename", headers=headers).status_code == 403


def test_a_link_from_another_site_opens_the_page(client):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/map", headers=headers).status_code == 200
    assert client.post("/do/rename", headers=headers).status_code == 403


def test_any_other_address_needs_the_token(workspace):
    access = Access.for_host("office.invalid")
    client = create_app(workspace, access).server.test_client()

    def get(path, host="office.invalid"):
        return client.get(path, base_url=f"http://{host}")

    assert access.url(80) == f"http://office.invalid:80/?token={access.token}"
    assert {get(path).status_code for path in [*PATHS, "/?token=wröng"]} == {403}
    assert get("/", "localhost").status_code == 403
    assert get(f"/?token={access.token}", "other.invalid").status_code == 403
    entry = get(f"/map?colour=year&token={access.token}")
    assert entry.location == "/map?colour=year"
    assert "HttpOnly" in entry.headers["Set-Cookie"]
    assert {get(path).status_code for path in PATHS} == {200}


def test_pages_may_load_nothing_from_outside(client):
    reply = client.get("/")
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
    assert b'src="http' not in reply.data
    assert b'href="http' not in reply.data


def test_a_port_that_is_taken_is_explained(workspace):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        Server.of(workspace, port=taken.getsockname()[1])
