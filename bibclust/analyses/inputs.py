"""The user's files that a project was made from, which nothing may replace."""

from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path, PurePath

from bibclust.analyses.study import Study
from bibclust.core.paths import Location
from bibclust.errors import InputError

NOTE = "inputs"
"""The size of each input file, by its path; by its name alone and None in an older project."""


def noting_inputs(study: Study, paths: Iterable[Location | None]) -> Study:
    files = {Path(path).resolve() for path in paths if path}
    sizes = {str(file): file.stat().st_size for file in sorted(files) if file.is_file()}
    return study.changed({}, **{NOTE: study.snapshot.notes.get(NOTE, {}) | sizes})


def check_output(study: Study, output: Path) -> None:
    """Refuse an input file, also where it has been moved or copied along with the project."""
    if not output.is_file():
        return
    for text, size in study.snapshot.notes.get(NOTE, {}).items():
        path = Path(text)
        is_named_so = PurePath(text.replace("\\", "/")).name == output.name
        if path.is_absolute() and path.is_file():
            is_input = path.samefile(output) or (is_named_so and size == output.stat().st_size)
        else:
            is_input = is_named_so
        if is_input:
            raise InputError(
                f"{output} is one of the project's input files, and is left as it is. "
                "Choose another name."
            )


def free_name(name: str, taken: Container[str]) -> str:
    """What to call a mapping or comparison when one from another file takes its name."""
    names = (f"{name} (earlier{f' {number}' if number > 1 else ''})" for number in count(1))
    return next(free for free in names if free not in taken)
