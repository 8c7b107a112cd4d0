import csv
from copy import deepcopy
from random import Random
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ienet
from ienet.errors import IenetError, UsageError
from ienet.plugin import Algorithm, Bounded, Reads
from ienet.progress import silent
from ienet.scoring import Representation, Scorer, score_on_threads
from ienet.scoring.side import Side
from tests.support.models import chain


class SizeRatio(Algorithm):
    block_size = 3

    def compare(self, a, b):
        return min(len(a), len(b)) / max(len(a), len(b))


class Unmerged(SizeRatio):
    merge_identical = False


class Loose(SizeRatio):
    bounded = True

    def compare(self, a, b):
        return Bounded(super().compare(a, b), 1.0)


class Fussy(SizeRatio):
    """Refuses the chain of 2, raises on 3 against 4, and gives 4 against 5 no proper score."""

    def prepare(self, graph):
        if len(graph) == 2:
            raise IenetError("two is too few")
        return graph

    def compare(self, a, b):
        sizes = {len(a), len(b)}
        return 1 / 0 if sizes == {3, 4} else float("nan") if sizes == {4, 5} else super().compare(a, b)


def ratios(rows, columns):
    return np.minimum.outer(rows, columns) / np.maximum.outer(rows, columns)


def chains(lengths):
    return [chain(length, f"chain-{place}") for place, length in enumerate(lengths)]


lengths = st.lists(st.integers(1, 9), min_size=1, max_size=12)


@given(lengths, st.none() | lengths, st.sampled_from([SizeRatio, Unmerged, Loose]), st.integers(1, 3))
def test_every_score_lands_in_its_place(rows, columns, algorithm, threads):
    result = ienet.compare(chains(rows), columns and chains(columns), algorithm=algorithm(), threads=threads)
    np.testing.assert_array_equal(result.similarity, ratios(rows, columns or rows))
    assert result.rows == [f"test-models/chain-{place}" for place in range(len(rows))]
    assert (result.upper == 1).all() if algorithm is Loose else result.upper is None


@pytest.mark.parametrize("base", [SizeRatio, Unmerged])
def test_graphs_identical_in_what_is_read_are_scored_once(base):
    class Counting(base):
        pairs: ClassVar = []

        def reads(self):
            return Reads(self.labels)

        def compare(self, a, b):
            self.pairs.append(sorted([len(a), len(b)]))
            return super().compare(a, b)

    ienet.compare([chain(2 + n % 2, f"c{n}", volume=n + 1) for n in range(20)], algorithm=Counting)
    assert sorted(Counting.pairs) == [[2, 2], [2, 3], [3, 3]]


def test_graphs_written_in_another_order_are_scored_once():
    structures = []
    for document in ienet.generate("slab-bridge", 6, piers="1-2"):
        for seed in range(3):
            structures.append(copy := deepcopy(document) | {"name": f"{document['name']}-{seed}"})
            Random(seed).shuffle(copy["models"]["irreducibleElement"]["elements"])
    side = Side(Scorer(SizeRatio(), "none"), list(map(ienet.Structure.from_document, structures)))
    assert sum(len(chunk.members) for chunk in side.chunks(1, silent)) == 6
    assert all(len(set(twins)) == 1 for twins in side.graph_of.reshape(6, 3).tolist())


@pytest.mark.parametrize("algorithm", [SizeRatio, Unmerged])
@pytest.mark.parametrize("threads", [1, 2])
def test_scores_that_come_while_structures_are_still_reduced_land_in_their_places(monkeypatch, algorithm, threads):
    monkeypatch.setattr("ienet.scoring.side.NODES_AT_ONCE", 30)
    sizes, reports = Random(0).choices(range(1, 45), k=90), []
    result = ienet.compare(
        chains(sizes), algorithm=algorithm, threads=threads, progress=lambda *report: reports.append(report)
    )
    np.testing.assert_array_equal(result.similarity, ratios(sizes, sizes))
    assert reports == sorted(reports)
    assert ("reducing", 90, 90) in reports and reports[-1] == ("scoring", *[len(set(sizes)) ** 2] * 2)


def test_a_few_large_graphs_are_handed_out_one_by_one_as_they_are_reduced():
    structures = [chain(2500, f"c{n}", volume=n + 1) for n in range(8)]
    side = Side(Scorer(ienet.algorithm("graphhopper"), "none"), structures)
    waiting = [(len(chunk.members), side.unreduced) for chunk in side.chunks(2, silent)]
    assert waiting == [(1, 4)] * 4 + [(1, 0)] * 4


@pytest.mark.parametrize("base", [SizeRatio, Unmerged])
def test_every_algorithm_gets_the_rounded_numbers_that_a_network_stores(base):
    class SameVolume(base):
        def compare(self, a, b):
            return float(a.nodes[0]["volume"] == b.nodes[0]["volume"])

    result = ienet.compare(chain(1, volume=0.1 + 0.2), chain(1, volume=0.3), algorithm=SameVolume)
    assert result.similarity.item() == 1


def test_a_failure_is_recorded_and_harms_no_other_pair():
    sizes = [1, 2, 3, 4, 5, 6, 7]
    scorer = Scorer(Fussy())
    scores, reasons = np.zeros((7, 7)), {}
    for block in score_on_threads(scorer.chunk_pairs([scorer.represent(each) for each in chains(sizes)])):
        scores[np.ix_(block.rows, block.columns)] = block.similarity
        scores[np.ix_(block.columns, block.rows)] = block.similarity.T
        reasons |= {
            frozenset((sizes[block.rows[r]], sizes[block.columns[c]])): why for (r, c), why in block.failures.items()
        }
    assert reasons == {frozenset((2, size)): "two is too few" for size in sizes} | {
        frozenset((3, 4)): "ZeroDivisionError: division by zero",
        frozenset((4, 5)): "the algorithm gave nan, not a score from 0 to 1",
    }
    failed = [[frozenset((a, b)) in reasons for b in sizes] for a in sizes]
    np.testing.assert_array_equal(scores, np.where(failed, np.nan, ratios(sizes, sizes)))


def test_compare_names_what_it_cannot_score():
    with pytest.raises(IenetError, match=r"cannot score test-models/chain-2: two is too few"):
        ienet.compare([chain(1), chain(2)], algorithm=Fussy)
    with pytest.raises(IenetError, match=r"test-models/chain-3 against test-models/chain-4: ZeroDivisionError"):
        ienet.compare([chain(3), chain(4)], algorithm=Fussy)
    with pytest.raises(IenetError, match=r"cannot score test-models/chain-2 against test-models/chain-1: two"):
        ienet.compare(chain(2), chain(1), algorithm=Fussy)


def test_a_pair_is_compared_on_what_both_models_describe():
    class SeesVolumes(Algorithm):
        def compare(self, a, b):
            assert a.nodes[0].keys() == b.nodes[0].keys()
            return 0.25 * ("volume" in a.nodes[0]) + 0.5 * ("material" in a.nodes[0])

    structures = [
        chain(1, "full"),
        chain(1, "unitless", unit="other"),
        chain(1, "no-size", volume=None),
        chain(1, "no-material", material="other"),
    ]
    result = ienet.compare(structures, algorithm=SeesVolumes)
    assert result.similarity.tolist() == [
        [0.75, 0.5, 0.5, 0.25],
        [0.5, 0.75, 0.5, 0],
        [0.5, 0.5, 0.5, 0],
        [0.25, 0, 0, 0.25],
    ]
    assert result.left_out("test-models/unitless", "test-models/no-material") == ("size", "material")
    assert result.left_out("test-models/unitless", "test-models/unitless") == ()
    assert "Left out of 7 of 16 scores, as not both models describe it: size." in result.caveats()


def without_coordinates(value):
    if isinstance(value, dict):
        return {key: without_coordinates(item) for key, item in value.items() if key != "coordinates"}
    return [without_coordinates(item) for item in value] if isinstance(value, list) else value


def test_piers_are_left_out_against_a_model_without_coordinates():
    (bridge,) = ienet.generate("slab-bridge", piers=2, columns=3)
    vague = without_coordinates(bridge) | {"name": "vague"}
    result = ienet.compare([bridge, vague], algorithm="wl")
    assert result.similarity[0, 1] == 1
    assert result.left_out(*result.rows) == ("piers",)
    assert result.left_out(result.rows[0], result.rows[0]) == ()


def test_a_stored_representation_keeps_its_key_and_coverage():
    (bridge,) = ienet.generate("slab-bridge", piers=2, columns=3)
    representation = Scorer(SizeRatio()).represent(ienet.Structure.from_document(bridge))
    restored = Representation.from_record(representation.to_record())
    assert (restored.key, restored.coverage) == (representation.key, representation.coverage)
    assert len(restored.graph_without(["piers"]).edges) == len(restored.graph.edges) - 6


def test_the_best_match_is_never_oneself_and_prefers_a_full_comparison():
    result = ienet.compare([chain(4), chain(4, "vague", volume=None), chain(2)], algorithm=SizeRatio)
    assert list(result.best_matches()) == [(2, ()), (0, ("size",)), (0, ())]


def test_comparing_with_nothing_gives_an_empty_matrix():
    result = ienet.compare([chain(2)], [], algorithm=SizeRatio)
    assert (result.similarity.shape, list(result.best_matches())) == ((1, 0), [])


def test_saved_matrices_are_exact_and_names_stay_text(tmp_path):
    document = chain(3).document | {"population": '=cmd|"a,b"'}
    result = ienet.compare([document, chain(7)], algorithm=Loose)
    assert [path.name for path in result.save(tmp_path / "scores.csv")] == ["scores.csv", "scores.upper.csv"]
    with (tmp_path / "scores.csv").open(newline="") as file:
        header, first, _ = csv.reader(file)
    assert header == ["id", '\'=cmd|"a,b"/chain-3', "test-models/chain-7"]
    assert (first[0], float(first[2])) == (header[1], 3 / 7)
    result.save(tmp_path / "scores.NPY")
    np.testing.assert_array_equal(np.load(tmp_path / "scores.NPY"), result.similarity)


def test_raising_from_progress_cancels():
    def cancel(stage, done, total):
        if stage == "scoring" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ienet.compare(chains(range(1, 30)), algorithm=SizeRatio, progress=cancel)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "grafhopper"}, "Did you mean 'graphhopper'"),
        ({"algorithm": "wl", "form": "canon"}, "unknown form 'canon'.*none, paper"),
        ({"algorithm": "wl", "threads": 0}, "at least 1"),
        ({"algorithm": len}, "subclass or instance"),
    ],
)
def test_wrong_choices(options, message):
    with pytest.raises(UsageError, match=message):
        ienet.compare([chain(2)], **options)
