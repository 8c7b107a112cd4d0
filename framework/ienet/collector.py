"""Keeping Python's cycle collector away from bulk work that makes no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused(*, lasting: bool = False) -> Iterator[None]:
    """While structures or graphs pile up, the collector would only walk them again and again.

    What is `lasting` then joins the oldest generation at once, which spares it three walks on the way there.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Objects that the program itself has frozen must stay so.
        if lasting and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
