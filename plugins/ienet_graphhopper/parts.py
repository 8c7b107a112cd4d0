"""Keeping memory bounded: a table grows with the square of the diameter, so not all of them can be kept."""

from collections.abc import Callable, Iterator
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakSet

from ienet.plugin.kernel_stack import Indices

if TYPE_CHECKING:
    from ienet_graphhopper.table import Table

PART_ENTRIES = 2**23
"""80 MiB. A larger graph is a part by itself."""
KEPT_BYTES = 384 * 2**20


class Part:
    """Consecutive graphs of a block. Their table is kept if there is room, and else made again when needed."""

    def __init__(self, graphs: slice, make: Callable[[], "Table"]) -> None:
        self.graphs = graphs
        self._make = make
        self._kept: Table | None = None
        self._bytes = 0

    def table(self) -> "Table":
        """The table of these graphs."""
        if self._kept is not None:
            return self._kept
        table = self._make()
        self._bytes = sum(getattr(field, "nbytes", 0) for field in table)
        keepers, lock = _keepers()
        with lock:
            if self._bytes + sum(part._bytes for part in keepers) <= KEPT_BYTES:
                keepers.add(self)
                self._kept = table
        return table


def cut_into_parts(entries: Indices) -> Iterator[slice]:
    """Runs of graphs that have at most PART_ENTRIES together, given how many each has."""
    start, total = 0, 0
    for graph, count in enumerate(entries.tolist()):
        if total and total + count > PART_ENTRIES:
            yield slice(start, graph)
            start, total = graph, 0
        total += count
    yield slice(start, len(entries))


@cache
def _keepers() -> tuple[WeakSet[Part], Lock]:
    """The living parts that hold their tables. Memory belongs to the process, so all comparisons share the limit."""
    return WeakSet(), Lock()
