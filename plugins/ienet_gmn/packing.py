"""Packing triplets of any sizes into batches of one or two shapes, so that training compiles once or twice."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ienet.plugin import Graph
from ienet_gmn.batches import WIDTHS, Batch, Pair, Shape, lay_out
from ienet_gmn.triplets import Triplet

NODES_IN_A_BATCH = 2304
NARROWEST = 96
NODES_FOR_EACH_PAIR = 16


class Packed(NamedTuple):
    """A batch whose first pairs are those of `triplets` triplets: alike, unlike, alike and so on."""

    batch: Batch
    shape: Shape
    triplets: int


def training_shapes(graphs: Sequence[Graph]) -> list[Shape]:
    """Shapes that hold any pair of these graphs. Narrower ones spare small pairs the attention of a wide row."""
    widths = [WIDTHS[bisect_left(WIDTHS, 2 * max(map(len, graphs)))]]
    while widths[0] // 2 >= NARROWEST:
        widths.insert(0, widths[0] // 2)
    density = max(2 * len(graph.edges) / len(graph) for graph in graphs)
    shapes = []
    for width in widths:
        rows = max(2, NODES_IN_A_BATCH // width)
        shapes.append(
            Shape(rows, width, math.ceil(rows * width * density) + 1, NODES_IN_A_BATCH // NODES_FOR_EACH_PAIR)
        )
    return shapes


def pack(triplets: Iterable[Triplet], shapes: Sequence[Shape]) -> Iterator[Packed]:
    """Batches of the triplets, each in the narrowest shape that holds it, as they fill up."""
    filling = [_Filling(shape) for shape in shapes]
    for triplet in triplets:
        tier = next(tier for tier, shape in enumerate(shapes) if shape.width >= max(map(_nodes, triplet)))
        if not filling[tier].add(triplet):
            yield filling[tier].packed()
            filling[tier] = _Filling(shapes[tier])
            filling[tier].add(triplet)
    yield from (rest.packed() for rest in filling if rest.pairs)


class _Filling:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.used = [0] * shape.rows
        self.pairs: list[Pair] = []
        self.starts: list[int] = []

    def add(self, triplet: Triplet) -> bool:
        """Put each pair in the first row with room, unless either finds none."""
        used, starts = self.used.copy(), []
        for nodes in map(_nodes, triplet):
            row = next((row for row, taken in enumerate(used) if taken + nodes <= self.shape.width), None)
            if row is None or len(self.pairs) == self.shape.pairs:
                return False
            starts.append(row * self.shape.width + used[row])
            used[row] += nodes
        self.used = used
        self.pairs += triplet
        self.starts += starts
        return True

    def packed(self) -> Packed:
        return Packed(lay_out(self.pairs, self.starts, self.shape), self.shape, len(self.pairs) // 2)


def _nodes(pair: Pair) -> int:
    return len(pair[0].labels) + len(pair[1].labels)
