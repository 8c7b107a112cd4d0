"""Whole structures, through the public functions."""

import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import ienet
from ienet.generators import seven_bridges
from ienet_mcs import JaccardMcs
from tests.support.common_subgraphs import assert_is_common_subgraph
from tests.support.graphs import make_graph


def common_nodes(similarity, sizes):
    return np.rint(similarity * np.add.outer(sizes, sizes) / (1 + similarity)).tolist()


def one(kind, **options):
    return next(iter(ienet.generate(kind, **options)))


def test_the_reference_table(shared_data, matching_bridges):
    reference = json.loads((shared_data / "reference-scores.json").read_text())["matching-bridges"]
    by_file = {f"{bridge.id.split('/')[-1]}.json": bridge for bridge in matching_bridges}
    bridges = [by_file[name] for name in reference["files"]]
    result = ienet.compare(bridges, algorithm="mcs", form="none")
    assert common_nodes(result.similarity, np.diagonal(reference["mcs nodes"])) == reference["mcs nodes"]
    assert np.array_equal(result.similarity, result.upper)


def test_the_authors_table_of_toy_structures(shared_data):
    toys = json.loads((shared_data / "toy-structures.json").read_text())
    published = toys["published_unlabelled_mcs"]
    graphs = []
    for name in published["order"]:
        elements, joints = list(toys["structures"][name]["elements"]), toys["structures"][name]["joints"]
        graphs.append(make_graph([""] * len(elements), [list(map(elements.index, joint[:2])) for joint in joints]))
    algorithm = JaccardMcs(labels="none")
    similarity, _ = algorithm.compare_block(algorithm.prepare_block(graphs), algorithm.prepare_block(graphs))
    assert common_nodes(similarity, list(map(len, graphs))) == published["mcs_nodes"]


def test_each_matching_bridge_is_its_reference_form_and_scores_fall_with_the_spans_apart(shared_data, matching_bridges):
    result = ienet.compare(matching_bridges, shared_data / "reference-forms", algorithm="mcs")
    own_piers, form_piers = ([int(name.split("-")[-4]) for name in ids] for ids in (result.rows, result.columns))
    assert len(own_piers) == 4500
    assert form_piers == list(range(1, 10))
    for scores, piers in zip(result.similarity, own_piers, strict=True):
        assert scores[piers - 1] == 1
        assert (np.diff(scores[:piers]) > 0).all()
        assert (np.diff(scores[piers - 1 :]) < 0).all()


def test_generated_slab_bridges_share_all_of_the_shorter():
    sizes = np.array([5, 7, 9, 11])
    result = ienet.compare([one("slab-bridge", piers=piers, columns=1) for piers in (1, 2, 3, 4)], algorithm="mcs")
    assert np.array_equal(result.similarity, np.minimum.outer(sizes, sizes) / np.maximum.outer(sizes, sizes))


@pytest.mark.parametrize("form", ["canonical", "none"])
def test_all_pairs_of_the_seven_bridges_are_proved(form):
    result = ienet.compare(seven_bridges(), algorithm="mcs", form=form)
    assert np.array_equal(result.similarity, result.upper)
    off_diagonal = result.similarity - np.eye(7)
    assert all("truss" in result.rows[place] for place in np.unravel_index(off_diagonal.argmax(), (7, 7)))


def test_an_arch_that_nearly_fits_into_a_truss_is_proved_and_bounded_on_the_way():
    pair = one("arch-bridge", hangers=16), one("truss-bridge", panels=9)
    explained = ienet.explain(*pair, algorithm="mcs", form="none")
    assert explained.similarity == explained.upper
    assert_is_common_subgraph(*explained.graphs, explained.explanation.matches)
    for budget in (5_000_000, 20_000_000, 40_000_000):
        cut_short = ienet.explain(*pair, algorithm="mcs", form="none", budget=budget)
        assert cut_short.similarity <= explained.similarity < cut_short.upper


def test_finer_labels_and_joints_only_ever_lower_a_score():
    pair = one("slab-bridge", piers=3, columns=2), one("beam-and-slab-bridge")
    scores = {}
    for labels, joints in product(["none", "context", "geometry", "material", "context,material"], [False, True]):
        explained = ienet.explain(*pair, algorithm="mcs", labels=labels, joints=joints)
        assert explained.similarity == explained.upper
        assert_is_common_subgraph(*explained.graphs, explained.explanation.matches)
        scores[labels, joints] = explained.similarity
    for (labels, joints), score in scores.items():
        assert score <= min(scores["none", joints], scores[labels, False])
    assert scores["context,material", False] <= min(scores["context", False], scores["material", False])
    assert scores["context", False] < scores["none", False]
    assert scores["none", True] < scores["none", False]


def test_an_explanation_accounts_for_every_source_element():
    pair = one("slab-bridge", piers=2, columns=1), one("slab-bridge", piers=4, columns=1)
    explained = ienet.explain(*pair, algorithm="mcs").to_json()
    assert sorted(node["label"] for node in explained["unmatched"]["b"]) == ["column", "column", "ground", "ground"]
    assert explained["notes"] == ["7 elements match, of 7 and 11. No larger match exists."]
    for side, document in zip("ab", pair, strict=True):
        nodes = [match[side] for match in explained["matches"]] + explained["unmatched"][side]
        written = {element["name"] for element in document["models"]["irreducibleElement"]["elements"]}
        assert {name for node in nodes for name in node["elements"]} == written


def test_an_explanation_says_when_the_budget_ran_out():
    explained = ienet.explain(one("truss-bridge"), one("lattice-tower"), algorithm="mcs", budget=100_000)
    assert 0 < explained.similarity < explained.upper
    assert "budget ran out" in explained.explanation.notes[0]


def test_a_budget_of_nothing_is_refused():
    with pytest.raises(ienet.errors.UsageError, match="budget"):
        JaccardMcs(budget=0)


def test_importing_the_plugin_loads_no_compiler():
    check = "import sys, ienet_mcs; print(sorted({'numba', 'scipy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"
