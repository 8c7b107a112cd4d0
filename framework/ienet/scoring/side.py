"""The rows or the columns of a comparison: their distinct graphs, and the structures behind each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ienet.batches import batches
from ienet.collector import collector_paused
from ienet.progress import Progress
from ienet.scoring.chunk import Chunk, Indices, chunks_as_they_fill
from ienet.scoring.distinct import DistinctGraphs
from ienet.scoring.representation import Coverage, Representation
from ienet.scoring.scorer import Scorer
from ienet.structure import Structure

NODES_AT_ONCE = 8000
CHUNKS_FOR_EACH_THREAD = 4
"""So that even a few large graphs occupy every thread."""


class Side:
    """Some structures, which are reduced as their `chunks` are taken."""

    def __init__(self, scorer: Scorer, structures: Sequence[Structure]) -> None:
        self._scorer, self._structures = scorer, structures
        self.ids = [structure.id for structure in structures]
        self.graph_count = 0
        self.graph_of: Indices = np.zeros(len(structures), np.intp)
        """For each structure, the index of its graph."""
        self.first_of: Indices = np.zeros(len(structures), np.intp)
        """For each graph, the place of the first structure that gave it."""
        self.unreduced = len(structures)
        self.by_coverage: defaultdict[Coverage, list[str]] = defaultdict(list)
        """Once all are reduced: the ids, grouped by what their models describe."""
        self._expected_nodes = 0.0

    def chunks(self, threads: int, progress: Progress) -> Iterator[Chunk]:
        """The distinct graphs. Reducing holds the GIL, so other threads are best given each chunk at once."""
        fewest = CHUNKS_FOR_EACH_THREAD * threads if threads > 1 else 1
        graphs = self._distinct_graphs(progress)
        return chunks_as_they_fill(self._scorer.algorithm, graphs, lambda: self._expected_nodes / fewest)

    def _distinct_graphs(self, progress: Progress) -> Iterator[Representation]:
        # Blocks of graphs of like size waste the least on padding. The largest come first, to finish evenly.
        sizes = [len(structure.model.elements) for structure in self._structures]
        places = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
        nodes, elements, all_elements = 0, 0, sum(sizes)
        # It is let go while the blocks are still being scored, as that too holds the GIL.
        distinct = DistinctGraphs(merges=self._scorer.algorithm.merge_identical)
        for batch in batches(places, sizes.__getitem__, NODES_AT_ONCE, NODES_AT_ONCE):
            new = self._reduce(batch, distinct)
            nodes += sum(len(one.graph.labels) for one in new)
            elements += sum(map(sizes.__getitem__, batch))
            self._expected_nodes = nodes * all_elements / elements
            self.unreduced -= len(batch)
            progress("reducing", len(places) - self.unreduced, len(places))
            yield from new
        coverages = [graph.coverage for graph in distinct.graphs]
        for id, graph in zip(self.ids, self.graph_of.tolist(), strict=True):
            self.by_coverage[coverages[graph]].append(id)

    @collector_paused(lasting=True)
    def _reduce(self, places: list[int], distinct: DistinctGraphs) -> list[Representation]:
        """Find the graph of each of these structures. Returns those that are new."""
        self.graph_of[places] = distinct.add([self._scorer.sketch(self._structures[place]) for place in places])
        indices, firsts = np.unique(self.graph_of[places], return_index=True)
        known, self.graph_count = self.graph_count, len(distinct.graphs)
        self.first_of[known : self.graph_count] = np.take(places, firsts[indices >= known])
        return distinct.graphs[known:]
