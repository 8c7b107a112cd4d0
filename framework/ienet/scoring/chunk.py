"""One side of a block: graphs that an algorithm prepares together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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


def cut_into_chunks(algorithm: Algorithm, representations: Sequence[Representation]) -> list[Chunk]:
    """The representations, grouped by coverage and cut into chunks, otherwise in the order given."""
    groups: defaultdict[Coverage, list[int]] = defaultdict(list)
    for index, representation in enumerate(representations):
        groups[representation.coverage].append(index)
    return [
        Chunk(algorithm, [representations[index] for index in run], np.array(run, dtype=np.intp))
        for group in groups.values()
        for run in _runs(group, representations, algorithm.block_size)
    ]


def _runs(group: list[int], representations: Sequence[Representation], most_graphs: int) -> Iterator[list[int]]:
    run: list[int] = []
    nodes = 0
    for index in group:
        run.append(index)
        nodes += len(representations[index].graph)
        if len(run) == most_graphs or nodes >= most_graphs * NODES_FOR_EACH_GRAPH:
            yield run
            run, nodes = [], 0
    if run:
        yield run
