"""Cutting a pasted bibliography into references. Reading each one is the work of `ingest`."""

import re

_DATED = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|10\.\d{4,9}/")
_MARKER = re.compile(r"\s*(?:\[\w{1,8}\]\s*|\(?\d{1,3}[.)]\s+|\d{1,3}\t|[-*•–]\s+)")
_PARTICLES = r"(?:(?:van|von|de|der|den|del|da|di|la|le) )*"
_AUTHOR = re.compile(_PARTICLES + r"(?:[^\W\d][\w'’-]+ ?){1,3},? [^\W\da-z]{1,3}\b|[^\W\da-z]\.")


def is_reference_list(text: str) -> bool:
    """Several lines, of which many hold a year or a DOI. A wrapped abstract has few such."""
    lines = [line for line in text.splitlines() if line.strip()]
    dated = sum(bool(_DATED.search(line)) for line in lines)
    return dated >= 2 and 3 * dated >= len(lines)


def candidates(text: str) -> list[str]:
    """The stretches of a text that may be one reference each.

    A list may have a reference on each line, wrap its references, or join them by semicolons. All
    three readings are given, since a stretch that is no reference matches no work.
    """
    lines, entries, is_open = [], [""], False
    for written in text.splitlines():
        marker = _MARKER.match(written)
        line = " ".join(written[marker.end() if marker else 0 :].split())
        has_date = _DATED.search(entries[-1])
        if marker or not is_open or (has_date and _AUTHOR.match(line)):
            entries.append(line)
        else:
            entries[-1] += " " + line
        lines.append(line)
        is_open = bool(line)
    pieces = [piece.strip() for line in lines if ";" in line for piece in line.split(";")]
    found = [*lines, *entries, *pieces]
    return sorted(
        {entry for entry in found if _DATED.search(entry) or (entry and " " not in entry)}
    )
