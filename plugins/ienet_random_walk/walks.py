"""The sum over all walks of a pair of graphs.

With s a vector of ones, 1 + lambda W + (lambda W)^2 + ... sums to s' (I - lambda W)^-1 s, which conjugate gradients
find in a few steps. A vector over pairs of nodes is held as a matrix X, with a row for each node of the first graph,
so that (A kron B) X is A X B and the product graph is never built.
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
TOLERANCE = 1e-9
"""A proven bound on the relative error of a kernel value."""

_material_distance = inlined(material_distance)
_size_similarity = inlined(size_similarity)


class _Work(NamedTuple):
    """Room for one pair."""

    similarity: Floats
    """D."""
    residual: Floats
    direction: Floats
    """p."""
    weighted: Floats
    """D p."""
    halfway: Floats
    """(A D p)'."""
    product: Floats
    """A D p B, and then lambda W p."""
    strip: Floats
    """One tile's rows, before they are transposed."""
    solution: Floats
    """The sum of the walks from each pair of nodes; empty unless that is wanted."""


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
    by_class = work.solution[: len(a.roots) * len(b.roots)].reshape(len(a.roots), -1) @ b.roots
    terms: Floats = by_class[a.class_of].clip(min=0) / a.roots[a.class_of]
    return terms


def _room(rows: Quotients, columns: Quotients, *, with_solution: bool) -> _Work:
    height, width = np.diff(rows.starts).max(), np.diff(columns.starts).max()
    # Rows are read WIDE floats at a time, which can pass the end of the last one.
    matrices = (aligned_zeros(height * width + WIDE) for _ in range(6))
    strip = aligned_zeros(max(width, TILE * WIDE))
    return _Work(*matrices, strip, aligned_zeros(height * width * with_solution))  # type: ignore[call-arg]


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
        _fill_similarities(rows, g, columns, h, work)
        value, squared = _begin(work, cells)
        # No eigenvalue of I - lambda W is below this gap, so the walks not yet counted sum to at most squared / gap.
        gap = 1 - step_weight * rows.radii[g] * columns.radii[h]
        counted = 0.0
        while squared > tolerance * gap * value:
            along, length = _multiply(rows, g, columns, h, step_weight, work)
            step = squared / (length - along)
            # The first step would count s's, the walks of no steps, which `value` already holds weighted by D.
            value += step * squared if counted else step * along
            counted, squared = squared, _step(work, cells, step)
            _turn(work, cells, squared / counted)
        values[pair] = value + squared


@inlined
def _count(quotients: Quotients, graph: int) -> int:
    return quotients.starts[graph + 1] - quotients.starts[graph]  # type: ignore[no-any-return]


@inlined
def _fill_similarities(rows: Quotients, g: int, columns: Quotients, h: int, work: _Work) -> None:
    """Set D, and as the residual s, which leaves out the pairs that no walk can visit."""
    first, width = columns.starts[h], _count(columns, h)
    sizes, roots, by_kind = columns.sizes[first:], columns.roots[first:], work.strip
    for v in range(rows.starts[g], rows.starts[g + 1]):
        position = (v - rows.starts[g]) * width
        if position == 0 or rows.labels[v] != rows.labels[v - 1] or rows.material_of[v] != rows.material_of[v - 1]:
            _compare_kinds(rows, v, columns, first, by_kind[:width])
        similarities, ones = work.similarity[position:], work.residual[position:]
        size, root = rows.sizes[v], rows.roots[v]
        for w in range(width):
            similarity = by_kind[w] * _size_similarity(size, sizes[w])
            similarities[w] = similarity
            ones[w] = (similarity > 0) * root * roots[w]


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
def _begin(work: _Work, cells: int) -> tuple[float, float]:
    """Set p = s. Returns the sum of k_node, and s's."""
    matches = squared = zero_lanes(WIDE)
    for cell in range(0, cells, WIDE):
        ones = load(work.residual, cell, WIDE)
        weighted = load(work.similarity, cell, WIDE) * ones
        store(work.direction, cell, ones)
        store(work.weighted, cell, weighted)
        matches += weighted * ones
        squared += ones * ones
    for cell in range(len(work.solution)):
        work.solution[cell] = work.weighted[cell] - work.residual[cell]
    return total(matches), total(squared)


@inlined
def _multiply(
    rows: Quotients, g: int, columns: Quotients, h: int, step_weight: float, work: _Work
) -> tuple[float, float]:
    """Set the product to lambda W p. Returns p' lambda W p, and p'p."""
    height, width = _count(rows, g), _count(columns, h)
    shared = 0
    for left in range(rows.layer_starts[g], rows.layer_starts[g + 1]):
        for right in range(columns.layer_starts[h], columns.layer_starts[h + 1]):
            if rows.layer_joints[left] == columns.layer_joints[right]:
                _spread(rows, left, height, work.weighted, width, work.strip, work.halfway, False)
                _spread(columns, right, width, work.halfway, height, work.strip, work.product, shared > 0)
                shared += 1
    along = length = zero_lanes(WIDE)
    factor = step_weight if shared else 0.0
    for cell in range(0, height * width, WIDE):
        product = factor * load(work.similarity, cell, WIDE) * load(work.product, cell, WIDE)
        direction = load(work.direction, cell, WIDE)
        store(work.product, cell, product)
        along += direction * product
        length += direction * direction
    return total(along), total(length)


@inlined
def _spread(
    graphs: Quotients, layer: int, height: int, source: Floats, width: int, strip: Floats, target: Floats, add: bool
) -> None:
    """Set the target to (A source)', or add that to it, where A is the layer's adjacency matrix."""
    arc_starts = graphs.arc_starts[graphs.list_starts[layer] :]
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
def _step(work: _Work, cells: int, step: float) -> float:
    """Go this far along p. Returns the new residual's squared length."""
    for cell in range(len(work.solution)):
        work.solution[cell] += step * work.direction[cell]
    squared = zero_lanes(WIDE)
    for cell in range(0, cells, WIDE):
        change = load(work.direction, cell, WIDE) - load(work.product, cell, WIDE)
        residual = load(work.residual, cell, WIDE) - step * change
        store(work.residual, cell, residual)
        squared += residual * residual
    return total(squared)  # type: ignore[no-any-return]


@inlined
def _turn(work: _Work, cells: int, kept: float) -> None:
    """Set p to the residual plus this much of the last p."""
    for cell in range(0, cells, WIDE):
        direction = load(work.residual, cell, WIDE) + kept * load(work.direction, cell, WIDE)
        store(work.direction, cell, direction)
        store(work.weighted, cell, load(work.similarity, cell, WIDE) * direction)
