"""Turn the driver's exceptions into one-line errors that show no password."""

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from bson.errors import BSONError
from pymongo.errors import BulkWriteError, ConnectionFailure, OperationFailure, PyMongoError

from ienet.errors import IenetError

Class = TypeVar("Class", bound=type)

UNAUTHORIZED = 13
AUTHENTICATION_FAILED = 18
NAMESPACE_NOT_FOUND = 26
NAMESPACE_EXISTS = 48
FAILED_VALIDATION = 121
DUPLICATE_KEY = 11000
OUT_OF_DISK_SPACE = 14031
MOST_CHARACTERS = 240
DISK_FULL = "the disk that holds MongoDB's data is full. Free some space and run this again; what was stored is safe"


class DatabaseError(IenetError):
    """MongoDB could not be reached, or refused an operation."""


@contextmanager
def readable() -> Iterator[None]:
    """Raise any error of the driver's as a DatabaseError."""
    try:
        yield
    except (PyMongoError, BSONError) as error:
        raise DatabaseError(describe(error)) from None
    except UnicodeEncodeError as error:
        raise IenetError(f"{error.object[:80]!r} is not valid Unicode text") from None


def readable_errors(cls: Class) -> Class:
    """Class decorator: the constructor and every public method, generators included, run under `readable`."""
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and (not name.startswith("_") or name in ("__init__", "__enter__", "__exit__")):
            setattr(cls, name, _guarded(member))
    return cls


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def generate(*arguments: Any, **options: Any) -> Any:
        with readable():
            return (yield from method(*arguments, **options))

    return generate if inspect.isgeneratorfunction(method) else readable()(method)


def describe(error: Exception) -> str:
    """What went wrong, and what to do about it."""
    code, detail = None, str(error)
    if isinstance(error, OperationFailure) and error.details:
        details = error.details
        if isinstance(error, BulkWriteError):
            details = (details["writeErrors"] or details["writeConcernErrors"])[0]
        code, detail = details.get("code"), details.get("errmsg", detail)
    # The driver appends its whole view of the cluster, and the server the whole command.
    detail = re.split(r" \(configured timeouts|, Timeout: |, full error| to execute command", detail)[0]
    detail = " ".join(detail.split())[:MOST_CHARACTERS]
    if code == OUT_OF_DISK_SPACE or re.search("No space left|available disk space", detail):
        return DISK_FULL
    if code == AUTHENTICATION_FAILED:
        return "MongoDB refused the user name or password. Check them, and the authentication database, in the URI"
    if code == UNAUTHORIZED:
        return f"MongoDB refused access ({detail}). The URI must name a user with the readWrite role on the database"
    if isinstance(error, ConnectionFailure):
        return f"cannot reach MongoDB ({detail}). Check that it is running and has disk space, then run this again"
    return f"MongoDB failed: {detail}"
