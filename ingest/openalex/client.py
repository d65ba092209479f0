"""Calls to the OpenAlex service, within its rules."""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from math import ceil
from typing import Any, TypeAlias
from urllib.parse import quote, quote_plus

import httpx

from bibclust.errors import BibclustError, InputError, LimitError

Json: TypeAlias = dict[str, Any]
Parameters: TypeAlias = Mapping[str, str]

KEY_VARIABLE = "OPENALEX_API_KEY"
PAGE = 100
CREDIT = 0.0001
"""In dollars: the price of one page of a list."""

_SERVICE = "https://api.openalex.org"
_LOCAL_HOSTS = ("127.0.0.1", "::1", "localhost")
_VALUES = 100
_URL_BYTES = 4094
_CURSOR_BYTES = 400
_SPACING = 1 / 80  # seconds between calls; the service allows 100 a second
_PAUSES = (1, 2, 4, 8, 16, 32)
_PASSING = (403, 408, 429)  # older documentation gives 403 for a rate limit


class ServiceError(BibclustError):
    """OpenAlex cannot answer now. The same request may succeed later."""


def credits_of(parameters: Parameters) -> int:
    """The price of one page. A search costs ten times what a filter does."""
    return 10 if "search" in parameters or ".search" in parameters.get("filter", "") else 1


def narrowed(parameters: Parameters, field: str, values: Iterable[str]) -> Parameters:
    """The parameters with one more filter, which any of the values satisfies."""
    clauses = [parameters.get("filter"), f"{field}:{'|'.join(values)}"]
    return {**parameters, "filter": ",".join(filter(None, clauses))}


class Client:
    """Holds the key, which leaves it only in the Authorization header."""

    def __init__(self, address: str | None = None) -> None:
        self._key = os.environ.get(KEY_VARIABLE, "").strip(" \t\r\n\"'")
        self._turn = threading.Lock()
        self._last_call = 0.0
        if not all("!" <= letter <= "~" for letter in self._key):
            raise InputError(f"{KEY_VARIABLE} holds a space or an odd letter. Copy the key again.")
        # On a redirect to another host or port, httpx leaves the header out.
        self._http = httpx.Client(
            base_url=self._checked(address or _SERVICE),
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            follow_redirects=True,
            timeout=60,
        )

    def close(self) -> None:
        self._http.close()

    def one(self, entity: str, id: str, select: str) -> Json | None:
        """A record, or the one it was merged into. None if there is neither. This is free."""
        return self._get(f"/{entity}/{quote(id, safe=':/')}", {"select": select}, credits=0)

    def page(self, entity: str, parameters: Parameters, cursor: str, size: int = PAGE) -> Json:
        paged = {**parameters, "per_page": str(size), "cursor": cursor}
        page = self._get(f"/{entity}", paged, credits_of(parameters))
        if page is None or not {"meta", "results"} <= page.keys():
            raise InputError(f"{self._http.base_url} does not answer as OpenAlex does.")
        return page

    def batches(
        self, parameters: Parameters, field: str, values: Iterable[str]
    ) -> Iterator[Parameters]:
        """`narrowed` parameters that cover the values, within the limits on values and length."""
        empty = self._http.build_request("GET", "/works", params=narrowed(parameters, field, []))
        room = _URL_BYTES - _CURSOR_BYTES - len(str(empty.url))
        batch: list[str] = []
        used = 0
        for value in values:
            length = len(quote_plus(value + "|"))
            if batch and (len(batch) == _VALUES or used + length > room):
                yield narrowed(parameters, field, batch)
                batch, used = [], 0
            batch.append(value)
            used += length
        if batch:
            yield narrowed(parameters, field, batch)

    def _checked(self, address: str) -> httpx.URL:
        with suppress(httpx.InvalidURL):
            url = httpx.URL(address)
            is_private = url.scheme == "http" and (url.host in _LOCAL_HOSTS or not self._key)
            if url.host and not url.query and (url.scheme == "https" or is_private):
                return url
        raise InputError(f"The service's address must be like {_SERVICE}, so that the key is safe.")

    def _get(self, path: str, parameters: Parameters, credits: int) -> Json | None:
        request = self._http.build_request("GET", path, params=parameters)
        if len(str(request.url)) > _URL_BYTES:
            raise LimitError(f"OpenAlex takes {_URL_BYTES:,} bytes a request. Shorten the query.")
        for pause in (*_PAUSES, 0):
            self._wait_for_turn()
            try:
                response = self._http.send(request)
                if response.status_code == 404:
                    return None
                if response.is_success:
                    return dict(response.json())
            except (httpx.HTTPError, TypeError, ValueError) as error:
                trouble, asked = self._scrubbed(f"{type(error).__name__}: {error}"), 0.0
            else:
                trouble = self._passing_trouble(response, credits)
                asked = _number(response, "Retry-After") or 0
            time.sleep(pause and min(max(pause, asked), 2 * _PAUSES[-1]))
        raise ServiceError(f"OpenAlex did not answer in {len(_PAUSES) + 1} tries ({trouble}).")

    def _passing_trouble(self, response: httpx.Response, credits: int) -> str:
        """What went wrong, if another try may help. Otherwise raise."""
        status, said = response.status_code, response.reason_phrase
        with suppress(ValueError, KeyError, TypeError):
            said = str(response.json()["message"])
        said = self._scrubbed(said)[:300]
        remaining = _number(response, "X-RateLimit-Remaining")
        if status == 429 and remaining is not None and remaining < credits:
            seconds = _number(response, "X-RateLimit-Reset")
            when = "at midnight UTC" if seconds is None else f"in {_duration(seconds)}"
            more = "" if self._key else f" A free key in {KEY_VARIABLE} makes it ten times larger."
            raise ServiceError(f"Today's OpenAlex budget is spent. It is renewed {when}.{more}")
        if status == 401:
            raise ServiceError(f"OpenAlex wants a valid key in {KEY_VARIABLE}. It says: {said}")
        if status < 500 and status not in _PASSING:
            raise InputError(f"OpenAlex refused the request: {said}")
        return f"{status} {said}"

    def _wait_for_turn(self) -> None:
        with self._turn:
            time.sleep(max(0, self._last_call + _SPACING - time.monotonic()))
            self._last_call = time.monotonic()

    def _scrubbed(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text


def _number(response: httpx.Response, header: str) -> float | None:
    with suppress(KeyError, ValueError):
        return float(response.headers[header])
    return None


def _duration(seconds: float) -> str:
    return "{} h {} min".format(*divmod(ceil(seconds / 60), 60))
