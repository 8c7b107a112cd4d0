"""The sum over all walks of a pair of graphs.

With s a vector of ones, 1 + lambda W + (lambda W)^2 + ... sums to s' (I - lambda W)^-1 s, which conjugate gradients
find in a few steps. A vector over pairs of nodes is held as a matrix X, with a row for each node of the first graph,
so that (A kron B) X is A X B and the product graph is never built.

Large pairs are limited by the cache, which the threads share, so only three whole matrices are kept. For that, each
residual r follows from the two before it (Lanczos's recurrence), is held as D r, and is multiplied a band at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from ienet.plugin import Floats
from ienet.plugin.kernel_lanes import (
    TILE,
    aligned_zeros,
    compiled,
    inlined,
    load,
    store,
    total,
    transpose_tile,
    zero_lanes,
)
from ienet.plugin.kernel_stack import Indices
from ienet.plugin.node_kernel import NEGLIGIBLE, material_distance, size_similarity
from ienet_random_walk.quotients import Quotients

WIDE = 32
BAND = 64
"""How many rows are multiplied at once."""
LEAST = 1e-100
"""Stands for 0 in D^2, which is a divisor. It is far below the square of any other k_node."""
TOLERANCE = 1e-9
"""A proven bound on the relative error of a kernel value."""

_material_distance = inlined(material_distance)
_size_similarity = inlined(size_similarity)


class _Work(NamedTuple):
    """Room for one pair."""

    squares: Floats
    """D^2."""
    residual: Floats
    other: Floats
    """These two take turns to hold the present residual, and the one before it that becomes the one after it."""
    halfway: Floats
    """One band of A D r, transposed."""
    product: Floats
    """One band of A D r B."""
    strip: Floats
    """One tile's rows, before they are transposed."""
    solution: Floats
    """D times the sum of the walks from each pair of nodes; empty unless that is wanted."""
    direction: Floats
    """The way that the solution last moved."""


def walk_sums(rows: Quotients, columns: Quotients, pairs: tuple[Indices, Indices], lambdas: Floats) -> Floats:
    """k for each (row, column) of the pairs, each with its lambda."""
    values = np.empty(len(lambdas))
    _sum_walks(rows, columns, *pairs, lambdas, TOLERANCE, _room(rows, columns, with_solution=False), values)
    return values


def walk_sums_by_node(a: Quotients, b: Quotients, step_weight: float) -> Floats:
    """For two single graphs, the part of k that starts at each node of the first."""
    work, first = _room(a, b, with_solution=True), np.zeros(1, np.int64)
    # The solution is only as accurate as the square root of its sum.
    _sum_walks(a, b, first, first, np.array([step_weight]), TOLERANCE**2, work, np.empty(1))
    squares = work.squares[: len(work.solution)]
    by_class = ((squares > LEAST) * work.solution / np.sqrt(squares)).reshape(len(a.roots), -1) @ b.roots
    terms: Floats = by_class[a.class_of].clip(min=0) / a.roots[a.class_of]
    return terms


def _room(rows: Quotients, columns: Quotients, *, with_solution: bool) -> _Work:
    height, width = np.diff(rows.starts).max(), np.diff(columns.starts).max()
    # Rows are read WIDE floats at a time, which can pass the end of the last one.
    matrices = (aligned_zeros(height * width + WIDE) for _ in range(3))
    bands = (aligned_zeros(BAND * width + WIDE) for _ in range(2))
    strip = aligned_zeros(max(width, TILE * WIDE))
    return _Work(*matrices, *bands, strip, *np.zeros((2, height * width * with_solution)))  # type: ignore[call-arg]


@compiled
def _sum_walks(
    rows: Quotients,
    columns: Quotients,
    row_of: Indices,
    column_of: Indices,
    lambdas: Floats,
    tolerance: float,
    work: _Work,
    values: Floats,
) -> None:
    for pair in range(len(values)):
        g, h, step_weight = row_of[pair], column_of[pair], lambdas[pair]
        cells = _count(rows, g) * _count(columns, h)
        value, squared = _begin(rows, g, columns, h, work)
        # No eigenvalue of I - lambda W is below this gap, so the walks not yet counted sum to at most squared / gap.
        gap = 1 - step_weight * rows.radii[g] * columns.radii[h]
        residual, other, kept, step = work.residual, work.other, 0.0, 1.0
        while squared > tolerance * gap * value:
            back = kept / step
            along = _multiply(rows, g, columns, h, step_weight, residual, back, other, work) / squared
            step = 1 / (1 - along - back)
            # The first step would count s's, the walks of no steps, which `value` already holds weighted by D.
            value += step * squared * (1.0 if kept else along)
            for cell in range(len(work.solution)):
                work.direction[cell] = residual[cell] + kept * work.direction[cell]
                work.solution[cell] += step * work.direction[cell]
            counted, squared = squared, _next_residual(residual, along, step, other, work.squares, cells)
            residual, other, kept = other, residual, squared / counted
        values[pair] = value + squared


@inlined
def _count(quotients: Quotients, graph: int) -> int:
    return quotients.starts[graph + 1] - quotients.starts[graph]  # type: ignore[no-any-return]


@inlined
def _begin(rows: Quotients, g: int, columns: Quotients, h: int, work: _Work) -> tuple[float, float]:
    """Set D^2, and r = s, which leaves out the pairs that no walk can visit. Returns the sum of k_node, and s's."""
    first, width = columns.starts[h], _count(columns, h)
    sizes, roots, by_kind = columns.sizes[first:], columns.roots[first:], work.strip
    matches = squared = zero_lanes(TILE)
    for v in range(rows.starts[g], rows.starts[g + 1]):
        position = (v - rows.starts[g]) * width
        if position == 0 or rows.labels[v] != rows.labels[v - 1] or rows.material_of[v] != rows.material_of[v - 1]:
            _compare_kinds(rows, v, columns, first, by_kind[:width])
        squares, residual = work.squares[position:], work.residual[position:]
        size, root = rows.sizes[v], rows.roots[v]
        for w in range(width):
            similarity = by_kind[w] * _size_similarity(size, sizes[w])
            squares[w] = max(similarity * similarity, LEAST)
            residual[w] = similarity * root * roots[w]
        for w in range(0, width, TILE):
            weighted = load(residual, w, TILE)
            matches += root * load(roots, w, TILE) * weighted
            squared += weighted * weighted / load(squares, w, TILE)
    for cell in range(len(work.solution)):
        work.solution[cell] = (math.sqrt(work.squares[cell]) - 1) * work.residual[cell]
    return total(matches), total(squared)


@inlined
def _compare_kinds(rows: Quotients, v: int, columns: Quotients, first: int, similarities: Floats) -> None:
    """k_label * k_material of node v and each column from `first` on."""
    previous, similarity = -1, 0.0
    for w in range(len(similarities)):
        similarities[w] = 0.0
        if columns.labels[first + w] == rows.labels[v]:
            if columns.material_of[first + w] != previous:
                previous = columns.material_of[first + w]
                distance = _material_distance(rows.materials[rows.material_of[v]], columns.materials[previous])
                similarity = math.exp(-distance) if distance < NEGLIGIBLE else 0.0
            similarities[w] = similarity


@inlined
def _multiply(
    rows: Quotients,
    g: int,
    columns: Quotients,
    h: int,
    step_weight: float,
    residual: Floats,
    back: float,
    other: Floats,
    work: _Work,
) -> float:
    """Set the other residual to lambda W r, less `back` times itself. Returns r' lambda W r."""
    height, width = _count(rows, g), _count(columns, h)
    along = zero_lanes(WIDE)
    for top in range(0, height, BAND):
        band, shared = min(BAND, height - top), 0
        for left in range(rows.layer_starts[g], rows.layer_starts[g + 1]):
            for right in range(columns.layer_starts[h], columns.layer_starts[h + 1]):
                if rows.layer_joints[left] == columns.layer_joints[right]:
                    own, theirs = rows.list_starts[left] + top, columns.list_starts[right]
                    _spread(rows, own, band, residual, width, work.strip, work.halfway, False)
                    _spread(columns, theirs, width, work.halfway, band, work.strip, work.product, shared > 0)
                    shared += 1
        factor, first = step_weight if shared else 0.0, top * width
        for cell in range(first, first + band * width, WIDE):
            product = factor * load(work.product, cell - first, WIDE)
            along += load(residual, cell, WIDE) * product
            store(other, cell, load(work.squares, cell, WIDE) * product - back * load(other, cell, WIDE))
    return total(along)  # type: ignore[no-any-return]


@inlined
def _spread(
    graphs: Quotients, first: int, height: int, source: Floats, width: int, strip: Floats, target: Floats, add: bool
) -> None:
    """Set the target to (A source)', or add that to it, where A's rows are the neighbour lists from the `first` on."""
    arc_starts = graphs.arc_starts[first:]
    for top in range(0, height, TILE):
        for left in range(0, width, WIDE):
            for row in range(TILE):
                sums = zero_lanes(WIDE)
                for arc in range(np.uint64(arc_starts[top + row]), np.uint64(arc_starts[top + row + 1])):
                    sums += graphs.weights[arc] * load(source, graphs.heads[arc] * width + left, WIDE)
                store(strip, row * WIDE, sums)
            for column in range(left, min(left + WIDE, width), TILE):
                if add:
                    for row in range(TILE):
                        for offset in range(TILE):
                            strip[row * WIDE + column - left + offset] += target[(column + offset) * height + top + row]
                transpose_tile(strip, column - left, WIDE, target, column * height + top, height)


@inlined
def _next_residual(residual: Floats, along: float, step: float, other: Floats, squares: Floats, cells: int) -> float:
    """Take from the other its part along r, and scale it by the step. Returns its squared length."""
    squared = zero_lanes(WIDE)
    for cell in range(0, cells, WIDE):
        following = step * (load(other, cell, WIDE) - along * load(residual, cell, WIDE))
        store(other, cell, following)
        squared += following * (following / load(squares, cell, WIDE))
    return total(squared)  # type: ignore[no-any-return]
