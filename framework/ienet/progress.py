"""How long jobs report their progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the stage, the amount done and the total (None if unknown). Raising from it cancels the job."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""
