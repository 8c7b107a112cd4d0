"""Slowing down the guessing of passwords."""

import math
import time
from collections import deque
from threading import Lock
from typing import NamedTuple

from werkzeug.exceptions import TooManyRequests

WINDOW_SECONDS = 300
MOST_FOR_ACCOUNT_AND_ADDRESS = 5
MOST_FOR_ADDRESS = 20
MOST_FOR_ACCOUNT = 50
"""More than one address can use up, so that nobody can lock a colleague out from one machine."""


class Attempt(NamedTuple):
    """One try at a password."""

    time: float
    address: str
    account: int


class Throttle:
    """An attempt counts from its start, so that many at once gain nothing, until it succeeds or grows old."""

    def __init__(self) -> None:
        self._attempts: deque[Attempt] = deque()
        self._lock = Lock()

    def begin(self, address: str, account: str) -> Attempt:
        """Count an attempt, or raise if there have been too many."""
        new = Attempt(time.monotonic(), address, hash(account.strip().casefold()))
        with self._lock:
            while self._attempts and self._attempts[0].time < new.time - WINDOW_SECONDS:
                self._attempts.popleft()
            here = [old for old in self._attempts if old.address == new.address]
            for earlier, most in (
                ([old for old in here if old.account == new.account], MOST_FOR_ACCOUNT_AND_ADDRESS),
                (here, MOST_FOR_ADDRESS),
                ([old for old in self._attempts if old.account == new.account], MOST_FOR_ACCOUNT),
            ):
                if len(earlier) >= most:
                    wait = math.ceil(earlier[0].time + WINDOW_SECONDS - new.time)
                    raise TooManyRequests(f"Too many wrong passwords. Try again in {wait} seconds.", retry_after=wait)
            self._attempts.append(new)
        return new

    def forgive(self, attempt: Attempt) -> None:
        """Forget the attempts on this account from this address, now that one has succeeded."""
        with self._lock:
            self._attempts = deque(old for old in self._attempts if old[1:] != attempt[1:])
