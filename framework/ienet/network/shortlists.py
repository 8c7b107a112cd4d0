"""Each graph's best edges so far, as one heap for each graph with its worst edge on top."""

from typing import NamedTuple, Self

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ienet.model.graph import Floats
from ienet.network.edges import PENALTY, STEPS
from ienet.scoring import Block

Integers = NDArray[np.int32]


class Shortlists(NamedTuple):
    """Arrays with a row for each graph. A target is a graph's place in key order, so the lower wins a tie."""

    bars: Floats
    """The merit below which an edge has no chance."""
    counts: Integers
    merits: Floats
    targets: Integers
    uppers: Floats
    """It has no columns unless the algorithm is bounded."""

    @classmethod
    def empty(cls, bars: Floats, room: int, bounded: bool) -> Self:
        """Lists that will each hold at most `room` edges."""
        rows = len(bars)
        merits, targets = np.zeros((rows, room)), np.zeros((rows, room), np.int32)
        return cls(bars, np.zeros(rows, np.int32), merits, targets, np.zeros((rows, room * bounded)))

    def offer(self, block: Block, targets: Integers, *, transposed: bool) -> None:
        """Offer the block's columns to its rows, or the reverse. Either side must be a run of consecutive graphs."""
        owners, others = (block.columns, block.rows) if transposed else (block.rows, block.columns)
        scores = np.ascontiguousarray(block.similarity)
        uppers = scores if block.upper is None else np.ascontiguousarray(block.upper)
        own = Shortlists._make(array[owners[0] : owners[-1] + 1] for array in self)
        penalty, room = PENALTY * len(block.left_out), self.merits.shape[1]
        if len(others) > room and not (transposed or own.counts.any() or np.isnan(scores).any()):
            # Selecting first spares the heaps every edge that a later one of this block would displace.
            lowest_kept = np.partition(scores, -room, axis=1)[:, -room]
            np.maximum(own.bars, np.rint(lowest_kept * STEPS) - penalty, out=own.bars)
        # A little below the lowest score that could reach each bar.
        floors = (own.bars + penalty - 1) / STEPS
        _offer(*own, floors, scores, uppers, targets[others], penalty, transposed)

    def ranked(self, rows: NDArray[np.intp]) -> tuple[Integers, Floats, Floats]:
        """The targets, similarities and upper bounds of these rows, best first. Places past a row's count are void."""
        width = int(self.counts[rows].max(initial=0))
        merits, targets, uppers = self.merits[rows, :width], self.targets[rows, :width], self.uppers[rows, :width]
        losses = np.where(np.arange(width) < self.counts[rows, None], -merits, np.inf)
        # NumPy's quick sorts are not stable, so rows with ties are sorted again.
        order, ordered = losses.argsort(), np.sort(losses)
        tied = np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1))
        order[tied] = np.lexsort((targets[tied], losses[tied]))
        places = order + width * np.arange(len(rows))[:, None]
        merits = merits.take(places)
        merits -= PENALTY * np.floor(merits / PENALTY)
        return targets.take(places), merits / STEPS, uppers.take(places) if uppers.size else uppers


@njit(nogil=True, cache=True, inline="always")
def _is_worse(merit: float, target: int, other_merit: float, other_target: int) -> bool:
    return merit < other_merit or (merit == other_merit and target > other_target)


@njit(nogil=True, cache=True, inline="always")
def _set(
    merits: Floats, targets: Integers, uppers: Floats, row: int, place: int, edge: tuple[float, int, float]
) -> None:
    merits[row, place], targets[row, place] = edge[0], edge[1]
    if uppers.shape[1]:
        uppers[row, place] = edge[2]


@njit(nogil=True, cache=True, inline="always")
def _get(merits: Floats, targets: Integers, uppers: Floats, row: int, place: int) -> tuple[float, int, float]:
    return merits[row, place], targets[row, place], uppers[row, place] if uppers.shape[1] else 0.0


@njit(nogil=True, cache=True)
def _sink(
    merits: Floats, targets: Integers, uppers: Floats, row: int, place: int, edge: tuple[float, int, float]
) -> None:
    """Put the edge at `place`, or as far below it as it belongs, in a full heap."""
    count = merits.shape[1]
    while 2 * place + 1 < count:
        child = 2 * place + 1
        if child + 1 < count:
            child += _is_worse(merits[row, child + 1], targets[row, child + 1], merits[row, child], targets[row, child])
        if not _is_worse(merits[row, child], targets[row, child], edge[0], edge[1]):
            break
        _set(merits, targets, uppers, row, place, _get(merits, targets, uppers, row, child))
        place = child
    _set(merits, targets, uppers, row, place, edge)


@njit(nogil=True, cache=True)
def _make_heap(merits: Floats, targets: Integers, uppers: Floats, row: int) -> None:
    for place in range(merits.shape[1] // 2 - 1, -1, -1):
        _sink(merits, targets, uppers, row, place, _get(merits, targets, uppers, row, place))


@njit(nogil=True, cache=True)
def _offer(
    bars: Floats,
    counts: Integers,
    merits: Floats,
    targets: Integers,
    uppers: Floats,
    floors: Floats,
    scores: Floats,
    bounds: Floats,
    offered: Integers,
    penalty: float,
    transposed: bool,
) -> None:
    room = merits.shape[1]
    hopeful = np.empty(scores.shape[1] + 1, np.uint32)
    for i in range(scores.shape[0]):
        for j in hopeful[: _find_hopeful(scores[i], floors, i, transposed, hopeful)]:
            row = np.intp(j) if transposed else i
            merit = np.rint(scores[i, j] * STEPS) - penalty
            if merit < bars[row]:
                continue
            edge = merit, offered[i if transposed else np.intp(j)], np.rint(bounds[i, j] * STEPS) / STEPS
            if counts[row] < room:
                _set(merits, targets, uppers, row, counts[row], edge)
                counts[row] += 1
                if counts[row] < room:
                    continue
                _make_heap(merits, targets, uppers, row)
            elif _is_worse(merits[row, 0], targets[row, 0], edge[0], edge[1]):
                _sink(merits, targets, uppers, row, 0, edge)
            bars[row] = merits[row, 0]


@njit(nogil=True, cache=True, inline="always")
def _find_hopeful(scores: Floats, floors: Floats, row: int, transposed: bool, hopeful: NDArray[np.uint32]) -> int:
    """List and count the columns whose scores reach their owners' floors. A failed pair, NaN, never does."""
    # Most rows have none, and counting alone can use the vector registers.
    count, floor = 0, 0.0 if transposed else floors[row]
    for column in range(len(scores)):
        count += scores[column] >= (floors[column] if transposed else floor)
    found = place = np.uint64(0)
    while found < count:
        hopeful[found] = place
        found += np.uint64(scores[place] >= (floors[place] if transposed else floor))
        place += np.uint64(1)
    return count
