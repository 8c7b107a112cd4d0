"""How one pair's budget is spent: on a proof, on a larger match, and at last on a lower upper bound."""

import numpy as np
from numba import njit

from ienet_mcs.branching import draw
from ienet_mcs.loading import load
from ienet_mcs.packing import Packed, Records
from ienet_mcs.reach import settle
from ienet_mcs.search import search
from ienet_mcs.state import State, compiled, inlined, match, new_stamp

JOB = np.dtype([(field, "i8") for field in ("left", "right", "allowance", "found", "most")])
"""Two packed graphs and the steps allowed; then the size of the best match found, and the most that any can have."""

ROUNDS = ((0.002, 0.004), (0.03, 0.2), (0.7, 0.7))
"""The shares of the budget by which each attempt at a proof, and the hunt for a larger match after it, must end."""
REGROWTH_STEPS = 30
"""The steps for each node and link that one regrowth may take."""


@njit(nogil=True, cache=True, _nrt=False)
def solve_jobs(state: State, rows: Packed, columns: Packed, jobs: Records, pooled: bool) -> None:
    """Fill in the jobs. If `pooled`, each also gets the steps that those before it left.

    The last job's match stays in `state.best`, in the numbers that its graphs had before packing.
    """
    spare = 0
    for job in jobs:
        job.allowance += spare
        a, b = rows.graphs[job.left], columns.graphs[job.right]
        if a.key[0] == b.key[0] and a.key[1] == b.key[1]:
            job.found = job.most = a.nodes
            for number in range(a.nodes):
                state.best[number].left = state.best[number].right = number
            continue
        # The search sees each pair one way round, so that even an unfinished one is symmetric.
        is_turned = (a.nodes, a.key[0], a.key[1]) > (b.nodes, b.key[0], b.key[1])
        left, first, right, second = (columns, b, rows, a) if is_turned else (rows, a, columns, b)
        job.most = _solve(state, left, first, right, second, job.allowance)
        job.found = state.tally[0].found
        for pair in state.best[: job.found]:
            ends = left.nodes[first.node + pair.left].number, right.nodes[second.node + pair.right - first.nodes].number
            pair.left, pair.right = (ends[1], ends[0]) if is_turned else ends
        if pooled:
            spare = max(0, job.allowance - state.tally[0].steps)


@compiled
def _solve(state: State, left: Packed, a: Records, right: Packed, b: Records, budget: int) -> int:
    """Leave the best match found in the state, and give an upper bound on the size of any."""
    tally = state.tally[0]
    tally.found = tally.steps = 0
    most: int = a.nodes
    seed = 1
    for proof_end, hunt_end in ROUNDS:
        most = min(most, _prove(state, left, a, right, b, tally.found, int(proof_end * budget)))
        tally.random = seed
        while tally.found < most and tally.steps < hunt_end * budget:
            load(state, left, a, right, b)
            _regrow(state, REGROWTH_STEPS * (tally.nodes + a.links + b.links), int(hunt_end * budget))
        seed = tally.random
        if tally.found == most:
            return most

    # A higher floor prunes more. Bisect for the lowest one that the rest of the budget can prove.
    too_low = tally.found
    while tally.steps < budget and max(too_low, tally.found) + 1 < most:
        floor = most - max(1, (most - max(too_low, tally.found)) // 4)
        limit = budget if floor == most - 1 else (tally.steps + budget) // 2
        most = min(most, _prove(state, left, a, right, b, floor, limit))
        if most > floor:
            too_low = floor
    return most


@compiled
def _prove(state: State, left: Packed, a: Records, right: Packed, b: Records, floor: int, limit: int) -> int:
    """Search for a match larger than `floor`, and give the upper bound that this proves."""
    tally = state.tally[0]
    load(state, left, a, right, b)
    tally.floor, tally.ceiling, tally.random = floor, tally.bound, 0
    most: int = tally.floor if search(state, np.int64(0), limit) else max(tally.floor, tally.ceiling)
    return most


@inlined
def _regrow(state: State, steps: int, limit: int) -> None:
    """Keep a random connected part of the best match, and search briefly from there for one at least as large."""
    tally, queue = state.tally[0], state.queue
    in_best, taken = new_stamp(state), new_stamp(state)
    for pair in state.best[: tally.found]:
        state.nodes[pair.left].paired, state.nodes[pair.left].mirror = in_best, pair.right
    kept = max(1, int(tally.found * draw(state)))
    queue[0] = state.best[int(tally.found * draw(state))].left
    state.nodes[queue[0]].paired = taken
    count = 1
    for depth in range(kept):
        pick = depth + int((count - depth) * draw(state))
        queue[depth], queue[pick] = queue[pick], queue[depth]
        frame, node = state.frames[depth], state.nodes[queue[depth]]
        frame.node, frame.partner = queue[depth], node.mirror
        match(state, frame)
        for link in state.links[node.first : node.last]:
            if state.nodes[link.node].paired == in_best:
                queue[count], state.nodes[link.node].paired = link.node, taken
                count += 1
    tally.floor = tally.found - 1
    settle(state, np.int64(0))
    search(state, kept, min(limit, tally.steps + steps))
