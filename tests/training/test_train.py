"""The framework's side of training, with a trainable algorithm that needs no neural network."""

from collections import Counter
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ienet
from ienet.errors import IenetError, UsageError
from ienet.generators import retell
from ienet.plugin import Reads, Trainable, Trainer, Weights, parameter
from ienet.training.evaluation import quality, score_label_counts
from ienet.training.specimens import Specimen
from ienet.training.splits import deal, vocabulary
from tests.support.graphs import make_graph


def counts(graphs, edge_label):
    return [graph.edge_labels.count(edge_label) for graph in graphs]


@pytest.fixture
def telling_label(monkeypatch):
    """An algorithm that learns which edge label's count best tells the classes apart. `given` keeps its examples."""
    monkeypatch.setattr("ienet.training.examples.MOST_RETELLINGS", 3)

    class Chooser(Trainer):
        scale: float = parameter(1.0, "How fast the score falls.")

        def reads(self):
            return Reads(self.labels, joints=True)

        def train(self, examples, seed, progress):
            TellingLabel.given.append(examples)
            graphs, classes = examples.training.graphs, examples.training.classes
            labels = sorted({label for graph in graphs for label in graph.edge_labels})
            spreads = [len(set(zip(classes, counts(graphs, label), strict=True))) for label in labels]
            label = labels[np.argmin(spreads)]
            return Weights({"scale": np.array(self.scale)}, {"label": label})

    class TellingLabel(Trainable):
        trainer = Chooser
        given = []  # noqa: RUF012

        def prepare(self, graph):
            return graph.edge_labels.count(self.weights.settings["label"])

        def compare(self, a, b):
            return 1 / (1 + self.weights.arrays["scale"] * abs(a - b))

    return TellingLabel


def slab_bridges(count, **options):
    return list(map(ienet.Structure.from_checked, ienet.generate("slab-bridge", count=count, **options)))


@pytest.fixture(scope="module")
def bridges():
    return slab_bridges(45, piers="1-3")


@pytest.fixture(scope="module")
def references():
    return [ienet.Structure.from_checked(ienet.reduce(each).document) for each in slab_bridges(3, seed=1, piers="1-3")]


def piers(structures):
    return {structure.id: structure.name.split("-")[2] for structure in structures}


def keys(structures, ids):
    return {
        ienet.reduce(structure, "none").to_graph(joints=True).key for structure in structures if structure.id in ids
    }


def test_with_classes_it_learns_tests_and_records_how(bridges, telling_label):
    stages = []
    result = ienet.train(
        bridges,
        telling_label,
        classes=piers(bridges),
        seed=4,
        scale="2",
        progress=lambda stage, *_: stages.append(stage),
    )
    assert result.weights.settings == {
        "label": "boundary",
        "algorithm": "TellingLabel",
        "form": "none",
        "seed": 4,
        "options": {"labels": "context", "scale": 2.0},
        "reads": {"labels": "context", "joints": True, "material": False, "size": False},
    }
    report = result.report
    assert (report.test.auc, report.test.nearest, report.test.alike) == (1, 1, 1)
    assert 0.2 < report.test.unlike < 1 / 3
    assert report.baseline.auc < 1
    assert (report.labelled, report.classes, report.retellings, report.notes) == (True, 3, 0, ())
    assert stages[-1] == "testing"
    assert sorted(id for ids in result.splits.values() for id in ids) == sorted(piers(bridges))
    assert all(not keys(bridges, a) & keys(bridges, b) for a, b in combinations(result.splits.values(), 2))
    assert {name: len(keys(bridges, ids)) for name, ids in result.splits.items()} | {"references": 0} == report.graphs


def test_the_splits_follow_the_seed_and_not_the_order_of_the_structures(bridges, telling_label):
    def splits(structures, seed):
        return ienet.train(structures, telling_label, classes=piers(bridges), seed=seed).splits

    assert splits(bridges, 1) == splits(bridges[::-1], 1) != splits(bridges, 2)


def test_without_classes_groups_are_retellings_and_classes_are_canonical_graphs(bridges, telling_label):
    result = ienet.train(bridges, telling_label)
    (examples,) = telling_label.given
    for split in (examples.training, examples.validation):
        supports = counts(split.graphs, "boundary")
        assert len(set(zip(split.classes, supports, strict=True))) == len(set(split.classes)) == len(set(supports)) == 3
        assert len(set(zip(split.groups, split.classes, strict=True))) == len(set(split.groups))
        assert min(Counter(split.groups).values()) > 1
    assert len(set(examples.training.groups)) == result.report.graphs["training"]
    seen = [{graph.key for graph in split.graphs} for split in (examples.training, examples.validation)]
    assert all(not a & b for a, b in combinations([*seen, keys(bridges, result.splits["test"])], 2))
    assert (result.report.labelled, result.report.test.auc) == (False, 1)


def test_eight_different_structures_are_enough_without_classes(telling_label):
    report = ienet.train(slab_bridges(8, piers="1-8"), telling_label).report
    assert (report.classes, report.test_pairs, report.test.auc) == (8, 6, 1)


def test_a_test_with_no_alike_pair_of_distinct_graphs_says_so(telling_label):
    report = ienet.train(slab_bridges(8, piers="1-8"), telling_label, form="canonical").report
    assert (report.test.auc, report.test.nearest) == (None, None)
    assert report.table()[1] == ["pair AUC", "no such pairs", "no such pairs"]


@pytest.mark.parametrize("classed", ["nothing", "structures", "both"])
def test_references_get_their_class_from_the_file_or_their_canonical_graph(bridges, references, telling_label, classed):
    orphan = slab_bridges(1, piers=5)
    classes = {"nothing": None, "structures": piers(bridges + orphan), "both": piers(bridges + orphan + references)}
    report = ienet.train(bridges + orphan, telling_label, against=references, classes=classes[classed]).report
    (examples,) = telling_label.given
    assert len(examples.references.graphs) == 3
    assert np.array_equal(examples.training.groups, examples.training.classes)
    assert (report.test.nearest, report.test_pairs) == (1, 3 * report.graphs["test"])
    assert len(report.notes) == 1
    assert "of any reference" in report.notes[0] and orphan[0].id in report.notes[0]


def test_what_is_passed_over_is_named(bridges, telling_label):
    twin = ienet.Structure.from_checked(bridges[0].document | {"name": "twin"})
    classes = piers(bridges[:-1]) | {"twin": "odd", "absent": "1"}
    stray, unclassed, outvoted = ienet.train([*bridges, twin], telling_label, classes=classes).report.notes
    assert stray.endswith("named no structure: absent")
    assert unclassed.endswith(f"no class: {bridges[-1].id}")
    assert outvoted.endswith(twin.id)


def test_mistakes_get_a_clear_message(bridges, references, telling_label):
    retold = [retell(bridges[0].document, Random(seed)) for seed in range(20)]
    mistakes = [
        ("no structures to train on", [], {}),
        ("no structures to train against", bridges, {"against": []}),
        ("too little to train on: 3 distinct graphs in 3 classes", bridges[:3], {}),
        ("too little to train on: .* in 1 class", retold, {}),
        ("name none of the structures, whose ids are like generated-", bridges, {"classes": {"x/y": 1}}),
        ("references of at least two classes", bridges, {"against": references[:1]}),
        ("no structure has the canonical graph", slab_bridges(2, piers=7), {"against": references}),
        ("several classes reduce to", bridges, {"against": references, "classes": {b.id: b.name for b in bridges}}),
        ("seed must be a whole number", bridges, {"seed": -1}),
        ("Did you mean 'scale'", bridges, {"scales": 2}),
    ]
    for message, structures, options in mistakes:
        with pytest.raises(IenetError, match=message):
            ienet.train(structures, telling_label, **options)
    with pytest.raises(UsageError, match="'wl' is not an algorithm that can be trained"):
        ienet.train(bridges, "wl")
    assert telling_label.given == []


def test_sizes_cannot_be_learned_from_structures_that_have_none(bridges):
    documents = [bridge.document for bridge in bridges]
    for document in documents:
        for element in document["models"]["irreducibleElement"]["elements"]:
            element.pop("geometry", None)
    with pytest.raises(IenetError, match="no structure in the training split has dimensions"):
        ienet.train(documents, classes=piers(bridges), attributes="size")


def chains(class_sizes, labels="a"):
    classes = [str(name) for name, size in enumerate(class_sizes) for _ in range(size)]
    return [Specimen(make_graph(labels[n % len(labels)] * (n + 1)), name, ()) for n, name in enumerate(classes)]


@given(st.lists(st.integers(1, 12), max_size=6), st.sampled_from([[7, 7], [1] * 8]), st.integers(0, 99))
def test_the_stated_minimum_is_enough_to_deal(other_classes, least, seed):
    specimens = chains(least + other_classes)
    splits = deal(specimens, [], Random(seed))
    assert sorted(len(each.graph) for split in splits for each in split) == list(range(1, len(specimens) + 1))
    assert all(len({each.class_name for each in split}) >= 2 for split in splits)


def test_training_gets_every_label_and_whatever_equals_a_reference():
    specimens = chains([20, 20], "abcdefghijklm")
    for seed in range(10):
        training, *held_out = deal(specimens, specimens[:3], Random(seed))
        assert vocabulary(each.graph for each in training) == vocabulary(each.graph for each in specimens)
        assert all(len(each.graph) > 3 for split in held_out for each in split)


def test_a_large_population_has_a_balanced_test_of_bounded_cost():
    training, _, test = deal(chains([600, 300]), [], Random(0))
    assert len(test) * sum(len(each.graph) for each in test) < 1_700_000
    assert max(Counter(each.class_name for each in test).values()) <= len(test) / 2 + 1
    assert len(training) > 700


@given(st.lists(st.integers(0, 2), min_size=3, max_size=7).filter(lambda c: 1 < len(set(c)) < len(c)), st.data())
def test_quality_equals_a_count_of_pairs(classes, data):
    size = len(classes)
    scores = np.array(data.draw(st.lists(st.integers(0, 3), min_size=size**2, max_size=size**2))).reshape(size, size)
    scores = (scores + scores.T) / 6
    alike, unlike = (
        [scores[a, b] for a, b in combinations(range(size), 2) if (classes[a] == classes[b]) == same] for same in (1, 0)
    )
    credits = []
    for a in (a for a in range(size) if classes.count(classes[a]) > 1):
        others = [b for b in range(size) if b != a]
        credits.append(np.mean([classes[b] == classes[a] for b in others if scores[a, b] == scores[a, others].max()]))
    found = quality(scores, classes)
    assert found.auc == pytest.approx(np.mean([(x > y) + (x == y) / 2 for x, y in product(alike, unlike)]))
    assert (found.nearest, found.alike, found.unlike) == pytest.approx(
        [np.mean(each) for each in (credits, alike, unlike)]
    )


def test_the_baseline_is_the_jaccard_index_of_label_counts():
    assert score_label_counts([make_graph("aab")], [make_graph("abbc"), make_graph("baa")]).tolist() == [[2 / 5, 1]]
