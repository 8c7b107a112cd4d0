"""The spectral radius of a graph: the largest eigenvalue of its adjacency matrix."""

import math

import numpy as np

from ienet.plugin import Floats, Graph
from ienet.plugin.kernel_lanes import compiled
from ienet.plugin.kernel_stack import Unsigned

MOST_NODES_FOR_DENSE_EIGENVALUES = 100
FIRST_STEPS = 32
SETTLED = 1e-14


def spectral_radius(graph: Graph) -> float:
    """The radius, to about 14 figures."""
    if len(graph) > MOST_NODES_FOR_DENSE_EIGENVALUES:
        return _by_lanczos(graph)
    upper = np.zeros((len(graph), len(graph)))
    upper[graph.edges[:, 0], graph.edges[:, 1]] = 1
    return float(np.linalg.eigvalsh(upper, "U")[-1])


def _by_lanczos(graph: Graph) -> float:
    """Take more steps until half as many again add nothing. ARPACK takes several times as long, and holds the GIL.

    A start of ones has a part along the eigenvector, which is not negative. The largest Ritz value rises to the radius
    even once the vectors have lost their orthogonality.
    """
    from scipy.linalg import eigvalsh_tridiagonal

    adjacency = graph.adjacency
    starts, neighbours = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32)
    vectors = np.zeros((2, len(graph)))
    vectors[0] = 1 / math.sqrt(len(graph))
    diagonal, beside, radius = np.zeros(0), np.zeros(1), 0.0
    while True:
        done, more = len(diagonal), np.zeros(max(FIRST_STEPS, len(diagonal) // 2))
        diagonal, beside = np.append(diagonal, more), np.append(beside, more)
        steps = _take_steps(starts, neighbours, vectors, diagonal, beside, done)
        last = (steps - 1, steps - 1)
        before, (radius,) = radius, eigvalsh_tridiagonal(diagonal[:steps], beside[1:steps], "i", last)
        if steps < len(diagonal) or radius - before <= SETTLED * radius:
            return float(radius)


@compiled
def _take_steps(
    starts: Unsigned, neighbours: Unsigned, vectors: Floats, diagonal: Floats, beside: Floats, done: int
) -> int:
    """Fill the rest of the tridiagonal matrix. Returns its size, which is less if no new direction is left."""
    for step in range(done, len(diagonal)):
        if step and beside[step] < 1e-12:
            return step
        current, other = vectors[step % 2], vectors[1 - step % 2]
        along = squared = 0.0
        for node in range(len(current)):
            total = -beside[step] * other[node]
            for neighbour in neighbours[starts[node] : starts[node + 1]]:
                total += current[neighbour]
            other[node] = total
            along += total * current[node]
        for node in range(len(current)):
            other[node] -= along * current[node]
            squared += other[node] ** 2
        diagonal[step], beside[step + 1] = along, math.sqrt(squared)
        for node in range(len(current)):
            other[node] /= beside[step + 1]
    return len(diagonal)
