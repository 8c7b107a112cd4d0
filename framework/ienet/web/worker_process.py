"""The inside of a worker: runs the server's tasks one at a time, and ends when the server does."""

import os
import sys
import threading
import time
import traceback
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from ienet.database import Database
from ienet.errors import IenetError, reason
from ienet.store.store import Store
from ienet.web.workers import TICK_SECONDS, collect_garbage_seldom


class Reporter:
    """Passes progress on to the server, no more often than it can use."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._stage = ""
        self._next = 0.0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        with self._lock:
            if time.monotonic() >= self._next or stage != self._stage:
                self._stage, self._next = stage, time.monotonic() + TICK_SECONDS
                self._connection.send(("progress", (str(stage), int(done), None if total is None else int(total))))


def listen(connection: Connection, orders: SimpleQueue[Any]) -> None:
    """Even a server that is killed closes its end, so no task outlives it."""
    try:
        while True:
            orders.put(connection.recv())
    finally:
        os._exit(0)


def work(connection: Connection) -> None:
    """Answer each order with its result or its error."""
    orders: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=listen, args=[connection, orders], daemon=True).start()
    db: Database | None = None
    while True:
        settings, task, arguments = orders.get()
        try:
            if db is not None and db.settings != settings:
                db.close()
                db = None
            db = db or Database(Store(settings))
            connection.send(("result", task(db, Reporter(connection), *arguments)))
        except IenetError as error:
            connection.send(("error", error))
        except Exception as error:
            traceback.print_exc()
            connection.send(("error", IenetError(reason(error))))


if __name__ == "__main__":
    collect_garbage_seldom()
    work(Connection(int(sys.argv[1])))
