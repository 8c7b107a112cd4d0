"""Scoring with random weights, against a node-by-node version of the network."""

import subprocess
import sys
from dataclasses import asdict, replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ienet
from ienet.errors import IenetError, UsageError
from ienet.plugin import MATERIAL, SIZE, Reads, Weights
from ienet_gmn import GraphMatchingNetwork
from ienet_gmn.batches import MOST_NODES
from ienet_gmn.design import Design
from ienet_gmn.encoding import Vocabulary
from ienet_gmn.network import squared_distances
from ienet_gmn.packing import pack, training_shapes
from tests.support.graphs import MATERIALS, graphs, make_graph, reordered

CENTRES = [0.5, 8.0, 18.0, 25.0, 1e-5]
DESIGN = Design(Vocabulary(["a", "b", "c"], ["x", "y"], CENTRES), 6, 5, 3, natures=False, half_distance=0.02)
rng = np.random.default_rng(0)
ARRAYS = {
    name: array + np.float32(0.05) * rng.standard_normal(array.shape, np.float32)
    for name, array in DESIGN.random_arrays(rng).items()
}
SETTINGS = DESIGN.settings() | {
    "algorithm": "gmn",
    "form": "paper",
    "reads": asdict(Reads("geometry", True, True, True)),
}
GMN = GraphMatchingNetwork(model=Weights(ARRAYS, SETTINGS))
described_graphs = graphs(joints=True, attributes=True)


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


def first_state(graph, node):
    values, known = np.zeros(5), np.zeros(5)
    if graph.volumes is not None:
        values[0], known[0] = (np.log(graph.volumes[node]) - CENTRES[0]) / 2, 1
    if graph.materials is not None:
        values[1:4] = np.log(graph.materials[node, :3]) - CENTRES[1:4]
        values[4], known[1:] = graph.materials[node, 3] / 1e-5 - 1, 1
    return np.tanh(ARRAYS["labels"]["abc".index(graph.labels[node])] + np.append(values, known) @ ARRAYS["numbers"])


def attention_of(state, others):
    weights = np.array([np.exp(-((state - other) ** 2).sum() / 2) for other in others])
    return weights / weights.sum()


def next_state(graph, states, others, node):
    state, message = states[node], np.zeros(12)
    for ends, label in zip(graph.edges.tolist(), graph.edge_labels, strict=True):
        if node in ends:
            sender = states[sum(ends) - node] @ ARRAYS["sender"]
            message += np.maximum(0, state @ ARRAYS["receiver"] + sender + ARRAYS["relationships"]["xy".index(label)])
    inputs = np.append(message, state - attention_of(state, others) @ others)
    outer = np.split(inputs @ ARRAYS["update_input"] + ARRAYS["update_bias"], 3)
    inner = np.split(state @ ARRAYS["update_state"], 3)
    keep = sigmoid(outer[1] + inner[1])
    return keep * state + (1 - keep) * np.tanh(outer[2] + sigmoid(outer[0] + inner[0]) * inner[2])


def states_after(steps, a, b):
    left, right = (np.array([first_state(graph, node) for node in range(len(graph))]) for graph in (a, b))
    for _ in range(steps):
        left, right = (
            np.array([next_state(graph, own, others, node) for node in range(len(graph))])
            for graph, own, others in ((a, left, right), (b, right, left))
        )
    return left, right


def brute_distance(a, b):
    halves = (
        np.split(states @ ARRAYS["readout"] + ARRAYS["readout_bias"], 2, axis=1) for states in states_after(3, a, b)
    )
    left, right = ((sigmoid(gates) * values).sum(axis=0) @ ARRAYS["graph"] for gates, values in halves)
    return ((left - right) ** 2).sum()


def brute_score(a, b):
    return 1 / (1 + brute_distance(a, b) / 0.02)


def scores(rows, columns):
    return GMN.compare_block(GMN.prepare_block(rows), GMN.prepare_block(columns))


def random_graph(nodes, edges, seed):
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(combinations(range(nodes), 2)))[:edges]
    return make_graph(
        rng.choice(list("abc"), nodes).tolist(),
        pairs,
        edge_labels=rng.choice(list("xy"), len(pairs)).tolist(),
        volumes=rng.choice([0.5, 2.0], nodes),
        materials=rng.choice(MATERIALS, nodes),
    )


@given(described_graphs, described_graphs, st.sets(st.sampled_from([SIZE, MATERIAL])))
def test_scores_equal_the_brute_force_version(a, b, left_out):
    a, b = a.without(left_out), b.without(left_out)
    assert scores([a], [b]).item() == pytest.approx(brute_score(a, b), abs=1e-4)


def test_wide_and_dense_pairs_equal_the_brute_force_version():
    sparse, dense = random_graph(17, 16, 1), random_graph(16, 120, 2)
    assert scores([sparse], [dense]).item() == pytest.approx(brute_score(sparse, dense), rel=1e-3)


@settings(max_examples=15)
@given(st.lists(st.tuples(described_graphs, described_graphs, described_graphs), min_size=1, max_size=6))
def test_pairs_that_share_a_training_row_do_not_see_each_other(triples):
    encode = DESIGN.vocabulary.encode
    triplets = [((encode(a), encode(b)), (encode(a), encode(c))) for a, b, c in triples]
    ((batch, shape, count),) = pack(triplets, training_shapes([random_graph(7, 21, 0)]))
    found = np.asarray(squared_distances(ARRAYS, batch, 3, shape.pairs))[: 2 * count]
    expected = [brute_distance(a, other) for a, *others in triples for other in others]
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-7)


def test_packing_keeps_every_triplet_and_gives_small_pairs_narrow_rows():
    small, large = random_graph(5, 4, 0), random_graph(150, 200, 0)
    a, b = map(DESIGN.vocabulary.encode, (small, large))
    packed = list(pack([((a, a), (a, a))] * 200 + [((b, b), (b, a))] * 9, training_shapes([small, large])))
    counts = {width: sum(each.triplets for each in packed if each.shape.width == width) for width in (96, 384)}
    assert counts == {96: 200, 384: 9}
    assert sum(int((each.batch.graphs < 2 * each.shape.pairs).sum()) for each in packed) == 200 * 20 + 9 * 455


def test_scores_do_not_depend_on_the_side_the_order_or_the_batch():
    many = [random_graph(2 + seed % 20, 1 + seed % 20, seed) for seed in range(40)]
    together = scores(many, many)
    assert np.array_equal(together, together.T)
    assert np.array_equal(together.diagonal(), np.ones(40))
    assert len(np.unique(together)) > 700
    for row in (0, 19, 27):
        turned = reordered(many[row], np.arange(len(many[row]))[::-1])
        assert [scores([turned], [graph]).item() for graph in many] == together[row].tolist()


def test_natures_count_only_if_they_were_trained_on():
    bolted, welded = (make_graph("ab", [(0, 1)], edge_labels=[f"x: static > {name}"]) for name in ("bolted", "welded"))
    assert scores([bolted], [welded]).item() == 1
    natures = replace(
        DESIGN, natures=True, vocabulary=Vocabulary("abc", bolted.edge_labels + welded.edge_labels, CENTRES)
    )
    discerning = GraphMatchingNetwork(model=Weights(ARRAYS, SETTINGS | natures.settings()))
    assert discerning.compare_block(discerning.prepare_block([bolted]), discerning.prepare_block([welded])) < 1


def test_a_quantity_that_training_never_had_is_not_read():
    blind = replace(DESIGN, vocabulary=Vocabulary("abc", "xy", [None, *CENTRES[1:]]))
    graph = random_graph(4, 3, 0)
    assert np.array_equal(
        blind.vocabulary.encode(graph).numbers, DESIGN.vocabulary.encode(graph.without([SIZE])).numbers
    )


def test_the_explanation_is_each_nodes_strongest_attention():
    a, b = random_graph(6, 7, 3), random_graph(9, 9, 4)
    left, right = states_after(2, a, b)
    expected = {}
    for states, others, step in ((left, right, 1), (right, left, -1)):
        for node, state in enumerate(states):
            weights = attention_of(state, others)
            pair = (node, weights.argmax())[::step]
            expected[pair] = max(expected.get(pair, 0), weights.max())
    matches = GMN.explain(a, b).matches
    assert {(match.a, match.b): match.weight for match in matches} == pytest.approx(expected, abs=1e-5)
    assert list(matches) == sorted(matches, key=lambda match: -match.weight)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (make_graph("azq", edge_labels=[]), "never saw the labels 'q', 'z'"),
        (make_graph("ab", [(0, 1)], edge_labels=["connection"]), "never saw the relationship type 'connection'"),
        (make_graph("a" * (MOST_NODES + 1), edge_labels=[]), "at most 4,096 elements"),
    ],
)
def test_graphs_that_it_cannot_score_are_refused(graph, message):
    with pytest.raises(IenetError, match=message):
        GMN.prepare_block([graph])


def test_the_weights_fix_the_form_and_what_is_read():
    assert (GMN.required_form(), GMN.reads()) == ("paper", Reads("geometry", True, True, True))
    assert [parameter.name for parameter in GMN.parameters()] == ["model"]
    assert ienet.algorithm("gmn", model=GMN.model, labels="Geometry") == GMN
    with pytest.raises(UsageError, match="trained on labels=geometry"):
        ienet.algorithm("gmn", model=GMN.model, labels="context")
    with pytest.raises(UsageError, match="only the form 'paper'"):
        ienet.compare([], algorithm=GMN, form="none")


def test_without_a_model_it_says_how_to_train_one_before_reading_any_file():
    with pytest.raises(UsageError, match="ienet train gmn"):
        ienet.compare("no-such-folder", algorithm="gmn")


def with_network(**changes):
    return Weights(ARRAYS, SETTINGS | {"network": SETTINGS["network"] | changes})


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (Weights(ARRAYS, {}), "not trained by `ienet train`"),
        (Weights(ARRAYS, SETTINGS | {"algorithm": "other"}), "trained for 'other'"),
        (Weights(ARRAYS, SETTINGS | {"reads": 3}), "do not say what they read"),
        (Weights(ARRAYS, SETTINGS | {"form": None}), "do not say which form"),
        (Weights(ARRAYS, SETTINGS | {"network": 3}), "do not describe a network"),
        (with_network(steps=10**9), "do not describe a network"),
        (with_network(half_distance=0), "do not describe a network"),
        (with_network(format=2), "upgrade ienet"),
        (with_network(node_state=7), r"'labels' is float32 \(3, 6\), and should be float32 \(3, 7\)"),
        (Weights({"labels": ARRAYS["labels"]}, SETTINGS), "'numbers' is missing"),
        (Weights(ARRAYS | {"graph": ARRAYS["graph"] * np.nan}, SETTINGS), "not finite"),
    ],
)
def test_weights_that_are_not_ours_get_a_clear_error(weights, message, tmp_path):
    weights.save(tmp_path / "weights")
    with pytest.raises(IenetError, match=message):
        ienet.compare([], algorithm="gmn", model=tmp_path / "weights")


@pytest.mark.parametrize(
    ("before", "expected"), [("", "None False"), ("sys.modules['optax'] = None", 'pip install ".[gmn]"')]
)
def test_listing_needs_no_jax_and_names_the_extra_when_it_is_missing(before, expected):
    listing = "[plugin.error for plugin in ienet.plugins() if plugin.name == 'gmn']"
    program = f"import sys, ienet\n{before}\nprint(*{listing}, 'jax' in sys.modules)"
    assert (
        expected in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    )
