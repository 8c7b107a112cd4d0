import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ienet_random_walk.radius import spectral_radius
from tests.support.graphs import make_graph

SHAPES = {
    "no edges": nx.empty_graph(150),
    "ring": nx.cycle_graph(300),
    "star": nx.star_graph(400),
    "long chain": nx.path_graph(1200),
    "grid": nx.grid_2d_graph(30, 31),
    "clique on a tail": nx.lollipop_graph(30, 500),
    "nearly equal pieces": nx.disjoint_union(nx.path_graph(500), nx.path_graph(501)),
    "a small piece wins": nx.disjoint_union(nx.cycle_graph(900), nx.lollipop_graph(3, 1)),
}


def check(network):
    network = nx.convert_node_labels_to_integers(network)
    expected = np.linalg.eigvalsh(nx.to_numpy_array(network))[-1]
    graph = make_graph("a" * len(network), [sorted(edge) for edge in network.edges])
    assert spectral_radius(graph) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
def test_awkward_shapes(shape):
    check(SHAPES[shape])


@settings(max_examples=40)
@given(st.integers(1, 300), st.floats(0, 4), st.integers(0, 10**6))
def test_random_graphs(nodes, density, seed):
    check(nx.gnm_random_graph(nodes, int(density * nodes), seed))
