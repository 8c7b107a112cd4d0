"""One side of a block: graphs that an algorithm prepares together."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product, tee
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.errors import reason
from ienet.plugin import Algorithm, Floats
from ienet.scoring.profiler import Profiler
from ienet.scoring.representation import Coverage, LeftOut, Representation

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

    def __init__(
        self,
        algorithm: Algorithm,
        members: Sequence[Representation],
        indices: Indices,
        profiler: Profiler | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.members = members
        self.indices = indices
        """Each member's place in the list that the chunk was cut from."""
        self.coverage = members[0].coverage
        self._profiler = profiler or Profiler(algorithm)
        self._profiles: list[ProfileRows | None] = []
        self._prepared: dict[LeftOut, Prepared] = {}
        self._lock = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker in another process prepares its own copy.
        return Chunk, (self.algorithm, self.members, self.indices, self._profiler)

    @property
    def left_out(self) -> LeftOut:
        """What the members lack even for scoring against each other."""
        return self.coverage.left_out(self.coverage, self.algorithm.reads())

    def prepared(self, left_out: LeftOut) -> Prepared:
        """The members, without those aspects, as the algorithm wants them."""
        with self._lock:
            if left_out not in self._prepared:
                self._prepared[left_out] = self._prepare(left_out)
            return self._prepared[left_out]

    def prepared_alone(self) -> Prepared:
        """The members as they are prepared for scoring against each other."""
        return self.prepared(self.left_out)

    def profiles(self) -> ProfileRows | None:
        """The profiles of the members that were not refused, if the algorithm gives any."""
        with self._lock:
            if not self._profiles:
                block, accepted, _ = self.prepared_alone()
                rows = self._profiler.profiles(block, self.left_out) if accepted else None
                self._profiles.append(None if rows is None else ProfileRows(self.indices[accepted], rows))
            return self._profiles[0]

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
    """The representations in chunks of one coverage each, otherwise in the order given."""
    return list(chunks_as_they_fill(algorithm, representations, lambda: math.inf))


def chunks_as_they_fill(
    algorithm: Algorithm, representations: Iterable[Representation], enough_nodes: Callable[[], float]
) -> Iterator[Chunk]:
    """`cut_into_chunks` for a stream. A chunk also ends once it has `enough_nodes`."""
    most_nodes = algorithm.block_size * NODES_FOR_EACH_GRAPH
    filling: defaultdict[Coverage, dict[int, Representation]] = defaultdict(dict)
    nodes: defaultdict[Coverage, int] = defaultdict(int)

    def finished(coverage: Coverage) -> Chunk:
        members, nodes[coverage] = filling.pop(coverage), 0
        return Chunk(algorithm, list(members.values()), np.array(list(members), np.intp))

    for index, representation in enumerate(representations):
        members = filling[coverage := representation.coverage]
        members[index] = representation
        nodes[coverage] = count = nodes[coverage] + len(representation.graph.labels)
        if len(members) >= algorithm.block_size or count >= most_nodes or FEWEST_NODES <= count >= enough_nodes():
            yield finished(coverage)
    yield from map(finished, list(filling))


def chunk_pairs(rows: Iterable[Chunk], columns: Iterable[Chunk] | None) -> Iterator[tuple[Chunk, Chunk]]:
    """The blocks that cover rows against columns. Without columns: rows against rows, each pair one way round."""
    if columns is not None:
        yield from product(rows, columns)
        return
    # Each chunk first meets itself, so no thread waits for another to prepare one, or for the last to be filled.
    rows, again = tee(rows)
    yield from ((chunk, chunk) for chunk in rows)
    # Later chunks, which compare gives the smaller graphs, are the rows, as is faster for GraphHopper.
    yield from ((later, earlier) for earlier, later in combinations(again, 2))
