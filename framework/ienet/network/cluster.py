"""Running blocks on a Dask cluster. Workers get graphs and the algorithm, and never a database client."""

import pickle
from collections import deque
from collections.abc import Generator, Iterable
from typing import Any

from ienet.errors import IenetError, reason
from ienet.progress import Progress
from ienet.scoring import Block, Chunk, Task, score_block

CONNECT_SECONDS = 10
POLL_SECONDS = 2
BLOCKS_AHEAD = 8
"""For each of the cluster's threads."""


def score_on_cluster(tasks: Iterable[Task], address: str, progress: Progress) -> Generator[Block, None, None]:
    """The block of each task, in order. The work of a worker that dies is done again by the others."""
    with _connect(address) as client:
        sent: dict[Chunk, Any] = {}
        running: deque[Any] = deque()
        threads = _threads(client)

        def next_block() -> Block:
            nonlocal threads
            while True:
                try:
                    block: Block = running[0].result(POLL_SECONDS)
                except Exception as error:
                    if running[0].status not in ("pending", "lost", "finished") or not isinstance(error, TimeoutError):
                        raise IenetError(f"the Dask cluster at {address} failed: {reason(error)}") from error
                else:
                    running.popleft()
                    return block
                if not (threads := _threads(client)):
                    progress("Waiting for Dask workers", 0, None)

        for count, (rows, columns, *floors) in enumerate(tasks, 1):
            for chunk in (rows, columns):
                if chunk not in sent:
                    # Scattered data would be lost with its worker. A task can be run again.
                    sent[chunk] = client.submit(_unpack, pickle.dumps(chunk), chunk.algorithm.version, pure=False)
            running.append(client.submit(score_block, sent[rows], sent[columns], *floors, pure=False, priority=-count))
            if count % 256 == 0:
                threads = _threads(client)
            while len(running) > BLOCKS_AHEAD * max(threads, 1):
                yield next_block()
        while running:
            yield next_block()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise IenetError('a scheduler needs Dask; install it with `pip install "dask[distributed]"`') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IenetError(f"cannot reach a Dask scheduler at {address}: {error}") from error


def _threads(client: Any) -> int:
    try:
        return sum(client.nthreads().values())
    except OSError as error:
        raise IenetError(f"lost the Dask scheduler: {error}") from error


def _unpack(data: bytes, version: str) -> Chunk:
    chunk: Chunk = pickle.loads(data)
    if chunk.algorithm.version != version:
        raise IenetError(f"a worker has version {chunk.algorithm.version} of {chunk.algorithm.name}, not {version}")
    return chunk
