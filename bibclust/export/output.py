"""Writing a user's file whole or not at all."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bibclust.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """A stream to a draft, which takes the place of `path` if the block succeeds."""
    with replacing(path) as draft, draft.open("wb") as stream:
        yield stream


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Close it if another program has it open, or name another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
