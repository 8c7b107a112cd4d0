"""Depth-first branch and bound over connected matches, on a stack of its own."""

import numpy as np

from ienet_mcs.branching import are_equal_ends, choose_node, choose_partner, is_tried, mark_tried, members
from ienet_mcs.reach import drop_other_regions, settle
from ienet_mcs.roots import choose_root
from ienet_mcs.state import NOBODY, State, compiled, inlined, match, remove, undo
from ienet_mcs.symmetry import are_interchangeable

WORTH_A_LOOK = 40
"""Interchangeable nodes are sought only after a branch that took this many steps for each node to look at."""


@compiled
def search(state: State, base: int, limit: int) -> bool:
    """Extend the match in the first `base` frames, keeping each extension that beats the floor and raising the floor.

    True if no larger extension exists, False if the step `limit` came first.
    """
    tally = state.tally[0]
    depth, is_unsaved = base, False
    state.frames[depth].node = NOBODY
    while True:
        frame = state.frames[depth]
        # Even the least budget buys one pair, so that only graphs with no label in common score 0.
        is_spent = tally.steps > limit and (tally.found > 0 or is_unsaved)
        if not is_spent and _find_pair(state, depth):
            match(state, frame)
            if depth == 0:
                drop_other_regions(state, frame.node, frame.partner)
            depth += 1
            if depth > tally.floor:
                tally.floor, is_unsaved = depth, True
            settle(state, frame.changes + 2)
            state.frames[depth].node = NOBODY
            continue
        if is_unsaved:
            _save(state, depth)
            is_unsaved = False
        if is_spent or depth == base:
            return not is_spent
        depth -= 1
        undo(state, state.frames[depth])
        _learn(state, depth)


@inlined
def _find_pair(state: State, depth: int) -> bool:
    """Give the frame its next pair, if the floor can still be beaten. A node with no partner left is ruled out."""
    tally, frame = state.tally[0], state.frames[depth]
    while tally.bound > tally.floor:
        if frame.node == NOBODY:
            frame.forced = False
            if depth == 0:
                frame.node = choose_root(state)
            else:
                choose_node(state, frame)
            if frame.node == NOBODY or frame.forced:
                return bool(frame.forced)
            for word in range(tally.nodes // 64 + 1):
                state.tried[depth, word] = 0
            frame.chosen_at = tally.steps
        frame.partner = choose_partner(state, depth)
        if frame.partner != NOBODY:
            frame.forced = depth > 0 and are_equal_ends(state, np.uint32(frame.node), np.uint32(frame.partner))
            return True
        _rule_out_node(state, depth)
    return False


@inlined
def _save(state: State, size: int) -> None:
    state.tally[0].found = size
    state.tally[0].steps += size
    for depth in range(size):
        frame, pair = state.frames[depth], state.best[depth]
        pair.left, pair.right = min(frame.node, frame.partner), max(frame.node, frame.partner)


@compiled
def _learn(state: State, depth: int) -> None:
    """Use the knowledge that no match with the frame's pair beats the floor."""
    tally, frame = state.tally[0], state.frames[depth]
    if frame.forced:
        tally.bound = 0
    if tally.bound <= tally.floor:
        return
    mark_tried(state, depth, frame.partner)
    part = state.nodes[frame.node].part
    cost = tally.steps - frame.steps
    if cost < WORTH_A_LOOK * state.parts[part ^ 1].size:
        return
    limit = tally.steps + cost
    for other in members(state, part ^ 1):
        if not is_tried(state, depth, other) and are_interchangeable(state, frame.partner, np.int64(other), limit):
            mark_tried(state, depth, other)
    for other in members(state, part):
        if other != frame.node and not are_interchangeable(state, frame.node, np.int64(other), limit):
            return
    if state.parts[part].size > 1:
        # What failed this node would fail all the others of its side, so nothing is left for those partners.
        _rule_out_marked(state, depth, np.int64(part ^ 1))


@compiled
def _rule_out_node(state: State, depth: int) -> None:
    """Go on without the frame's node, or any that is interchangeable with it."""
    tally, frame = state.tally[0], state.frames[depth]
    part = state.nodes[frame.node].part
    cost = tally.steps - frame.chosen_at
    mark_tried(state, depth, frame.node)
    if cost >= WORTH_A_LOOK * state.parts[part].size:
        limit = tally.steps + cost
        for other in members(state, part):
            if other != frame.node and are_interchangeable(state, frame.node, np.int64(other), limit):
                mark_tried(state, depth, other)
    _rule_out_marked(state, depth, np.int64(part))


@compiled
def _rule_out_marked(state: State, depth: int, number: int) -> None:
    """Remove the part's nodes that the frame is done with, and leave the frame to choose anew."""
    since, part = state.tally[0].changes, state.parts[number]
    state.tally[0].steps += part.size
    for place in range(part.start + part.size - 1, np.int64(part.start) - 1, -1):
        if is_tried(state, depth, state.order[place]):
            remove(state, state.order[place])
    if depth > 0:
        settle(state, since)
    state.frames[depth].node = NOBODY
