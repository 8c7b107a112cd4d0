"""What one running server holds: its database, its token, its workers and its jobs."""

import secrets
import time
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from threading import BoundedSemaphore
from typing import Any, TypeVar, cast

from flask import current_app, request
from werkzeug.exceptions import ServiceUnavailable
from werkzeug.local import LocalProxy

from ienet.database import Database
from ienet.errors import IenetError
from ienet.structure import Structure
from ienet.web.jobs import Jobs
from ienet.web.tasks import load_libraries
from ienet.web.throttle import Throttle
from ienet.web.workers import Task, Workers

T = TypeVar("T")

STRUCTURES_KEPT = 16
SECONDS_FOR_A_REQUEST = 60.0
SECONDS_WHEN_ABANDONED = 3
"""Work that nobody waits for gets this long to finish, since starting another worker takes time too."""
COMPUTING_AT_ONCE = 3
MOST_WAITING = 24
"""Fewer than the server has threads, so that pages which compute nothing always get one."""


class Site:
    """Close it to stop its jobs, which then show as interrupted. `workers` that are given are left running."""

    def __init__(self, db: Database, *, with_token: bool = True, workers: Workers | None = None) -> None:
        self.db = db
        self.token = secrets.token_urlsafe(24) if with_token else None
        self.seconds = SECONDS_FOR_A_REQUEST
        self.throttle = Throttle()
        self._own_workers = None if workers else Workers()
        self._workers = cast(Workers, workers or self._own_workers)
        self.jobs = Jobs(db, self._workers)
        self._recent = lru_cache(STRUCTURES_KEPT)(lambda id, *content: db.get(id))
        self._tickets: set[bytes] = set()
        self._admitted = BoundedSemaphore(MOST_WAITING)
        self._computing = BoundedSemaphore(COMPUTING_AT_ONCE)

    def close(self) -> None:
        """Stop all work."""
        self.jobs.close()
        if self._own_workers:
            self._own_workers.close()

    def warm_up(self) -> None:
        """Have a worker load its libraries now, so that the first page to need one does not wait."""
        with suppress(IenetError):
            self._workers.run(self.db.settings, load_libraries)

    def structure(self, id: str, timestamp: int | None) -> Structure:
        """`Database.get`. A page asks for one model several times, so the latest few are kept."""
        if timestamp is not None:
            return self.db.get(id, timestamp)
        listing = self.db.entry(id)
        return self._recent(id, listing.digest, listing.protected)

    def issue_ticket(self) -> str:
        """A token that opens one session, once."""
        ticket = secrets.token_urlsafe(24)
        self._tickets.add(_hashed(ticket))
        return ticket

    def is_token(self, given: str) -> bool:
        """Whether this is the server's token, found in constant time."""
        return self.token is not None and secrets.compare_digest(_hashed(given), _hashed(self.token))

    def redeem_ticket(self, given: str) -> bool:
        """Whether this is an unused ticket. If so, it is used now."""
        try:
            self._tickets.remove(_hashed(given))
        except KeyError:
            return False
        return True

    def compute(self, task: Task[T], *arguments: Any) -> T:
        """Run a request's scoring in a worker, which is killed if it takes too long or the visitor leaves."""
        started, has_left = time.monotonic(), request.environ.get("waitress.client_disconnected", bool)

        def stop_if_abandoned(*progress: object) -> None:
            if time.monotonic() > started + SECONDS_WHEN_ABANDONED and has_left():
                raise busy

        busy = ServiceUnavailable("The server is busy with other comparisons. Try again shortly.", retry_after=5)
        if not self._admitted.acquire(blocking=False):
            raise busy
        try:
            if not self._computing.acquire(timeout=self.seconds):
                raise busy
            try:
                stop_if_abandoned()
                return self._workers.run(
                    self.db.settings, task, *arguments, seconds=self.seconds, progress=stop_if_abandoned
                )
            finally:
                self._computing.release()
        finally:
            self._admitted.release()


def _hashed(secret: str) -> bytes:
    return sha256(secret.encode(errors="replace")).digest()


site = cast(Site, LocalProxy(lambda: current_app.extensions["ienet"]))
"""The site that the current request came to."""
