"""Scoring a plan's blocks, and storing each list of edges as soon as it is complete."""

import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from functools import cached_property
from hashlib import blake2b
from itertools import islice, tee

import numpy as np

from ienet.batches import in_parts
from ienet.network.checkpoint import Checkpoint
from ienet.network.edges import SLACK, STEPS
from ienet.network.list_writer import ListWriter
from ienet.network.plan import Meeting, Plan
from ienet.network.shortlists import Shortlists
from ienet.network.status import FAILURES_IN_A_LIST
from ienet.network.stored import EDGES_AT_ONCE, StoredNetwork, blob_prefix
from ienet.network.writer import Writer
from ienet.plugin import Floats
from ienet.progress import Progress
from ienet.scoring import Block, Chunk, Floors, Scoring, Task

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_BYTES_A_SECOND = 2 * 2**20
"""Larger checkpoints are further apart, which keeps their share of the time small."""
LONGEST_REASON = 300


def checkpoint_key(network: StoredNetwork) -> str:
    """The key of the network's checkpoint among the blobs."""
    return f"{blob_prefix(network.record)}checkpoint"


def _floors_under(bars: Floats) -> Floats:
    return (bars - SLACK) / STEPS


class Sweep:
    """One pass over a plan. It holds a bounded list for each graph, and no other scores."""

    def __init__(self, network: StoredNetwork, plan: Plan, cuts: Mapping[str, float], writer: Writer) -> None:
        self._network, self._plan, self._writer = network, plan, writer
        # A list that is made anew has no cut, whatever an interrupted sweep has stored of it.
        bars = np.array([cuts[key] for key in plan.keys[: plan.owners]])
        bars[: plan.beginners] = -np.inf
        room = min(network.definition.room, len(plan.keys))
        self._shortlists = Shortlists.empty(bars, room, network.definition.bounded)
        self._floors = _floors_under(bars)
        """The blocks that wait hold views of these."""
        self._lists = ListWriter(network, plan, self._shortlists)
        self._failures: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self._refused: set[int] = set()
        self._blocks = self._scores = self._written = 0

    @cached_property
    def _layout(self) -> str:
        layout = repr((self._plan.keys, self._plan.reach, [len(chunk.members) for chunk in self._plan.all_chunks()]))
        return blake2b(layout.encode(), digest_size=16).hexdigest()

    def resume(self, saved: Checkpoint) -> None:
        """Carry on from a checkpoint, if it is one of this plan."""
        if saved.layout == self._layout:
            self._blocks, self._scores, self._written = saved.blocks, saved.scores, saved.written
            self._failures.update(saved.failures)
            for array, part in zip(self._shortlists, saved.arrays, strict=True):
                np.asarray(array)[saved.written :] = part
            self._floors = _floors_under(self._shortlists.bars)

    def run(self, scoring: Scoring, progress: Progress) -> None:
        """Score the remaining blocks and queue the lists. If `progress` raises, the work so far is kept."""
        total, stage = self._plan.size(), f"Scoring {self._network.name}"
        size = sum(array.nbytes for array in self._shortlists)
        interval = CHECKPOINT_SECONDS * max(1, size / CHECKPOINT_BYTES_A_SECOND / 3)
        due = time.monotonic() + interval
        progress(stage, self._scores, total)
        meetings, to_score = tee(islice(self._plan.meetings(), self._blocks, None))
        with closing(scoring(map(self._task, to_score))) as blocks:
            for rows, columns, complete in meetings:
                self._write_lists(complete)
                if (block := next(blocks)).similarity.size:
                    self._take(rows, columns, block)
                self._blocks += 1
                self._scores += len(rows.members) * len(columns.members)
                try:
                    progress(stage, self._scores, total)
                except BaseException:
                    self._save()
                    raise
                if time.monotonic() >= due:
                    self._save()
                    due = time.monotonic() + interval
        self._write_lists(self._plan.owners)

    def _task(self, meeting: Meeting) -> Task:
        rows, columns, _ = meeting
        if rows is columns or not self._plan.is_selective:
            return rows, columns
        return rows, columns, Floors(self._floors_of(rows, columns), self._floors_of(columns, rows))

    def _floors_of(self, owners: Chunk, others: Chunk) -> Floats:
        if not self._plan.needs(owners, others):
            return np.full(len(owners.members), np.inf)
        return self._floors[owners.indices[0] : owners.indices[-1] + 1]

    def _take(self, rows: Chunk, columns: Chunk, block: Block) -> None:
        if rows is columns:
            diagonal = np.flatnonzero(~np.isnan(block.similarity.diagonal()))
            for layer in block.layers:
                layer[diagonal, diagonal] = 1
        forward, backward = self._plan.needs(rows, columns), rows is not columns and self._plan.needs(columns, rows)
        for owners, is_needed, transposed in ((block.rows, forward, False), (block.columns, backward, True)):
            if is_needed:
                self._shortlists.offer(block, self._lists.targets, transposed=transposed)
                self._floors[owners] = _floors_under(self._shortlists.bars[owners])
        if block.failures:
            self._note_refusals(rows)
            self._note_refusals(columns)
            left, right = block.rows.tolist(), block.columns.tolist()
            for (row, column), why in block.failures.items():
                if self._refused.isdisjoint(pair := (left[row], right[column])):
                    for owner, other in [pair] * forward + [pair[::-1]] * backward:
                        self._note_failure(owner, self._plan.keys[other], why)

    def _note_refusals(self, chunk: Chunk) -> None:
        """A graph that the algorithm refuses outright is noted once, and not in the list of every other."""
        for place, why in chunk.prepared_alone().refusals.items():
            if (index := int(chunk.indices[place])) not in self._refused:
                self._refused.add(index)
                self._writer.later(self._network.contents.refuse, self._plan.keys[index], why[:LONGEST_REASON])

    def _note_failure(self, owner: int, other: str, why: str) -> None:
        failures = self._failures[owner]
        failures[other] = why[:LONGEST_REASON]
        if len(failures) > FAILURES_IN_A_LIST:
            del failures[max(failures)]

    def _save(self) -> None:
        plan, written = self._plan, self._written
        wants = {key: int(role.wants) for key, role in zip(plan.keys[: plan.owners], plan.roles, strict=False)}
        arrays = [array[written:] for array in self._shortlists]
        counts = self._blocks, self._scores, written
        state = Checkpoint(
            self._network.record["round"], self._layout, wants, *counts, [*self._failures.items()], arrays
        )
        self._writer.later(self._network.store.blobs.put, checkpoint_key(self._network), state.to_bytes())

    def _write_lists(self, end: int) -> None:
        """Queue the lists of the graphs before `end`. No later block touches their shortlists."""
        if end <= self._written:
            return
        due = np.arange(self._written, min(end, self._plan.owners))
        changed = (due < self._plan.beginners) | (self._shortlists.counts[due] > 0) | np.isin(due, list(self._failures))
        rows = due[changed].tolist()
        step = max(1, EDGES_AT_ONCE // self._shortlists.merits.shape[1])
        for part in in_parts(rows, step):
            self._writer.alongside(self._lists.store, {row: self._failures.pop(row, {}) for row in part})
        self._written = min(end, self._plan.owners)
