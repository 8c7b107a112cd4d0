"""The top of the search, where nothing is matched yet and the live nodes fall into connected regions."""

import numpy as np

from ienet_mcs.state import GONE, NOBODY, State, compiled, inlined, new_stamp, remove


@compiled
def choose_root(state: State) -> int:
    """The left node to start from, or NOBODY. Regions too small to beat the floor go, and the ceiling comes down.

    Once a root has been tried with every partner it goes too, so the best root has few partners and lies on many
    paths: without it the rest soon falls apart.
    """
    tally = state.tally[0]
    stamp = new_stamp(state)
    tally.regions = left_most = right_most = 0
    root, root_worth = NOBODY, -1.0
    for start in range(tally.nodes):
        if state.nodes[start].part == GONE or state.nodes[start].seen == stamp:
            continue
        size = _spread(state, start, stamp)
        most = _region_bound(state, size)
        if most <= tally.floor:
            for number in state.queue[:size]:
                remove(state, number)
            continue
        tally.regions += 1
        if start >= tally.left_nodes:
            right_most = max(right_most, most)
            continue
        left_most = max(left_most, most)
        centre, worth = _centre(state, size)
        if worth > root_worth:
            root, root_worth = centre, worth
    tally.ceiling = min(left_most, right_most, tally.bound)
    return root if tally.ceiling > tally.floor else NOBODY


@inlined
def _spread(state: State, start: int, stamp: int) -> int:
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
        for link in state.links[node.first : node.last]:
            neighbour = state.nodes[link.node]
            if neighbour.part != GONE and neighbour.seen != stamp and link.shared:
                queue[count], neighbour.seen, neighbour.via = link.node, stamp, number
                count += 1
    return count


@inlined
def _region_bound(state: State, size: int) -> int:
    """How many of the queue's nodes the other graph has labels for."""
    most = 0
    for number in state.queue[:size]:
        state.parts[state.nodes[number].part].count = 0
    for number in state.queue[:size]:
        part = state.nodes[number].part
        state.parts[part].count += 1
        most += state.parts[part].count <= state.parts[part ^ 1].size
    return most


@inlined
def _centre(state: State, size: int) -> tuple[int, float]:
    """The node of the queue's tree with the best claim to be the root, and the strength of that claim."""
    centre, best = NOBODY, -1.0
    for index in range(size - 1, -1, -1):
        number = state.queue[index]
        node = state.nodes[number]
        below = np.int64(node.below)
        state.nodes[node.via].below += below
        paths = below * (size - below + 1) * np.int64(node.last - node.first)
        worth = paths / np.sqrt(1.0 + state.parts[node.part ^ 1].size)
        if worth > best:
            centre, best = np.int64(number), worth
    return centre, best
