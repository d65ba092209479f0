"""Cutting a pasted bibliography into references. Reading each one is the work of `ingest`."""

import re

_DATED = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|10\.\d{4,9}/")
_MARKER = re.compile(r"\s*(?:\[\w{1,8}\]\s*|\(?\d{1,3}[.)]\s+|\d{1,3}\t|[-*•–]\s+)")
_LONGEST_REFERENCE = 2000  # characters
_PARTICLES = r"(?:(?:van|von|de|der|den|del|da|di|la|le) ){0,3}"
_AUTHOR = re.compile(_PARTICLES + r"(?:[^\W\d][\w'’-]+,? ){1,3}[^\W\da-z]{1,3}\b|[^\W\da-z]\.")


def is_reference_list(text: str) -> bool:
    """Several lines, of which many hold a year or a DOI. A wrapped abstract has few such."""
    lines = [line for line in text.splitlines() if line.strip()]
    dated = sum(bool(_DATED.search(line)) for line in lines)
    return dated >= 2 and 3 * dated >= len(lines)


def readings(text: str) -> list[list[str]]:
    """Ways to cut a list into references: by lines, with wrapped lines joined, and at semicolons.

    All may be tried, since a stretch that is no reference matches no work. None repeats a stretch.
    """
    lines, entries = [""], [""]
    for written in text.splitlines():
        marker = _MARKER.match(written)
        line = " ".join(written[marker.end() if marker else 0 :].split())
        if marker or not lines[-1] or (_AUTHOR.match(line) and _DATED.search(entries[-1])):
            entries.append(line)
        elif line and len(entries[-1]) < _LONGEST_REFERENCE:
            entries[-1] += " " + line
        lines.append(line)
    pieces = {piece for line in lines for piece in line.split("; ")}
    ways = set(lines), set(entries) - set(lines), pieces - set(lines)
    found = (sorted(filter(_may_name_a_work, way)) for way in ways)
    return [way for way in found if way]


def _may_name_a_work(text: str) -> bool:
    """It has a year or a DOI, or is one word, as an id is."""
    return bool(_DATED.search(text) or (text and " " not in text))
