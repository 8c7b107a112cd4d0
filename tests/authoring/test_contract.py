import random
from dataclasses import replace

import numpy as np
import pytest

import ienet
from ienet.authoring import assert_contract, check, rule_checks
from ienet.plugin import Algorithm, Rule


def ratio(a, b):
    return min(a, b) / max(a, b)


class Sound(Algorithm):
    def compare(self, a, b):
        return ratio(self.measure(a), self.measure(b))

    def measure(self, graph):
        return len(graph)


class Crashes(Sound):
    def measure(self, graph):
        return graph.number_of_edges()


class OutOfRange(Sound):
    def compare(self, a, b):
        return 1 / super().compare(a, b)


class Lopsided(Sound):
    def compare(self, a, b):
        return min(1, len(a) / len(b))


class NeverOne(Sound):
    def compare(self, a, b):
        return 0.9 * super().compare(a, b)


class Noisy(Sound):
    def compare(self, a, b):
        return super().compare(a, b) ** (1 + 1e-9 * random.random())


class ReadsNames(Sound):
    def measure(self, graph):
        return sum(len(name) for _, name in graph.nodes(data="name"))


class ReadsOrder(Sound):
    def measure(self, graph):
        return 1 + graph.degree[0]


class ReadsLastDigits(Sound):
    def measure(self, graph):
        return 1 + sum(hash(volume) % 7 for _, volume in graph.nodes(data="volume", default=0))


class ScalesByBatch(Algorithm):
    def prepare_block(self, graphs):
        return np.array([len(graph) for graph in graphs])

    def compare_block(self, rows, columns):
        return 1 - abs(np.subtract.outer(rows, columns)) / max(*rows, *columns)


class Scribbles(Sound):
    def measure(self, graph):
        graph.nodes[0]["seen"] = True
        return len(graph)


class BlockDisagrees(Sound):
    def compare_block(self, rows, columns):
        return super().compare_block(rows, columns) ** 2


class NeedsVolumes(Sound):
    def measure(self, graph):
        return sum(graph.nodes[node]["volume"] for node in graph)


class LowCeilings(Sound):
    def profiles(self, block):
        return np.array([[len(graph)] for graph in block], float)

    def ceilings(self, rows, columns):
        return (np.minimum(rows, columns.T) / np.maximum(rows, columns.T)) ** 2


class LowCeilingsByPivots(LowCeilings):
    pivots = 2

    def profiles(self, block):
        return super().profiles(block) ** 0.5

    def profiler(self, pivots):
        return super().profiles


class ForgetsWantedPairs(Sound):
    def compare_wanted(self, rows, columns, wanted):
        return self.compare_block(rows, columns) * wanted.T


class RaisesUnwantedPairs(Sound):
    def compare_wanted(self, rows, columns, wanted):
        return np.where(wanted, self.compare_block(rows, columns), 1)


def broken(plugin):
    return {rule.partition(":")[0]: failure for rule, failure in check(plugin) if failure}


@pytest.mark.parametrize(
    ("plugin", "rule"),
    [
        (Crashes, "runs"),
        (OutOfRange, "range"),
        (Lopsided, "symmetry"),
        (NeverOne, "identity"),
        (Noisy, "repeatability"),
        (ReadsNames, "names"),
        (ReadsOrder, "order"),
        (ReadsLastDigits, "units"),
        (ScalesByBatch, "batch"),
        (Scribbles, "untouched input"),
        (BlockDisagrees, "block equals pair"),
        (NeedsVolumes, "missing values"),
        (LowCeilings, "ceilings"),
        (LowCeilingsByPivots, "ceilings"),
        (ForgetsWantedPairs, "wanted pairs"),
        (RaisesUnwantedPairs, "wanted pairs"),
    ],
)
def test_each_broken_algorithm_is_caught_by_its_own_rule_alone(plugin, rule):
    failures = broken(plugin)
    assert list(failures) == [rule]
    assert "e0 (" in failures[rule]


def test_the_example_is_a_small_one():
    with pytest.raises(
        AssertionError, match=r"symmetry.*\nthe score is 0.5, but 1 the other way round\na: e0 [^,]*,[^,]*; no"
    ):
        assert_contract(Lopsided)


class Trim(Rule):
    """Sound: it drops the unprotected elements that are joined to nothing."""

    name = "trim"

    def apply(self, model):
        joined = {name for relationship in model.relationships for name in relationship.members}
        kept = tuple(each for each in model.elements if each.name in joined or self.spares(each))
        return replace(model, elements=kept or model.elements)

    def spares(self, element):
        return element.protected


class Careless(Trim):
    def spares(self, element):
        return False


class FlipFlop(Trim):
    def apply(self, model):
        return replace(model, elements=model.elements[::-1])


class Hangs(Trim):
    def apply(self, model):
        while model:
            pass


class OneAtATime(Trim):
    def apply(self, model):
        return replace(model, relationships=model.relationships[1:])


class Dangles(Trim):
    def apply(self, model):
        return replace(model, elements=tuple(each for each in model.elements if each.protected or not each.is_ground))


@pytest.mark.parametrize(
    ("plugin", "rule"),
    [(Careless, "protection"), (FlipFlop, "termination"), (OneAtATime, "idempotence"), (Dangles, "soundness")],
)
def test_each_broken_rule_is_caught(plugin, rule):
    assert list(broken(plugin)) == [rule]


def test_a_rule_that_hangs_is_interrupted(monkeypatch):
    monkeypatch.setattr(rule_checks, "MOST_SECONDS", 0.1)
    assert "still running" in broken(Hangs)["termination"]


OUR_OWN = [found.name for found in ienet.plugins() if found.kind != "reader" and found.origin.startswith("ienet ")]


@pytest.mark.parametrize("plugin", [Sound, Trim, *(name for name in OUR_OWN if name != "gmn")])
def test_sound_plugins_pass(plugin):
    assert broken(plugin) == {}


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("wl", {"joints": True, "labels": "context,material"}),
        ("mcs", {"joints": True, "labels": "none"}),
        ("graphhopper", {"preset": "paper"}),
        ("random-walk", {"joints": True, "scaling": "paper"}),
    ],
)
def test_our_algorithms_pass_with_other_parameters(name, parameters):
    assert broken(ienet.algorithm(name, **parameters)) == {}
