"""An outline: one concept a line, nested by indentation, Markdown headings or numbering."""

import re

import polars as pl

from bibclust.analyses.taxonomy.concepts import SCHEMA, check_count
from bibclust.errors import InputError
from bibclust.files import File, limits

_LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#+)\s+|[-*+•◦▪–]\s+)?"
    r"(?:(?P<number>(?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)[.)]?\s+)?"
    r"(?P<label>.+?)(?::\s+(?P<description>.+)|:)?"
)
_CELLS = re.compile(r"[,;|]\S|\S\t+\S.*\t|[^\W\d]\t+\S")


def read_outline(file: File) -> pl.DataFrame:
    """Text after a colon is the concept's description.

    Ids are the lines' numbers, such as 2.1, if these are all different, and otherwise the paths.
    """
    check_count(file.utf8.count(b"\n") - file.utf8.count(b"\n\n"), file.name)
    limits.check_lines(file.name, file.utf8)
    lines = file.text.split("\n")
    found = {
        place: match
        for place, line in enumerate(lines, 1)
        if any(map(str.isalnum, line)) and (match := _LINE.fullmatch(line.rstrip().expandtabs(4)))
    }
    _check_is_outline(file, lines, len(found))
    numbers = [match["number"] for match in found.values() if match["number"]]
    use_numbers = len(set(numbers)) == len(numbers)
    rows, places = [], dict[str, int]()
    above: list[tuple[tuple[int, ...], str]] = []
    for place, match in found.items():
        rank = _rank(match)
        while above and above[-1][0] >= rank:
            above.pop()
        parents = [node_id for _, node_id in above[-1:]]
        label = " ".join(match["label"].split())
        node_id = (use_numbers and match["number"]) or " > ".join([*parents, label])
        if places.setdefault(node_id, place) != place:
            raise InputError(
                f"{file.name}, line {place}: {node_id!r} is repeated from line {places[node_id]}. "
                "Remove or rename one of them."
            )
        rows.append((node_id, label, match["description"], parents))
        above.append((rank, node_id))
    return pl.DataFrame(rows, dict(list(SCHEMA.items())[:4]), orient="row")


def _check_is_outline(file: File, lines: list[str], concepts: int) -> None:
    """Any text would pass for an outline, so other formats are told by their signs."""
    if re.match(r'\s*(\[\s*)?(\{\s*)?"[^"\n]*"\s*:', file.head):
        raise InputError(f"{file.name} is JSON. Save the taxonomy as Turtle, RDF/XML or a table.")
    if sum(bool(_CELLS.search(line)) for line in lines) > 0.8 * concepts:
        raise InputError(f"{file.name} needs a header row with id, label and parent_id.")


def _rank(line: re.Match[str]) -> tuple[int, ...]:
    """A line lies under the last one before it that has a lower rank."""
    if line["heading"]:
        return 0, len(line["heading"])
    return 1, len(line["indent"]), (line["number"] or "").count(".") if line["number"] else 99
