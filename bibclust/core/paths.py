"""Files and folders as a caller of the Python interface may name them."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

Location = str | PathLike[str]


def as_paths(places: Location | Iterable[Location]) -> list[Path]:
    return [Path(places)] if isinstance(places, str | PathLike) else [Path(p) for p in places]
