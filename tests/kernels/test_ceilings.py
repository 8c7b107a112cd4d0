"""What lets a network pass over pairs: ceilings that hold, and blocks that are right wherever they are wanted."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ienet
from ienet.scoring import Scorer
from ienet_graphhopper import parts
from tests.support.graphs import graphs
from tests.support.kernels import brute_force_similarity

CASES = [
    ("graphhopper", {}),
    ("graphhopper", {"paths": "count", "normalise": "cosine"}),
    ("random-walk", {}),
    ("random-walk", {"decay": 0.99}),
]
every_case = pytest.mark.parametrize(("name", "options"), CASES, ids=str)


def bridges(algorithm, count):
    structures = map(ienet.Structure.from_document, ienet.generate("slab-bridge", count, piers="1-4", columns="1-2"))
    return [Scorer(algorithm, "none").represent(structure).graph for structure in structures]


@every_case
@given(some=st.lists(graphs(attributes=True), min_size=2, max_size=4), data=st.data())
def test_no_score_passes_its_ceiling_whatever_the_pivots(name, options, some, data):
    algorithm = ienet.algorithm(name, **options)
    pivots = data.draw(st.lists(st.sampled_from(some) | graphs(labels="cd", attributes=True), min_size=1, max_size=6))
    rows = algorithm.profiler(algorithm.prepare_block(pivots))(algorithm.prepare_block(some))
    scores = np.array([[brute_force_similarity(name, a, b, **options) for b in some] for a in some])
    assert (scores <= algorithm.ceilings(rows, rows) + 1e-7).all()


@every_case
def test_pivots_take_away_most_of_the_slack(name, options):
    algorithm = ienet.algorithm(name, **options)
    population = bridges(algorithm, 120)
    rows, columns, pivots = (algorithm.prepare_block(population[start::3]) for start in range(3))
    scores = algorithm.compare_block(rows, columns)
    plain, near = (
        algorithm.ceilings(profiles(rows), profiles(columns)) - scores
        for profiles in (algorithm.profiles, algorithm.profiler(pivots))
    )
    assert near.min() >= 0 and near.mean() < plain.mean() / 2


@pytest.mark.parametrize("name", ["graphhopper", "random-walk"])
def test_pivots_give_no_profiles_to_a_kernel_that_is_no_inner_product(name):
    algorithm = ienet.algorithm(name, scaling="paper")
    block = algorithm.prepare_block(bridges(algorithm, 3))
    assert algorithm.profiler(block)(block) is None


@every_case
@pytest.mark.parametrize("entries_in_a_part", [2000, parts.PART_ENTRIES])
def test_a_wanted_score_is_the_same_to_the_last_bit(name, options, entries_in_a_part, monkeypatch):
    monkeypatch.setattr(parts, "PART_ENTRIES", entries_in_a_part)
    algorithm, rng = ienet.algorithm(name, **options), np.random.default_rng(0)
    population = bridges(algorithm, 110)
    rows, columns = algorithm.prepare_block(population[:40]), algorithm.prepare_block(population[40:])
    whole = algorithm.compare_block(rows, columns)
    for share in (0.002, 0.03, 0.5, 1):
        wanted = rng.random(whole.shape) < share
        scores = algorithm.compare_wanted(rows, columns, wanted)
        np.testing.assert_array_equal(scores[wanted], whole[wanted])
        assert (scores >= -1e-12).all() and (scores <= whole + 1e-12).all()
        assert share > 0.002 or (scores == 0).mean() > 0.9
