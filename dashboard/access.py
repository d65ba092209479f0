"""Who may use the dashboard, and what its pages may do in the browser."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlencode, urlsplit

from flask import Flask, redirect, request
from werkzeug import Response

_POLICY = (
    # Plotly compiles its WebGL programs with eval, and styles its charts inline.
    "default-src 'self'; script-src 'self' 'unsafe-eval' {scripts}; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


@dataclass(frozen=True)
class Access:
    """The address that is served, and the token that any but a loopback address asks for."""

    host: str
    token: str | None

    @classmethod
    def for_host(cls, host: str) -> Self:
        return cls(host, None if _is_loopback(host) else secrets.token_urlsafe(24))

    def answers_to(self, name: str) -> bool:
        """Whether a Host header names this server, and not a site that points its name here."""
        if _is_loopback(name) or self.token is None:
            return _is_loopback(name)
        machine = socket.gethostname().lower()
        return _address(name) is not None or name in (
            self.host.lower(),
            machine,
            f"{machine}.local",
        )

    def url(self, port: int) -> str:
        address = _address(self.host)
        name = socket.gethostname() if address and address.is_unspecified else self.host
        query = f"?token={self.token}" if self.token else ""
        return f"http://{f'[{name}]' if ':' in name else name}:{port}/{query}"


def protect(server: Flask, access: Access, script_hashes: Callable[[], Sequence[str]]) -> None:
    """Refuse foreign requests before anything else sees them, and confine the pages."""
    server.before_request_funcs.setdefault(None, []).insert(0, lambda: _refusal(access))

    @server.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY.format(
            scripts=" ".join(script_hashes())
        )
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        return response


def _refusal(access: Access) -> Response | None:
    host = request.headers.get("Host", "").lower()
    if not access.answers_to(_host_name(host)):
        return _refuse("This dashboard answers only at the address that `bibclust serve` printed.")
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    is_visit = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    origin = request.headers.get("Origin", f"http://{host}").lower()
    if origin not in (f"http://{host}", f"https://{host}") or (is_foreign and not is_visit):
        return _refuse("This dashboard takes no requests from other sites.")
    return None if access.token is None else _without_token(access.token)


def _without_token(token: str) -> Response | None:
    """Trades the token in the address for a cookie, so that it stays out of copied links."""
    cookie = f"bibclust-{request.environ['SERVER_PORT']}"  # cookies are shared between ports
    if hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
        query = urlencode([pair for pair in request.args.items() if pair[0] != "token"])
        response = redirect("/" + request.path.lstrip("/\\") + (query and f"?{query}"))
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response
    if hmac.compare_digest(request.cookies.get(cookie, "").encode(), token.encode()):
        return None
    return _refuse("Open the address with the access token that `bibclust serve` printed.")


def _refuse(reason: str) -> Response:
    return Response(reason, 403, mimetype="text/plain")


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
