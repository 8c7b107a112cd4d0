"""Putting a pair of packed graphs into a search's state."""

import numpy as np

from ienet_mcs.packing import BLURS, Packed, Records
from ienet_mcs.state import GONE, State, compiled, inlined


@compiled
def load(state: State, left: Packed, a: Records, right: Packed, b: Records) -> None:
    """Start afresh on the graph `a` of `left` and the graph `b` of `right`, with a far class for each shared label."""
    tally = state.tally[0]
    for part in state.parts[: tally.parts]:
        part.size = 0
    tally.nodes, tally.left_nodes = a.nodes + b.nodes, a.nodes
    tally.open = tally.changes = tally.bound = 0
    tally.parts = 2
    tally.steps += tally.nodes + a.links + b.links
    _copy(state, left, a, right.kinds[b.kind : b.kind + b.kinds], np.int64(0), np.int64(0))
    _copy(state, right, b, left.kinds[a.kind : a.kind + a.kinds], a.nodes, a.links)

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
def _copy(state: State, packed: Packed, graph: Records, other_kinds: Records, first_node: int, first_link: int) -> None:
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
        copy.kind, copy.node, copy.shared = source.kind, first_node + source.node, _holds(other_kinds, source.kind)


@inlined
def _holds(ascending: Records, value: int) -> bool:
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ascending[middle] < value else (low, middle)
    return low < len(ascending) and ascending[low] == value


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
