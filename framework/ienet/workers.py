"""Using every core for work that holds the interpreter's lock, by sending chunks of it to other processes.

A worker is this module run as a program. multiprocessing would either fork a process that has the driver's threads,
or run the user's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from ienet.errors import UsageError

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

MOST_WORKERS = 6
"""More would only wait for the one process that feeds them."""


def thread_count(threads: int | None = None) -> int:
    """The given number, else IENET_THREADS, else the number of cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    chosen = str(os.environ.get("IENET_THREADS") or cores if threads is None else threads)
    if not chosen.isdecimal() or int(chosen) < 1:
        raise UsageError(f"the number of threads must be a whole number, at least 1, not {chosen!r}")
    return int(chosen)


def worker_count(threads: int | None = None) -> int:
    """How many workers to use: the given number, else IENET_THREADS, else one for each core."""
    return min(thread_count(threads), MOST_WORKERS) if sys.executable else 1


def in_workers(
    job: Callable[[Chunk], Result],
    chunks: Iterable[Chunk],
    count: int,
    is_sent: Callable[[Chunk], bool] = lambda _: True,
) -> Generator[Result, None, None]:
    """The job's result for each chunk, in order. Closing the generator ends the workers.

    A chunk that a worker cannot do, for any reason, is done in this process, which then meets any real fault itself.
    So is one for which `is_sent` is false, with no other chunk waiting in memory.
    """
    if count < 2:
        yield from map(job, chunks)
        return
    workers, threads = _Workers(), ThreadPoolExecutor(count, "ienet-worker")
    waiting: deque[tuple[Chunk, Future[tuple[Result] | None] | None]] = deque()

    def oldest() -> Result:
        chunk, future = waiting.popleft()
        answer = future.result() if future else None
        return answer[0] if answer else job(chunk)

    try:
        for chunk in chunks:
            future = threads.submit(workers.run, job, chunk) if is_sent(chunk) else None
            waiting.append((chunk, future))
            while len(waiting) > (2 * count if future else 0):
                yield oldest()
        while waiting:
            yield oldest()
    finally:
        threads.shutdown(cancel_futures=True)
        workers.close()


class _Workers:
    """One process for each thread that calls `run`."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def run(self, job: Callable[[Chunk], Result], chunk: Chunk) -> tuple[Result] | None:
        thread = threading.get_ident()
        try:
            if thread not in self._processes:
                self._processes[thread] = _start()
            process = self._processes[thread]
            assert process.stdin and process.stdout
            pickle.dump((job, chunk), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            return (pickle.load(process.stdout),)
        except Exception:
            # Half an answer may be left in the pipe, so this worker must never be read again.
            if thread in self._processes:
                _end(self._processes[thread])
            return None

    def close(self) -> None:
        for process in self._processes.values():
            _end(process)


def _start() -> subprocess.Popen[bytes]:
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


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _serve() -> None:
    """Answer until the input closes, which raises EOFError."""
    with open(os.dup(sys.stdout.fileno()), "wb") as answers:
        # What a job prints must not be taken for its answer.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        while True:
            request: tuple[Callable[[Any], Any], Any] = pickle.load(sys.stdin.buffer)
            pickle.dump(request[0](request[1]), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()


if __name__ == "__main__":
    _serve()
