"""The files of a snapshot, in a folder or in a public S3 bucket."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import S3Store

from bibclust.errors import InputError

_PART = re.compile(r"\.(gz|parquet|jsonl|ndjson)$")
_REMOVALS = re.compile(r"(/deleted_ids|/merged_ids/works/[^/]*)\.csv(\.gz)?$")
_OTHER_ENTITY = re.compile(
    r"/(authors|awards|concepts|domains|fields|funders|institutions|keywords|publishers|sources"
    r"|subfields|topics)/updated_date="
)
_LISTED = re.compile(r"updated_date=[\d-]+/[^/\"]+")
_S3_RETRIES = 10


@dataclass(frozen=True)
class Part:
    path: str  # with forward slashes; in a bucket, the key
    size: int
    stamp: str  # changes when the file does

    @property
    def lists_removals(self) -> bool:
        return bool(_REMOVALS.search("/" + self.path))


@dataclass(frozen=True)
class SnapshotSource:
    """Where a snapshot is. A bucket is read anonymously, so no credentials are looked for."""

    location: str
    endpoint: str | None
    region: str

    def parts(self) -> tuple[list[Part], int]:
        """The files of works and of removed ids, and how many more the manifest lists."""
        files = sorted(self._files(), key=lambda part: part.path)
        parts = [
            part
            for part in files
            if _PART.search(part.path)
            and not (_OTHER_ENTITY.search("/" + part.path) or part.path.endswith(".csv.gz"))
        ]
        if not parts:
            raise InputError(
                f"{self.location} holds no snapshot parts. Name the folder `works`, which has "
                "files like updated_date=2026-06-24/part_0000.gz or .parquet."
            )
        # The two formats are copies of each other, and Parquet is read faster.
        if any("/parquet/works/" in "/" + part.path for part in parts):
            files = [part for part in files if "/jsonl/" not in "/" + part.path]
            parts = sorted(set(parts) & set(files), key=lambda part: part.path)
        removals = {part.path.removesuffix(".gz"): part for part in files if part.lists_removals}
        return parts + list(removals.values()), self._absent(files)

    @contextmanager
    def opened(self, part: Part) -> Iterator[Path]:
        """The part as a local file. One from a bucket is kept only for the length of the block."""
        if not self.is_remote:
            yield Path(part.path)
            return
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "part")
            with self._bucket() as bucket, path.open("wb") as copy:
                copy.writelines(bucket.get(part.path).stream())
            yield path

    @property
    def is_remote(self) -> bool:
        return self.location.startswith("s3://")

    def _files(self) -> Iterator[Part]:
        if self.is_remote:
            with self._bucket() as bucket:
                prefix = self.location.removeprefix("s3://").partition("/")[2].strip("/")
                for found in bucket.list(prefix or None).collect():
                    yield Part(found["path"], found["size"], str(found["last_modified"]))
            return
        root = Path(self.location)
        if not root.exists():
            raise InputError(f"{root} does not exist. Check the name and the folder.")
        paths = [root] if root.is_file() else []
        for parent, folders, names in os.walk(root, followlinks=True):
            folders[:] = [name for name in folders if not name.startswith(".")]
            paths += [Path(parent, name) for name in names if not name.startswith(".")]
        for path in paths:
            yield Part(path.absolute().as_posix(), path.stat().st_size, str(path.stat().st_mtime))

    def _absent(self, files: list[Part]) -> int:
        listed = set()
        for part in files:
            if re.search(r"(^|/)works/manifest(\.json)?$", part.path):
                with self.opened(part) as path:
                    listed.update(_LISTED.findall(path.read_text("utf-8", "replace")))
        return len(listed.difference(*(_LISTED.findall(part.path) for part in files)))

    @contextmanager
    def _bucket(self) -> Iterator[S3Store]:
        try:
            yield S3Store(
                self.location.removeprefix("s3://").partition("/")[0],
                config={"endpoint": self.endpoint} if self.endpoint else None,
                region=self.region,
                skip_signature=True,
                retry_config={"max_retries": _S3_RETRIES},
                client_options={
                    "allow_http": True,
                    "timeout": timedelta(hours=12),
                    "read_timeout": timedelta(minutes=2),
                },
            )
        except (BaseError, FileNotFoundError) as error:
            reason = str(error).partition("\n")[0][:300]
            raise InputError(
                f"{self.location} cannot be read: {reason}. Check the address, and that the "
                "bucket is public."
            ) from None
