"""The rows or the columns of a comparison: their distinct graphs, and the structures behind each."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ienet.batches import batches
from ienet.collector import collector_paused
from ienet.model import Graph
from ienet.progress import Progress
from ienet.scoring.chunk import Chunk, Indices, chunks_as_they_fill
from ienet.scoring.representation import Coverage, Representation
from ienet.scoring.scorer import Scorer
from ienet.scoring.sketch import represent_all
from ienet.structure import Structure

NODES_AT_ONCE = 8000
CHUNKS_FOR_EACH_THREAD = 4
"""So that even a few large graphs occupy every thread."""


class Side:
    """Some structures, which are reduced as their `chunks` are taken."""

    def __init__(self, scorer: Scorer, structures: Sequence[Structure]) -> None:
        self._scorer, self._structures = scorer, structures
        self.ids = [structure.id for structure in structures]
        self.graphs: list[Representation] = []
        self.graph_of: Indices = np.zeros(len(structures), np.intp)
        """For each structure, the index of its graph."""
        self.first_of: Indices = np.zeros(len(structures), np.intp)
        """For each graph, the place of the first structure that gave it."""
        self.unreduced = len(structures)
        self._expected_nodes = 0.0
        self._by_sketch: dict[Hashable, int] = {}
        """The place of the first structure with each."""
        self._first_alike: dict[Hashable, int] = {}
        self._keyed: set[int] = set()
        self._by_key: dict[str, int] = {}

    def chunks(self, threads: int, progress: Progress) -> Iterator[Chunk]:
        """The distinct graphs. Reducing holds the GIL, so other threads are best given each chunk at once."""
        fewest = CHUNKS_FOR_EACH_THREAD * threads if threads > 1 else 1
        graphs = self._distinct_graphs(progress)
        return chunks_as_they_fill(self._scorer.algorithm, graphs, lambda: self._expected_nodes / fewest)

    @cached_property
    def by_coverage(self) -> dict[Coverage, list[str]]:
        """The ids, grouped by what their models describe."""
        coverages, groups = [graph.coverage for graph in self.graphs], defaultdict(list)
        for id, graph in zip(self.ids, self.graph_of.tolist(), strict=True):
            groups[coverages[graph]].append(id)
        return groups

    def _distinct_graphs(self, progress: Progress) -> Iterator[Representation]:
        # Blocks of graphs of like size waste the least on padding. The largest come first, to finish evenly.
        sizes = [len(structure.model.elements) for structure in self._structures]
        places = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
        nodes, elements, all_elements = 0, 0, sum(sizes)
        for batch in batches(places, sizes.__getitem__, NODES_AT_ONCE, NODES_AT_ONCE):
            new = self._reduce(batch)
            nodes += sum(len(one.graph.labels) for one in new)
            elements += sum(map(sizes.__getitem__, batch))
            self._expected_nodes = nodes * all_elements / elements
            self.unreduced -= len(batch)
            progress("reducing", len(places) - self.unreduced, len(places))
            yield from new

    @collector_paused(lasting=True)
    def _reduce(self, places: list[int]) -> list[Representation]:
        """Find the graph of each of these structures. Returns those that are new."""
        known = len(self.graphs)
        sketches = {place: self._scorer.sketch(self._structures[place]) for place in places}
        twins = [self._by_sketch.setdefault(sketch.as_written(), place) for place, sketch in sketches.items()]
        unseen = [place for place, twin in zip(places, twins, strict=True) if place == twin]
        self.graph_of[unseen] = list(map(self._index, unseen, represent_all([sketches[place] for place in unseen])))
        self.graph_of[places] = self.graph_of[twins]
        return self.graphs[known:]

    def _index(self, place: int, graph: Representation) -> int:
        """The index of the graph, which is added if it is new."""
        index, merges = len(self.graphs), self._scorer.algorithm.merge_identical
        # Canonical order is costly, and of use only once two graphs could be identical.
        if merges and (first := self._first_alike.setdefault(_likeness(graph.graph), index)) != index:
            if first not in self._keyed:
                self._keyed.add(first)
                self._by_key[self.graphs[first].canonical().key] = first
            graph = graph.canonical()
            index = self._by_key.setdefault(graph.key, index)
        if index == len(self.graphs):
            self.graphs.append(graph)
            self.first_of[index] = place
        return index


def _likeness(graph: Graph) -> Hashable:
    """Equal for identical graphs, in any order."""
    return len(graph), len(graph.edges), graph.volumes is None or hash(np.sort(graph.volumes).tobytes())
