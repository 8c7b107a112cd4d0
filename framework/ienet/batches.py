"""Working through a stream in lists of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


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


def read_ahead(read: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Each item's result, with the next being read on a thread, as from a server, while the caller uses this one."""
    with ThreadPoolExecutor(1, "ienet-read") as reader:
        futures = (reader.submit(read, item) for item in items)
        current = next(futures, None)
        while current:
            following = next(futures, None)
            yield current.result()
            current = following
