"""Writing to the database while the next results are computed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self

from ienet.errors import IenetError
from ienet.store.lease import Lease

MOST_WAITING = 12


class Writer:
    """Runs writes in order on one thread, and only while the lease is held. After one fails, no later one runs."""

    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._thread = ThreadPoolExecutor(1, "ienet-write")
        self._waiting: deque[Future[None]] = deque()
        self._last: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.shutdown()

    def later(self, write: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Queue a write, first waiting if the queue is long. An earlier write that has failed raises here."""

        def run(before: Future[None] | None) -> None:
            if before:
                before.result()
            if not self._lease.held():
                raise IenetError("another process took over the network while this one was suspended")
            write(*arguments, **options)

        while len(self._waiting) >= MOST_WAITING or (self._waiting and self._waiting[0].done()):
            self._waiting.popleft().result()
        self._last = self._thread.submit(run, self._last)
        self._waiting.append(self._last)

    def now(self, write: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Write, after all that is queued."""
        self.later(write, *arguments, **options)
        self.finish()

    def finish(self) -> None:
        """Wait for all that is queued."""
        while self._waiting:
            self._waiting.popleft().result()
