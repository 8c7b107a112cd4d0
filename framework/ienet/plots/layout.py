"""Places a graph's nodes in the plane so that distances on the page follow distances in the graph.

Classical scaling from a few pivots gives a start, which stress majorisation refines. The same graph always gets the
same drawing.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ienet.model.graph import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PIVOTS = 40
LARGEST_REFINED = 2500
"""Refining holds a few numbers for every pair of nodes."""
PAIRS_BUDGET = 15_000_000
FEWEST_STEPS, MOST_STEPS = 8, 200
STEP_SHARE = 0.8
"""Moving every node all the way at once would make trees oscillate."""
PAGE_SHAPE = 1.6


def lay_out(count: int, edges: NDArray[np.integer[Any]], lengths: Floats | None = None) -> Floats:
    """Positions of shape (count, 2). Edges are about 1 long unless `lengths` are given; pieces lie side by side."""
    from scipy.sparse import csgraph, csr_array

    if count == 0:
        return np.zeros((0, 2))
    lengths = np.ones(len(edges)) if lengths is None else lengths
    one_way = csr_array((lengths, tuple(edges.T.astype(np.int32))), shape=(count, count))
    graph = one_way.maximum(one_way.T)
    _, piece_of = csgraph.connected_components(graph)
    pieces = np.split(np.argsort(piece_of, kind="stable"), np.cumsum(np.bincount(piece_of))[:-1])
    pieces.sort(key=len, reverse=True)
    drawings = [
        _drawn(graph[nodes][:, nodes], PAIRS_BUDGET * len(nodes) // count) if len(nodes) > 1 else np.zeros((1, 2))
        for nodes in pieces
    ]
    positions = np.empty((count, 2))
    positions[np.concatenate(pieces)] = np.concatenate(_shelved(drawings))
    return positions


def _drawn(graph: "csr_array", budget: int) -> Floats:
    """One connected piece, its long side level."""
    from scipy.sparse.csgraph import dijkstra

    count = graph.shape[0]
    positions = _from_pivots(graph)
    # Nodes with the same neighbours start on one spot, and nothing else would part them.
    positions += np.random.default_rng(0).normal(scale=0.2 * graph.data.mean(), size=positions.shape)
    if count <= LARGEST_REFINED:
        steps = min(max(budget // count**2, FEWEST_STEPS), MOST_STEPS)
        positions = _refined(positions, dijkstra(graph).astype(np.float32), steps)
    positions -= positions.mean(axis=0)
    turned: Floats = positions @ np.linalg.eigh(positions.T @ positions)[1][:, ::-1]
    return turned * np.where(turned[0] > 0, -1, 1)


def _from_pivots(graph: "csr_array") -> Floats:
    from scipy.sparse.csgraph import dijkstra

    rows, nearest = [], np.full(graph.shape[0], np.inf)
    for _ in range(min(PIVOTS, len(nearest))):
        rows.append(dijkstra(graph, indices=int(nearest.argmax())))
        nearest = np.minimum(nearest, rows[-1])
    distances = np.array(rows).T
    squares = distances**2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    directions, spreads, _ = np.linalg.svd(squares, full_matrices=False)
    positions: Floats = directions[:, :2] * np.sqrt(spreads[:2])
    drawn = np.linalg.norm(positions - positions[0], axis=1)
    return positions * float(drawn @ distances[:, 0] / (drawn @ drawn))


def _refined(start: Floats, distances: NDArray[np.float32], steps: int) -> Floats:
    """Lowers the sum over pairs of (drawn distance - distance)^2 / distance^2."""
    np.fill_diagonal(distances, np.inf)
    inverse = 1 / distances
    weights = inverse * inverse
    totals = weights.sum(axis=1, keepdims=True)
    positions = start.astype(np.float32)
    pushes, rises = np.empty_like(distances), np.empty_like(distances)
    for _ in range(steps):
        x, y = positions.T.copy()
        np.square(np.subtract.outer(x, x, out=pushes), out=pushes)
        pushes += np.square(np.subtract.outer(y, y, out=rises), out=rises)
        pushes += 1e-8
        np.divide(inverse, np.sqrt(pushes, out=pushes), out=pushes)
        wanted = (weights @ positions + pushes.sum(axis=1, keepdims=True) * positions - pushes @ positions) / totals
        positions += STEP_SHARE * (wanted - positions)
    return positions.astype(np.float64)


def _shelved(drawings: list[Floats]) -> list[Floats]:
    """The drawings moved into rows that fill a page."""
    sizes = np.array([np.ptp(drawing, axis=0) for drawing in drawings])
    sizes += max(sizes.max() / 8, 0.1)
    width = max(sizes[:, 0].max(), np.sqrt(PAGE_SHAPE * sizes.prod(axis=1).sum()))
    x = top = tallest = 0.0
    placed = []
    for drawing, (wide, tall) in zip(drawings, sizes, strict=True):
        if x + wide / 2 > width:
            x, top, tallest = 0.0, top - tallest, 0.0
        placed.append(drawing + np.array([x - drawing[:, 0].min(), top - drawing[:, 1].max()]))
        x, tallest = x + wide, max(tallest, tall)
    return placed
