"""Looking for a larger match by local search, with no thought of proof."""

import numpy as np

from ienet_mcs.branching import draw
from ienet_mcs.loading import Problem, extent, load
from ienet_mcs.packing import Records
from ienet_mcs.reach import settle
from ienet_mcs.roots import drop_known_failures
from ienet_mcs.search import search
from ienet_mcs.state import RANDOM, State, inlined, match, new_stamp, spliced

REGROWTH_STEPS = 10
"""The steps for each node and link that one regrowth may take."""
PATIENCE = 40
"""After this many regrowths without a gain, the hunt starts again from nothing."""


@spliced
def hunt(state: State, problem: Problem, most: int, limit: int) -> None:
    """Again and again, keep a random connected part of the latest match and search briefly for one as large.

    Half of the fresh starts aim at the upper bound `most`, without the nodes known to fall short of it. Those are
    often hubs, which draw every greedy match to themselves.
    """
    tally = state.tally[0]
    tally.tactic = RANDOM
    record = _copy(state.best, state.record, tally.found)
    stalled, aim = int(2 * PATIENCE * draw(state)), 0
    while record < most and tally.steps < limit:
        load(state, problem)
        before = tally.found
        if stalled < PATIENCE:
            kept = 1 + int((before - 1) * draw(state))
            _match_part_of_best(state, kept)
            tally.floor = before - 1
        else:
            kept = stalled = tally.floor = 0
            aim = most - 1 if draw(state) < 0.5 else record
        drop_known_failures(state, aim)
        if kept:
            settle(state, np.int64(0))
        search(state, kept, min(limit, tally.steps + REGROWTH_STEPS * extent(problem)))
        stalled = 0 if tally.found > before else stalled + 1
        if tally.found >= record:
            record = _copy(state.best, state.record, tally.found)
    tally.found = _copy(state.record, state.best, record)


@inlined
def _copy(source: Records, target: Records, size: int) -> int:
    for index in range(size):
        target[index].left, target[index].right = source[index].left, source[index].right
    return size


@inlined
def _match_part_of_best(state: State, size: int) -> None:
    """Fill the first frames with pairs of the best match, spreading at random from one of them."""
    tally, queue = state.tally[0], state.queue
    waiting, queued = new_stamp(state), new_stamp(state)
    for index in range(tally.found):
        node = state.nodes[state.best[index].left]
        node.paired, node.mirror = waiting, state.best[index].right
    queue[0] = state.best[int(tally.found * draw(state))].left
    state.nodes[queue[0]].paired = queued
    count = 1
    for depth in range(size):
        pick = depth + int((count - depth) * draw(state))
        queue[depth], queue[pick] = queue[pick], queue[depth]
        frame, node = state.frames[depth], state.nodes[queue[depth]]
        frame.node, frame.partner, frame.forced = queue[depth], node.mirror, True
        match(state, frame)
        for index in range(node.first, node.last):
            neighbour = state.links[index].node
            if state.nodes[neighbour].paired == waiting:
                queue[count], state.nodes[neighbour].paired = neighbour, queued
                count += 1
