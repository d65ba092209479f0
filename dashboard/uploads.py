"""Uploaded files. They are kept only until they have been read into a project."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from werkzeug.datastructures import FileStorage

from bibclust.dashboard.workspace import safe_name

LIMIT = 2 * 10**9
LIMIT_TEXT = "2 GB"
MOST_FILES = 5000


def keep(uploads: Iterable[FileStorage], folder: Path) -> list[Path]:
    """Write the files into `folder`, whatever paths their names hold."""
    paths: list[Path] = []
    for upload in uploads:
        if upload.filename:
            # Every Web of Science export is called savedrecs.txt.
            name = safe_name(upload.filename)
            places = (folder / (f"{n} {name}" if n > 1 else name) for n in count(1))
            paths.append(next(path for path in places if not path.exists()))
            upload.save(paths[-1])
    return paths
