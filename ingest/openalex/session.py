"""Calls whose answers go into the journal, so that none is made or paid for twice."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from typing import Any
from urllib.parse import urlencode

from bibclust.errors import InputError
from bibclust.ingest.openalex.client import PAGE, Client, Json, Parameters, credits_of
from bibclust.ingest.openalex.ids import short
from bibclust.ingest.openalex.journal import Journal
from bibclust.progress import announce

FIELDS = (
    "id,doi,title,type,publication_year,language,cited_by_count,fwci,is_retracted,ids,biblio,"
    "primary_location,authorships,referenced_works,primary_topic,topics,keywords,mesh,"
    "abstract_inverted_index"
)
_CANDIDATES = 25
_AT_ONCE = 8


@dataclass(frozen=True)
class WorkList:
    """A list of works to page through, and how many it is expected to hold."""

    parameters: Parameters
    count: int

    @property
    def credits(self) -> int:
        return max(1, ceil(self.count / PAGE)) * credits_of(self.parameters)


@dataclass(frozen=True)
class Session:
    client: Client
    journal: Journal

    def counted(self, parameters: Parameters) -> WorkList:
        def count() -> Any:
            page = self.client.page("works", {**parameters, "select": "id"}, "*", 1)
            return page["meta"]["count"]

        return WorkList(parameters, self._remembered(f"count {urlencode(parameters)}", count))

    def by_ids(self, parameters: Parameters, field: str, ids: Iterable[str]) -> list[WorkList]:
        """Works that are asked for by id are wanted whichever corpus they are in."""
        batches = self.client.batches({**parameters, "corpus": "all"}, field, sorted(ids))
        return [WorkList(b, b["filter"].rpartition(f"{field}:")[2].count("|") + 1) for b in batches]

    def candidates(self, entity: str, parameters: Parameters) -> tuple[list[Json], int]:
        """The best matches of a search, and how many there are in all."""
        page = self._remembered(
            f"{entity} {urlencode(parameters)}",
            lambda: self.client.page(entity, parameters, "*", _CANDIDATES),
        )
        return page["results"], page["meta"]["count"]

    def current_ids(self, entity: str, asked: Iterable[str]) -> dict[str, str | None]:
        """The OpenAlex id that each id leads to today, perhaps after a merger. None if unknown."""
        notes = {id: f"{entity}/{id}" for id in asked}
        unasked = [id for id, note in notes.items() if self.journal.note(note) is None]

        def keep(id: str, found: Json | None) -> None:
            self.journal.record({notes[id]: short(found["id"]) if found else ""})

        self.singly(entity, unasked, "id", keep, "Looking up ids")
        return {id: self.journal.note(note) or None for id, note in notes.items()}

    def singly(
        self,
        entity: str,
        ids: Sequence[str],
        select: str,
        keep: Callable[[str, Json | None], None],
        title: str,
    ) -> None:
        """Hand each record to `keep`. Single look-ups are free but slow, so several run at once."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for start in range(0, len(ids), _AT_ONCE):
                announce(title, start / len(ids))
                some = ids[start : start + _AT_ONCE]
                answers = pool.map(lambda id: self.client.one(entity, id, select), some)
                for id, found in zip(some, answers, strict=True):
                    keep(id, found)

    def download(self, listings: Sequence[WorkList], stage: int, title: str) -> None:
        total, before = sum(listing.count for listing in listings) or 1, 0
        for listing in listings:
            note = f"cursor {stage} {urlencode(listing.parameters)}"
            cursor, got = self.journal.note(note, ["*", 0])
            may_have_expired = got > 0
            while cursor:
                announce(title, (before + min(got, listing.count)) / total)
                try:
                    page = self.client.page("works", listing.parameters, cursor)
                except InputError:
                    if not may_have_expired:
                        raise
                    page, got = self.client.page("works", listing.parameters, "*"), 0
                may_have_expired, works, meta = False, page["results"], page["meta"]
                got += len(works)
                # The service gives a cursor even to an empty last page, which would cost a call.
                # Only where works may have come and gone between pages is that page asked for.
                is_last = not works or got == len(works) == meta["count"]
                is_last |= len(works) < PAGE and got >= meta["count"]
                cursor = None if is_last else meta["next_cursor"]
                self.journal.record({note: [cursor, got]}, works, stage)
            before += listing.count

    def _remembered(self, note: str, ask: Callable[[], Any]) -> Any:
        if self.journal.note(note) is None:
            self.journal.record({note: ask()})
        return self.journal.note(note)
