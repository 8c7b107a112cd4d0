"""Group a stream into lists of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], size: Callable[[Item], int], most_size: int, most_items: int
) -> Iterator[list[Item]]:
    """Each list ends with the item that brings it to either limit."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= most_size or len(batch) >= most_items:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def in_parts(items: Iterable[Item], count: int) -> Iterator[list[Item]]:
    """Lists of `count` items, and then the rest."""
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, count)), [])
