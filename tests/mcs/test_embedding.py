"""Proofs by embedding, on their own: a whole search settles small graphs long before it turns to them."""

from random import Random

import pytest
from numba import njit

from ienet.plugin import Match
from ienet_mcs import JaccardMcs
from ienet_mcs.loading import Problem
from ienet_mcs.packing import pack
from ienet_mcs.state import allocate
from ienet_mcs.strategy import whittle
from tests.support.common_subgraphs import assert_is_common_subgraph, repetitive_graph, size_by_subgraphs
from tests.support.graphs import make_graph

AMPLE = 10**12


@njit(_nrt=False)
def whittled(state, problem, turn, budget):
    return whittle(state, problem, problem.a.nodes, turn, budget)


def bounds_by_embedding(a, b, turn=AMPLE, budget=AMPLE):
    """The size of the match found, having checked it, and the upper bound. `a` is no larger than `b`."""
    left, right = pack([a]), pack([b])
    state = allocate(left, right)
    state.nodes["most"] = len(a)
    most = whittled(state, Problem(left, left.graphs[0], right, right.graphs[0]), turn, budget)
    best = state.best[: state.tally["found"][0]]
    pairs = zip(left.nodes["number"][best["left"]], right.nodes["number"][best["right"] - len(a)], strict=True)
    assert_is_common_subgraph(a, b, [Match(*pair) for pair in pairs])
    return len(best), most


def frame(rng, labels, joints, size):
    """Members that meet at a few points, some of them at three."""
    members = [{0, 1}]
    while len(members) < size:
        points = rng.choices(range(size // 2 + 2), k=rng.choice([1, 1, 1, 2]))
        members.append({rng.choice(sorted(rng.choice(members))), *points})
    edges = [(u, v) for v in range(size) for u in range(v) if members[u] & members[v]]
    kinds = rng.choices("xxxy", k=len(edges)) if joints else None
    return make_graph(rng.choices(labels, k=size), edges, edge_labels=kinds)


def random_pair(rng, labels, joints, sizes):
    return sorted((rng.choice([frame, repetitive_graph])(rng, labels, joints, size) for size in sizes), key=len)


@pytest.mark.parametrize(("labels", "joints"), [("a", False), ("aab", False), ("aab", True)])
def test_embeddings_agree_with_brute_force(labels, joints):
    rng = Random(f"{labels} {joints}")
    cut_short = 0
    for _ in range(30):
        a, b = random_pair(rng, labels, joints, (7, 9))
        size = size_by_subgraphs(a, b)
        assert bounds_by_embedding(a, b) == (size, size)
        for limits in ({"turn": 100}, {"budget": 1000}):
            found, most = bounds_by_embedding(a, b, **limits)
            assert found <= size <= most
            cut_short += found < most
    assert cut_short > 10


@pytest.mark.parametrize(("labels", "joints"), [("a", False), ("aab", False), ("a", True)])
def test_embeddings_agree_with_the_whole_search_on_larger_graphs(labels, joints):
    rng = Random(f"{labels} {joints}")
    for _ in range(100):
        a, b = random_pair(rng, labels, joints, (13, 24))
        size = len(JaccardMcs().explain(a, b).matches)
        assert bounds_by_embedding(a, b) == (size, size)
