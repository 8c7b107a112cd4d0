"""Limits on how many of a set of nodes can be chosen with no link between them.

Members that meet at one joint form a clique. Elements that are not joined to each other, such as the cross-beams on a
girder, have at most one partner in each clique. The set is the first `size` nodes of the queue.
"""

import numpy as np

from ienet_mcs.state import NOBODY, State, compiled, inlined, new_stamp


@compiled
def apart_at_least(state: State, size: int) -> int:
    """The size of some subset with no link inside it."""
    barred, count = new_stamp(state), 0
    for index in range(size):
        node = state.nodes[state.queue[index]]
        if node.seen != barred:
            count += 1
            state.tally[0].steps += 1 + node.last - node.first
            for at in range(node.first, node.last):
                state.nodes[state.links[at].node].seen = barred
    return count


@compiled
def apart_at_most(state: State, size: int) -> int:
    """The number of cliques in some cover of the set. Nodes with few links have few choices, so they go first."""
    uncovered, count, degree = new_stamp(state), 0, 0
    for index in range(size):
        state.nodes[state.queue[index]].paired = uncovered
    while degree < state.tally[0].nodes:
        next_degree = state.tally[0].nodes
        state.tally[0].steps += size
        for index in range(size):
            node = state.nodes[state.queue[index]]
            if node.paired != uncovered:
                continue
            if node.last - node.first > degree:
                next_degree = min(next_degree, np.int64(node.last - node.first))
            else:
                _cover_clique(state, np.int64(state.queue[index]), uncovered)
                count += 1
        degree = next_degree
    return count


@inlined
def _cover_clique(state: State, member: int, uncovered: int) -> None:
    """Cover this node, and then again and again one that is linked to all those before it."""
    before = 0
    while member != NOBODY:
        node, beside_all = state.nodes[member], new_stamp(state)
        node.paired, member, least = 0, NOBODY, state.tally[0].nodes
        state.tally[0].steps += 1 + node.last - node.first
        for at in range(node.first, node.last):
            neighbour = state.nodes[state.links[at].node]
            if neighbour.paired == uncovered and (not before or neighbour.seen == before):
                neighbour.seen = beside_all
                if neighbour.last - neighbour.first < least:
                    member, least = state.links[at].node, np.int64(neighbour.last - neighbour.first)
        before = beside_all
