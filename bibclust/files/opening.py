"""From a path to the files that it holds, and from their bytes to text."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from charset_normalizer import from_bytes

from bibclust.errors import InputError, LimitError
from bibclust.files import limits

Kind = Literal["text", "spreadsheet", "parquet"]

# What databases and spreadsheets write. Left to choose among all code pages, the detector reads
# Western names as Baltic or Central European ones.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gb18030", "cp932"]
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


@dataclass(frozen=True)
class File:
    """A file's name, for messages, and its unpacked content."""

    name: str
    data: bytes
    kind: Kind = "text"
    in_archive: bool = False

    @cached_property
    def utf8(self) -> bytes:
        """The content as UTF-8, with "\\n" line ends and without byte-order marks."""
        matches = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=100.0)
        # Bytes are never valid UTF-8 by chance, however untidy the text that they spell.
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise InputError(f"{self.name} is not text. If it should be, save it as UTF-8.")
        text = str(match).replace("\ufeff", "").rstrip("\x1a").encode()
        if b"\r" not in text:
            return text
        if text.count(b"\r") > 2 * text.count(b"\n"):
            return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return text.replace(b"\r", b"")

    @property
    def text(self) -> str:
        return self.utf8.decode()

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to tell its format."""
        return self.utf8[:200_000].decode(errors="ignore")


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
    return _Unpacker(name, limits.unpacked_bytes(len(data))).unpack(name, data, 0, False)


def open_file(path: Path) -> File:
    """The one file at `path`, which may be packed."""
    files = list(files_in(path))
    if len(files) != 1:
        raise InputError(f"{path.name} holds {len(files)} files. Unpack it and name one of them.")
    return files[0]


@dataclass
class _Unpacker:
    """Unpacks one outermost file, within one allowance for all that is nested in it."""

    outermost: str
    allowance: int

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
        self.allowance -= size
        if self.allowance < 0:
            raise LimitError(
                f"{self.outermost} unpacks to more than the limit ({limits.PACKING_RATIO} times "
                f"its size, and {limits.FILE_BYTES // 10**9} GB at most). If it is a real "
                "export, unpack it first."
            )

    def _gunzip(self, name: str, data: bytes) -> bytes:
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
                content = stream.read(limits.ALWAYS_UNPACKED_BYTES)
                # Seeking discards what it passes, so the size is known before memory is spent.
                size = stream.seek(max(self.allowance + 1, len(content)))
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
