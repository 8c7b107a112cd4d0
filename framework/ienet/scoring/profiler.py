"""Giving every chunk of a network its profiles by the same pivots, on any thread or in any process."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from ienet.model import Graph
from ienet.plugin import Algorithm, Floats
from ienet.scoring.representation import LeftOut


class Profiler:
    """Two profiles bound a score only if they were made with the same pivots, in the same order."""

    def __init__(self, algorithm: Algorithm, pivots: Sequence[Graph] = ()) -> None:
        self._algorithm, self._pivots = algorithm, pivots
        self._made: dict[LeftOut, Callable[[Any], Floats | None]] = {}
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Profiler, (self._algorithm, self._pivots)

    def profiles(self, block: Any, left_out: LeftOut) -> Floats | None:
        """The profiles of a block that was prepared without these aspects, if it has any."""
        if not self._pivots:
            return self._algorithm.profiles(block)
        try:
            with self._lock:
                if left_out not in self._made:
                    pivots = self._algorithm.prepare_block([graph.without(left_out) for graph in self._pivots])
                    self._made[left_out] = self._algorithm.profiler(pivots)
            return self._made[left_out](block)
        except Exception:
            # A pair may fail. These graphs are then scored against every other, which records it.
            return None
