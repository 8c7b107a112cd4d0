"""Running blocks on this machine's cores."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from ienet.errors import UsageError
from ienet.scoring.block import Block, score_block
from ienet.scoring.chunk import Chunk

BLOCKS_AHEAD = 4
"""How many blocks each thread may run ahead of the reader, which bounds memory."""


def thread_count(threads: int | None = None) -> int:
    """The given number, else IENET_THREADS, else the number of cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    chosen = str(os.environ.get("IENET_THREADS") or cores if threads is None else threads)
    if not chosen.isdecimal() or int(chosen) < 1:
        raise UsageError(f"the number of threads must be a whole number, at least 1, not {chosen!r}")
    return int(chosen)


def score_on_threads(pairs: Iterable[tuple[Chunk, Chunk]], threads: int | None = None) -> Generator[Block, None, None]:
    """The block of each pair of chunks, in order. Closing the generator drops the blocks not yet begun."""
    count = thread_count(threads)
    # The blocks are the parallel work; BLAS threads inside them would only compete.
    with threadpool_limits(1, user_api="blas"):
        if count == 1:
            yield from (score_block(rows, columns) for rows, columns in pairs)
            return
        pool = ThreadPoolExecutor(count, "ienet-block")
        running: deque[Future[Block]] = deque()
        try:
            for rows, columns in pairs:
                running.append(pool.submit(score_block, rows, columns))
                if len(running) > BLOCKS_AHEAD * count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
