"""Nodes that a symmetry of the bare topology swaps: they have one M, and a search from one stands for all."""

from collections.abc import Sequence

import numpy as np

from ienet.plugin import Graph
from ienet.plugin.kernel_stack import Indices, Stack, scrambled

WORTH_A_SEARCH = 200
"""With fewer distinct neighbourhoods than this, looking for symmetries costs more than it saves."""


def first_images(graphs: Sequence[Graph], stack: Stack) -> Indices:
    """For each node, the first that some symmetry is known to take it to."""
    images = _first_twins(stack)
    distinct = np.bincount(stack.owners[images == np.arange(len(images))])
    for graph in np.flatnonzero(distinct >= WORTH_A_SEARCH).tolist():
        start, end = stack.starts[graph : graph + 2]
        images[start:end] = start + _first_of_orbits(graphs[graph], images[start:end] - start)
    return images


def _first_twins(stack: Stack) -> Indices:
    """For each node, the first with the same neighbours, as the hangers of one cable have."""
    # Beginning with the owner keeps apart the isolated nodes of different graphs.
    neighbours = stack.owners.astype(np.uint64)
    np.add.at(neighbours, stack.tails, scrambled(stack.heads.astype(np.uint64)))
    _, firsts, twins = np.unique(neighbours, return_index=True, return_inverse=True)
    return firsts[twins]


def _first_of_orbits(graph: Graph, twins: Indices) -> Indices:
    import igraph

    # BLISS would find each swap of two twins separately, so it gets one node for a set, coloured by their number.
    firsts, set_of, copies = np.unique(twins, return_inverse=True, return_counts=True)
    edges = set_of[graph.edges[(twins[graph.edges] == graph.edges).all(axis=1)]]
    generators = igraph.GraphBase(len(firsts), edges.tolist()).automorphism_group(color=copies.tolist())
    moves = [(node, image) for generator in generators for node, image in enumerate(generator) if node != image]
    orbits = igraph.GraphBase(len(firsts), moves).connected_components()
    _, leaders, orbit_of = np.unique(orbits, return_index=True, return_inverse=True)
    images: Indices = firsts[leaders[orbit_of[set_of]]]
    return images
