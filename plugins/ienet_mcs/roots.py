"""The top of the search, where nothing is matched yet and the live nodes fall into connected regions."""

import numpy as np

from ienet_mcs.branching import draw
from ienet_mcs.state import CENTRAL, GONE, NOBODY, RANDOM, State, compiled, inlined, new_stamp, remove


@compiled
def choose_root(state: State) -> int:
    """The node to start from, or NOBODY. Regions too small to beat the floor go, and the ceiling comes down.

    Once a root has been tried with every partner it goes too, so the best root has few partners, and either
    lies on many paths, so that the rest soon falls apart, or is in doubt, so that the bound soon falls.
    """
    tally = state.tally[0]
    stamp = new_stamp(state)
    tally.regions = left_most = right_most = 0
    root, root_worth = NOBODY, -1.0
    for start in range(tally.nodes):
        if state.nodes[start].part == GONE or state.nodes[start].seen == stamp:
            continue
        size = spread(state, start, stamp)
        most = _region_bound(state, size)
        if most <= tally.floor:
            for index in range(size):
                remove(state, state.queue[index])
            continue
        tally.regions += 1
        if start < tally.left_nodes:
            left_most = max(left_most, most)
        else:
            right_most = max(right_most, most)
            if tally.tactic == CENTRAL:
                continue
        centre, worth = _centre(state, size)
        if worth > root_worth:
            root, root_worth = centre, worth
    if tally.tactic != RANDOM:
        for index in range(tally.changes):
            node = state.nodes[state.changes[index].node]
            node.most = min(node.most, tally.floor)
    tally.ceiling = min(left_most, right_most, tally.bound)
    return root if tally.ceiling > tally.floor else NOBODY


@compiled
def drop_known_failures(state: State, floor: int) -> None:
    """Remove the nodes that earlier attempts have shown to be in no match above this floor."""
    for number in range(state.tally[0].nodes):
        if state.nodes[number].part != GONE and state.nodes[number].most <= floor:
            remove(state, np.uint32(number))


@inlined
def spread(state: State, start: int, stamp: int) -> int:
    """Put the region of `start` in the queue, as a breadth-first tree, and give its size."""
    tally, queue = state.tally[0], state.queue
    queue[0], state.nodes[start].seen, state.nodes[start].via = start, stamp, start
    done, count = 0, 1
    while done < count:
        number = queue[done]
        node = state.nodes[number]
        node.region, node.below = start, 1
        done += 1
        tally.steps += 4 + node.last - node.first
        for at in range(node.first, node.last):
            link = state.links[at]
            neighbour = state.nodes[link.node]
            if neighbour.part != GONE and neighbour.seen != stamp and link.shared:
                queue[count], neighbour.seen, neighbour.via = link.node, stamp, number
                count += 1
    return count


@inlined
def _region_bound(state: State, size: int) -> int:
    """How many of the queue's nodes the other graph has labels for."""
    most = 0
    for index in range(size):
        state.parts[state.nodes[state.queue[index]].part].count = 0
    for index in range(size):
        part = state.nodes[state.queue[index]].part
        state.parts[part].count += 1
        most += state.parts[part].count <= state.parts[part ^ 1].size
    return most


@inlined
def _centre(state: State, size: int) -> tuple[int, float]:
    """The node of the queue's tree with the best claim to be the root, and the strength of that claim."""
    centre, best, tactic = NOBODY, -1.0, state.tally[0].tactic
    for index in range(size - 1, -1, -1):
        number = state.queue[index]
        node = state.nodes[number]
        below = np.int64(node.below)
        state.nodes[node.via].below += below
        degree = node.last - node.first
        if tactic == CENTRAL:
            worth = float(below * (size - below + 1) * degree)
        else:
            worth = draw(state) if tactic == RANDOM else node.doubt / np.sqrt(max(1, degree))
        worth /= np.sqrt(1.0 + state.parts[node.part ^ 1].size)
        if worth > best:
            centre, best = number, worth
    return centre, best
