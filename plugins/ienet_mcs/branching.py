"""Which node to match next, and with which partner first."""

import numpy as np
from numba import njit

from ienet_mcs.packing import BLURS, Records
from ienet_mcs.state import GONE, NOBODY, State, compiled, inlined


@njit(inline="always")
def members(state: State, number: int) -> Records:
    """The nodes of a part."""
    part = state.parts[number]
    return state.order[part.start : part.start + part.size]


@inlined
def draw(state: State) -> float:
    """The next of a repeatable series of numbers from 0 to 1."""
    tally = state.tally[0]
    tally.random = (tally.random * 48271) % 0x7FFFFFFF
    fraction: float = tally.random / 0x7FFFFFFF
    return fraction


@inlined
def unlikeness(a: Records, b: Records) -> float:
    """How much two nodes' surroundings differ."""
    total = 0.0
    for blur in range(len(BLURS)):
        total += abs(a.profile[blur] - b.profile[blur])
    return total


@inlined
def is_tried(state: State, depth: int, number: int) -> bool:
    """Whether the frame is done with this partner."""
    return bool(state.tried[depth, number >> 6] >> (number & 63) & 1)


@inlined
def mark_tried(state: State, depth: int, number: int) -> None:
    """Record that the frame is done with this partner."""
    state.tried[depth, number >> 6] |= 1 << (number & 63)


@compiled
def choose_node(state: State, frame: Records) -> None:
    """Set the frame's node: one of a pair that is safe to match, else the best linked of the smallest open class."""
    tally = state.tally[0]
    frame.node = NOBODY
    chosen, least = np.uint32(GONE), np.inf
    for index in range(tally.open - 1, -1, -1):
        number = state.open[index]
        left, right = state.parts[number], state.parts[number + 1]
        tally.steps += 3
        if not right.size:
            continue
        a, b = state.order[left.start], state.order[right.start]
        if are_equal_ends(state, a, b):
            frame.node, frame.partner, frame.forced = a, b, True
            return
        degree = min(state.nodes[a].last - state.nodes[a].first, state.nodes[b].last - state.nodes[b].first)
        cost = max(left.size, right.size) / (1.0 + degree)
        if tally.random:
            cost *= 1 + draw(state)
        if cost < least:
            chosen, least = np.uint32(number + (right.size < left.size)), cost
    most = -1
    for number in members(state, chosen):
        degree = _live_degree(state, number)
        if degree > most:
            frame.node, most = number, degree


@inlined
def _live_degree(state: State, number: int) -> int:
    node, degree = state.nodes[number], 0
    state.tally[0].steps += 1 + node.last - node.first
    for link in state.links[node.first : node.last]:
        degree += state.nodes[link.node].part != GONE
    return degree


@compiled
def choose_partner(state: State, depth: int) -> int:
    """The untried node most like the frame's node, or NOBODY."""
    tally, node = state.tally[0], state.nodes[state.frames[depth].node]
    partner, least = NOBODY, np.inf
    for number in members(state, node.part ^ 1):
        tally.steps += 1
        if not is_tried(state, depth, number):
            cost = unlikeness(node, state.nodes[number])
            if tally.random:
                cost = (cost + 0.1) * draw(state)
            if cost < least:
                partner, least = np.int64(number), cost
    return partner


@inlined
def are_equal_ends(state: State, first: int, second: int) -> bool:
    """Whether two nodes of an open class lead only to far leaves, of the same kinds, as columns do to their grounds.

    Some best extension then matches the two: in any other, their partners can be exchanged at no loss.
    """
    tally, links, a, b = state.tally[0], state.links, state.nodes[first], state.nodes[second]
    i, j = np.int64(a.first), np.int64(b.first)
    while True:
        i, j = _next_live(state, i, a.last), _next_live(state, j, b.last)
        if i == a.last or j == b.last:
            return bool(i == a.last and j == b.last)
        if links[i].kind != links[j].kind:
            return False
        for link in (links[i], links[j]):
            leaf = state.nodes[link.node]
            if leaf.part >= tally.far_parts or leaf.last - leaf.first > 1:
                return False
        i, j = i + 1, j + 1


@inlined
def _next_live(state: State, link: int, last: int) -> int:
    while link < last and state.nodes[state.links[link].node].part == GONE:
        link += 1
        state.tally[0].steps += 1
    return link
