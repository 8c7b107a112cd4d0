"""Scoring one chunk against another: the one function that local threads and cluster workers both run."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ienet.errors import reason
from ienet.model.graph import Floats
from ienet.plugin import Algorithm, Mask
from ienet.scoring.chunk import Chunk, Indices
from ienet.scoring.floors import Floors
from ienet.scoring.representation import LeftOut

ROUNDING = 1e-9
"""How far outside 0 to 1 a score may stray through rounding."""
AS_GOOD_AS_ONE = 1 - 1e-12

Failures = dict[tuple[int, int], str]


@dataclass(frozen=True)
class Block:
    """The scores of some rows against some columns."""

    rows: Indices
    columns: Indices
    similarity: Floats
    """NaN exactly where the pair is in `failures`. A chunk against itself is filled on both sides of the diagonal."""
    upper: Floats | None
    left_out: LeftOut
    failures: Failures
    """The reason for each pair that has no score, by its place in this block."""

    @property
    def layers(self) -> list[Floats]:
        """The similarities and, from a bounded algorithm, the upper bounds."""
        return [self.similarity] if self.upper is None else [self.similarity, self.upper]


Task = tuple[Chunk, Chunk] | tuple[Chunk, Chunk, Floors]
"""The arguments of `score_block`."""
Scoring = Callable[[Iterable[Task]], Generator[Block, None, None]]
"""Gives the block of each task, in order."""


def score_block(rows: Chunk, columns: Chunk, floors: Floors | None = None) -> Block:
    """Score every row against every column. A pair that fails is recorded, and harms no other.

    A score that is below both its `floors` may be too low. If all are, the block may be empty.
    """
    algorithm = rows.algorithm
    left_out = rows.coverage.left_out(columns.coverage, algorithm.reads())
    # Columns first: threads that share a row chunk then prepare different chunks instead of waiting for one.
    right, left = columns.prepared(left_out), rows.prepared(left_out)
    shape = (len(rows.members), len(columns.members))
    failures: Failures = {}
    for row, refusal in left.refusals.items():
        failures |= dict.fromkeys(product([row], range(shape[1])), refusal)
    for column, refusal in right.refusals.items():
        failures |= dict.fromkeys(product(range(shape[0]), [column]), refusal)

    layers = [np.zeros((0, 0))] * (1 + algorithm.bounded)
    wanted = floors.wanted(rows, columns) if floors and not (left_out or failures) else None
    if wanted is not None and not wanted.any():
        return Block(rows.indices[:0], columns.indices[:0], layers[0], None, left_out, failures)
    if left.accepted and right.accepted:
        try:
            layers = score_layers(algorithm, left.block, right.block, (len(left.accepted), len(right.accepted)), wanted)
        except Exception:
            layers = _pair_by_pair(rows, columns, left_out, failures)
    if layers[0].shape != shape:
        layers = [_spread(layer, left.accepted, right.accepted, shape) for layer in layers]
    if rows is columns:
        below = np.tri(shape[0], k=-1, dtype=bool)
        layers = [np.where(below, layer.T, layer) for layer in layers]
        failures |= {(column, row): why for (row, column), why in failures.items()}
    _keep_in_range(layers, failures)
    return Block(rows.indices, columns.indices, layers[0], layers[1] if algorithm.bounded else None, left_out, failures)


def score_layers(
    algorithm: Algorithm, rows: Any, columns: Any, shape: tuple[int, int], wanted: Mask | None = None
) -> list[Floats]:
    """The similarity matrix and, for a bounded algorithm, the matrix of upper bounds."""
    scores: Any = (
        algorithm.compare_block(rows, columns) if wanted is None else algorithm.compare_wanted(rows, columns, wanted)
    )
    layers = [np.require(layer, np.float64, "W") for layer in (scores if algorithm.bounded else [scores])]
    if len(layers) != 1 + algorithm.bounded or any(layer.shape != shape for layer in layers):
        raise TypeError(
            f"compare_block must return {shape[0]} x {shape[1]} scores, as Bounded only if `bounded` is set"
        )
    return layers


def _pair_by_pair(rows: Chunk, columns: Chunk, left_out: LeftOut, failures: Failures) -> list[Floats]:
    """Score a block that raised, one pair at a time, adding the pairs to blame to `failures`."""
    algorithm = rows.algorithm

    def singles(chunk: Chunk) -> dict[int, Any]:
        accepted = chunk.prepared(left_out).accepted
        return {place: algorithm.prepare_block([chunk.members[place].graph_without(left_out)]) for place in accepted}

    left = singles(rows)
    right = left if rows is columns else singles(columns)
    layers = np.full((1 + algorithm.bounded, len(rows.members), len(columns.members)), np.nan)
    for (row, a), (column, b) in product(left.items(), right.items()):
        if rows is not columns or row <= column:
            try:
                layers[:, row, column] = np.ravel(score_layers(algorithm, a, b, (1, 1)))
            except Exception as error:
                failures[row, column] = reason(error)
    return list(layers)


def _spread(layer: Floats, rows: list[int], columns: list[int], shape: tuple[int, int]) -> Floats:
    whole = np.full(shape, np.nan)
    if layer.size:
        whole[np.ix_(rows, columns)] = layer
    return whole


def _keep_in_range(layers: list[Floats], failures: Failures) -> None:
    """Undo rounding at the ends of the range, and make a failure of anything further out."""
    for layer in layers:
        lowest, highest = layer.min(), layer.max()
        if not (lowest >= -ROUNDING and highest <= 1 + ROUNDING):
            for row, column in np.argwhere(~((layer >= -ROUNDING) & (layer <= 1 + ROUNDING))).tolist():
                failures.setdefault((row, column), f"the algorithm gave {layer[row, column]}, not a score from 0 to 1")
        if not lowest >= 0:
            layer[layer < 0] = 0
        if not highest < AS_GOOD_AS_ONE:
            layer[layer >= AS_GOOD_AS_ONE] = 1
    if failures:
        for layer in layers:
            layer[tuple(np.transpose(list(failures)))] = np.nan
