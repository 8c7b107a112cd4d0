"""Parse, check and encode documents for import: on every core, once there is enough to repay starting the workers."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial

from ienet.errors import IenetError
from ienet.files import Checker, Entry, Unparsed
from ienet.store.batches import batches
from ienet.store.candidate import Candidate
from ienet.store.workers import in_workers, worker_count

TEXT_BEFORE_WORKERS = 16 * 2**20
CHUNK_BYTES = 2 * 2**20
CHUNK_DOCUMENTS = 250
LARGEST_CHUNK_SENT = 8 * 2**20
"""A larger document is parsed here, so that memory holds one such at a time."""

Chunk = list[Entry | Unparsed]
Prepared = tuple[Entry, Candidate | None]


def prepare(found: Entry | Unparsed, checker: Checker) -> Prepared:
    """The entry, and its document as bytes, which take a tenth of the memory."""
    entry = found.entry(checker) if isinstance(found, Unparsed) else found
    if entry.document is None or entry.problems:
        return entry, None
    try:
        candidate = Candidate.of(entry.document, reference=checker.outline, undated=entry.undated)
    except IenetError as error:
        return entry._replace(document=None, problems=(str(error),)), None
    return entry._replace(document={}), candidate


def prepare_all(found: Iterable[Entry | Unparsed], checker: Checker) -> Generator[Prepared, None, None]:
    """`prepare` for each, in order."""
    remaining, size = iter(found), 0
    for one in remaining:
        yield prepare(one, checker)
        size += _size(one)
        # Documents that are moved to one population are checked against each other, so they need one checker.
        if size > TEXT_BEFORE_WORKERS and checker.population is None and (count := worker_count()) > 1:
            chunks = batches(remaining, _size, CHUNK_BYTES, CHUNK_DOCUMENTS)
            with closing(in_workers(partial(_prepare_chunk, checker), chunks, count, _is_sent)) as results:
                for prepared in results:
                    yield from prepared


def _prepare_chunk(checker: Checker, chunk: Chunk) -> list[Prepared]:
    return [prepare(one, checker) for one in chunk]


def _is_sent(chunk: Chunk) -> bool:
    return 0 < sum(map(_size, chunk)) <= LARGEST_CHUNK_SENT


def _size(found: Entry | Unparsed) -> int:
    return len(found.text) if isinstance(found, Unparsed) else 0
