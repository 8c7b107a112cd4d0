"""Writing to the database while the next results are computed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Self

from ienet.errors import IenetError
from ienet.store.lease import Lease

MOST_WAITING = 12
THREADS = 2
"""One encodes while the server stores what the other has sent."""


class Writer:
    """Runs writes in the background, and only while the lease is held. After one fails, none that follows it runs."""

    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._threads = ThreadPoolExecutor(THREADS, "ienet-write")
        self._waiting: deque[Future[None]] = deque()
        self._last_in_order: list[Future[None]] = []
        self._since: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._threads.shutdown()

    def later(self, write: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Queue a write, to follow all that are queued. An earlier write that has failed raises here."""
        job = partial(write, *arguments, **options)
        self._last_in_order, self._since = [self._queue(job, self._last_in_order + self._since)], []

    def alongside(self, write: Callable[..., object], *arguments: Any) -> None:
        """`later`, but it need not follow the others that are queued in this way."""
        self._since.append(self._queue(partial(write, *arguments), self._last_in_order))

    def now(self, write: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Write, after all that is queued."""
        self.later(write, *arguments, **options)
        self.finish()

    def finish(self) -> None:
        """Wait for all that is queued."""
        while self._waiting:
            self._waiting.popleft().result()

    def _queue(self, job: Callable[[], object], after: list[Future[None]]) -> Future[None]:
        def run() -> None:
            for earlier in after:
                earlier.result()
            if not self._lease.held():
                raise IenetError("another process took over the network while this one was suspended")
            job()

        while len(self._waiting) >= MOST_WAITING or (self._waiting and self._waiting[0].done()):
            self._waiting.popleft().result()
        self._waiting.append(self._threads.submit(run))
        return self._waiting[-1]
