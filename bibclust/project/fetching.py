"""Getting records from OpenAlex, as files that `run` and `add` read."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

from bibclust.analyses.groups.roster import read_roster
from bibclust.core.paths import Location, as_paths
from bibclust.core.workers import connected
from bibclust.errors import InputError
from bibclust.export.tables import write_table
from bibclust.files.output import writing
from bibclust.ingest.openalex.client import Client, ServiceError
from bibclust.ingest.openalex.download import Download, Estimate
from bibclust.ingest.openalex.enrichment import ExportedRecords
from bibclust.ingest.openalex.journal import journal_at, line_of
from bibclust.ingest.openalex.lookups import Missing
from bibclust.ingest.openalex.parts import SnapshotSource
from bibclust.ingest.openalex.query import WorksQuery
from bibclust.ingest.openalex.session import Session
from bibclust.ingest.openalex.snapshot import Selection, select
from bibclust.ingest.openalex.topics import topic_table
from bibclust.progress import announce

_FILE_BYTES = 2 * 10**9  # well within what `run` reads as one file
_SUFFIXES = (".jsonl", ".json", ".ndjson", ".gz")


@dataclass(frozen=True)
class Fetched:
    """What `fetch` got. After a dry run, only `estimates` and `missing` are filled."""

    estimates: list[Estimate]
    missing: list[Missing]
    files: list[Path]
    works: int
    cut_author_lists: list[str]
    """The ids of works that list exactly as many authors as OpenAlex gives at most."""


def fetch(
    output: Location,
    *,
    roster: Location | None = None,
    enrich: Location | Iterable[Location] = (),
    cited: bool = False,
    citing: bool = False,
    dry_run: bool = False,
    max_cost: float = 1.0,
    overwrite: bool = False,
    api_url: str | None = None,
    on_estimate: Callable[[Estimate], None] | None = None,
    **terms: Any,
) -> Fetched:
    """Download works to a JSON Lines file. After an interruption, the same call goes on.

    `terms` are `search`, `filter`, `institutions`, `authors`, `orcids`, `dois` and `expanded`.
    `on_estimate` hears of each stage before it starts. The key is read from OPENALEX_API_KEY.
    """
    path, query, exports = Path(output), WorksQuery.of(**terms), as_paths(enrich)
    is_asked = query.names_works or query.narrows or roster is not None
    if is_asked and exports:
        raise InputError("--enrich fetches an export's own works. Fetch others to a second file.")
    if not (is_asked or exports):
        raise InputError("Say which works to fetch, such as by --search, --filter or --author.")
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Works are saved as JSON Lines. Name the file {path.stem}.jsonl.gz.")
    _check_free(path, overwrite or dry_run)
    people = None if roster is None else read_roster(Path(roster), grouped=False)
    export = ExportedRecords.of(exports) if exports else None
    request = repr((query, export, None if people is None else people.drop("place").rows()))
    resume, digest = path.with_name(f"{path.name}.resume"), sha256(request.encode()).hexdigest()
    with (
        closing(Client(api_url)) as client,
        journal_at(resume, digest, overwrite=overwrite and not dry_run) as journal,
    ):
        download = Download(Session(client, journal), max_cost, dry_run, on_estimate)
        try:
            if export is None:
                download.get_asked(query, people)
            else:
                download.get_export(export)
            if dry_run:
                return Fetched(download.estimates, download.missing, [], 0, [])
            if cited:
                download.get_cited()
            if citing:
                download.get_citing(expanded=query.expanded)
            cut = download.complete_authors()
        except ServiceError as error:
            raise ServiceError(f"{error} Run the same command again to go on from here.") from None
        files, works = _write(download, path, overwrite)
    resume.unlink(missing_ok=True)
    return Fetched(download.estimates, download.missing, files, works, cut)


def fetch_topics(output: Location, *, overwrite: bool = False, api_url: str | None = None) -> int:
    """Save OpenAlex's topics as a table that `map` takes as a taxonomy. Returns their number."""
    if (path := Path(output)).suffix.lower() not in (".csv", ".xlsx", ".parquet"):
        raise InputError(f"The topics are saved as a table. Name the file {path.stem}.csv.")
    _check_free(path, overwrite)
    with closing(Client(api_url)) as client:
        topics = topic_table(client)
    write_table(topics, path)
    return topics.height


def snapshot(
    source: Location,
    output: Location,
    *,
    overwrite: bool = False,
    scheduler: str | None = None,
    s3_endpoint: str | None = None,
    s3_region: str = "us-east-1",
    **terms: Any,
) -> Selection:
    """Filter a snapshot, in a folder or at "s3://…", into a folder that `run` reads.

    `terms` are those of `fetch`. After an interruption, the same call goes on.
    """
    place, query = SnapshotSource(str(source), s3_endpoint, s3_region), WorksQuery.of(**terms)
    with connected(scheduler):
        return select(place, query, Path(output), overwrite=overwrite)


def _check_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Name another file, or replace it with --overwrite.")


def _write(download: Download, path: Path, overwrite: bool) -> tuple[list[Path], int]:
    """The files written and their number of works. A very large download fills several."""
    announce("Saving")
    lines: Iterator[bytes] = map(line_of, download.works())
    files: list[Path] = []
    works = 0
    for first in lines:
        files.append(path.with_name(f"part{len(files) + 1}-{path.name}") if files else path)
        _check_free(files[-1], overwrite)
        with writing(files[-1]) as raw:
            is_packed = path.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", 5, raw, mtime=0) if is_packed else raw as stream:
                for line in chain([first], lines):
                    stream.write(line)
                    works += 1
                    if stream.tell() >= _FILE_BYTES:
                        break
    return files, works
