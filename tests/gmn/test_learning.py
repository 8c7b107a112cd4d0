"""Training small networks."""

from itertools import islice

import numpy as np
import pytest

import ienet
from ienet.authoring import assert_contract
from ienet.errors import IenetError, UsageError
from ienet.plugin import Examples, Split
from ienet.progress import silent
from ienet_gmn import MatchingTrainer
from ienet_gmn.encoding import Vocabulary
from ienet_gmn.fitting import margin_losses, parting_distance
from ienet_gmn.triplets import draw_triplets
from tests.support.graphs import MATERIALS, make_graph

SMALL = {"node_state": 8, "graph_vector": 8, "steps": 2, "learning_rate": 0.01}


@pytest.fixture(scope="module")
def bridges():
    return list(map(ienet.Structure.from_checked, ienet.generate("slab-bridge", count=90, piers="2-4")))


def train(bridges, updates):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ienet.training.examples.MOST_RETELLINGS", 3)
        return ienet.train(bridges, updates=updates, **SMALL)


@pytest.fixture(scope="module")
def trained(bridges):
    return train(bridges, 150)


def test_with_no_labels_a_small_model_beats_an_untrained_one(bridges, trained):
    untrained = train(bridges, 0)
    assert untrained.splits == trained.splits
    assert untrained.report.test.auc < 0.9
    assert trained.report.test.auc > 0.99
    assert trained.report.test.unlike < 0.5 < trained.report.test.alike


def test_a_trained_model_keeps_the_contract(trained):
    assert_contract(ienet.algorithm("gmn", model=trained.weights))


def test_saved_weights_score_alike_and_refuse_a_structure_by_name(bridges, trained, tmp_path):
    trained.weights.save(tmp_path / "weights")
    scores = (
        ienet.compare(bridges[:5], algorithm="gmn", model=each) for each in (trained.weights, tmp_path / "weights")
    )
    assert np.array_equal(*(result.similarity for result in scores))
    with pytest.raises(IenetError, match=r"generated-wind-turbines/.*never saw the labels .*'tower'"):
        ienet.compare(bridges[:1], ienet.generate("wind-turbine"), algorithm="gmn", model=trained.weights)


def test_elements_attend_to_their_own_kind(bridges, trained):
    matches = ienet.explain(bridges[0], bridges[3], algorithm="gmn", model=trained.weights).to_json()["matches"]
    assert np.mean([match["a"]["label"] == match["b"]["label"] for match in matches]) > 0.9


def split(volumes, classes):
    graphs = (make_graph("aa", [(0, 1)], edge_labels="x", volumes=[v, v], materials=MATERIALS[:2]) for v in volumes)
    return Split(tuple(graphs), np.array(classes), np.array(classes))


def test_triplets_learn_sizes_repeat_for_a_seed_and_stop_early():
    classes = [0, 0, 1, 1]
    examples = Examples(split([1, 2, 500, 700], classes), split([1.5, 3, 400, 900], classes))
    trainer = MatchingTrainer(**SMALL | {"steps": 1}, loss="triplet", attributes="size,material", patience=1)
    first, again, other = (trainer.train(examples, seed, silent) for seed in (1, 1, 2))
    assert first.digest == again.digest != other.digest
    assert first.settings["outcome"]["updates"] < 500
    # Pairs shown without their sizes cannot be told apart, and cost the whole margin.
    assert 0.05 < first.settings["outcome"]["validation_loss"] < 0.25


def sizes_drawn(examples, references=None):
    vocabulary = Vocabulary(["a"], ["x"], [0.0, 8.0, 18.0, 25.0, 0.0])
    triplets = islice(draw_triplets(examples, references, vocabulary, np.random.default_rng(0)), 400)
    first_nodes = np.array([[graph.numbers[0, :, 0] for graph in (*alike, unlike[1])] for alike, unlike in triplets])
    is_shown = first_nodes[:, :, 1].all(axis=1)
    assert np.array_equal(is_shown, first_nodes[:, :, 1].any(axis=1))
    assert 0.75 < is_shown.mean() < 0.95
    return set(map(tuple, np.exp(2 * first_nodes[is_shown, :, 0]).round().astype(int).tolist()))


def test_alike_graphs_come_from_the_group_and_unlike_ones_from_another_class():
    retold = Split(split(range(1, 6), [0] * 5).graphs, np.array([1, 1, 1, 0, 0]), np.array([0, 0, 1, 2, 2]))
    alike = {(1, 2): (4, 5), (2, 1): (4, 5), (4, 5): (1, 2, 3), (5, 4): (1, 2, 3)}
    assert sizes_drawn(retold) == {(*pair, other) for pair, others in alike.items() for other in others}


def test_with_references_each_graph_meets_only_those():
    assert sizes_drawn(split([1, 2], [0, 2]), split([7, 8, 9], [2, 1, 0])) == {
        (1, 9, 7),
        (1, 9, 8),
        (2, 7, 8),
        (2, 7, 9),
    }


def test_the_losses_are_the_papers():
    distances = np.array([[0.0, 2.0], [0.5, 1.0], [3.0, 9.0]])
    assert margin_losses(distances, "pair").tolist() == [0, 0.75, 1.5]
    assert margin_losses(distances, "triplet").tolist() == [0, 0.5, 0]


def test_a_score_of_one_half_parts_alike_from_unlike():
    assert parting_distance(np.array([[0.0, 5.0], [1.0, 3.0]])) == 2
    assert parting_distance(np.array([[0.0, 4.0], [1.0, 5.0], [2.0, 6.0], [9.0, 7.0]])) == 3
    assert parting_distance(np.zeros((2, 2))) > 0


def test_options_and_sizes_are_checked_before_training():
    with pytest.raises(UsageError, match=r"attributes: unknown attribute 'colour'.*material, none, size"):
        ienet.train("no-such-folder", attributes="colour")
    with pytest.raises(IenetError, match=r"cannot train on generated-lattice-towers/.* at most 2,048 elements"):
        ienet.train(ienet.generate("lattice-tower", levels=180))
