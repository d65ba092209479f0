"""Uploaded files. They are kept only until they have been read into a project."""

from collections.abc import Iterable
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
            path = folder / safe_name(upload.filename)
            if path.exists():  # every Web of Science export is called savedrecs.txt
                path = folder / f"{len(paths) + 1} {path.name}"
            upload.save(path)
            paths.append(path)
    return paths
