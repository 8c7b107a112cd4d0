"""Finding the files behind the paths that a user gave."""

import io
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from stat import S_ISDIR, S_ISREG
from typing import IO, NamedTuple

from ienet.errors import UsageError
from ienet.files.report import Entry


class Upload(NamedTuple):
    """A file that is not on disk. Its name's suffix gives the format, and its stream must be able to seek."""

    name: str
    stream: IO[bytes]


Input = str | os.PathLike[str] | Upload | Iterable["Input"]


class File(NamedTuple):
    """A file on disk, in an archive or in memory."""

    path: str
    size: int
    modified: int
    """In nanoseconds."""
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    named: bool = False
    """Whether the user named it, so that it may not be passed over."""
    uploaded: bool = False

    @property
    def name(self) -> str:
        """The last part of the path."""
        return os.path.basename(self.path)


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that systems and editors leave behind."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name == "__MACOSX"


def printable(path: str) -> str:
    """A path that can be printed and stored whatever bytes it is made of."""
    return path if path.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in path)


def flatten(inputs: Iterable[Input]) -> Iterator[str | Upload]:
    """The paths and uploads in possibly nested lists of them."""
    for item in inputs:
        if isinstance(item, Upload):
            yield item
        elif isinstance(item, str | os.PathLike):
            yield os.path.expanduser(item)
        elif isinstance(item, Iterable) and not isinstance(item, bytes | dict | io.IOBase):
            yield from flatten(item)
        else:
            raise UsageError(f"expected a path or an Upload, not {type(item).__name__}")


def find(given: str | Upload) -> Iterator[File | Entry]:
    """The files behind one input, in name order, with an Entry for each that is hidden or cannot be reached."""
    if isinstance(given, Upload):
        size = given.stream.seek(0, os.SEEK_END)
        given.stream.seek(0)
        yield File(
            printable(given.name), size, time.time_ns(), lambda: nullcontext(given.stream), named=True, uploaded=True
        )
    else:
        yield from _walk(given, ())


def _walk(path: str, ancestors: tuple[tuple[int, int], ...]) -> Iterator[File | Entry]:
    try:
        status = os.stat(path)
        names = sorted(os.listdir(path)) if S_ISDIR(status.st_mode) else None
    except (OSError, ValueError) as error:
        yield Entry(printable(path), problems=(cause(error),))
        return
    identity = (status.st_dev, status.st_ino)
    if names is None and (S_ISREG(status.st_mode) or not ancestors):
        yield File(printable(path), status.st_size, status.st_mtime_ns, partial(_open, path), named=not ancestors)
    elif names is None:
        yield Entry(printable(path))
    elif identity not in ancestors:
        for name in names:
            inner = os.path.join(path, name)
            yield from [Entry(printable(inner))] if is_hidden(name) else _walk(inner, (*ancestors, identity))


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def cause(error: Exception) -> str:
    """Why a file cannot be read, without repeating its name."""
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return text[:1].lower() + text[1:]
