"""Graphs taken apart into their connected pieces."""

from collections.abc import Sequence
from typing import NamedTuple

import igraph
import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Graph
from ienet_mcs.packing import pack

Indices = NDArray[np.intp]


class Piece(NamedTuple):
    """One connected piece of a graph."""

    shape: int
    """Its place among the packed graphs, which equal pieces share."""
    nodes: Indices
    """The whole graph's numbers for its nodes, in the piece's canonical order."""


class Pieces:
    """A block of graphs, each as a list of pieces in an order that does not depend on how it was written."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        shapes: dict[str, tuple[int, Graph]] = {}
        self.of_graph = [
            [
                Piece(shapes.setdefault(piece.key, (len(shapes), piece))[0], nodes)
                for piece, nodes in sorted(_split(graph), key=lambda found: found[0].key)
            ]
            for graph in graphs
        ]
        self.packed = pack([shape for _, shape in shapes.values()])
        self.keys = [graph.key for graph in graphs]
        self.sizes = np.array([len(graph) for graph in graphs])
        self.is_whole = np.array([len(pieces) == 1 for pieces in self.of_graph])
        self.first_shapes = np.array([pieces[0].shape for pieces in self.of_graph])


def _split(graph: Graph) -> list[tuple[Graph, Indices]]:
    """Each piece in canonical order, with the numbers that its nodes have in the graph."""
    piece_of = np.array(igraph.GraphBase(len(graph), graph.edges.tolist()).connected_components())
    if not piece_of.any() and graph.canonical() is graph:
        return [(graph, np.arange(len(graph)))]
    count = piece_of.max() + 1
    pieces = []
    for nodes, edges in zip(_groups(piece_of, count), _groups(piece_of[graph.edges[:, 0]], count), strict=True):
        piece = Graph(
            # Names travel with their nodes into canonical order, so they carry the nodes' numbers.
            names=tuple(map(str, nodes)),
            sources=((),) * len(nodes),
            labels=tuple(graph.labels[node] for node in nodes),
            ground=graph.ground[nodes],
            edges=np.searchsorted(nodes, graph.edges[edges]).astype(np.int32),
            edge_labels=graph.edge_labels and tuple(graph.edge_labels[edge] for edge in edges),
        ).canonical()
        pieces.append((piece, np.array(piece.names, dtype=np.intp)))
    return pieces


def _groups(group_of: Indices, count: int) -> list[Indices]:
    return np.split(np.argsort(group_of, kind="stable"), np.bincount(group_of, minlength=count).cumsum()[:-1])
