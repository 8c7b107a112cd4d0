"""Overflow, memory and the limits."""

import tracemalloc
from math import comb

import networkx as nx
import numpy as np
import pytest

import ienet
from ienet.errors import IenetError
from ienet_graphhopper import parts
from ienet_graphhopper.algorithm import COUNT_UNIT
from tests.support.graphs import make_graph
from tests.support.kernels import brute_force_kernel
from tests.support.models import chain


def shaped(shape, **attributes):
    shape = nx.convert_node_labels_to_integers(shape)
    return make_graph("a" * len(shape), list(shape.edges), **attributes)


def braced(levels, width):
    """Every node is joined to all of the next level, so width^levels shortest paths run from end to end."""
    return shaped(nx.lexicographic_product(nx.path_graph(levels), nx.empty_graph(width)))


def scores(algorithm, graphs):
    block = algorithm.prepare_block(graphs)
    return np.triu(algorithm.compare_block(block, block))


@pytest.mark.parametrize(
    ("name", "options"), [("graphhopper", {}), ("graphhopper", {"paths": "count"}), ("random-walk", {})]
)
def test_a_grid_and_a_tower_of_2000_elements_score_in_bounded_memory(name, options):
    grid = shaped(nx.grid_2d_graph(30, 30), volumes=np.linspace(1, 9, 900))
    (document,) = ienet.generate("lattice-tower", levels=167)
    tower = ienet.reduce(document, form="none").to_graph("none", size=True)
    graphs = [grid, make_graph("a" * len(tower), tower.edges, volumes=tower.volumes)]
    algorithm = ienet.algorithm(name, **options)
    scores(algorithm, [braced(2, 2)])
    tracemalloc.start()
    found = scores(algorithm, graphs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(tower) >= 2000
    assert found.diagonal() == pytest.approx(1, abs=1e-12)
    assert 0 < found[0, 1] < 1
    assert peak < 1e9


def test_counts_whose_products_pass_the_range_of_a_float_still_score():
    algorithm = ienet.algorithm("graphhopper", paths="count")
    tall, taller = braced(270, 4), braced(271, 4)
    found = scores(algorithm, [tall, taller])
    # The longest paths swamp the rest, so one more level matters as much here as where nothing overflows.
    assert found[0, 1] == pytest.approx(scores(algorithm, [braced(90, 4), braced(91, 4)])[0, 1], rel=0.02)
    with pytest.raises(IenetError, match="too large for a floating-point number"):
        algorithm.gram([tall])


def test_counts_are_exact():
    side = 12
    grid, ends = nx.grid_2d_graph(side, side), [(0, 0)]
    graph = make_graph(["corner" if node in ends else "a" for node in grid], shaped(grid).edges)
    # A corner is the first or last node of its paths, and a middle one only of those along both its sides.
    counts = np.zeros((2 * side, 2 * side))
    for x, y in grid:
        counts[0, x + y] += comb(x + y, x)
        counts[x + y, 0] += comb(x + y, x) * (x + y > 0)
        counts[x, y] += 2 * (x > 0 and y > 0)
    terms = ienet.algorithm("graphhopper", paths="count").node_terms(graph, graph)
    assert terms[0] / COUNT_UNIT**2 == pytest.approx((counts**2).sum(), rel=1e-12)


def test_counts_that_no_float_holds_are_refused():
    with pytest.raises(IenetError, match=r"more shortest paths than .* use paths=weighted"):
        ienet.algorithm("graphhopper", paths="count").prepare_block([braced(480, 4)])


@pytest.mark.parametrize("shape", [nx.path_graph(20_000), nx.grid_2d_graph(500, 12)], ids=["chain", "strip"])
def test_a_diameter_that_would_exhaust_memory_is_refused_with_the_limit(shape):
    with pytest.raises(IenetError, match=r"diameter is too large.*67,108,864 path sums \(640 MiB\)"):
        ienet.algorithm("graphhopper").prepare_block([shaped(shape)])


def test_a_refusal_names_the_structure():
    with pytest.raises(IenetError, match=r"test-models/chain-900.*diameter"):
        ienet.compare([chain(3), chain(900)])


def test_random_walk_refuses_too_many_distinct_elements_but_not_many_alike():
    algorithm, star = ienet.algorithm("random-walk"), nx.star_graph(5000)
    assert scores(algorithm, [shaped(star)]).item() == pytest.approx(1)
    with pytest.raises(IenetError, match=r"5,001 elements.*at most 3,200"):
        algorithm.prepare_block([shaped(star, volumes=np.arange(1, 5002))])


def test_a_large_graphs_spectral_radius_sets_its_decay():
    # Every node of a ring starts 2^n walks of n steps, and the radius is 2, so each pair of nodes adds 1 / (1 - decay).
    rings = [shaped(nx.cycle_graph(count)) for count in (5, 300)]
    assert ienet.algorithm("random-walk").gram(rings) == pytest.approx(2 * np.outer([5, 300], [5, 300]))


def test_a_graph_too_long_to_merge_scores_as_defined():
    long, short = shaped(nx.path_graph(540)), shaped(nx.path_graph(2))
    values = ienet.algorithm("random-walk").gram([short, long], [short])
    assert values.ravel() == pytest.approx([brute_force_kernel("random-walk", each, short) for each in (short, long)])


def test_tables_that_are_cut_up_and_not_kept_give_the_same_scores(monkeypatch):
    graphs = [shaped(nx.ladder_graph(rungs), volumes=np.arange(1, 2 * rungs + 1)) for rungs in range(1, 12)]
    algorithm = ienet.algorithm("graphhopper")
    whole, rectangle = scores(algorithm, graphs), algorithm.gram(graphs[3:], graphs)
    monkeypatch.setattr(parts, "PART_ENTRIES", 300)
    monkeypatch.setattr(parts, "KEPT_BYTES", 0)
    assert len(algorithm.features(graphs)) > 3
    assert scores(algorithm, graphs) == pytest.approx(whole, abs=1e-13)
    assert algorithm.gram(graphs[3:], graphs) == pytest.approx(rectangle, rel=1e-13)
