"""Splitting BibTeX into entries and fields, as leniently as database exports require.

Exports have text between entries, spaces in keys and field names, repeated fields, and now and
then a brace too many or too few. A fault costs one field at most.
"""

import re
from collections.abc import Sequence

import polars as pl

from bibclust.files import File, limits
from bibclust.ingest.batch import Problem
from bibclust.ingest.readers import tagged

ENTRY_START = r"@[A-Za-z]+[ \t]*[{(]"

_BRACED = r"\{[^{}]*\}"
for _ in range(6):
    _BRACED = rf"\{{(?:[^{{}}]|{_BRACED})*\}}"
_PART = rf'(?:{_BRACED}|"(?:[^"{{}}\\]|\\.|{_BRACED})*"|[^\s,{{}}"#()]+)'
_NAME = r"[A-Za-z][A-Za-z0-9_:./-]*(?: [0-9]+)?"
_VALUE = rf"{_PART}(?:\s*#\s*{_PART})*"
_FIELD = rf"{_NAME}\s*=\s*{_VALUE}"
_SOUND_ENTRY = rf"^[^,]*(?:,[^\s,={{}}]+)*(?:[\s,]*,\s*{_FIELD})*[\s,]*[}})]"
_FIELD_BY_LINE = rf"(?m)^[ \t]*({_NAME})[ \t]*=[ \t]*"

_MACRO_CHARACTERS = 10_000  # in one value; macros made of macros could swell without end

_text = pl.col("text")


def entries_of(file: File, names: Sequence[str]) -> tuple[pl.DataFrame, tuple[Problem, ...]]:
    """`row`, `line`, the entry's `kind`, and the raw value of each of the fields `names`."""
    blocks = _blocks(file)
    entries = blocks.filter(~pl.col("kind").is_in(["string", "comment", "preamble"]))
    entries = entries.with_row_index("row").with_columns(is_sound=_text.str.contains(_SOUND_ENTRY))
    sound, faulty = entries.filter("is_sound"), entries.filter(~pl.col("is_sound"))
    fields = pl.concat([_fields(sound), _fields_by_line(faulty)])
    wanted = fields.filter(pl.col("tag").is_in(names))
    wanted = wanted.with_columns(_unwrapped(wanted["value"], _macros(blocks)))
    records = tagged.spread(entries.select("row", "line", "kind"), wanted, names)
    reason = "the entry is cut off, or lacks a brace or comma; it was read line by line"
    titled = wanted.join(sound.select("row", "line"), "row", maintain_order="left")
    problems = (Problem(line, reason) for line in faulty["line"])
    return records, (*problems, *tagged.run_together(titled, "title"))


def _blocks(file: File) -> pl.DataFrame:
    """Each "@kind{…" up to the next, without the lines that are commented out."""
    whole = pl.Series("text", [file.utf8]).cast(pl.String)
    whole = whole.str.replace_all(r"(?m)^%.*[^},\n]$|^%.*=.*|^% *@.*|^% *\}$", "")
    marked = whole.str.replace_all(rf"(?m)(^[ \t]*|\}},?[ \t]*)({ENTRY_START})", "$1\x1e$2")
    blocks = marked.str.split("\x1e").explode().to_frame()
    limits.check_field(file.name, blocks.select(_text.str.len_bytes().max()).item())
    breaks = _text.str.count_matches("\n", literal=True)
    blocks = blocks.with_columns(
        line=breaks.cum_sum() - breaks + 1,
        kind=_text.str.head(40).str.extract("^@([A-Za-z]+)").str.to_lowercase(),
    )
    return blocks.drop_nulls("kind")


def _fields(entries: pl.DataFrame) -> pl.DataFrame:
    found = entries.select("row", _text.str.extract_all(_FIELD)).explode("text")
    return _named(found)


def _fields_by_line(entries: pl.DataFrame) -> pl.DataFrame:
    """Without counting braces: a field runs up to the next line that starts like a field."""
    listed = _text.str.replace_all(_FIELD_BY_LINE, "\x1e$1=").str.split("\x1e").list.slice(1)
    found = entries.select("row", listed).explode("text")
    return _named(found.with_columns(_text.str.strip_chars_end(" \t\n,")))


def _named(fields: pl.DataFrame) -> pl.DataFrame:
    parts = _text.str.splitn("=", 2).struct
    return fields.select(
        "row", tag=parts[0].str.strip_chars().str.to_lowercase(), value=parts[1].str.strip_chars()
    )


def _macros(blocks: pl.DataFrame) -> dict[str, str]:
    macros: dict[str, str] = {}
    definitions = _fields(blocks.filter(kind="string").with_row_index("row"))
    for _, name, value in definitions.iter_rows():
        macros[name] = _expanded(value, macros)[1:-1]
    return macros


def _unwrapped(values: pl.Series, macros: dict[str, str]) -> pl.Series:
    """Values with their macros expanded and their quotes removed. Braces stay."""
    is_compound = values.str.contains(r'^[^{"0-9]|["}]\s*#')
    compound = values.filter(is_compound).unique()
    expanded = {value: _expanded(value, macros) for value in compound}
    is_quoted = values.str.starts_with('"') & ~is_compound
    unquoted = "{" + values.str.strip_prefix('"').str.strip_suffix('"') + "}"
    return unquoted.zip_with(is_quoted, values).replace(expanded).alias("value")


def _expanded(value: str, macros: dict[str, str]) -> str:
    """The parts of `a # {b}` joined. A "#" within braces or quotes is only text."""
    texts, room = [], _MACRO_CHARACTERS
    for part in re.findall(_PART, value) if re.fullmatch(_VALUE, value) else [value]:
        if part.startswith(('"', "{")):
            texts.append(part[1:].removesuffix("}" if part[0] == "{" else '"'))
        else:
            texts.append(macros.get(part.lower(), part)[:room])
            room = max(room - len(texts[-1]), 0)
    return "{" + "".join(texts) + "}"
