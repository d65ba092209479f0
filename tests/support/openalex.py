"""Invented OpenAlex works, and a local server that holds its callers to the documented rules."""

import base64
import gzip
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

LINK = "https://openalex.org/"
LEVELS = {"subfield": "subfields/", "field": "fields/", "domain": "domains/"}


def named(id, name, **more):
    return {"id": LINK + id, "display_name": name, **more}


def topic(number):
    above = {
        level: named(f"{prefix}{number // 10**step + 1}", f"{level} {number // 10**step}")
        for step, (level, prefix) in enumerate(LEVELS.items(), 1)
    }
    facts = {"description": f"About theme {number}.", "keywords": [f"theme{number}", "study"]}
    return named(f"T{10000 + number}", f"Theme {number}", **facts, **above)


def byline(number, name=None, institution=1, orcid=None):
    name = name or f"Ilona Varga{chr(97 + number % 26)}"
    place = named(f"I{institution}", f"College {institution}", country_code="NL")
    return {
        "author": named(f"A{number}", name, orcid=orcid and f"https://orcid.org/{orcid}"),
        "raw_author_name": name,
        "institutions": [place | {"lineage": [place["id"], LINK + "I900"]}],
    }


def work(number, cites=(), **fields):
    return {
        "id": f"{LINK}W{number}",
        "doi": f"https://doi.org/10.5555/w{number}",
        "title": f"Lanterns of the marsh, part {number}",
        "type": "article",
        "publication_year": 2000 + number % 20,
        "cited_by_count": 0,
        "ids": {"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{number}"},
        "authorships": [byline(number % 7 + 1)],
        "referenced_works": [f"{LINK}W{cited}" for cited in cites],
        "topics": [topic(number % 3) | {"score": 0.9}],
        "abstract_inverted_index": {"Reeds": [0], "glow": [1, 3], "and": [2]},
        "updated_date": "2026-01-01T08:00:00.5",
    } | fields


def write_part(folder, day, works, number=0):
    path = folder / f"updated_date={day}" / f"part_{number:04}.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(w) + "\n" for w in works).encode(), 1))
    return path


def _places(work):
    return [place for author in work["authorships"] for place in author["institutions"]]


_FILTERS = {
    "openalex": lambda w: [w["id"]],
    "doi": lambda w: [w["doi"]],
    "pmid": lambda w: [w["ids"]["pmid"]],
    "cites": lambda w: w["referenced_works"],
    "type": lambda w: [w["type"]],
    "publication_year": lambda w: [w["publication_year"]],
    "authorships.author.id": lambda w: [a["author"]["id"] for a in w["authorships"]],
    "authorships.author.orcid": lambda w: [a["author"]["orcid"] for a in w["authorships"]],
    "authorships.institutions.lineage": lambda w: [i for p in _places(w) for i in p["lineage"]],
    "affiliations.institution.lineage": lambda a: [p["id"] for p in a["last_known_institutions"]],
}


def _bare(value):
    text = str(value).lower()
    return text.split("/", 3)[3] if text.startswith("https://") else text


class Refusal(Exception):
    """A status, a message and perhaps headers."""


class Service(ThreadingHTTPServer):
    """`faults` maps the number of a call to a status, or to "cut" for half an answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.works, self.authors, self.institutions, self.topics = [], [], [], []
        self.merged, self.faults, self.calls, self.times = {}, {}, [], []
        self.credits, self.key, self.moved_to, self.epoch = 10_000, None, None, 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, target, authorization):
        self.calls.append((target, authorization))
        self.times.append(time.monotonic())
        if self.moved_to:
            raise Refusal(307, "Moved", {"Location": self.moved_to + target})
        if isinstance(fault := self.faults.get(len(self.calls)), int):
            raise Refusal(fault, f"Trouble with {authorization}")
        if self.key and authorization != f"Bearer {self.key}":
            raise Refusal(401, f"Invalid key: {authorization}")
        if len(self.times) > 100 and self.times[-1] - self.times[-101] < 1:
            raise Refusal(429, "Over 100 requests a second")
        if len(self.url + target) > 4094:
            raise Refusal(400, "Request line too large")
        parts = urlsplit(target)
        entity, _, id = unquote(parts.path)[1:].partition("/")
        query = dict(parse_qsl(parts.query))
        if query.keys() - {"filter", "search", "select", "per_page", "cursor", "corpus"}:
            raise Refusal(400, "Invalid parameter")
        if id:
            return _selected(self._one(entity, id, parts.query), query)
        price = 10 if "search" in query else 1
        if self.credits < price:
            raise Refusal(429, "Rate limit exceeded")
        page = self._list(getattr(self, entity), query)
        self.credits -= price
        return page

    def _one(self, entity, id, query):
        if id in self.merged:
            raise Refusal(301, "Merged", {"Location": f"/{entity}/{self.merged[id]}?{query}"})
        for record in getattr(self, entity):
            known = [record["id"], record.get("doi"), record.get("ror")]
            if id.split(":", 1)[-1].lower() in map(_bare, known):
                return record
        raise Refusal(404, "Not found")

    def _list(self, records, query):
        if (size := int(query.get("per_page", 25))) > 100:
            raise Refusal(400, "per_page is at most 100")
        found = [r for r in records if query.get("corpus") == "all" or not r.get("is_xpac")]
        for clause in filter(None, query.get("filter", "").split(",")):
            field, _, text = clause.partition(":")
            if field not in _FILTERS:
                raise Refusal(400, f"{field} is not a valid field")
            if len(wanted := text.lower().split("|")) > 100:
                raise Refusal(400, "At most 100 values")
            found = [r for r in found if set(map(_bare, _FILTERS[field](r))) & set(wanted)]
        for word in query.get("search", "").lower().split():
            found = [r for r in found if word in (r.get("title") or r["display_name"]).lower()]
        epoch, start = self.epoch, 0
        if query["cursor"] != "*":
            epoch, start, _ = json.loads(base64.b64decode(query["cursor"]))
        if epoch != self.epoch:
            raise Refusal(400, "Invalid cursor")
        page = [_selected(record, query) for record in found[start : start + size]]
        page = [
            r | {"authorships": r["authorships"][:100]} if "authorships" in r else r for r in page
        ]
        cursor = base64.b64encode(json.dumps([epoch, start + size, "?" * 60]).encode()).decode()
        meta = {"count": len(found), "next_cursor": cursor if page else None}
        return {"meta": meta, "results": page}


def _selected(record, query):
    return {name: record.get(name) for name in query["select"].split(",")}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service, status, headers = self.server, 200, {}
        with service.lock:
            try:
                answer = service.answer(self.path, self.headers["Authorization"])
            except Refusal as refusal:
                status, message, *more = refusal.args
                answer, headers = {"error": "Error", "message": message}, dict(*more)
            is_cut = service.faults.get(len(service.calls)) == "cut"
        body = json.dumps(answer).encode()
        headers |= {"X-RateLimit-Remaining": service.credits, "X-RateLimit-Reset": 7500}
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if is_cut else body)

    def log_message(self, *_):
        pass
