"""What a download has got so far, on disk, so that it can go on after an interruption."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from bibclust.errors import InputError
from bibclust.ingest.openalex.client import Json
from bibclust.ingest.openalex.ids import short

_TABLES = """
    create table if not exists notes (name text primary key, value text);
    create table if not exists works (id text primary key, stage integer, work blob);
"""
_WORTH_KEEPING = "select 1 from works union all select 1 from notes where name like '% search=%'"


class Journal:
    """Works, each once and with the `stage` that first met it, and notes on the calls made."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def note(self, name: str, default: Any = None) -> Any:
        row = self._database.execute("select value from notes where name = ?", [name]).fetchone()
        return default if row is None else json.loads(row[0])

    def record(self, notes: Mapping[str, Any], works: Iterable[Json] = (), stage: int = 0) -> None:
        """Store works together with the notes that say they were fetched: both or neither."""
        rows = ((short(work["id"]), stage, zlib.compress(line_of(work), 1)) for work in works)
        with self._database as database:
            database.executemany(
                "insert into works values (?, ?, ?) on conflict do update set work = excluded.work",
                rows,
            )
            texts = [(name, json.dumps(value)) for name, value in notes.items()]
            database.executemany("replace into notes values (?, ?)", texts)

    def ids(self, last_stage: int) -> set[str]:
        rows = self._database.execute("select id from works where stage <= ?", [last_stage])
        return {id for (id,) in rows}

    def works(self, last_stage: int) -> Iterator[Json]:
        query = "select work from works where stage <= ? order by id"
        for (work,) in self._database.execute(query, [last_stage]):
            yield json.loads(zlib.decompress(work))


def line_of(work: Json) -> bytes:
    text = json.dumps(work, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace") + b"\n"


@contextmanager
def journal_at(path: Path, request: str, *, overwrite: bool) -> Iterator[Journal]:
    """The journal of this request, new or resumed. Another's works are dropped only if told so."""
    is_worthless = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=1)) as database:
            database.executescript("pragma locking_mode = exclusive; begin exclusive; commit;")
            database.executescript(_TABLES)
            journal = Journal(database)
            if journal.note("request") != request:
                if journal.ids(0) and not overwrite:
                    raise InputError(
                        f"{path} holds an unfinished download of another request. Repeat that "
                        "request, name another output, or give it up with --overwrite."
                    )
                database.executescript("begin; delete from notes; delete from works; commit;")
                journal.record({"request": request})
            try:
                yield journal
            finally:
                is_worthless = not database.execute(_WORTH_KEEPING).fetchone()
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"Cannot use {path}: {error}. Check that the disk has room and that no other "
            "download has the same output. If the file is damaged, delete it."
        ) from None
    finally:
        if is_worthless:
            path.unlink()
