"""From a path to the files that it holds."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bibclust.errors import InputError, LimitError
from bibclust.files import limits
from bibclust.files.file import File

ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
_WORKBOOK_PART = re.compile(r"xl/workbook\.(xml|bin)|content\.xml")


def files_in(path: Path, name: str | None = None) -> Iterator[File]:
    """The file at `path`, or each file packed in it by zip or gzip."""
    name = (name or path.name).encode(errors="replace").decode()
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise LimitError(
                f"{name} is larger than the limit of {limits.FILE_BYTES // 10**9} GB a file. "
                "Split it into several files."
            )
        data = path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    return _Unpacker(name, len(data)).unpack(name, data, 0, False)


def open_file(path: Path) -> File:
    """The one file at `path`, which may be packed."""
    files = list(files_in(path))
    if len(files) != 1:
        raise InputError(f"{path.name} holds {len(files)} files. Unpack it and name one of them.")
    return files[0]


@contextmanager
def refusing_damage(file: File, kind: str, *faults: type[BaseException]) -> Iterator[None]:
    """Turn what a library raises on a damaged file of some `kind` into a message."""
    caught: tuple[type[BaseException], ...]
    caught = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, *faults)
    try:
        yield
    except caught as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"{file.name} cannot be read as {kind} ({reason}). Save or export it again."
        ) from None


@dataclass
class _Unpacker:
    """Unpacks one outermost file, within one allowance for all that is nested in it."""

    outermost: str
    packed_bytes: int
    spent: int = 0

    def unpack(self, name: str, data: bytes, depth: int, in_archive: bool) -> Iterator[File]:
        if data.startswith(b"PAR1"):
            yield File(name, data, "parquet", in_archive)
        elif data.startswith(b"\xd0\xcf\x11\xe0"):
            yield File(name, data, "spreadsheet", in_archive)
        elif not data.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            yield File(name, data, "text", in_archive)
        elif depth >= limits.ARCHIVE_DEPTH:
            raise LimitError(
                f"{name} is packed more than {limits.ARCHIVE_DEPTH} levels deep. Unpack it first."
            )
        elif data.startswith(b"PK"):
            yield from self._unzip(name, data, depth, in_archive)
        else:
            yield from self.unpack(name, self._gunzip(name, data), depth + 1, in_archive)

    def _spend(self, size: int) -> None:
        self.spent += size
        limits.check_unpacked(self.outermost, self.spent, self.packed_bytes)

    def _gunzip(self, name: str, data: bytes) -> bytes:
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
                content = stream.read(limits.ALWAYS_UNPACKED_BYTES)
                # Seeking discards what it passes, so the size is known before memory is spent.
                size = stream.seek(limits.unpacked_bytes(self.packed_bytes) + 1)
        except (EOFError, OSError, zlib.error) as error:
            raise _damaged(name, error) from None
        self._spend(size)
        return content if size == len(content) else gzip.decompress(data)

    def _unzip(self, name: str, data: bytes, depth: int, in_archive: bool) -> Iterator[File]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            if len(members) > limits.ARCHIVE_MEMBERS:
                raise LimitError(
                    f"{name} holds more than {limits.ARCHIVE_MEMBERS:,} files. Unpack it first."
                )
            self._spend(sum(member.file_size for member in members))
            if any(_WORKBOOK_PART.fullmatch(member.filename) for member in members):
                yield File(name, data, "spreadsheet", in_archive)
                return
            for member in members:
                if member.filename.endswith("/") or member.filename.startswith("__MACOSX/"):
                    continue
                if member.flag_bits & 1:
                    raise InputError(f"{name} is protected by a password. Unpack it first.")
                with archive.open(member) as stream:
                    content = stream.read(member.file_size + 1)
                yield from self.unpack(f"{name}/{member.filename}", content, depth + 1, True)
        except ZIP_FAULTS as error:
            raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name} cannot be unpacked ({error}). Download or pack it again.")
