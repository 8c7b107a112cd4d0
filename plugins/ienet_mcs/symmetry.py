"""Finding nodes that are interchangeable in what is left of a graph: hangers, columns, whole mirrored halves."""

import numpy as np

from ienet_mcs.branching import unlikeness
from ienet_mcs.packing import Records
from ienet_mcs.state import GONE, NOBODY, State, compiled, inlined, new_stamp


@compiled
def are_interchangeable(state: State, first: int, second: int, limit: int) -> bool:
    """Whether some exchange of live nodes, these two among them, keeps every class and every link.

    The exchange is built outwards with no second thoughts, and given up at the step `limit`: a yes is certain, and a
    no only costs time.
    """
    tally, queue = state.tally[0], state.queue
    exchange = new_stamp(state)
    _pair(state, first, second, exchange)
    queue[0] = first
    done, count = 0, 1
    while done < count:
        a = state.nodes[queue[done]]
        b = state.nodes[a.mirror]
        done += 1
        beside_b = new_stamp(state)
        if _mark_neighbours(state, a, new_stamp(state)) != _mark_neighbours(state, b, beside_b):
            return False
        for at in range(a.first, a.last):
            link = state.links[at]
            neighbour = state.nodes[link.node]
            if neighbour.part == GONE:
                continue
            if neighbour.paired != exchange:
                image = np.int64(link.node) if neighbour.seen == beside_b else _counterpart(state, link, b, exchange)
                if image == NOBODY or tally.steps > limit:
                    return False
                _pair(state, np.int64(link.node), image, exchange)
                if image != link.node:
                    queue[count] = link.node
                    count += 1
            mirror = state.nodes[neighbour.mirror]
            if mirror.seen != beside_b or state.links[mirror.via].kind != link.kind:
                return False
    return True


@inlined
def _pair(state: State, first: int, second: int, exchange: int) -> None:
    a, b = state.nodes[first], state.nodes[second]
    a.mirror, b.mirror = second, first
    a.paired = b.paired = exchange


@inlined
def _mark_neighbours(state: State, node: Records, stamp: int) -> int:
    """Stamp the node's live neighbours, each with the link that leads to it, and count them."""
    count = 0
    state.tally[0].steps += 2 + node.last - node.first
    for index in range(node.first, node.last):
        neighbour = state.nodes[state.links[index].node]
        if neighbour.part != GONE:
            neighbour.seen, neighbour.via = stamp, index
            count += 1
    return count


@inlined
def _counterpart(state: State, link: Records, other: Records, exchange: int) -> int:
    """The unpaired neighbour of `other` that is most like the node that the link leads to, or NOBODY."""
    wanted = state.nodes[link.node]
    image, least = NOBODY, np.inf
    state.tally[0].steps += other.last - other.first
    for at in range(other.first, other.last):
        candidate = state.links[at]
        node = state.nodes[candidate.node]
        if node.part == wanted.part and node.paired != exchange and candidate.kind == link.kind:
            cost = unlikeness(wanted, node)
            if cost < least:
                image, least = candidate.node, cost
    return image
