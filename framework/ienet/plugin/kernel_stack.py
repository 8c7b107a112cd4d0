"""Many graphs as one set of arrays, for kernels that work on a whole block at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ienet.model.graph import Graph

Colours = NDArray[np.uint64]
"""64-bit hashes, which mean the same in every block and every process."""
Indices = NDArray[np.int64]
Unsigned = NDArray[np.uint32]
"""Indices for the tightest loops. numba tests every signed one for a negative value, which can double their time."""


@dataclass(frozen=True, eq=False)
class Stack:
    """The disjoint union of some graphs. Nodes are numbered through, and each edge is held as two arcs."""

    starts: Indices
    """Graph g has the nodes from ``starts[g]`` up to ``starts[g + 1]``."""
    owners: Indices
    """Each node's graph."""
    labels: Colours
    tails: Indices
    heads: Indices
    joints: Colours
    """Each arc's label; all equal unless joints are read."""

    @classmethod
    def of(cls, graphs: Sequence[Graph]) -> Self:
        """The stack of these graphs, in order."""
        sizes = [len(graph.labels) for graph in graphs]
        starts = starts_of(sizes)
        edges = [graph.edges for graph in graphs]
        low, high = np.concatenate(edges).T + np.repeat(starts[:-1], list(map(len, edges)))
        joints = np.zeros(len(low), np.uint64)
        if any(graph.edge_labels for graph in graphs):
            joints = hashed(chain.from_iterable(graph.edge_labels or () for graph in graphs))
        owners = np.repeat(np.arange(len(graphs)), sizes)
        labels = hashed(chain.from_iterable(graph.labels for graph in graphs))
        return cls(starts, owners, labels, np.append(low, high), np.append(high, low), np.tile(joints, 2))

    def refined(self, colours: Colours) -> Colours:
        """One round of colour refinement: equal where the colour, and the multiset of (joint, neighbour), are equal."""
        total = scrambled(~colours)
        np.add.at(total, self.tails, scrambled(colours[self.heads] + self.joints))
        return scrambled(total)


def starts_of(counts: Sequence[int] | NDArray[np.integer | np.bool_]) -> Indices:
    """Where each of some consecutive runs begins, then where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def runs_of(*keys: NDArray[Any]) -> tuple[Indices, Indices]:
    """Sort items by the keys, the first key first, and number the runs of equal items.

    Returns each item's run and each run's first item.
    """
    order = np.lexsort(keys[::-1])
    begins = np.arange(len(order)) == 0
    for key in keys:
        ordered = key[order]
        begins[1:] |= ordered[1:] != ordered[:-1]
    runs = np.empty(len(order), np.int64)
    runs[order] = np.cumsum(begins) - 1
    return runs, order[begins]


def scrambled(values: Colours) -> Colours:
    """The SplitMix64 hash of each value. It is one-to-one, and sums of its results collide only by chance."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> np.uint64(shift)
        values *= np.uint64(factor)
    return values ^ (values >> np.uint64(31))


def hashed(labels: Iterable[str]) -> Colours:
    """The colour of each label."""
    texts = list(labels)
    hashes = {text: int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little") for text in set(texts)}
    return np.fromiter(map(hashes.__getitem__, texts), np.uint64, len(texts))
