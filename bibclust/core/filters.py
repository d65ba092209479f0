"""The language in which records are chosen: `year:2010-2019 type:article,review -"case study"`.

Terms must all hold, a comma means or, and `-` negates.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from bibclust.errors import InputError

FIELDS = (
    *("year", "type", "language", "venue", "author", "institution", "country", "keyword"),
    *("cluster", "area", "group", "database", "file", "key", "doi", "cited"),
)
TEXT = "text"
"""The field of bare words and phrases."""

_VALUE = r'(?:"[^"]*"|[^\s,"]+)'
_TERM = re.compile(rf"\s*(-?)(?:([^\W\d]+):\s*)?({_VALUE}(?:\s*,\s*{_VALUE})*)(?=\s|$)")
_FIELD_IN_TEXT = re.compile(rf"(?i)(?<!\S)-?({'|'.join(FIELDS)}):{_VALUE}(?:,{_VALUE})*")
_RANGE = re.compile(r"(\d{1,9})?\s*(?:([-–—:]|\.\.)\s*(\d{1,9})?)?")
_QUOTES = str.maketrans("“”„", '"""')


@dataclass(frozen=True)
class Condition:
    field: str
    values: tuple[str, ...]
    """A record meets the condition if it has any of them."""
    is_negated: bool = False


def parse(text: str) -> list[Condition]:
    conditions, rest = [], text.translate(_QUOTES).strip()
    while rest:
        if (term := _TERM.match(rest)) is None:
            raise InputError(
                f"Cannot read {rest.strip()!r}. Close each quotation mark, and end no term with a "
                'comma. For example: year:2010-2019 type:article,review -"case study"'
            )
        minus, field, values = term.groups()
        if values.endswith(":") and field is None:
            raise InputError(f"{values} needs a value after it.")
        listed = tuple(value.strip('"').strip() for value in re.findall(_VALUE, values))
        conditions.append(Condition(_known(field), listed, bool(minus)))
        rest = rest[term.end() :]
    return conditions


def split(text: str, fields: Collection[str]) -> tuple[list[Condition], str]:
    """The terms of a search that name one of the fields, and the rest of it."""
    text = text.translate(_QUOTES)
    terms = [term[0] for term in _FIELD_IN_TEXT.finditer(text) if term[1].lower() in fields]
    rest = _FIELD_IN_TEXT.sub(lambda term: " " if term[0] in terms else term[0], text)
    return parse(" ".join(terms)), rest


def span(field: str, text: str) -> tuple[int | None, int | None]:
    """The ends of a range, of which one may be open, or one number twice."""
    match = _RANGE.fullmatch(text.strip())
    ends = [end for end in (match[1], match[3]) if end] if match else []
    if not match or not ends or (field == "year" and any(len(end) != 4 for end in ends)):
        subject, low, high = ("years", 2010, 2015) if field == "year" else ("counts", 10, 50)
        raise InputError(
            f"Cannot read the {subject} {text!r}. Write {high}, {low}-{high}, {low}- or -{high}."
        )
    first, last = (int(end) if end else None for end in (match[1], match[3 if match[2] else 1]))
    if first is not None and last is not None and first > last:
        raise InputError(f"The range {first}-{last} runs backward. Write {last}-{first}.")
    return first, last


def _known(field: str | None) -> str:
    if field is None:
        return TEXT
    if field.lower() in FIELDS:
        return field.lower()
    near = get_close_matches(field.lower(), FIELDS, 1)
    raise InputError(
        f"There is no field {field!r}.{f' Did you mean {near[0]}?' if near else ''} The fields are "
        f"{', '.join(FIELDS)}. Put a phrase with a colon in quotation marks."
    )
