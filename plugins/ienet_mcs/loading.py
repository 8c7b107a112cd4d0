"""Putting a pair of packed graphs into a search's state."""

from typing import NamedTuple

import numpy as np

from ienet_mcs.packing import BLURS, Packed, Records
from ienet_mcs.state import GONE, State, compiled, inlined


class Problem(NamedTuple):
    """The graph `a` of `left` against the graph `b` of `right`."""

    left: Packed
    a: Records
    right: Packed
    b: Records


@inlined
def extent(problem: Problem) -> int:
    """How many nodes and links the two graphs have."""
    return int(problem.a.nodes + problem.a.links + problem.b.nodes + problem.b.links)


@compiled
def load(state: State, problem: Problem) -> None:
    """Start afresh, with a far class for each label that the graphs share."""
    left, a, right, b = problem.left, problem.a, problem.right, problem.b
    tally = state.tally[0]
    for number in range(tally.parts):
        state.parts[number].size = 0
    tally.nodes, tally.left_nodes = a.nodes + b.nodes, a.nodes
    tally.open = tally.changes = tally.bound = 0
    tally.parts = 2
    tally.steps += extent(problem)
    _copy(state, left, a, right, b, np.int64(0), np.int64(0))
    _copy(state, right, b, left, a, a.nodes, a.links)

    i = j = np.int64(0)
    while i < a.nodes and j < b.nodes:
        label = min(left.nodes[a.node + i].label, right.nodes[b.node + j].label)
        left_size, right_size = _run(left, a, i, label), _run(right, b, j, label)
        if left_size and right_size:
            _add_part(state, i, left_size)
            _add_part(state, a.nodes + j, right_size)
            tally.bound += min(left_size, right_size)
        i, j = i + left_size, j + right_size
    tally.far_parts = tally.parts


@compiled
def _copy(
    state: State, packed: Packed, graph: Records, others: Packed, other: Records, first_node: int, first_link: int
) -> None:
    link = first_link
    for index in range(graph.nodes):
        source, number = packed.nodes[graph.node + index], first_node + index
        node = state.nodes[number]
        node.part, node.place, node.first, node.last = GONE, number, link, link + source.degree
        for blur in range(len(BLURS)):
            node.profile[blur] = source.profile[blur]
        state.order[number] = number
        link += source.degree
    for index in range(graph.links):
        source, copy = packed.links[graph.link + index], state.links[first_link + index]
        copy.kind, copy.node = source.kind, first_node + source.node
        copy.shared = _has_kind(others, other, source.kind)


@inlined
def _has_kind(packed: Packed, graph: Records, kind: int) -> bool:
    low, high = graph.kind, graph.kind + graph.kinds
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if packed.kinds[middle] < kind else (low, middle)
    return bool(low < graph.kind + graph.kinds and packed.kinds[low] == kind)


@inlined
def _run(packed: Packed, graph: Records, start: int, label: int) -> int:
    """How many nodes from `start` on have this label."""
    end = start
    while end < graph.nodes and packed.nodes[graph.node + end].label == label:
        end += 1
    return end - start


@inlined
def _add_part(state: State, start: int, size: int) -> None:
    tally = state.tally[0]
    state.parts[tally.parts].start, state.parts[tally.parts].size = start, size
    for number in range(start, start + size):
        state.nodes[number].part = tally.parts
    tally.parts += 1
