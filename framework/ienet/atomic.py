"""Write a file whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from ienet.errors import IenetError


@contextmanager
def replacing(path: str | PathLike[str], mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` once the block has succeeded, and is open to no one more.

    A pipe or device is written directly.
    """
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as file:
                yield file
            return
        target = Path(path).resolve()
        if target.exists():
            mode &= target.stat().st_mode
        draft = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise IenetError(f"cannot write {path}: {error.strerror}") from error
