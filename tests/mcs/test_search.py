"""The search against exhaustion, with and without enough budget."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ienet_mcs import JaccardMcs
from tests.support.common_subgraphs import (
    assert_is_common_subgraph,
    brute_force_size,
    random_graph,
    repetitive_graph,
    size_by_subgraphs,
)
from tests.support.graphs import graphs, make_graph, reordered


def jaccard(size, a, b):
    return size / (len(a) + len(b) - size)


def score(a, b, **parameters):
    algorithm = JaccardMcs(**parameters)
    return algorithm.compare(algorithm.prepare(a), algorithm.prepare(b))


def checked_score(a, b, **parameters):
    """The score, having checked that `explain` gives a true common subgraph of just that size."""
    bounds, matches = score(a, b, **parameters), JaccardMcs(**parameters).explain(a, b).matches
    assert_is_common_subgraph(a, b, matches)
    assert bounds.similarity == jaccard(len(matches), a, b)
    return bounds


def shuffled(graph, rng):
    return reordered(graph, rng.sample(range(len(graph)), len(graph)))


def path(labels):
    return make_graph(labels, [(node - 1, node) for node in range(1, len(labels))])


def together(*pieces):
    starts = np.cumsum([0, *map(len, pieces)])
    edges = np.concatenate([piece.edges + start for piece, start in zip(pieces, starts, strict=False)])
    return make_graph([label for piece in pieces for label in piece.labels], edges)


def tangle(seed, size=40, links=3, labels="aab"):
    rng = Random(seed)
    chords = {pair for pair in combinations(range(size), 2) if rng.random() < links / size}
    return make_graph(rng.choices(labels, k=size), sorted(chords | {(node - 1, node) for node in range(1, size)}))


@pytest.mark.parametrize(("labels", "joints"), [("a", False), ("aab", False), ("abc", False), ("aab", True)])
def test_small_graphs_agree_with_brute_force(labels, joints):
    rng = Random(f"{labels} {joints}")
    cut_short = 0
    for _ in range(500):
        a, b = (random_graph(rng, labels, joints) for _ in "ab")
        truth = jaccard(brute_force_size(a, b), a, b)
        assert checked_score(a, b) == (truth, truth)
        lower, upper = checked_score(a, b, budget=rng.choice([1, 300, 1000]))
        assert lower <= truth <= upper
        cut_short += lower < upper
    assert cut_short > 20


@pytest.mark.parametrize(("labels", "joints"), [("a", False), ("aab", False), ("aab", True)])
def test_graphs_with_interchangeable_nodes_agree_with_brute_force(labels, joints):
    rng = Random(f"{labels} {joints}")
    for _ in range(25):
        a, b = (repetitive_graph(rng, labels, joints) for _ in "ab")
        truth = jaccard(size_by_subgraphs(a, b), a, b)
        assert checked_score(a, b) == (truth, truth)
        for budget in (1_000, 3_000, 10_000):
            lower, upper = checked_score(a, b, budget=budget)
            assert lower <= truth <= upper


# The sizes are from size_by_subgraphs, which takes too long on these to repeat.
@pytest.mark.parametrize(("seed", "size"), [(0, 11), (2, 11), (4, 10), (6, 10), (8, 10)])
def test_pairs_that_outlast_the_first_proof_and_hunt_agree_with_brute_force(seed, size):
    a, b = (tangle(own, size=16, links=4, labels="a") for own in (seed, seed + 1))
    truth = jaccard(size, a, b)
    lower, upper = checked_score(a, b, budget=250_000)
    assert lower <= truth <= upper
    assert lower < upper
    assert checked_score(a, b) == (truth, truth)


def test_a_larger_budget_only_narrows_the_bounds():
    rng = Random(1)
    cut_short = 0
    for _ in range(40):
        a, b = (repetitive_graph(rng, "aab", size=28) for _ in "ab")
        lowers, uppers = zip(*(checked_score(a, b, budget=10**power) for power in (3, 4, 5, 6, 12)), strict=True)
        bounds = [*lowers, *uppers[::-1]]
        assert bounds == sorted(bounds)
        assert lowers[-1] == uppers[-1]
        cut_short += lowers[2] < uppers[2]
    assert cut_short > 10


@given(graphs(joints=True), graphs(joints=True), st.randoms(), st.sampled_from([1, 200, 10**6]))
def test_order_and_side_make_no_difference(a, b, rng, budget):
    assert score(a, b, budget=budget) == score(shuffled(b, rng), shuffled(a, rng), budget=budget)


@pytest.mark.parametrize("pieces", [1, 3])
def test_an_unfinished_search_is_symmetric_and_repeatable_in_any_block(pieces):
    algorithm, rng = JaccardMcs(budget=200_000), Random(0)
    given = [together(*(tangle(10 * seed + piece) for piece in range(pieces))) for seed in range(4)]
    copies = [shuffled(graph, rng) for graph in given]
    lower, upper = algorithm.compare_block(algorithm.prepare_block(given), algorithm.prepare_block(copies[::-1]))
    lower, upper = lower[:, ::-1], upper[:, ::-1]
    assert (lower.diagonal() == 1).all()
    for row, column in combinations(range(4), 2):
        alone = checked_score(given[row], copies[column], budget=200_000)
        assert alone.similarity < alone.upper
        assert alone == (lower[row, column], upper[row, column]) == (lower[column, row], upper[column, row])


def test_a_reordered_copy_scores_one_on_the_least_budget():
    for graph in (tangle(1), together(tangle(1), tangle(2), tangle(1))):
        assert checked_score(graph, shuffled(graph, Random(0)), budget=1) == (1, 1)


def test_only_graphs_with_no_label_in_common_score_zero():
    assert checked_score(path("aab"), path("cd")) == (0, 0)
    assert checked_score(path("aab"), path("cbc"), budget=1).similarity == 1 / 5


def test_the_subgraph_is_connected_and_induced():
    assert score(path("abxcd"), path("abycd")).similarity == 2 / 8
    assert score(path("aaa"), make_graph("aaa", [(0, 1), (1, 2), (0, 2)])).similarity == 2 / 4


def test_pieces_pair_off_for_the_best_total_rather_than_greedily():
    a, b = together(path("abcdef"), path("abc")), together(path("abcd"), path("def"))
    assert checked_score(a, b) == (6 / 10, 6 / 10)


def test_one_piece_pairs_with_only_one_other():
    assert checked_score(path("abcd"), together(path("ab"), path("cd"))) == (2 / 6, 2 / 6)


def test_five_thousand_nodes_need_no_recursion():
    assert score(path("a" * 5000), path("a" * 4900)) == (0.98, 0.98)


def test_hundreds_of_hangers_are_not_tried_in_every_order():
    def hung(*counts):
        """A deck, and cables that each hold it by some hangers."""
        cables = [cable for cable, count in enumerate(counts, 1) for _ in range(count)]
        edges = [(end, hanger) for hanger, cable in enumerate(cables, 1 + len(counts)) for end in (0, cable)]
        return make_graph("d" + "c" * (len(counts) + len(cables)), edges)

    # Matching any cable would cost 50 hangers, so the best match is the deck and its 400.
    a, b = hung(100, 300), hung(250, 200)
    assert score(a, b) == (jaccard(401, a, b),) * 2
