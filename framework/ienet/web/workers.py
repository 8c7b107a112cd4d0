"""Processes that do the heavy work.

A thread cannot be stopped in the middle of a compiled search, but a process can be killed, and the store survives
that. Processes also keep a build from competing with the pages for the interpreter.
"""

import gc
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Lock
from typing import Any, TypeVar

from ienet.errors import IenetError
from ienet.progress import Progress, silent
from ienet.store.settings import Settings

T = TypeVar("T")
Task = Callable[..., T]
"""A module's function. It is called with a Database, a Progress and then its arguments."""

TICK_SECONDS = 0.2
MOST_IDLE = 3


class TooSlow(IenetError):
    """A request needed more time than it may have."""


def collect_garbage_seldom() -> None:
    """For a process that only serves. Documents are many small objects with no cycles, which are walked in vain."""
    gc.freeze()
    gc.set_threshold(100_000)


class Workers:
    """Starts processes as they are needed, and keeps a few that have their libraries loaded."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self._lock = Lock()

    def run(
        self,
        settings: Settings,
        task: Task[T],
        *arguments: Any,
        seconds: float | None = None,
        progress: Progress = silent,
    ) -> T:
        """The task's result. `progress` is called several times a second, and raising from it kills the task."""
        worker = self._take()
        try:
            succeeded, outcome = worker.run((settings, task, arguments), seconds, progress)
        except BaseException:
            self._end(worker)
            raise
        with self._lock:
            if is_kept := len(self._idle) < MOST_IDLE:
                self._idle.append(worker)
        if not is_kept:
            self._end(worker)
        if not succeeded:
            raise outcome
        result: T = outcome
        return result

    def close(self) -> None:
        """Kill every process."""
        with self._lock:
            for worker in self._all:
                worker.kill()
            for worker in self._idle:
                worker.connection.close()
            self._idle.clear()

    def _take(self) -> "_Worker":
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).process.poll() is None:
                    return worker
                self._all.discard(worker)
            self._all.add(worker := _Worker())
            return worker

    def _end(self, worker: "_Worker") -> None:
        worker.kill()
        worker.connection.close()
        with self._lock:
            self._all.discard(worker)


class _Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # multiprocessing would run the caller's script again. -P keeps the current folder's files from being
            # imported, and a session of its own keeps Ctrl-C from the worker.
            command = [sys.executable, "-P", "-m", "ienet.web.worker_process", str(theirs.fileno())]
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()], start_new_session=True
            )
        self.connection = Connection(ours.detach())

    def run(self, order: object, seconds: float | None, progress: Progress) -> tuple[bool, Any]:
        started = reported = time.monotonic()
        latest: tuple[str, int, int | None] = ("Starting", 0, None)
        try:
            self.connection.send(order)
            while seconds is None or time.monotonic() - started < seconds:
                if self.connection.poll(TICK_SECONDS):
                    kind, value = self.connection.recv()
                    if kind != "progress":
                        return kind == "result", value
                    latest = value
                if time.monotonic() - reported >= TICK_SECONDS:
                    reported = time.monotonic()
                    progress(*latest)
        except (EOFError, OSError):
            raise IenetError("the process that did this work ended suddenly; it may have run out of memory") from None
        raise TooSlow(
            f"this was stopped after {seconds:g} s, the most that a page may take. Choose fewer structures, a faster "
            "algorithm or a smaller budget, or build a network"
        )

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
