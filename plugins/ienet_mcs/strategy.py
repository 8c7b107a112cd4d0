"""How one pair's budget is spent: on proofs by several tactics in turn, with hunts for a larger match between."""

import numpy as np
from numba import njit

from ienet_mcs.embedding import embed
from ienet_mcs.guidance import spread_doubt
from ienet_mcs.hunt import hunt
from ienet_mcs.loading import Problem, extent, load
from ienet_mcs.packing import Packed, Records
from ienet_mcs.roots import drop_known_failures
from ienet_mcs.search import search
from ienet_mcs.state import CENTRAL, PROOF_TACTICS, State, spliced

JOB = np.dtype([(field, "i8") for field in ("left", "right", "allowance", "found", "most")])
"""Two packed graphs and the steps allowed; then the size of the best match found, and the most that any can have."""

FIRST_TURN = 500
"""The steps for each node and link that a proof may take at first. A hunt takes half as many."""
TURN_GROWTH = 3
FIRST_STRIDES = 4


# numba renews its cache only when this file changes: after editing another, delete the package's __pycache__.
@njit(nogil=True, cache=True, _nrt=False)
def solve_jobs(state: State, rows: Packed, columns: Packed, jobs: Records, pooled: bool) -> None:
    """Fill in the jobs. If `pooled`, each also gets the steps that those before it left.

    The last job's match stays in `state.best`, in the numbers that its graphs had before packing.
    """
    spare = 0
    for place in range(len(jobs)):
        job = jobs[place]
        job.allowance += spare
        a, b = rows.graphs[job.left], columns.graphs[job.right]
        if a.key[0] == b.key[0] and a.key[1] == b.key[1]:
            job.found = job.most = a.nodes
            for number in range(a.nodes):
                state.best[number].left = state.best[number].right = number
            continue
        # The search sees each pair one way round, so that even an unfinished one is symmetric.
        is_turned = (a.nodes, a.key[0], a.key[1]) > (b.nodes, b.key[0], b.key[1])
        problem = Problem(columns, b, rows, a) if is_turned else Problem(rows, a, columns, b)
        job.most = _solve(state, problem, job.allowance)
        job.found = state.tally[0].found
        for index in range(job.found):
            pair = state.best[index]
            first = problem.left.nodes[problem.a.node + pair.left].number
            second = problem.right.nodes[problem.b.node + pair.right - problem.a.nodes].number
            pair.left, pair.right = (second, first) if is_turned else (first, second)
        if pooled:
            spare = max(0, job.allowance - state.tally[0].steps)


@spliced
def _solve(state: State, problem: Problem, budget: int) -> int:
    """Leave the best match found in the state, and give an upper bound on the size of any.

    The first attempt, which settles most pairs, is a plain branch and bound. The rest work down from the upper bound
    in strides, since a higher floor is easier to prove. A tactic keeps its turn for as long as it succeeds, and when
    all have failed, embeddings are tried, and then the turns grow longer and the strides shorter. The budget only cuts
    this course short, so a larger one never gives looser bounds.
    """
    tally = state.tally[0]
    tally.found, tally.steps, tally.random = 0, 0, 1
    most: int = problem.a.nodes
    for number in range(problem.a.nodes + problem.b.nodes):
        state.nodes[number].most = most
    turn = FIRST_TURN * extent(problem)
    floor, strides, tactic, failures = 0, FIRST_STRIDES, CENTRAL, -1
    while True:
        most = min(most, _prove(state, problem, tactic, floor, min(budget, tally.steps + turn)))
        if most <= floor:
            failures = 0
        else:
            hunt(state, problem, most, min(budget, tally.steps + turn // 2))
            tactic, failures = (tactic + 1) % PROOF_TACTICS, failures + 1
        if failures == PROOF_TACTICS:
            most = whittle(state, problem, most, turn, budget)
            turn, strides, failures = TURN_GROWTH * turn, 2 * strides, 0
        if tally.found == most or tally.steps >= budget:
            return most
        floor = most - max(1, (most - tally.found) // strides)


@spliced
def _prove(state: State, problem: Problem, tactic: int, floor: int, limit: int) -> int:
    """Search for a match larger than `floor`, and give the upper bound that this proves."""
    tally = state.tally[0]
    load(state, problem)
    if tactic != CENTRAL:
        spread_doubt(state)
    drop_known_failures(state, floor)
    tally.tactic, tally.floor, tally.ceiling = tactic, floor, tally.bound
    most: int = tally.floor if search(state, np.int64(0), limit) else max(tally.floor, tally.ceiling)
    return most


@spliced
def whittle(state: State, problem: Problem, most: int, turn: int, budget: int) -> int:
    """Lower the upper bound one node at a time, for as long as embeddings settle it, and give what is left."""
    tally = state.tally[0]
    while tally.found < most and tally.steps < budget:
        load(state, problem)
        tally.floor = most - 1
        drop_known_failures(state, tally.floor)
        if not embed(state, turn, budget):
            break
        most = max(most - 1, tally.found)
    return most
