"""Running blocks on this machine's cores."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import starmap

from threadpoolctl import threadpool_limits

from ienet.scoring.block import Block, Task, score_block
from ienet.workers import thread_count

BLOCKS_AHEAD = 4
"""How many blocks each thread may run ahead of the reader, which bounds memory."""


def score_on_threads(tasks: Iterable[Task], threads: int | None = None) -> Generator[Block, None, None]:
    """The block of each task, in order. Closing the generator drops the blocks not yet begun."""
    count = thread_count(threads)
    # The blocks are the parallel work; BLAS threads inside them would only compete.
    with threadpool_limits(1, user_api="blas"):
        if count == 1:
            yield from starmap(score_block, tasks)
            return
        pool = ThreadPoolExecutor(count, "ienet-block")
        running: deque[Future[Block]] = deque()
        try:
            for task in tasks:
                running.append(pool.submit(score_block, *task))
                if len(running) > BLOCKS_AHEAD * count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
