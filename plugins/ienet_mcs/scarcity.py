"""Branching when every live node on the left must be matched.

Those nodes are connected, so they can be matched in any order, and each needs a partner with as many arms as it has:
neighbours with no link between them. A member with two ends has two arms, however many others meet it there.
"""

import numpy as np

from ienet_mcs.branching import LAST, is_dead_end, places
from ienet_mcs.cliques import apart_at_least, apart_at_most
from ienet_mcs.state import GONE, NOBODY, State, compiled, inlined

LEAST_CROWD = 3
"""Smaller classes are quicker to search than to cover with cliques."""


@compiled
def count_arms(state: State, first: int, last: int) -> None:
    """Give the live nodes of this range their arms: never too many on the left, nor too few on the right."""
    tally = state.tally[0]
    for number in range(first, last):
        node, size = state.nodes[number], np.int64(0)
        if node.part == GONE:
            continue
        tally.steps += 1 + node.last - node.first
        for at in range(node.first, node.last):
            link = state.links[at]
            if link.shared and state.nodes[link.node].part != GONE:
                state.queue[size] = link.node
                size += 1
        node.arms = apart_at_least(state, size) if number < tally.left_nodes else apart_at_most(state, size)


@compiled
def choose_scarcest(state: State) -> int:
    """The left node with the fewest possible partners for its arms, or NOBODY if some class cannot be matched."""
    tally = state.tally[0]
    chosen, least = NOBODY, np.inf
    for index in range(tally.open + tally.far_parts // 2):
        part = np.int64(state.open[index]) if index < tally.open else 2 * (index - tally.open)
        if part == GONE or not state.parts[part].size:
            continue
        neediest, rivals, partners = _neediest(state, part)
        if partners < rivals:
            return NOBODY
        cost = partners / (1.0 + state.nodes[neediest].arms)
        if partners > 1 and is_dead_end(state, neediest):
            cost *= LAST
        if cost < least:
            chosen, least = neediest, cost
    for index in range(tally.open):
        if _is_crowded(state, np.int64(state.open[index])):
            return NOBODY
    return chosen


@inlined
def _neediest(state: State, part: int) -> tuple[int, int, int]:
    """The left part's node with the most arms, how many have as many, and how many partners have enough."""
    neediest, arms, rivals, partners = NOBODY, -1, 0, 0
    state.tally[0].steps += 3 + state.parts[part].size + state.parts[part + 1].size
    for place in places(state, part):
        number = state.order[place]
        if state.nodes[number].arms > arms:
            neediest, arms, rivals = number, state.nodes[number].arms, 0
        rivals += state.nodes[number].arms == arms
    for place in places(state, part + 1):
        partners += state.nodes[state.order[place]].arms >= arms
    return neediest, rivals, partners


@inlined
def _is_crowded(state: State, part: int) -> bool:
    """Whether the left part has more nodes that are not linked than the right one can have."""
    if state.parts[part].size < LEAST_CROWD:
        return False
    needed = apart_at_least(state, _enqueue(state, part))
    return bool(needed >= LEAST_CROWD and needed > apart_at_most(state, _enqueue(state, part + 1)))


@inlined
def _enqueue(state: State, part: int) -> int:
    size = 0
    for place in places(state, part):
        state.queue[size] = state.order[place]
        size += 1
    return size
