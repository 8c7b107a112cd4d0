"""Small graphs and documents, written by hand or drawn at random."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from ienet.model import Graph
from ienet.model.model import GROUND, MATERIAL_PROPERTIES


def make_graph(labels, edges=(), *, edge_labels=None, volumes=None, materials=None):
    names = tuple(f"n{node}" for node in range(len(labels)))
    return Graph(
        names=names,
        sources=tuple((name,) for name in names),
        labels=tuple(labels),
        ground=np.array([label == GROUND for label in labels]),
        edges=np.sort(np.array(edges, dtype=np.int32).reshape(-1, 2), axis=1),
        edge_labels=None if edge_labels is None else tuple(edge_labels),
        volumes=None if volumes is None else np.array(volumes, dtype=float),
        materials=None if materials is None else np.array(materials, dtype=float),
        known_properties=() if materials is None else MATERIAL_PROPERTIES,
    )


def reordered(graph, order):
    """The same graph with old node order[i] as node i."""
    order = list(order)
    return make_graph(
        [graph.labels[node] for node in order],
        np.argsort(order)[graph.edges][::-1],
        edge_labels=None if graph.edge_labels is None else graph.edge_labels[::-1],
        volumes=None if graph.volumes is None else graph.volumes[order],
        materials=None if graph.materials is None else graph.materials[order],
    )


MATERIALS = [(7850, 4e8, 2.1e11, 1.2e-5), (2400, 3e6, 3e10, 1e-5), (2700, 3e8, 7e10, 2.3e-5), (2300, 2e6, 2.8e10, 9e-6)]


@st.composite
def graphs(draw, most_nodes=7, labels="abc", joints=False, attributes=False):
    """Any small graph: single nodes, isolated nodes, edgeless and disconnected ones included."""
    count = draw(st.integers(1, most_nodes))

    def several(values, size=count):
        return draw(st.lists(st.sampled_from(values), min_size=size, max_size=size))

    edges = [pair for pair in combinations(range(count), 2) if draw(st.booleans())]
    return make_graph(
        several(labels),
        edges,
        edge_labels=several("xy", len(edges)) if joints else None,
        volumes=several([0.002, 0.5, 1.0, 37.0, 1500.0]) if attributes else None,
        materials=several(MATERIALS) if attributes else None,
    )
