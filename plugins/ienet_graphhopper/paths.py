"""Where each node lies on the shortest paths of its graph.

M_v[a, b] sums the shortest paths on which v is a steps from the start and b from the end. It is symmetric, so only
b <= a is kept. Part of a shortest path is a shortest path, so each row a is positive up to some b and zero after:
a first pass finds the lengths of these rows, and a second fills them in.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Floats, IenetError
from ienet.plugin.kernel_lanes import compiled, inlined
from ienet.plugin.kernel_stack import Indices, Stack, starts_of

MOST_ENTRIES = 2**26
"""For one graph: 640 MiB."""
MOST_NODES_ON_A_PATH = 812
"""A path of more nodes passes MOST_ENTRIES all by itself."""

Lengths = NDArray[np.uint16]


class Search(NamedTuple):
    """A stack's neighbour lists, and room for the shortest paths from one node."""

    arc_starts: Indices
    heads: Indices
    place_of: Indices
    """Each node's place in `nodes`, or -1. The arrays below are by place."""
    nodes: Indices
    depths: Indices
    heights: Indices
    """How many steps further a shortest path can go."""
    child_starts: Indices
    children: Indices

    @classmethod
    def of(cls, stack: Stack) -> "Search":
        """Ready to search from any node."""
        count = len(stack.owners)
        arc_starts = starts_of(np.bincount(stack.tails, minlength=count))
        heads = stack.heads[np.argsort(stack.tails, kind="stable")]
        by_place = np.zeros((4, count + 1), np.int64)
        return cls(arc_starts, heads, np.full(count, -1), *by_place, np.zeros(len(heads) + 1, np.int64))  # type: ignore[call-arg]


def row_lengths(stack: Stack) -> Lengths:
    """For each node v and each a, how many of M_v[a, 0], ..., M_v[a, a] are positive."""
    widest = min(np.diff(stack.starts).max(), MOST_NODES_ON_A_PATH)
    lengths = np.zeros((len(stack.owners), widest), np.uint16)
    longest, fits = _measure(Search.of(stack), stack.starts, lengths)
    if not fits:
        raise IenetError(
            f"its diameter is too large for graphhopper: with shortest paths of {longest:,} elements or more it needs "
            f"over {MOST_ENTRIES:,} path sums (640 MiB), which is the limit; use wl or random-walk"
        )
    return lengths[:, :longest].copy()


def path_sums(stack: Stack, row_starts: Indices, group_of: Indices, unit: float | None) -> Floats:
    """The rows of M, summed over each group of nodes; row a of group g begins at ``row_starts[g, a]``.

    Every path weighs `unit`; if that is None, the paths between two ends weigh 1 together.
    """
    sums = np.zeros(row_starts[-1, -1])
    most_nodes = np.diff(stack.starts).max()
    onward = np.zeros((most_nodes, row_starts.shape[1] // 2 + 1))
    _add_paths(Search.of(stack), row_starts, group_of, unit or 0.0, np.zeros(most_nodes), onward, sums)
    return sums


@inlined
def _search(search: Search, source: int) -> int:
    """Breadth first from the source. Returns how many nodes it reaches."""
    arc_starts, heads, place_of, nodes, depths, heights, child_starts, children = search
    nodes[0], depths[0], place_of[source] = source, 0, 0
    reached, place, child_count, next_level = 1, 0, 0, 1
    while place < reached:
        if place == next_level:
            next_level = reached
        node = nodes[place]
        for arc in range(arc_starts[node], arc_starts[node + 1]):
            head = heads[arc]
            if place_of[head] < 0:
                place_of[head], nodes[reached], depths[reached] = reached, head, depths[place] + 1
                reached += 1
            children[child_count] = place_of[head]
            child_count += place_of[head] >= next_level
        place += 1
        child_starts[place] = child_count
    for place in range(reached - 1, -1, -1):
        height = 0
        for child in children[child_starts[place] : child_starts[place + 1]]:
            height = max(height, heights[child] + 1)
        heights[place] = height
        place_of[nodes[place]] = -1
    return reached


@compiled
def _measure(search: Search, starts: Indices, lengths: Lengths) -> tuple[int, bool]:
    """Fill in the lengths. Returns the most nodes on a path, and False as soon as a graph passes the limit."""
    longest = 0
    for graph in range(len(starts) - 1):
        entries = 0
        for source in range(starts[graph], starts[graph + 1]):
            reached = _search(search, source)
            longest = max(longest, search.heights[0] + 1)
            if longest > MOST_NODES_ON_A_PATH:
                return longest, False
            for place in range(reached):
                node, a = search.nodes[place], search.depths[place]
                gain = max(0, min(a, search.heights[place]) + 1 - lengths[node, a])
                lengths[node, a] += gain
                entries += gain
            if entries > MOST_ENTRIES:
                return longest, False
    return longest, True


@compiled
def _add_paths(
    search: Search, row_starts: Indices, group_of: Indices, unit: float, counts: Floats, onward: Floats, sums: Floats
) -> None:
    """From each source: M_v[a, b] += (paths from the source to v) * (weight of the ways to go b steps onward)."""
    _, _, _, nodes, depths, heights, child_starts, children = search
    for source in range(len(group_of)):
        reached = _search(search, source)
        for place in range(reached):
            counts[place] = place == 0
        for place in range(reached):
            for child in children[child_starts[place] : child_starts[place + 1]]:
                counts[child] += counts[place]
        for place in range(reached - 1, -1, -1):
            a = depths[place]
            ways = onward[place, : min(a, heights[place]) + 1]
            for b in range(len(ways)):
                ways[b] = 0.0
            ways[0] = unit if unit else 1.0 / counts[place]
            for child in children[child_starts[place] : child_starts[place + 1]]:
                _add(ways[1:], 1.0, onward[child, : min(a, heights[child] + 1)])
            _add(sums[row_starts[group_of[nodes[place]], a] :], counts[place], ways)


@inlined
def _add(totals: Floats, factor: float, values: Floats) -> None:
    for index in range(len(values)):
        totals[index] += factor * values[index]
