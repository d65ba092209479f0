"""A file's content, as bytes and as text."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from chardet import detect

from bibclust.errors import InputError

# What databases and spreadsheets write. Windows-1250 is left out: given that choice, the detector
# takes most Western lists of names for Central European ones. chardetng tells those apart, but
# knows neither UTF-16 nor Mac Roman, and has no wheels past Python 3.13.
_UNICODE = {
    "ascii": "ASCII",
    **dict.fromkeys(["utf-8", "utf-8-sig"], "UTF-8"),
    **dict.fromkeys(["utf-16", "utf-16-le", "utf-16-be"], "UTF-16"),
    "utf-32": "UTF-32",
}
_CODE_PAGES = {
    "cp1252": "Windows-1252",
    "mac-roman": "Mac Roman",
    "cp1251": "Windows-1251",
    "gb18030": "GB 18030",
    "cp932": "Shift JIS",
}
_ENCODINGS = _UNICODE | _CODE_PAGES


@dataclass(frozen=True)
class File:
    """A file's name, for messages, and its unpacked content."""

    name: str
    data: bytes
    kind: Literal["text", "spreadsheet", "parquet"] = "text"
    in_archive: bool = False

    @property
    def encoding(self) -> str | None:
        """The name of the encoding in which a text is read."""
        if self.kind != "text":
            return None
        is_plain = self._codec in _CODE_PAGES and self.data.isascii()  # but for control codes
        return "ASCII" if is_plain else _ENCODINGS[self._codec]

    @property
    def doubt(self) -> str | None:
        """A code page can only be guessed, so the user is shown some words that depend on it."""
        if self.encoding not in _CODE_PAGES.values():
            return None
        words = re.finditer(r"(?<![^\x00-@])[A-Za-z]{0,20}[^\x00-\x7f][^\x00-@]{0,20}", self.text)
        shown = ", ".join(list(dict.fromkeys(word[0] for word in islice(words, 50)))[:4])
        return (
            f"The file is not Unicode, and was read as {self.encoding}: {shown}. If such words "
            "look wrong, save it as UTF-8."
        )

    @cached_property
    def utf8(self) -> bytes:
        """The content as UTF-8, with "\\n" line ends, plain spaces and no byte-order marks."""
        # A download may be cut in the middle of a letter.
        letters = self.data.decode(self._codec, "replace").rstrip("\x1a")
        text = letters.replace("\ufeff", "").replace("\xa0", " ").encode()
        for line_end in b"\r\n", b"\r\n", b"\r":  # Windows doubles the \r of some programs' files
            text = text.replace(line_end, b"\n") if b"\r" in text else text
        return text

    @property
    def text(self) -> str:
        return self.utf8.decode()

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to tell its format."""
        return self.utf8[:200_000].decode(errors="ignore")

    @cached_property
    def _codec(self) -> str:
        codec = detect(
            self.data,
            max_bytes=len(self.data) + 1,
            include_encodings=_ENCODINGS,
            no_match_encoding=None,
            prefer_superset=False,
            compat_names=False,
        )["encoding"]
        if codec is None:
            raise InputError(f"{self.name} is not text. If it should be, save it as UTF-8.")
        return codec
