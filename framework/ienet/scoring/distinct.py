"""Telling which of a stream of structures give a graph that has been seen before."""

from collections.abc import Hashable, Sequence

import numpy as np

from ienet.model import Graph
from ienet.scoring.representation import Representation
from ienet.scoring.sketch import Sketch, represent_all


class DistinctGraphs:
    """The graphs so far. Unless it `merges`, only those that are written in the same order count as one."""

    def __init__(self, *, merges: bool) -> None:
        self.graphs: list[Representation] = []
        self._merges = merges
        self._sketch_numbers: dict[Hashable, int] = {}
        self._index_of_sketch: list[int] = []
        self._first_alike: dict[Hashable, int] = {}
        self._keyed: set[int] = set()
        self._by_key: dict[str, int] = {}

    def add(self, sketches: Sequence[Sketch]) -> list[int]:
        """The index of each one's graph."""
        numbers, unseen = [], []
        for sketch in sketches:
            known = len(self._sketch_numbers)
            numbers.append(self._sketch_numbers.setdefault(sketch.as_written(), known))
            if numbers[-1] == known:
                unseen.append(sketch)
        self._index_of_sketch += map(self._index, represent_all(unseen))
        return [self._index_of_sketch[number] for number in numbers]

    def _index(self, graph: Representation) -> int:
        index = len(self.graphs)
        # Canonical order is costly, and of use only once two graphs could be identical.
        if self._merges and (first := self._first_alike.setdefault(_likeness(graph.graph), index)) != index:
            if first not in self._keyed:
                self._keyed.add(first)
                self._by_key[self.graphs[first].canonical().key] = first
            graph = graph.canonical()
            index = self._by_key.setdefault(graph.key, index)
        if index == len(self.graphs):
            self.graphs.append(graph)
        return index


def _likeness(graph: Graph) -> Hashable:
    """Equal for identical graphs, in any order."""
    return len(graph), len(graph.edges), graph.volumes is None or hash(np.sort(graph.volumes).tobytes())
