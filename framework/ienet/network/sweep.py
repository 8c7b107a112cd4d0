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
from ienet.network.list_writer import ListWriter
from ienet.network.plan import Plan
from ienet.network.shortlists import Shortlists
from ienet.network.status import FAILURES_IN_A_LIST
from ienet.network.stored import EDGES_AT_ONCE, StoredNetwork, blob_prefix
from ienet.network.writer import Writer
from ienet.progress import Progress
from ienet.scoring import Block, Chunk, Scoring

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_BYTES_A_SECOND = 2 * 2**20
"""Larger checkpoints are further apart, which keeps their share of the time small."""
LONGEST_REASON = 300


def checkpoint_key(network: StoredNetwork) -> str:
    """The key of the network's checkpoint among the blobs."""
    return f"{blob_prefix(network.record)}checkpoint"


class Sweep:
    """One pass over a plan. It holds a bounded list for each graph, and no other scores."""

    def __init__(self, network: StoredNetwork, plan: Plan, cuts: Mapping[str, float], writer: Writer) -> None:
        self._network, self._plan, self._writer = network, plan, writer
        # A list that is made anew has no cut, whatever an interrupted sweep has stored of it.
        bars = np.array([cuts[key] for key in plan.keys[: plan.owners]])
        bars[: plan.beginners] = -np.inf
        room = min(network.definition.room, len(plan.keys))
        self._shortlists = Shortlists.empty(bars, room, network.definition.bounded)
        self._lists = ListWriter(network, plan, self._shortlists)
        self._failures: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self._refused: set[int] = set()
        self._blocks = self._scores = self._written = 0

    @cached_property
    def _layout(self) -> str:
        layout = repr((self._plan.keys, [len(chunk.members) for chunk in self._plan.all_chunks()]))
        return blake2b(layout.encode(), digest_size=16).hexdigest()

    def resume(self, saved: Checkpoint) -> None:
        """Carry on from a checkpoint, if it is one of this plan."""
        if saved.layout == self._layout:
            self._blocks, self._scores, self._written = saved.blocks, saved.scores, saved.written
            self._failures.update(saved.failures)
            for array, part in zip(self._shortlists, saved.arrays, strict=True):
                np.asarray(array)[saved.written :] = part

    def run(self, scoring: Scoring, progress: Progress) -> None:
        """Score the remaining blocks and queue the lists. If `progress` raises, the work so far is kept."""
        total, stage = self._plan.size(), f"Scoring {self._network.name}"
        size = sum(array.nbytes for array in self._shortlists)
        interval = CHECKPOINT_SECONDS * max(1, size / CHECKPOINT_BYTES_A_SECOND / 3)
        due = time.monotonic() + interval
        progress(stage, self._scores, total)
        pairs, to_score = tee(islice(self._plan.pairs(), self._blocks, None))
        with closing(scoring(to_score)) as blocks:
            for rows, columns in pairs:
                if rows is not columns:
                    self._write_lists(int(rows.indices[0]))
                self._take(rows, columns, next(blocks))
                try:
                    progress(stage, self._scores, total)
                except BaseException:
                    self._save()
                    raise
                if time.monotonic() >= due:
                    self._save()
                    due = time.monotonic() + interval
        self._write_lists(self._plan.owners)

    def _take(self, rows: Chunk, columns: Chunk, block: Block) -> None:
        if rows is columns:
            diagonal = np.flatnonzero(~np.isnan(block.similarity.diagonal()))
            for layer in block.layers:
                layer[diagonal, diagonal] = 1
        row_role, column_role = (self._plan.roles[chunk.indices[0]] for chunk in (rows, columns))
        forward, backward = row_role.needs(column_role), rows is not columns and column_role.needs(row_role)
        if forward:
            self._shortlists.offer(block, self._lists.targets, transposed=False)
        if backward:
            self._shortlists.offer(block, self._lists.targets, transposed=True)
        if block.failures:
            self._note_refusals(rows)
            self._note_refusals(columns)
            left, right = block.rows.tolist(), block.columns.tolist()
            for (row, column), why in block.failures.items():
                if self._refused.isdisjoint(pair := (left[row], right[column])):
                    for owner, other in [pair] * forward + [pair[::-1]] * backward:
                        self._note_failure(owner, self._plan.keys[other], why)
        self._blocks += 1
        self._scores += block.similarity.size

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
