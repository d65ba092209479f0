"""Writing a file whole or not at all."""

import errno
import io
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from bibclust.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """A stream to a draft, which takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _Draft(draft, "w") as file, io.BufferedWriter(file) as stream:
            yield stream
        draft.replace(path)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def cannot_write(path: Path, error: OSError) -> InputError:
    if error.errno in _NO_ROOM:
        return InputError(f"Cannot write {path}: the disk is full. Make room, and try again.")
    return InputError(
        f"Cannot write {path}: {error.strerror or error}. "
        "Close it if another program has it open, or name another place."
    )


class _Draft(io.FileIO):
    """Raises the system's own error at the end, whatever a library has turned it into."""

    fault: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.fault = error
            raise

    def fileno(self) -> int:
        raise io.UnsupportedOperation  # with it, polars would go around `write`

    def __exit__(self, *_: object) -> None:
        self.close()
        if self.fault:
            raise self.fault
