"""Parse, check and digest documents: on every core, once there is enough to repay starting the workers."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TypeVar

from ienet.batches import batches
from ienet.collector import collector_paused
from ienet.files.checking import Checker, Unparsed
from ienet.files.report import Entry
from ienet.workers import in_workers, worker_count

T = TypeVar("T")
Found = Entry | Unparsed
Digest = Callable[[Iterable[Entry]], Iterable[T]]
"""A module's function that keeps what is wanted of each entry. Parsed documents are too slow to send, and too large."""

TEXT_BEFORE_WORKERS = 8 * 2**20
CHUNK_BYTES = 2 * 2**20
CHUNK_DOCUMENTS = 250
LARGEST_CHUNK_SENT = 8 * 2**20
"""A larger document is parsed here, so that memory holds one such at a time."""


def digest_all(found: Iterable[Found], checker: Checker, digest: Digest[T]) -> Generator[T, None, None]:
    """What `digest` makes of the checked entries, in order."""
    remaining, count = iter(found), worker_count()
    # Documents that are moved to one population are checked against each other, so they need one checker.
    if count > 1 and checker.population is None:
        yield from digest(map(checker.checked, _first(remaining)))
        chunks = batches(remaining, _size, CHUNK_BYTES, CHUNK_DOCUMENTS)
        with closing(in_workers(partial(_digest_chunk, checker, digest), chunks, count, _is_sent)) as results:
            for result in results:
                yield from result
    else:
        yield from digest(map(checker.checked, remaining))


def _first(found: Iterator[Found]) -> Iterator[Found]:
    """As much as is read in the time that workers take to start."""
    size = 0
    for one in found:
        yield one
        size += len(one.text) if isinstance(one, Unparsed) else 0
        if size > TEXT_BEFORE_WORKERS:
            return


@collector_paused()
def _digest_chunk(checker: Checker, digest: Digest[T], chunk: list[Found]) -> list[T]:
    return list(digest(map(checker.checked, chunk)))


def _is_sent(chunk: list[Found]) -> bool:
    return 0 < sum(map(_size, chunk)) <= LARGEST_CHUNK_SENT


def _size(found: Found) -> int:
    """A document that a reader plugin has parsed counts as too large to send."""
    if isinstance(found, Unparsed):
        return len(found.text)
    return 0 if found.document is None else LARGEST_CHUNK_SENT + 1
