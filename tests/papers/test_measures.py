import numpy as np
import pytest

from ienet.papers.matching_set import Bridge, SpanScores
from ienet.papers.scores import Scores
from tests.benchmarks.bench_ranking import best_cut, cut, share_ranked_first

PAIRS = np.array([[1, 0.9, 0.6, 0.1], [0.9, 1, 0.2, 0.1], [0.6, 0.2, 1, 0.4], [0.1, 0.1, 0.4, 1]])
IS_ALIKE = np.equal.outer([0, 0, 1, 1], [0, 0, 1, 1])


def test_a_group_must_be_closer_within_than_to_any_outsider():
    finding = Scores(list("abcd"), PAIRS).grouping("said", "ab", "cd")
    assert finding.checks == [True, False]
    assert finding.found.endswith("c and d: at least 0.400 together, at most 0.600 with others.")


@pytest.mark.parametrize(
    ("row", "matched", "tiered"),
    [
        ([0.7, 1, 0.8, 0.3], True, True),
        ([0.2, 1, 0.8, 0.3], True, True),
        ([0.7, 1, 0.5, 0.6], True, False),
        ([1, 1, 0.5, 0.4], False, False),
    ],
)
def test_a_four_span_bridge_against_forms(row, matched, tiered):
    forms = [Bridge("", spans, None) for spans in (3, 4, 5, 6)]
    scores = SpanScores([Bridge("", 4, None)], forms, np.array([row], float), None)
    assert (scores.matched(), scores.tiered()) == ([matched], [tiered])


def test_a_bridge_is_not_its_own_match():
    bridges = [Bridge(name, spans, None) for name, spans in zip("abcd", (3, 3, 4, 4), strict=True)]
    scores = SpanScores(bridges, bridges, PAIRS, None)
    assert scores.matched() == [True, True, False, True]
    assert scores.own_class() == [0.9, 0.9, 0.4, 0.4]


def test_the_ranking_measures():
    assert share_ranked_first(PAIRS, IS_ALIKE) == 3 / 4
    assert share_ranked_first(np.ones((4, 4)), IS_ALIKE) == pytest.approx(1 / 3)
    assert cut(PAIRS, IS_ALIKE, 0.5) == (0.5, 1 / 2, 1 / 2)
    assert best_cut(PAIRS, IS_ALIKE) == (0.31, 2 / 3, 1)
