"""From the files and folders that a user names to one batch."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bibclust.core.workers import for_workers, spread
from bibclust.errors import InputError, LimitError
from bibclust.files import File, files_in
from bibclust.files.signatures import is_ours
from bibclust.ingest.batch import Batch, FileReport, named_apart
from bibclust.ingest.readers.formats import read_file
from bibclust.ingest.readers.parsed import Parsed, batch_of, passed_over
from bibclust.ingest.readers.report import with_encoding
from bibclust.progress import announce

_STAGE = "Reading files"
# These often quote a table's headers or a BibTeX entry to cite, and would pass for exports.
_NOTES = re.compile(
    r"(?i)(^|/)(readme[^/]*|(licen[cs]e|citation)(\.(txt|cff))?|(?-i:CITATION)\.bib)$"
    r"|\.(md|py|r|rmd|ipynb|tex)$"
)


@dataclass(frozen=True)
class _Input:
    path: Path
    name: str
    is_named: bool  # by the user, as opposed to found in a folder


def read(paths: Sequence[Path]) -> Batch:
    """Read files and folders in any mix of formats, with a report for each file.

    A named file that cannot be read is an error. In a folder or archive it is passed over, and
    its report says why.
    """
    announce(_STAGE)
    inputs = _inputs(for_workers([Path(path) for path in paths]))
    files = [file for parsed in spread(_read_input, inputs, stage=_STAGE) for file in parsed]
    if not any(file.report.format for file in files):
        place = ", ".join(map(str, paths)) or "the input"
        raise _nothing_readable(place, [file.report for file in files])
    reports = named_apart(file.report for file in files)  # an archive may hold a name twice
    return batch_of([replace(f, report=report) for f, report in zip(files, reports, strict=True)])


def _inputs(paths: list[Path]) -> list[_Input]:
    """Each file once, in an order that does not depend on the order given."""
    found: dict[Path, _Input] = {}
    for path in sorted(paths, key=lambda path: (not path.is_dir(), path)):
        if path.is_dir():
            for file in _files_below(path):
                name = file.relative_to(path).as_posix()
                found.setdefault(Path(os.path.realpath(file)), _Input(file, name, False))
        else:
            found[Path(os.path.realpath(path))] = _Input(path, path.name, True)
    inputs = sorted(found.values(), key=lambda source: (source.name, source.path.absolute()))
    return _with_folders(inputs)


def _files_below(folder: Path) -> list[Path]:
    """Hidden folders and saved projects hold nothing that the user means to import."""
    files, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen or _is_project(Path(parent)):
            folders.clear()
            names = [] if real in seen else ["manifest.json"]  # stands for a project in the report
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [path for name in sorted(names) if (path := Path(parent, name)).is_file()]
    return files


def _is_project(folder: Path) -> bool:
    manifest = folder / "manifest.json"
    return (
        os.access(manifest, os.R_OK) and manifest.is_file() and b'"tables"' in manifest.read_bytes()
    )


def _with_folders(inputs: list[_Input]) -> list[_Input]:
    """Add parent folders to names that clash: every export is called savedrecs.txt."""
    while True:
        uses = Counter(source.name for source in inputs)
        longer = [_with_parent(source) if uses[source.name] > 1 else source for source in inputs]
        if longer == inputs:
            return inputs
        inputs = longer


def _with_parent(source: _Input) -> _Input:
    parts = source.path.absolute().parts[1:]
    return _Input(source.path, "/".join(parts[-source.name.count("/") - 2 :]), source.is_named)


def _read_input(source: _Input) -> list[Parsed]:
    parsed: list[Parsed] = []
    try:
        for file in files_in(source.path, source.name):
            try:
                if file.in_archive or not source.is_named:
                    _check_meant(file)
                for part in read_file(file):
                    parsed.append(replace(part, report=with_encoding(part.report, file)))
            except InputError as error:
                if not file.in_archive or isinstance(error, LimitError):
                    raise
                parsed.append(passed_over(file.name, str(error)))
    except InputError as error:
        if source.is_named:
            raise
        parsed.append(passed_over(source.name, str(error)))
    reports = [file.report for file in parsed]
    if source.is_named and not any(report.format for report in reports):
        raise _nothing_readable(source.name, reports)
    path = os.path.realpath(source.path)
    return [replace(file, report=replace(file.report, path=path)) for file in parsed]


def _check_meant(file: File) -> None:
    """Refuse what lies among exports, and might pass for one."""
    if _NOTES.search(file.name):
        raise InputError(f"{file.name} is a note. To import it, name it by itself.")
    if is_ours(file):
        raise InputError(
            f"{file.name} was written by bibclust. To import an export, name it by itself."
        )


def _nothing_readable(place: str, reports: Sequence[FileReport]) -> InputError:
    reasons = [problem.reason for report in reports[:3] for problem in report.problems]
    return InputError("\n".join([f"No bibliographic export was found in {place}.", *reasons]))
