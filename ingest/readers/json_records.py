"""The records in JSON of any layout, read past those that are faulty."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from bibclust.core.arrays import in_threads
from bibclust.files import File, limits
from bibclust.ingest.batch import Problem
from bibclust.ingest.readers import tagged

_AT_ONCE = 1000  # records; the parser needs several times their size in memory
_SPACE = re.compile(r"[\s,:]*")
_LISTS = ("results", "items", "data")
_ENVELOPE = re.compile(rf'"(?:{"|".join(_LISTS)})"\s*:\s*\[|"message"\s*:\s*\{{')
_NOT_A_NUMBER = r'(": ?|\[)(?:NaN|-?Infinity)(\s*[,}\]])'
_decode = json.JSONDecoder(strict=False).raw_decode


def json_records(file: File, schema: pl.Schema) -> tuple[pl.DataFrame, tuple[Problem, ...]]:
    """The records of JSON Lines, of an array, or of an API's pages, each with its `line`."""
    first = file.utf8.lstrip()[: limits.FIELD_BYTES].partition(b"\n")[0].rstrip(b", \t")
    is_by_line = first.startswith(b"{") and first.endswith(b"}")
    stops: list[Problem] = []
    if is_by_line and not _ENVELOPE.search(first[:5000].decode(errors="ignore")):
        texts = tagged.lines_of(file).filter(pl.col("text").str.strip_chars() != "")
        texts = texts.with_columns(pl.col("text").str.strip_chars_end(", \t"))
    else:
        scanner = _Scanner(file.text)
        found = list(scanner.records())
        texts = pl.DataFrame(found, {"line": pl.UInt32, "text": pl.String}, orient="row")
        limits.check_field(
            file.name, texts.select(pl.col("text").str.len_bytes().max()).item() or 0
        )
        reason = "the JSON is malformed or cut off; the file was read up to here"
        stops = [Problem(scanner.stop, reason)] if scanner.stop else []
    is_object = pl.col("text").str.contains(r"^\s*\{").fill_null(False)
    lost = texts.filter(~is_object)["line"].to_list()
    objects = texts.filter(is_object)
    slices = [objects[at : at + _AT_ONCE] for at in range(0, len(objects) or 1, _AT_ONCE)]
    records = pl.concat(in_threads(lambda part: _parsed(part, schema, lost), slices))
    reason = "skipped: the JSON is malformed or cut off"
    return records, (*(Problem(line, reason) for line in lost), *stops)


def _parsed(texts: pl.DataFrame, schema: pl.Schema, lost: list[int]) -> pl.DataFrame:
    """Parse all at once, and close in on any faulty record by halving."""
    try:
        return decoded(texts["text"], schema).hstack([texts["line"]])
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        # Python writes NaN for a missing number, although JSON has no such word.
        nulled = texts.with_columns(pl.col("text").str.replace_all(_NOT_A_NUMBER, "${1}null${2}"))
        if not nulled.equals(texts):
            return _parsed(nulled, schema, lost)
        if len(texts) == 1:
            lost.append(texts["line"][0])
        half = len(texts) // 2
        parts = [texts[:half], texts[half:]] if half else [texts.clear()]
        return pl.concat(_parsed(part, schema, lost) for part in parts)


def decoded(texts: pl.Series, schema: pl.Schema) -> pl.DataFrame:
    """The schema's fields of each JSON object."""
    if texts.is_empty():
        return pl.DataFrame(schema=schema)
    try:
        return texts.str.json_decode(pl.Struct(schema)).struct.unnest()
    except pl.exceptions.ComputeError:
        # Half as fast, but a field of an unexpected type costs only that field.
        return pl.read_ndjson("\n".join(texts).encode(), schema=schema, ignore_errors=True)


class _Scanner:
    """Finds the text of each record in a document, and carries on after a faulty one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.stop: int | None = None  # the line of a fault after which no record can be found
        self._line, self._counted = 1, 0

    def records(self) -> Iterator[tuple[int, str | None]]:
        """The line and text of each record. The text is None if it cannot be read."""
        try:
            while mark := self._next():
                yield from self._array() if mark == "[" else self._object()
        except (ValueError, RecursionError):
            self.stop = self._line_at(self.at)

    def _next(self) -> str:
        self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.text[self.at : self.at + 1]

    def _line_at(self, position: int) -> int:
        self._line += self.text.count("\n", self._counted, position)
        self._counted = max(self._counted, position)
        return self._line

    def _value(self) -> Any:
        self._next()
        value, self.at = _decode(self.text, self.at)
        return value

    def _since(self, start: int) -> tuple[int, str]:
        return self._line_at(start), self.text[start : self.at].replace("\n", " ")

    def _object(self) -> Iterator[tuple[int, str | None]]:
        """The records that an object wraps, or else the object itself."""
        if self._next() != "{":
            raise ValueError
        start, is_envelope = self.at, False
        self.at += 1
        while self._next() != "}":
            key, mark = self._value(), self._next()
            if (key in _LISTS and mark == "[") or (key == "message" and mark == "{"):
                is_envelope = True
                yield from self._array() if mark == "[" else self._object()
            else:
                self._value()
        self.at += 1
        if not is_envelope:
            yield self._since(start)

    def _array(self) -> Iterator[tuple[int, str | None]]:
        self.at += 1
        while self._next() != "]":
            start = self.at
            try:
                value = self._value()
            except (ValueError, RecursionError):
                # Where records have lines of their own, the next one is indented like this one.
                indent = self.text[self.text.rfind("\n", 0, start) + 1 : start]
                following = -1 if indent.strip() else self.text.find(f"\n{indent}{{", start)
                if following < 0:
                    raise
                self.at = following
                yield self._line_at(start), None
                continue
            if isinstance(value, dict) and any(isinstance(value.get(k), list) for k in _LISTS):
                self.at = start
                yield from self._object()
            elif value is not None:
                yield self._since(start)
        self.at += 1
