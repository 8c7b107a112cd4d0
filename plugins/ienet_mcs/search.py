"""Depth-first branch and bound over connected matches, on a stack of its own."""

import numpy as np

from ienet_mcs.branching import are_equal_ends, choose_node, choose_partner, is_tried, mark_tried, places
from ienet_mcs.reach import drop_other_regions, settle
from ienet_mcs.roots import choose_root
from ienet_mcs.scarcity import choose_scarcest
from ienet_mcs.state import NOBODY, WHOLE, State, compiled, inlined, match, remove, spliced, undo
from ienet_mcs.symmetry import are_interchangeable

WORTH_A_LOOK = 40
"""Interchangeable nodes are sought only after a branch that took this many steps for each node to look at."""
REMEMBERED_FRAMES = 32
"""How far back a new frame looks for partners that have already failed."""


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
            if depth == 0 and tally.tactic != WHOLE:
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


@spliced
def _find_pair(state: State, depth: int) -> bool:
    """Give the frame its next pair, if the floor can still be beaten. A node with no partner left is ruled out."""
    tally, frame = state.tally[0], state.frames[depth]
    while tally.bound > tally.floor:
        if frame.node == NOBODY:
            frame.forced = False
            if tally.tactic == WHOLE:
                frame.node = choose_scarcest(state)
            elif depth == 0:
                frame.node = choose_root(state)
            else:
                choose_node(state, frame)
            if frame.node == NOBODY or frame.forced:
                return bool(frame.forced)
            _start_frame(state, depth)
        frame.partner = choose_partner(state, depth)
        if frame.partner != NOBODY:
            frame.forced = depth > 0 and are_equal_ends(state, np.uint32(frame.node), np.uint32(frame.partner))
            return True
        _rule_out(state, depth, np.int64(state.nodes[frame.node].part))
    return False


@inlined
def _start_frame(state: State, depth: int) -> None:
    """Mark the frame's node, and the partners that an earlier frame has shown to fail with it."""
    tally, frame = state.tally[0], state.frames[depth]
    frame.chosen_at, frame.alike = tally.steps, 0
    for word in range(tally.nodes // 64 + 1):
        state.tried[depth, word] = 0
    mark_tried(state, depth, frame.node)
    for earlier in range(max(0, depth - REMEMBERED_FRAMES), depth):
        source = state.frames[earlier]
        if source.alike > 1 and not source.forced and is_tried(state, earlier, frame.node):
            for place in places(state, state.nodes[frame.node].part ^ 1):
                other = state.order[place]
                tally.steps += 1
                if is_tried(state, earlier, other):
                    mark_tried(state, depth, other)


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
        # No other choice could do better, so the frame is finished.
        tally.bound = 0
    if tally.bound <= tally.floor:
        return
    mark_tried(state, depth, frame.partner)
    part = np.int64(state.nodes[frame.node].part)
    _mark_interchangeable(state, depth, frame.partner, tally.steps - frame.steps)
    if not frame.alike:
        frame.alike = _mark_interchangeable(state, depth, frame.node, tally.steps - frame.chosen_at)
    if 1 < frame.alike == state.parts[part].size:
        # What failed this node fails all the others of its side, so nothing is left for those partners.
        _rule_out(state, depth, part ^ 1)


@compiled
def _mark_interchangeable(state: State, depth: int, number: int, cost: int) -> int:
    """Mark the nodes interchangeable with this one, for at most `cost` steps. Give their count; 0 if not sought."""
    part = state.nodes[number].part
    if cost < WORTH_A_LOOK * state.parts[part].size:
        return 0
    limit, count = state.tally[0].steps + cost, 1
    for place in places(state, part):
        other = state.order[place]
        if not is_tried(state, depth, other) and are_interchangeable(state, number, np.int64(other), limit):
            mark_tried(state, depth, other)
            count += 1
    return count


@compiled
def _rule_out(state: State, depth: int, number: int) -> None:
    """Remove the part's marked nodes, and leave the frame to choose anew."""
    since, part = state.tally[0].changes, state.parts[number]
    state.tally[0].steps += part.size
    for place in range(part.start + part.size - 1, np.int64(part.start) - 1, -1):
        if is_tried(state, depth, state.order[place]):
            remove(state, state.order[place])
    if depth > 0:
        settle(state, since)
    state.frames[depth].node = NOBODY
