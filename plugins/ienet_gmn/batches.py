"""Pairs of graphs laid out in arrays of a few fixed shapes, since each new shape costs a compilation."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet_gmn.encoding import Encoded, Indices

Pair = tuple[Encoded, Encoded]

WIDTHS = tuple(factor * 2**power for power in range(4, 13) for factor in (2, 3))[:-1]
"""The lengths that a row can have: 32, 48, 64, 96 and so on."""
MOST_NODES = WIDTHS[-1] // 2
"""In one graph. Attention takes memory in the square of a row's length."""


class Shape(NamedTuple):
    """The room in a batch. The two graphs of a pair lie side by side in one row, which other pairs may share."""

    rows: int
    width: int
    edges: int
    pairs: int


class Batch(NamedTuple):
    """The nodes of all rows, end to end, and their edges. Padding has indices past the end, which sums drop."""

    labels: Indices
    numbers: NDArray[np.float32]
    graphs: Indices
    """Shape (rows, width): 2p and 2p + 1 for the nodes of the two graphs of pair p."""
    receivers: Indices
    senders: Indices
    relationships: Indices


def lay_out(pairs: Sequence[Pair], starts: Sequence[int], shape: Shape) -> Batch:
    """The batch in which each pair's nodes begin at its start."""
    labels, numbers, receivers, senders, relationships = zip(*chain.from_iterable(pairs), strict=True)
    sizes = np.array(list(map(len, labels)))
    firsts = np.repeat(starts, 2)
    firsts[1::2] += sizes[0::2]
    slots = np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    offsets = np.repeat(firsts, list(map(len, senders)))
    room = shape.rows * shape.width

    def nodes(values: NDArray[Any], padding: int, kind: type) -> NDArray[Any]:
        padded: NDArray[Any] = np.full((room, *values.shape[1:]), padding, kind)
        padded[slots] = values
        return padded

    def edges(values: NDArray[Any], padding: int) -> Indices:
        padded = np.full(shape.edges, padding, np.int32)
        padded[: len(values)] = values
        return padded

    return Batch(
        nodes(np.concatenate(labels), 0, np.int32),
        nodes(np.concatenate(numbers), 0, np.float32).reshape(room, -1),
        nodes(np.repeat(np.arange(len(sizes)), sizes), 2 * shape.pairs, np.int32).reshape(shape.rows, shape.width),
        edges(np.concatenate(receivers) + offsets, room),
        edges(np.concatenate(senders) + offsets, room),
        edges(np.concatenate(relationships), 0),
    )
