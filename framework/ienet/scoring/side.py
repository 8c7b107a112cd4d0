"""The rows or the columns of a comparison: their distinct graphs, and the structures behind each."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ienet.batches import batches
from ienet.collector import collector_paused
from ienet.progress import Progress
from ienet.scoring.chunk import Chunk, Indices, stream_chunks
from ienet.scoring.representation import Coverage, Representation
from ienet.scoring.scorer import Scorer
from ienet.scoring.sketch import Sketch, represent_all
from ienet.structure import Structure

CHUNKS_FOR_EACH_THREAD = 4
FEWEST_NODES = 2000
"""Chunks smaller than this cost more in overhead than they gain by running side by side."""
NODES_AT_ONCE = 8000
STRUCTURES_AT_ONCE = 512


class Side:
    """Structures whose graphs are found while the first of them are already being scored."""

    def __init__(self, scorer: Scorer, structures: Sequence[Structure]) -> None:
        self._scorer, self._structures = scorer, structures
        self._sizes = [len(structure.model.elements) for structure in structures]
        self._by_sketch: dict[Hashable, int] = {}
        self._by_key: dict[str, int] = {}
        self._coverages: list[Coverage] = []
        self.ids = [structure.id for structure in structures]
        self.graph_of: Indices = np.zeros(len(structures), np.intp)
        """For each structure, the index of its graph."""
        self.first_of: Indices = np.zeros(len(structures), np.intp)
        """For each graph, the place of the first structure behind it."""
        self.most_distinct = len(structures)
        """Exact once all have been reduced."""

    def chunks(self, threads: int, progress: Progress) -> Iterator[Chunk]:
        """Reduce the structures, and hand over each chunk as it fills. A few large ones still occupy every thread."""
        share = sum(self._sizes) / (CHUNKS_FOR_EACH_THREAD * threads)
        most_nodes = max(FEWEST_NODES, share) if threads > 1 else math.inf
        return stream_chunks(self._scorer.algorithm, self._representations(progress), most_nodes)

    def by_coverage(self) -> dict[Coverage, list[str]]:
        """The ids, grouped by what their models describe."""
        groups = defaultdict(list)
        for id, graph in zip(self.ids, self.graph_of.tolist(), strict=True):
            groups[self._coverages[graph]].append(id)
        return groups

    def _representations(self, progress: Progress) -> Iterator[Representation]:
        # Blocks of graphs of like size waste the least on padding. The largest come first, to finish evenly.
        places = sorted(range(len(self.ids)), key=self._sizes.__getitem__, reverse=True)
        done = 0
        for batch in batches(places, self._sizes.__getitem__, NODES_AT_ONCE, STRUCTURES_AT_ONCE):
            new = self._take_in(batch)
            done += len(batch)
            self.most_distinct -= len(batch) - len(new)
            progress("reducing", done, len(places))
            yield from new

    @collector_paused(lasting=True)
    def _take_in(self, places: list[int]) -> list[Representation]:
        """Give these structures their graphs, and return those that are new."""
        sketches = [self._scorer.sketch(self._structures[place]) for place in places]
        written = list(map(Sketch.as_written, sketches))
        unseen: dict[Hashable, int] = {}
        for at, key in enumerate(written):
            if key not in self._by_sketch:
                unseen.setdefault(key, at)
        new = []
        for (key, at), found in zip(
            unseen.items(), represent_all([sketches[at] for at in unseen.values()]), strict=True
        ):
            graph = count = len(self._coverages)
            if self._scorer.algorithm.merge_identical:
                found = found.canonical()
                graph = self._by_key.setdefault(found.key, count)
            self._by_sketch[key] = graph
            if graph == count:
                self.first_of[graph] = places[at]
                self._coverages.append(found.coverage)
                new.append(found)
        self.graph_of[places] = [self._by_sketch[key] for key in written]
        return new
