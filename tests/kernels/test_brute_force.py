"""Every kernel against its definition."""

import json
import math
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ienet
from ienet.plugin.kernel_stack import Stack
from ienet_graphhopper import symmetry
from ienet_random_walk.walks import BAND
from tests.support.graphs import MATERIALS, graphs, make_graph
from tests.support.kernels import TERMS, brute_force_kernel, brute_force_similarity, graphhopper_terms

CASES = [
    ("wl", {}, {}),
    ("wl", {"iterations": 0}, {}),
    ("wl", {"iterations": 2, "normalise": "cosine"}, {"joints": True}),
    ("graphhopper", {}, {}),
    ("graphhopper", {}, {"attributes": True}),
    ("graphhopper", {"paths": "count", "scaling": "paper", "normalise": "cosine"}, {"attributes": True}),
    ("graphhopper", {"scaling": "paper", "c": 0.7}, {"attributes": True}),
    ("random-walk", {}, {}),
    ("random-walk", {}, {"attributes": True}),
    ("random-walk", {"decay": 0.99}, {"attributes": True, "joints": True}),
    ("random-walk", {"fixed_lambda": 0.005, "scaling": "paper", "c": 40}, {"attributes": True}),
]
every_case = pytest.mark.parametrize(("name", "options", "holding"), CASES, ids=str)


def random_graph(rng, count, *, joints=False, attributes=False):
    """Sparse, so with long paths and several pieces; with twins; and of volumes and materials both shared and not."""
    edges = {tuple(sorted(rng.choice(count - 3, 2, replace=False))) for _ in range(count)}
    edges |= {(hub, twin) for hub in (0, 1) for twin in range(count - 3, count)}
    return make_graph(
        rng.choice(list("abc"), count).tolist(),
        sorted(edges),
        edge_labels=rng.choice(list("xy"), len(edges)).tolist() if joints else None,
        volumes=np.exp(rng.normal(0, 5, count).round(rng.integers(2))) if attributes else None,
        materials=rng.choice(MATERIALS, count) * rng.choice([1, 1.1], (count, 4)) if attributes else None,
    )


@every_case
@given(data=st.data())
def test_small_graphs_score_as_defined(name, options, holding, data):
    a, b = data.draw(graphs(**holding)), data.draw(graphs(labels="bcd", **holding))
    algorithm = ienet.algorithm(name, **options)
    score = algorithm.compare_block(algorithm.prepare_block([a]), algorithm.prepare_block([b])).item()
    assert score == pytest.approx(brute_force_similarity(name, a, b, **options), abs=1e-8)


@every_case
def test_larger_graphs_score_as_defined_in_any_block(name, options, holding):
    rng = np.random.default_rng(1)
    rows = [random_graph(rng, count, **holding) for count in (9, 37)]
    columns = [random_graph(rng, count, **holding) for count in (*rng.integers(6, 20, 40), 35)]
    options = {key: value for key, value in options.items() if key != "normalise"}
    values = ienet.algorithm(name, **options).gram(rows, columns)
    for row, column in [(0, 0), (1, 1), (0, 33), (1, 39), (0, 40), (1, 40)]:
        expected = brute_force_kernel(name, rows[row], columns[column], **options)
        assert values[row, column] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("joints", [False, True])
def test_walks_that_are_summed_in_several_bands_score_as_defined(joints):
    rng = np.random.default_rng(3)
    a, b = (random_graph(rng, count, joints=joints, attributes=True) for count in (2 * BAND + 11, 12))
    algorithm, terms = ienet.algorithm("random-walk", decay=0.9), TERMS["random-walk"](a, b, decay=0.9)
    assert algorithm.gram([a, b])[0, 1] == pytest.approx(terms.sum(), rel=1e-9)
    assert algorithm.node_terms(a, b) == pytest.approx(terms, abs=1e-8 * terms.sum())


def test_walks_count_for_barely_similar_nodes_and_not_at_all_for_unlike_ones():
    materials = np.tile(MATERIALS[0], (3, 1))
    a = make_graph("aab", [(0, 1), (1, 2)], materials=materials)
    b = make_graph("aac", [(0, 1), (1, 2)], materials=materials * [math.exp(11), 1, 1, 1])
    algorithm = ienet.algorithm("random-walk")
    assert algorithm.gram([a], [b]).item() == pytest.approx(4 * math.exp(-60.5), rel=1e-9, abs=0)
    assert algorithm.node_terms(a, b)[2] == 0


@every_case
def test_shares_are_what_each_node_adds(name, options, holding):
    rng = np.random.default_rng(2)
    a, b = random_graph(rng, 14, **holding), random_graph(rng, 19, **holding)
    shares = ienet.algorithm(name, **options).explain(a, b).shares
    score = brute_force_similarity(name, a, b, **options)
    options = {key: value for key, value in options.items() if key != "normalise"}
    for found, terms in zip(shares, (TERMS[name](a, b, **options), TERMS[name](b, a, **options)), strict=True):
        assert found == pytest.approx(score * terms / terms.sum(), abs=1e-8)


@pytest.mark.parametrize("paths", ["weighted", "count"])
def test_long_paths_with_several_routes_are_summed_as_defined(paths):
    shapes = nx.ladder_graph(22), nx.cycle_graph(40), nx.lollipop_graph(4, 36), nx.balanced_tree(2, 4)
    rng = np.random.default_rng(3)
    shaped = [make_graph("a" * len(shape), list(shape.edges), volumes=rng.random(len(shape))) for shape in shapes]
    values = ienet.algorithm("graphhopper", paths=paths).gram(shaped[:1], shaped)
    assert values[0] == pytest.approx([brute_force_kernel("graphhopper", shaped[0], b, paths=paths) for b in shaped])


def test_symmetries_spare_searches_but_change_nothing(monkeypatch):
    monkeypatch.setattr(symmetry, "WORTH_A_SEARCH", 0)
    wheel = nx.circular_ladder_graph(6)
    for spoke, arm in product(range(6), range(2)):
        # Each arm ends in twins, but not equally many, so only some of the wheel's turns are symmetries.
        nx.add_path(wheel, [spoke, (spoke, arm, "root"), (spoke, arm, "end")])
        wheel.add_edges_from(((spoke, arm, "end"), (spoke, arm, tip)) for tip in range(1 + spoke % 2))
    edges, rng = list(nx.convert_node_labels_to_integers(wheel).edges), np.random.default_rng(4)
    graph = make_graph(rng.choice(list("ab"), len(wheel)).tolist(), edges, volumes=rng.integers(1, 9, len(wheel)))
    assert len(set(symmetry.first_images([graph], Stack.of([graph])))) == 10
    shaped = [random_graph(rng, 20), make_graph("ab"), graph]
    algorithm = ienet.algorithm("graphhopper")
    assert algorithm.node_terms(graph, graph) == pytest.approx(graphhopper_terms(graph, graph))
    assert algorithm.gram(shaped)[2, 2] == pytest.approx(graphhopper_terms(graph, graph).sum())


def test_wl_gives_the_papers_worked_example():
    bridge_1 = make_graph("00052", [(0, 3), (1, 4), (2, 3), (3, 4)])
    bridge_2 = make_graph("00005252", [(0, 4), (1, 5), (2, 7), (3, 6), (4, 5), (4, 6), (6, 7)])
    assert ienet.algorithm("wl").gram([bridge_1, bridge_2]).tolist() == [[32, 26], [26, 72]]
    assert ienet.algorithm("wl", preset="paper").explain(bridge_1, bridge_2).ladder[-1].similarity == pytest.approx(
        26 / 48
    )


@pytest.mark.parametrize("name", TERMS)
def test_reference_scores(name, shared_data, matching_bridges):
    reference = json.loads((shared_data / "reference-scores.json").read_text())
    by_name = {f"{bridge.name}.json": bridge for bridge in matching_bridges}
    populations = {
        "matching-bridges": [by_name[file] for file in reference["matching-bridges"]["files"]],
        "fixed-models": ienet.load(shared_data / "fixed-models.jsonl"),
    }
    for population, structures in populations.items():
        keys = [key for key in reference[population] if key.split()[0] == name]
        assert keys
        for key in keys:
            options = dict(option.split("=") for option in key.split()[1:])
            result = ienet.compare(structures, algorithm=name, form="none", **options)
            assert result.similarity == pytest.approx(np.array(reference[population][key]), abs=1e-8)
