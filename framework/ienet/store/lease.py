"""A lock between processes on any machine, which a killed holder does not keep."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self

from pymongo import WriteConcern
from pymongo.collection import Collection
from pymongo.errors import DuplicateKeyError, PyMongoError

from ienet.store.failures import readable_errors

LEASE_SECONDS = 20
POLL_SECONDS = 0.01
LONGEST_POLL_SECONDS = 0.1


@readable_errors
class Lease:
    """Hold the named lock for a ``with`` block, waiting for as long as a living process has it. Not re-entrant.

    The holder renews it in the background. It lapses LEASE_SECONDS after the last renewal, by the server's clock,
    or at once if the holder was a process of this machine that has ended. `waiting` is called now and then during
    a wait, and may give it up by raising.
    """

    def __init__(
        self, locks: Collection[dict[str, Any]], name: str, waiting: Callable[[], None] = lambda: None
    ) -> None:
        self._locks = locks
        # A renewal that a crash undoes only brings the lapse forward, so it need not wait for the disk.
        self._renewals = locks.with_options(write_concern=WriteConcern(**locks.write_concern.document | {"j": False}))
        self._name = name
        self._waiting = waiting
        self._mine = {"_id": name, "token": uuid.uuid4().hex}
        self._holder = {"token": self._mine["token"], "machine": _this_machine(), "pid": os.getpid()}
        self._released = threading.Event()

    def __enter__(self) -> Self:
        self._released = threading.Event()
        threading.Thread(target=self._keep, args=[self._released], name=self._mine["token"], daemon=True).start()
        try:
            self._acquire()
        except BaseException:
            self._released.set()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._released.set()
        # With the server gone the lease lapses, and the error that matters is the block's own.
        with suppress(PyMongoError):
            self._locks.delete_one(self._mine)

    def held(self) -> bool:
        """Whether the lock is still ours. It is lost if this process was suspended for a whole lease."""
        return self._renewals.update_one(self._mine, self._renewal()).matched_count == 1

    def _acquire(self) -> None:
        lapsed = {"_id": self._name, "$expr": {"$lt": ["$until", "$$NOW"]}}
        pause = POLL_SECONDS
        while not self._claim():
            holder = self._locks.find_one({"_id": self._name})
            if holder and has_ended(holder):
                self._locks.delete_one({"_id": self._name, "token": holder["token"]})
            elif holder and not self._locks.delete_one(lapsed).deleted_count:
                self._waiting()
                time.sleep(pause)
                pause = min(pause * 1.2, LONGEST_POLL_SECONDS)

    def _claim(self) -> bool:
        try:
            self._locks.update_one(self._mine, self._renewal(), upsert=True)
        except DuplicateKeyError:
            return False
        return True

    def _renewal(self) -> list[dict[str, Any]]:
        holder = {field: {"$literal": value} for field, value in self._holder.items()}
        return [{"$set": {**holder, "until": {"$add": ["$$NOW", LEASE_SECONDS * 1000]}}}]

    def _keep(self, released: threading.Event) -> None:
        while not released.wait(LEASE_SECONDS / 5):
            with suppress(PyMongoError):
                self._renewals.update_one(self._mine, self._renewal())


def _this_machine() -> str:
    """Equal for two processes only if they see the same process ids, which containers on one host do not."""
    try:
        with open("/proc/sys/kernel/random/boot_id") as boot:
            return f"{boot.read().strip()} {os.readlink('/proc/self/ns/pid')}"
    except OSError:
        return socket.gethostname()


def has_ended(holder: Mapping[str, Any]) -> bool:
    """Whether the holder of this lease document is known to be gone."""
    if os.name != "posix" or holder["machine"] != _this_machine():
        return False
    if holder["pid"] == os.getpid():
        return all(thread.name != holder["token"] for thread in threading.enumerate())
    try:
        os.kill(holder["pid"], 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
