"""An order of a graph's nodes that does not depend on how the graph was written."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]

MOST_REPEATS = 200
"""With more nodes than this that look like another, a graph is split into pieces before it is ordered."""
MOST_SPLITS = 4
"""How often pieces are split again. A long chain would otherwise lose a few nodes at a time."""
REFINEMENTS = 3


def canonical_order(nodes: Sequence[Any], edges: NDArray[np.int32], edge_labels: Sequence[str] | None) -> Indices:
    """The nodes' indices in canonical order, given a sortable description of each."""
    colours = _ranks(nodes)
    if max(colours) == len(nodes) - 1:
        return np.argsort(colours)
    pairs = edges.astype(np.intp)
    if edge_labels and len(set(edge_labels)) > 1:
        # BLISS colours only nodes, so each edge becomes a coloured node between its ends.
        middles = np.arange(len(nodes), len(nodes) + len(edges))
        pairs = np.column_stack([pairs.ravel(), middles.repeat(2)])
        colours += [len(nodes) + rank for rank in _ranks(edge_labels)]
    order = _order(colours, pairs)
    nodes_only: Indices = order[order < len(nodes)]
    return nodes_only


def _order(colours: list[int], edges: Indices, splits: int = 0) -> Indices:
    import igraph

    # BLISS takes cubic time in the number of interchangeable parts, such as equal columns under a deck.
    if splits < MOST_SPLITS and len(colours) - len(set(colours)) > MOST_REPEATS:
        refined = _refined(np.array(colours), edges)
        if len(colours) - refined.max() > MOST_REPEATS:
            telling = _telling_edges(refined, edges)
            piece_of = np.array(igraph.GraphBase(len(colours), telling.tolist()).connected_components())
            if piece_of.any():
                return _piece_by_piece(refined, telling, piece_of, splits + 1)
    return np.array(igraph.GraphBase(len(colours), edges.tolist()).canonical_permutation(color=colours))


def _refined(colours: Indices, edges: Indices) -> Indices:
    """Colours numbered from 0 that also tell nodes apart by their surroundings. A hash collision only costs time."""
    for _ in range(REFINEMENTS):
        mixed = (colours.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)
        around = np.bincount(edges.ravel(), mixed[edges[:, ::-1].ravel()], len(colours)).astype(np.intp) % 2**32
        colours = np.unique(colours * 2**32 + around, return_inverse=True)[1]
    return colours


def _telling_edges(colours: Indices, edges: Indices) -> Indices:
    """The edges that the colours do not imply, as they do where all of one colour are joined to all of another."""
    low, high = np.sort(colours[edges], axis=1).T
    _, kind, present = np.unique(low * len(colours) + high, return_inverse=True, return_counts=True)
    sizes = np.bincount(colours)
    possible = np.where(low == high, sizes[low] * (sizes[low] - 1) // 2, sizes[low] * sizes[high])
    telling: Indices = edges[present[kind] < possible]
    return telling


def _piece_by_piece(colours: Indices, edges: Indices, piece_of: Indices, splits: int) -> Indices:
    """Put each piece in canonical order, then sort the pieces by what they have become."""
    count = piece_of.max() + 1
    place = np.empty(len(colours), np.intp)
    pieces = []
    node_groups, edge_groups = (
        _grouped(np.arange(len(colours)), piece_of, count),
        _grouped(edges, piece_of[edges[:, 0]], count),
    )
    for nodes, own_edges in zip(node_groups, edge_groups, strict=True):
        shape = []
        if len(nodes) > 1:
            place[nodes] = np.arange(len(nodes))
            nodes = nodes[_order(colours[nodes].tolist(), place[own_edges], splits)]
            place[nodes] = np.arange(len(nodes))
            shape = sorted(np.sort(place[own_edges], axis=1).tolist())
        pieces.append((colours[nodes].tolist(), shape, nodes.tolist()))
    return np.array([node for _, _, nodes in sorted(pieces) for node in nodes])


def _grouped(values: Indices, groups: Indices, count: int) -> list[Indices]:
    return np.split(values[np.argsort(groups, kind="stable")], np.bincount(groups, minlength=count).cumsum()[:-1])


def _ranks(values: Sequence[Any]) -> list[int]:
    rank = {value: index for index, value in enumerate(sorted(set(values)))}
    return [rank[value] for value in values]
