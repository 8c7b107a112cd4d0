"""What the author of a new kernel gets."""

import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given

import ienet
from ienet.errors import IenetError
from ienet.plugin import AttributedKernel, Kernel
from tests.support.graphs import graphs
from tests.support.kernels import node_similarities
from tests.support.models import chain


class EdgeCount(Kernel):
    def kernel(self, a, b):
        return a.number_of_edges() * b.number_of_edges()


class NodePairs(AttributedKernel):
    def kernel(self, a, b):
        return sum(self.node_kernel(a.nodes[v], b.nodes[w]) for v, w in product(a, b))


def test_a_kernel_is_normalised_both_ways():
    chains = [chain(3), chain(4)]
    assert ienet.compare(chains, algorithm=EdgeCount).similarity[1, 0] == pytest.approx(6 / (4 + 9 - 6))
    assert ienet.compare(chains, algorithm=EdgeCount, preset="paper").similarity[1, 0] == 1


def test_a_graph_with_no_features_is_refused_rather_than_scored_nan():
    with pytest.raises(IenetError, match="chain-1: its kernel with itself is 0"):
        ienet.compare([chain(3), chain(1)], algorithm=EdgeCount)


@pytest.mark.parametrize("options", [{}, {"scaling": "paper", "c": 50}], ids=str)
@given(graphs(attributes=True), graphs(attributes=True))
def test_the_node_kernel_in_plain_python_is_as_defined(options, a, b):
    assert NodePairs(**options).gram([a], [b]).item() == pytest.approx(node_similarities(a, b, **options).sum())


def test_a_new_kernel_gets_the_ladder():
    explanation = ienet.explain(chain(2), chain(2, volume=10), algorithm=NodePairs).explanation
    assert dict(explanation.ladder) == pytest.approx({"topology": 1, "types": 1, "materials": 1, "sizes": 0.5})
    assert explanation.shares is None


def test_loading_the_kernels_imports_neither_numba_nor_scipy():
    code = "import sys, ienet_wl, ienet_graphhopper, ienet_random_walk; print({'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
