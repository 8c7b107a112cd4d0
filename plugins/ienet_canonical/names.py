"""Names for the elements and relationships that rules add."""

from collections.abc import Iterator
from itertools import count

LONGEST_NAME = 64
"""The PBSHM Schema's limit."""


def unused_names(stem: str, taken: set[str], first: int = 1) -> Iterator[str]:
    """``stem-1``, ``stem-2`` and so on, cut to fit. It skips the names in `taken`, and adds its own."""
    for number in count(first):
        suffix = f"-{number}"
        name = stem[: LONGEST_NAME - len(suffix)] + suffix
        if name not in taken:
            taken.add(name)
            yield name
