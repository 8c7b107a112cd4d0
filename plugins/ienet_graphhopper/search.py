"""Breadth-first search for all the shortest paths from one node."""

from typing import NamedTuple

import numpy as np

from ienet.plugin.kernel_lanes import inlined
from ienet.plugin.kernel_stack import Stack, Unsigned, starts_of

ONE = np.uint32(1)


class Search(NamedTuple):
    """A stack's neighbour lists, and room for the shortest paths from one node."""

    arc_starts: Unsigned
    heads: Unsigned
    place_of: Unsigned
    """Each node's place in the order of the search, from 1, or 0. The next four arrays are by place."""
    nodes: Unsigned
    depths: Unsigned
    heights: Unsigned
    """How many steps further a shortest path can go."""
    step_starts: Unsigned
    parents: Unsigned
    """The place at which each step of a shortest path begins."""
    children: Unsigned
    """The place at which it ends."""


def make_search(stack: Stack) -> Search:
    """Ready to search from any node."""
    count = len(stack.owners)
    arc_starts = starts_of(np.bincount(stack.tails, minlength=count)).astype(np.uint32)
    heads = stack.heads[np.argsort(stack.tails, kind="stable")].astype(np.uint32)
    return Search(arc_starts, heads, *np.zeros((5, count + 2), np.uint32), *np.zeros((2, len(heads) + 1), np.uint32))


@inlined
def search_from(search: Search, source: int) -> int:
    """Find the shortest paths from the source. Returns the last place that it reaches."""
    arc_starts, heads, place_of, nodes, depths, heights, step_starts, parents, children = search
    nodes[1], depths[1], place_of[source] = source, 0, 1
    place, free, next_level, steps = np.uint64(1), np.uint64(2), np.uint64(2), np.uint64(0)
    while place < free:
        next_level = free if place == next_level else next_level
        node, depth = nodes[place], depths[place] + ONE
        for head in heads[arc_starts[node] : arc_starts[node + ONE]]:
            # Writing always and counting only sometimes avoids branches that the processor cannot predict.
            known = place_of[head]
            child = known if known else np.uint32(free)
            place_of[head], nodes[free], depths[free] = child, head, depth
            parents[steps], children[steps] = place, child
            free += np.uint64(known == 0)
            steps += np.uint64(child >= next_level)
        heights[place] = 0
        place += ONE
        step_starts[place] = steps
    while steps:
        steps -= ONE
        heights[parents[steps]] = max(heights[parents[steps]], heights[children[steps]] + ONE)
    for node in nodes[1:free]:
        place_of[node] = 0
    return np.int64(free) - 1  # type: ignore[return-value]
