"""Which node to match next, and with which partner first."""

import numpy as np

from ienet_mcs.packing import BLURS, Records
from ienet_mcs.state import DOUBTFUL_NODES, GONE, NOBODY, RANDOM, WHOLE, State, compiled, inlined

LARGE_CLASS = 5
LAST = 1000
"""A large class of dead ends has many branches and decides nothing else, so its cost is multiplied by this."""


@inlined
def places(state: State, number: int) -> range:
    """Where a part's nodes lie in `order`."""
    part = state.parts[number]
    return range(np.int64(part.start), np.int64(part.start + part.size))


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
    """Set the frame's node: one of a pair that is safe to match, else the tactic's choice, else NOBODY."""
    tally = state.tally[0]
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
        # Small classes of well-linked nodes come first: they have few branches, and each decides much.
        size = max(left.size, right.size)
        cost = size / (1.0 + min(_degree(state, a), _degree(state, b)))
        if size >= LARGE_CLASS and is_dead_end(state, b if right.size < left.size else a):
            cost *= LAST
        if tally.tactic == RANDOM:
            cost *= 1 + draw(state)
        if cost < least:
            chosen, least = np.uint32(number + (right.size < left.size)), cost
    frame.node = _most_doubtful(state) if tally.tactic == DOUBTFUL_NODES else _best_linked(state, chosen)


@inlined
def _best_linked(state: State, part: int) -> int:
    chosen, most = NOBODY, -1
    for place in places(state, part):
        degree = _live_degree(state, state.order[place])
        if degree > most:
            chosen, most = state.order[place], degree
    return chosen


@inlined
def _most_doubtful(state: State) -> int:
    """The open node with the most doubt for each of its possible partners."""
    tally = state.tally[0]
    chosen, most = NOBODY, -1.0
    for index in range(2 * tally.open):
        part = np.uint32(state.open[index >> 1] + (index & 1))
        partners = state.parts[part ^ 1].size
        tally.steps += state.parts[part].size
        for place in places(state, part):
            number = state.order[place]
            if partners and state.nodes[number].doubt > most * partners:
                chosen, most = number, state.nodes[number].doubt / partners
    return chosen


@inlined
def _degree(state: State, number: int) -> int:
    return int(state.nodes[number].last - state.nodes[number].first)


@inlined
def _live_degree(state: State, number: int) -> int:
    node, degree = state.nodes[number], 0
    state.tally[0].steps += 1 + node.last - node.first
    for at in range(node.first, node.last):
        link = state.links[at]
        degree += state.nodes[link.node].part != GONE
    return degree


@compiled
def choose_partner(state: State, depth: int) -> int:
    """The untried node most like the frame's node, or NOBODY."""
    tally, node = state.tally[0], state.nodes[state.frames[depth].node]
    partner, least = NOBODY, np.inf
    for place in places(state, node.part ^ 1):
        number = state.order[place]
        tally.steps += 1
        if not is_tried(state, depth, number) and (tally.tactic != WHOLE or state.nodes[number].arms >= node.arms):
            cost = unlikeness(node, state.nodes[number])
            if tally.tactic == RANDOM:
                cost = (cost + 0.1) * draw(state)
            if cost < least:
                partner, least = number, cost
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


@inlined
def is_dead_end(state: State, number: int) -> bool:
    """Whether the node has no live neighbour."""
    node = state.nodes[number]
    return bool(_next_live(state, np.int64(node.first), node.last) == node.last)
