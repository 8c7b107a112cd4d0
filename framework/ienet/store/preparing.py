"""Parse, check and encode documents for import: on every core, once there is enough to repay starting the workers.

A worker is this module run as a program. multiprocessing would either fork a process that has the driver's threads,
or run the user's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from ienet.errors import IenetError
from ienet.files import Checker, Entry, Unparsed
from ienet.store.batches import batches
from ienet.store.candidate import Candidate

TEXT_BEFORE_WORKERS = 16 * 2**20
CHUNK_BYTES = 2 * 2**20
CHUNK_DOCUMENTS = 250
LARGEST_CHUNK_SENT = 8 * 2**20
"""A larger document is parsed here, so that memory holds one such at a time."""
MOST_WORKERS = 6
"""More would only wait for the one process that reads the files."""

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
        if size > TEXT_BEFORE_WORKERS and checker.population is None and (count := _worker_count()) > 1:
            yield from _in_workers(remaining, checker, count)


def _in_workers(found: Iterator[Entry | Unparsed], checker: Checker, count: int) -> Iterator[Prepared]:
    workers = _Workers(checker)
    waiting: deque[tuple[Chunk, Future[list[Prepared] | None] | None]] = deque()

    def oldest() -> list[Prepared]:
        chunk, future = waiting.popleft()
        return (future and future.result()) or [prepare(one, checker) for one in chunk]

    threads = ThreadPoolExecutor(count, "ienet-prepare")
    try:
        for chunk in batches(found, _size, CHUNK_BYTES, CHUNK_DOCUMENTS):
            is_sent = 0 < sum(map(_size, chunk)) <= LARGEST_CHUNK_SENT
            waiting.append((chunk, threads.submit(workers.prepare, chunk) if is_sent else None))
            while len(waiting) > (2 * count if is_sent else 0):
                yield from oldest()
        while waiting:
            yield from oldest()
    finally:
        threads.shutdown(cancel_futures=True)
        workers.close()


class _Workers:
    """One process for each thread that calls `prepare`."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def prepare(self, chunk: Chunk) -> list[Prepared] | None:
        """None if the worker could not do it. The caller then does, and meets any real fault itself."""
        thread = threading.get_ident()
        try:
            if thread not in self._processes:
                self._processes[thread] = _start_worker()
            process = self._processes[thread]
            assert process.stdin and process.stdout
            pickle.dump((chunk, self._checker), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            prepared: list[Prepared] = pickle.load(process.stdout)
        except Exception:
            # Half an answer may be left in the pipe, so this worker must never be read again.
            if thread in self._processes:
                _end(self._processes[thread])
            return None
        return prepared

    def close(self) -> None:
        for process in self._processes.values():
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    # A worker ends when its input closes, so it needs no signal from the terminal and never outlives this process.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,
        pipesize=2**20,
    )


def _worker_count() -> int:
    from ienet.scoring.threads import thread_count

    return min(thread_count(), MOST_WORKERS) if sys.executable else 1


def _size(found: Entry | Unparsed) -> int:
    return len(found.text) if isinstance(found, Unparsed) else 0


def _serve() -> None:
    """Answer until the input closes, which raises EOFError."""
    while True:
        chunk, checker = pickle.load(sys.stdin.buffer)
        pickle.dump([prepare(one, checker) for one in chunk], sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
