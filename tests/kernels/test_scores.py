"""What users can rely on, through `ienet.compare` and `ienet.explain`."""

import re

import numpy as np
import pytest

import ienet
from ienet.errors import IenetError, UsageError
from ienet.generators import seven_bridges
from tests.support.graphs import MATERIALS, make_graph
from tests.support.kernels import brute_force_similarity
from tests.support.models import chain, document, element

ATTRIBUTED = ["graphhopper", "random-walk"]
KERNELS = ["wl", *ATTRIBUTED]


def score(a, b, algorithm, **parameters):
    return ienet.compare(a, b, algorithm=algorithm, form="none", **parameters).similarity.item()


def star(name, arms):
    elements = [element(f"e{number}") for number in range(arms + 1)]
    return document(name, elements, [("e0", f"e{arm}") for arm in range(1, arms + 1)])


@pytest.fixture(scope="module")
def mixture():
    counts = {"slab-bridge": 40, "wind-turbine": 4, "aeroplane": 3, "truss-bridge": 2, "building-frame": 2}
    documents = [each for kind, count in counts.items() for each in ienet.generate(kind, count=count)]
    return [*map(ienet.Structure.from_checked, documents), chain(1), chain(2)]


@pytest.mark.parametrize("algorithm", KERNELS)
def test_a_score_depends_on_the_pair_alone(algorithm, mixture):
    def scores(rows, columns=None):
        return ienet.compare(rows, columns, algorithm=algorithm, form="none").similarity

    whole = scores(mixture)
    assert (whole.diagonal() == 1).all()
    assert scores(mixture[7], mixture) == pytest.approx(whole[7:8], abs=1e-12)
    assert scores(mixture, mixture[47]) == pytest.approx(whole[:, 47:48], abs=1e-12)
    assert scores(mixture[::-3], mixture[1::2]) == pytest.approx(whole[::-3, 1::2], abs=1e-12)


@pytest.mark.parametrize("algorithm", KERNELS)
@pytest.mark.parametrize("normalise", ["tanimoto", "cosine"])
def test_gram_matrices_are_positive_semi_definite(algorithm, normalise, mixture):
    result = ienet.compare(mixture, algorithm=algorithm, normalise=normalise)
    assert np.linalg.eigvalsh(result.similarity).min() > -1e-9


@pytest.mark.parametrize("algorithm", KERNELS)
def test_no_label_in_common_scores_exactly_zero(algorithm):
    assert score(chain(4), chain(4, context="column"), algorithm) == 0


@pytest.mark.parametrize("algorithm", ATTRIBUTED)
def test_no_size_in_common_scores_exactly_zero(algorithm):
    volumes = [1e-7, 3e-7, 1.1e-6, 1e7]
    extremes = document("extremes", [element(f"e{v}", volume=v) for v in volumes], [("e1e-07", "e3e-07")])
    assert score(chain(3), extremes, algorithm) == score(extremes, chain(3), algorithm) == 0


@pytest.mark.parametrize("algorithm", ATTRIBUTED)
def test_huge_values_keep_their_small_differences(algorithm):
    def made(modulus, volume):
        materials = [(7850, 4e8, modulus + step, 1.2e-5) for step in (0, 1e6, 3e6)]
        return make_graph("aaa", [(0, 1), (1, 2)], volumes=[1, volume, volume + 0.25], materials=materials)

    a, b, options = made(2.1e11, 1e14), made(2.1e11 + 5e5, 1e14 + 0.5), {"scaling": "paper", "c": 1}
    found = ienet.algorithm(algorithm, **options).explain(a, b).ladder[-1].similarity
    assert 0.1 < found < 0.9
    assert found == pytest.approx(brute_force_similarity(algorithm, a, b, **options), abs=1e-9)


@pytest.mark.parametrize("algorithm", ATTRIBUTED)
def test_the_papers_scaling_copes_with_one_material(algorithm):
    concrete = chain(5)
    assert score(concrete, chain(5, "twin"), algorithm, preset="paper") == 1
    assert 0 < score(concrete, chain(5, material="metal"), algorithm, preset="paper") < 0.9


def test_the_papers_scaling_never_passes_one():
    steel, concrete = MATERIALS[:2]
    near_steel = (7851, *steel[1:])
    a = make_graph("a" * 9, materials=[steel] * 4 + [near_steel] * 4 + [concrete])
    b = make_graph("a" * 9, materials=[steel] * 8 + [concrete])
    algorithm = ienet.algorithm("graphhopper", preset="paper")
    gram = algorithm.gram([a, b])
    assert gram[0, 1] ** 2 > gram[0, 0] * gram[1, 1]
    assert algorithm.compare_block(algorithm.prepare_block([a]), algorithm.prepare_block([b])).item() == 1


@pytest.mark.parametrize("algorithm", ATTRIBUTED)
@pytest.mark.parametrize("scaling", ["log", "paper"])
@pytest.mark.parametrize("lacking", [{"volume": None}, {"unit": "other"}])
def test_size_is_left_out_unless_both_give_it(algorithm, scaling, lacking):
    a, b = chain(4, volume=50), chain(6, material="metal", **lacking)
    result = ienet.compare(a, b, algorithm=algorithm, scaling=scaling)
    assert result.left_out(a.id, b.id) == ("size",)
    assert result.similarity.item() == score(a, b, algorithm, scaling=scaling, attributes="material")


@pytest.mark.parametrize("algorithm", ATTRIBUTED)
def test_two_models_in_other_units_compare_their_numbers(algorithm):
    unitless = score(chain(4, unit="other"), chain(4, unit="other", volume=9), algorithm)
    assert unitless == score(chain(4), chain(4, volume=9), algorithm) < 0.9


@pytest.mark.parametrize("algorithm", ATTRIBUTED)
def test_material_is_left_out_where_one_has_none(algorithm):
    outline = chain(5).document
    for each in outline["models"]["irreducibleElement"]["elements"]:
        del each["material"]
    explained = ienet.explain(chain(4, volume=3), outline, algorithm=algorithm)
    assert explained.left_out == ("material",)
    assert [step.name for step in explained.explanation.ladder] == ["topology", "types", "sizes"]
    by_size = score(chain(4, volume=3), chain(5), algorithm, attributes="size")
    assert explained.similarity == pytest.approx(by_size, abs=1e-14)


@pytest.mark.parametrize("algorithm", ["wl", "random-walk"])
def test_joints_count_only_when_asked(algorithm):
    welded = chain(4, "welded").document
    for joint in welded["models"]["irreducibleElement"]["relationships"]:
        joint["nature"] = {"name": "static", "nature": {"name": "welded"}}
    assert score(chain(4), welded, algorithm) == 1
    assert 0 < score(chain(4), welded, algorithm, joints=True) < 0.5


def test_each_rung_of_the_ladder_is_a_score(mixture):
    a, b = mixture[0], mixture[1]
    explained = ienet.explain(a, b, algorithm="random-walk", form="none", joints=True)
    rungs = {
        "topology": {"labels": "none", "attributes": "none"},
        "types": {"attributes": "none"},
        "joints": {"attributes": "none", "joints": True},
        "materials": {"attributes": "material", "joints": True},
        "sizes": {"joints": True},
    }
    expected = {name: score(a, b, "random-walk", **options) for name, options in rungs.items()}
    assert dict(explained.explanation.ladder) == pytest.approx(expected)
    assert [shares.sum() for shares in explained.explanation.shares] == pytest.approx([explained.similarity] * 2)


def test_a_lambda_that_could_diverge_is_refused_with_the_largest_safe_one():
    a, b = star("a", 4), star("b", 25)
    with pytest.raises(IenetError, match=r"largest safe value here is 0\.03999") as refusal:
        score(a, b, "random-walk", fixed_lambda=0.5)
    advised = float(re.findall(r"[\d.]+", str(refusal.value))[-1])
    graphs = [ienet.reduce(each, form="none").graph for each in (a, b)]
    expected = brute_force_similarity("random-walk", *graphs, fixed_lambda=advised)
    assert score(a, b, "random-walk", fixed_lambda=advised) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        ("wl", {"normalise": "cosine"}),
        ("random-walk", {"normalise": "cosine", "scaling": "paper"}),
        ("graphhopper", {"normalise": "cosine", "scaling": "paper", "paths": "count"}),
    ],
)
def test_the_paper_preset(algorithm, expected):
    assert ienet.algorithm(algorithm, preset="paper") == ienet.algorithm(algorithm, **expected)


def test_attributes_are_read_as_people_type_them():
    assert ienet.algorithm("graphhopper", attributes=" Size, material") == ienet.algorithm("graphhopper")
    with pytest.raises(UsageError, match="material"):
        ienet.algorithm("graphhopper", attributes="materials")


@pytest.mark.parametrize("seed", range(3))
def test_each_truss_and_beam_and_slab_bridge_is_nearest_to_the_other(seed):
    result = ienet.compare(seven_bridges(seed))
    nearest = (result.similarity - np.eye(7)).argmax(axis=1)
    for kind in ("truss", "beam-and-slab"):
        first, second = (place for place, name in enumerate(result.rows) if kind in name)
        assert (nearest[first], nearest[second]) == (second, first)


def test_the_defaults_rank_the_papers_bridges_by_their_spans(matching_bridges):
    scores = ienet.compare(matching_bridges).similarity
    np.fill_diagonal(scores, 0)
    spans = np.array([bridge.name.split("-")[3] for bridge in matching_bridges], dtype=np.int8)
    assert (abs(spans[scores.argmax(axis=1)] - spans) <= 1).mean() >= 0.95
    assert (scores[abs(spans[:, None] - spans) >= 4] > 0.5).mean() < 0.01
