"""Proofs for a left graph that nearly fits into the right one: decide first which few nodes to leave out.

All the others must then be matched, which allows far stronger reasoning than a bound on their number (after Hoffmann,
McCreesh and Reilly's k-down search).
"""

import numpy as np

from ienet_mcs.roots import choose_root, spread
from ienet_mcs.scarcity import count_arms
from ienet_mcs.search import search
from ienet_mcs.state import CENTRAL, GONE, NOBODY, WHOLE, State, compiled, inlined, new_stamp, remove, spliced, undo

SHORTEST = 0.25
LONGEST = 12
"""An attempt gets a share of a turn, and earns whole turns by its progress, so that a hopeless one is brief."""


@spliced
def embed(state: State, turn: int, budget: int) -> bool:
    """Search a loaded state for a match of one more than the floor. True if that finds one or rules it out."""
    tally, start = state.tally[0], state.start[0]
    floor, begun = tally.floor, tally.steps
    tally.tactic = CENTRAL
    if choose_root(state) == NOBODY:
        return True
    size = np.int64(0)
    for number in range(tally.left_nodes):
        if state.nodes[number].part != GONE:
            candidate = state.candidates[size]
            candidate.node, candidate.is_out = number, size > floor
            size += 1
    selections = _selections(size, floor + 1)
    if size * max(size, selections) > LONGEST * turn:
        return False
    tally.tactic = WHOLE
    _find_twins(state, size)
    count_arms(state, tally.left_nodes, tally.nodes)
    start.changes, start.parts, start.bound = tally.changes, tally.parts, tally.bound
    done = 0
    while True:
        limit = min(budget, begun + int(turn * (SHORTEST + LONGEST * done / selections)))
        if tally.steps > limit:
            return False
        if _select(state, size, floor + 1):
            count_arms(state, np.int64(0), tally.left_nodes)
            is_finished = search(state, np.int64(0), limit)
            if tally.found > floor or not is_finished:
                return bool(tally.found > floor)
        undo(state, start)
        done += 1
        if not _next_selection(state, size):
            return True


@inlined
def _selections(size: int, kept: int) -> float:
    """How many ways there are to keep so many nodes."""
    ways = 1.0
    for out in range(1, size - kept + 1):
        ways *= (kept + out) / out
    return ways


@compiled
def _find_twins(state: State, size: int) -> None:
    """Give each candidate its nearest earlier twin, if it has one."""
    for index in range(size):
        candidate = state.candidates[index]
        candidate.twin = NOBODY
        for earlier in range(index):
            if _are_twins(state, candidate.node, state.candidates[earlier].node):
                candidate.twin = earlier


@inlined
def _are_twins(state: State, first: int, second: int) -> bool:
    """Whether two nodes have the same label and the same links to the same nodes."""
    a, b = state.nodes[first], state.nodes[second]
    state.tally[0].steps += 1
    if a.part != b.part or a.last - a.first != b.last - b.first:
        return False
    for offset in range(np.int64(a.last - a.first)):
        one, other = state.links[a.first + offset], state.links[b.first + offset]
        if one.node != other.node or one.kind != other.kind:
            return False
    return True


@compiled
def _select(state: State, size: int, kept: int) -> bool:
    """Remove the nodes that are out. False if the rest is not connected, or an exchange of twins gives its like."""
    tally, root = state.tally[0], NOBODY
    tally.steps += size
    for index in range(size):
        candidate = state.candidates[index]
        if not candidate.is_out:
            root = candidate.node
        elif candidate.twin == NOBODY or state.candidates[candidate.twin].is_out:
            remove(state, np.uint32(candidate.node))
        else:
            return False
    return bool(tally.bound == kept and spread(state, root, new_stamp(state)) == kept)


@inlined
def _next_selection(state: State, size: int) -> bool:
    """Move on to the next way to keep as many nodes, if there is one. The first way keeps the first nodes."""
    passed = 0
    for index in range(size - 1):
        if not state.candidates[index].is_out:
            state.candidates[index].is_out = True
            if state.candidates[index + 1].is_out:
                state.candidates[index + 1].is_out = False
                for earlier in range(passed):
                    state.candidates[earlier].is_out = False
                return True
            passed += 1
    return False
