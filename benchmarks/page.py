"""Renewing the tables of docs/benchmarks.md from what the benchmarks print.

A table on the page belongs to the benchmark that was last named above it, as `benchmarks.NAME`.
It may show only some of the rows and columns of the printed one.
"""

import re

_TABLE = r"(?:^\|.*\n)+"
_NAME_OR_TABLE = re.compile(rf"`benchmarks\.(\w+)|{_TABLE}", re.MULTILINE)


def renewed(page, name, output):
    """The page with a benchmark's figures renewed, and the headers of tables left stale."""
    printed = [_rows(table) for table in re.findall(_TABLE, output, re.MULTILINE)]
    owner, stale = None, []

    def fresh(found):
        nonlocal owner
        owner = found[1] or owner
        if found[1] or owner != name:
            return found[0]
        shown = _rows(found[0])
        rows = next(filter(None, (_excerpt(table, shown) for table in printed)), None)
        if rows is None:
            stale.append(" | ".join(shown[0]))
        return "".join(f"| {' | '.join(row)} |\n" for row in rows or shown)

    return _NAME_OR_TABLE.sub(fresh, page), stale


def _rows(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def _excerpt(printed, shown):
    """The rows and columns of `printed` that are `shown`, or None if it lacks any.

    A row is known by as many of its first cells as it takes to tell the printed rows apart.
    """
    if not set(shown[0]) <= set(printed[0]):
        return None
    rows = [[row[printed[0].index(column)] for column in shown[0]] for row in printed]
    for length in range(1, len(shown[0]) + 1):
        by_start = {tuple(row[:length]): row for row in rows}
        if len(by_start) == len(rows):
            break
    found = [by_start.get(tuple(row[:length])) for row in shown]
    return found if all(found) else None
