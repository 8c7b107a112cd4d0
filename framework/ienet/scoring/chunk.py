"""One side of a block: graphs that an algorithm prepares together."""

from collections import defaultdict
from collections.abc import Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.batches import batches
from ienet.errors import reason
from ienet.plugin import Algorithm, Floats
from ienet.scoring.representation import LeftOut, Representation

Indices = NDArray[np.intp]

NODES_FOR_EACH_GRAPH = 48
"""A chunk of graphs larger than this holds fewer of them, which keeps blocks alike in time and memory."""
FEWEST_NODES = 2000
"""Chunks smaller than this cost more in overhead than they gain by running side by side."""


class Prepared(NamedTuple):
    """A chunk as the algorithm prepared it, less the graphs that it refused."""

    block: Any
    accepted: list[int]
    refusals: dict[int, str]


class ProfileRows(NamedTuple):
    """The algorithm's profiles of some of a list's graphs."""

    indices: Indices
    rows: Floats


class Chunk:
    """Representations with one coverage. They are prepared once, however many blocks they are part of."""

    def __init__(self, algorithm: Algorithm, members: Sequence[Representation], indices: Indices) -> None:
        self.algorithm = algorithm
        self.members = members
        self.indices = indices
        """Each member's place in the list that the chunk was cut from."""
        self.coverage = members[0].coverage
        self._prepared: dict[LeftOut, Prepared] = {}
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker in another process prepares its own copy.
        return Chunk, (self.algorithm, self.members, self.indices)

    def prepared(self, left_out: LeftOut) -> Prepared:
        """The members, without those aspects, as the algorithm wants them."""
        with self._lock:
            if left_out not in self._prepared:
                self._prepared[left_out] = self._prepare(left_out)
            return self._prepared[left_out]

    def prepared_alone(self) -> Prepared:
        """The members as they are prepared for scoring against each other."""
        return self.prepared(self.coverage.left_out(self.coverage, self.algorithm.reads()))

    def profiles(self) -> ProfileRows | None:
        """The profiles of the members that were not refused, if the algorithm gives any."""
        block, accepted, _ = self.prepared_alone()
        rows = self.algorithm.profiles(block) if accepted else None
        return None if rows is None else ProfileRows(self.indices[accepted], rows)

    def _prepare(self, left_out: LeftOut) -> Prepared:
        graphs = [member.graph_without(left_out) for member in self.members]
        try:
            return Prepared(self.algorithm.prepare_block(graphs), list(range(len(graphs))), {})
        except Exception:
            refusals = {}
        for place, graph in enumerate(graphs):
            try:
                self.algorithm.prepare_block([graph])
            except Exception as error:
                refusals[place] = reason(error)
        accepted = [place for place in range(len(graphs)) if place not in refusals]
        block = self.algorithm.prepare_block([graphs[place] for place in accepted]) if accepted else None
        return Prepared(block, accepted, refusals)


def cut_into_chunks(algorithm: Algorithm, representations: Sequence[Representation], fewest: int = 1) -> list[Chunk]:
    """The representations, grouped by coverage and cut into chunks, otherwise in the order given.

    A few large graphs are cut into about the `fewest` chunks, so that they can still occupy every thread.
    """
    sizes = [len(representation.graph.labels) for representation in representations]
    most_nodes = min(algorithm.block_size * NODES_FOR_EACH_GRAPH, max(FEWEST_NODES, sum(sizes) // fewest))
    groups = defaultdict(list)
    for index, representation in enumerate(representations):
        groups[representation.coverage].append(index)
    return [
        Chunk(algorithm, [representations[index] for index in run], np.array(run, dtype=np.intp))
        for group in groups.values()
        for run in batches(group, sizes.__getitem__, most_nodes, algorithm.block_size)
    ]
