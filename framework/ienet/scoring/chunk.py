"""One side of a block: graphs that an algorithm prepares together."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.errors import reason
from ienet.plugin import Algorithm
from ienet.scoring.representation import Coverage, LeftOut, Representation

Indices = NDArray[np.intp]

NODES_FOR_EACH_GRAPH = 48
"""A chunk of graphs larger than this holds fewer of them, which keeps blocks alike in time and memory."""


class Prepared(NamedTuple):
    """A chunk as the algorithm prepared it, less the graphs that it refused."""

    block: Any
    accepted: list[int]
    refusals: dict[int, str]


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


def cut_into_chunks(algorithm: Algorithm, representations: Iterable[Representation]) -> list[Chunk]:
    """The representations, grouped by coverage and cut into chunks, otherwise in the order given."""
    return list(stream_chunks(algorithm, representations))


def stream_chunks(
    algorithm: Algorithm, representations: Iterable[Representation], most_nodes: float = math.inf
) -> Iterator[Chunk]:
    """The same chunks, each as soon as it is full or has `most_nodes`."""
    most_nodes = min(most_nodes, algorithm.block_size * NODES_FOR_EACH_GRAPH)
    runs: defaultdict[Coverage, dict[int, Representation]] = defaultdict(dict)
    nodes: Counter[Coverage] = Counter()

    def cut(coverage: Coverage) -> Chunk:
        run = runs.pop(coverage)
        del nodes[coverage]
        return Chunk(algorithm, list(run.values()), np.array(list(run), dtype=np.intp))

    for index, representation in enumerate(representations):
        coverage = representation.coverage
        runs[coverage][index] = representation
        nodes[coverage] += len(representation.graph)
        if len(runs[coverage]) == algorithm.block_size or nodes[coverage] >= most_nodes:
            yield cut(coverage)
    yield from map(cut, list(runs))
