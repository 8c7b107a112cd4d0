"""An order of a graph's nodes that does not depend on how the graph was written."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

KEPT_BITS = 32
OFFSET = 0.381966


def rounded(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The values to about ten significant figures, so that a change of units leaves no trace.

    The boundaries lie at an odd binary fraction, OFFSET, since people's decimals and whole numbers would often fall
    exactly on a decimal boundary, or on a half.
    """
    mantissas, exponents = np.frexp(values)
    # Adding zero turns -0.0 into 0.0, whose bytes differ.
    result: NDArray[np.float64] = np.ldexp(np.floor(mantissas * 2.0**KEPT_BITS + OFFSET), exponents - KEPT_BITS) + 0.0
    return result


def canonical_order(
    nodes: Sequence[Any], edges: NDArray[np.int32], edge_labels: Sequence[str] | None
) -> NDArray[np.intp]:
    """The nodes' indices in canonical order, given a sortable description of each."""
    colours = _ranks(nodes)
    if max(colours) == len(nodes) - 1:
        return np.argsort(colours)

    import igraph

    pairs = edges.tolist()
    if edge_labels and len(set(edge_labels)) > 1:
        # BLISS colours only nodes, so each edge becomes a coloured node between its ends.
        colours += [len(nodes) + rank for rank in _ranks(edge_labels)]
        pairs = [(end, middle) for middle, ends in enumerate(pairs, len(nodes)) for end in ends]
    order = np.array(igraph.GraphBase(len(colours), pairs).canonical_permutation(color=colours))
    nodes_only: NDArray[np.intp] = order[order < len(nodes)]
    return nodes_only


def _ranks(values: Sequence[Any]) -> list[int]:
    rank = {value: index for index, value in enumerate(sorted(set(values)))}
    return [rank[value] for value in values]
