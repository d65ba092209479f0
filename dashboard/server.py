"""Serving the dashboard."""

import logging
import os
import socket
from dataclasses import dataclass
from typing import Any, Self

from waitress import create_server

from bibclust.dashboard.access import Access
from bibclust.dashboard.actions import LIMIT
from bibclust.dashboard.app import create_app
from bibclust.dashboard.workspace import Workspace
from bibclust.errors import InputError

USUAL_PORT = 8050


@dataclass(frozen=True)
class Server:
    """Listens from the moment it is made, and answers once `run` is called."""

    url: str
    """The address to open, with the access token if there is one."""
    waitress: Any

    @classmethod
    def of(cls, workspace: Workspace, host: str = "127.0.0.1", port: int | None = None) -> Self:
        """Without `port`, the usual one, or any other if that is taken."""
        access, listener = Access.for_host(host), _listen(host, port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        waitress = create_server(
            create_app(workspace, access).server,
            sockets=[listener],
            threads=16,
            max_request_body_size=LIMIT,
            ident="bibclust",
        )
        return cls(access.url(listener.getsockname()[1]), waitress)

    def run(self) -> None:
        """Answer requests until Ctrl+C."""
        self.waitress.run()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
