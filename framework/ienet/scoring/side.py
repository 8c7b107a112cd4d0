"""The rows or the columns of a comparison: their distinct graphs, and the structures behind each."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from ienet.batches import batches
from ienet.collector import collector_paused
from ienet.model import Graph
from ienet.progress import Progress
from ienet.scoring.chunk import Indices
from ienet.scoring.representation import Coverage, Representation
from ienet.scoring.scorer import Scorer
from ienet.scoring.sketch import Sketch, represent_all
from ienet.structure import Structure

NODES_AT_ONCE = 8000


class Side:
    """Some structures, reduced."""

    @collector_paused(lasting=True)
    def __init__(self, scorer: Scorer, structures: Sequence[Structure], progress: Progress) -> None:
        self.ids = [structure.id for structure in structures]
        self.graphs: list[Representation] = []
        self.graph_of: Indices = np.zeros(len(structures), np.intp)
        """For each structure, the index of its graph."""
        self._merges = scorer.algorithm.merge_identical
        self._numbers: dict[Hashable, int] = {}
        """Of the distinct sketches."""
        self._graph_of_sketch: list[int] = []
        self._first_alike: dict[Hashable, int] = {}
        self._in_order: set[int] = set()
        self._by_key: dict[str, int] = {}

        # Blocks of graphs of like size waste the least on padding. The largest come first, to finish evenly.
        sizes = [len(structure.model.elements) for structure in structures]
        places, done = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True), 0
        for batch in batches(places, sizes.__getitem__, NODES_AT_ONCE, NODES_AT_ONCE):
            self.graph_of[batch] = self._indices([scorer.sketch(structures[place]) for place in batch])
            done += len(batch)
            progress("reducing", done, len(places))
        self.first_of: Indices = np.unique(self.graph_of, return_index=True)[1]
        """For each graph, the place of the first structure behind it."""

    @cached_property
    def by_coverage(self) -> dict[Coverage, list[str]]:
        """The ids, grouped by what their models describe."""
        coverages, groups = [graph.coverage for graph in self.graphs], defaultdict(list)
        for id, graph in zip(self.ids, self.graph_of.tolist(), strict=True):
            groups[coverages[graph]].append(id)
        return groups

    def _indices(self, sketches: list[Sketch]) -> list[int]:
        """The index of each one's graph, which is added if it is new."""
        known = len(self._graph_of_sketch)
        numbers = [self._numbers.setdefault(sketch.as_written(), len(self._numbers)) for sketch in sketches]
        unseen = {number: sketch for number, sketch in zip(numbers, sketches, strict=True) if number >= known}
        self._graph_of_sketch += map(self._index, represent_all(list(unseen.values())))
        return [self._graph_of_sketch[number] for number in numbers]

    def _index(self, graph: Representation) -> int:
        index = len(self.graphs)
        # Canonical order is costly, and of use only once two graphs could be identical.
        if self._merges and (first := self._first_alike.setdefault(_likeness(graph.graph), index)) != index:
            if first not in self._in_order:
                self._in_order.add(first)
                self.graphs[first] = self.graphs[first].canonical()
                self._by_key[self.graphs[first].key] = first
            graph = graph.canonical()
            index = self._by_key.setdefault(graph.key, index)
        if index == len(self.graphs):
            self.graphs.append(graph)
        return index


def _likeness(graph: Graph) -> Hashable:
    """Equal for identical graphs, in any order."""
    return len(graph), len(graph.edges), graph.volumes is None or hash(np.sort(graph.volumes).tobytes())
