import json
import re
from collections import Counter

import numpy as np
import pytest

import ienet
from ienet.errors import UsageError
from ienet.generators import KINDS, generate, mixed_population, seven_bridges
from ienet.model import read_model
from ienet.model.units import METRES
from ienet.plots.solids import solid
from ienet_schema import CURRENT_VERSION, check


def elements(document):
    return document["models"]["irreducibleElement"]["elements"]


def ids(documents):
    return [(document["population"], document["name"]) for document in documents]


def smallest_and_others(kind):
    """The defaults, everything at its least, and each option at a large value."""
    options = KINDS[kind].options
    least = {name: option.allowed[0] for name, option in options.items()}
    yield from generate(kind, 3)
    yield from generate(kind, **least)
    for name, option in options.items():
        yield from generate(kind, **least | {name: min(option.allowed[1], 40)})


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_valid_and_fully_described(kind):
    for document in smallest_and_others(kind):
        assert check(document) == []
        assert document["version"] == CURRENT_VERSION
        assert document["name"].startswith("generated-")
        model = read_model(document)
        assert all(
            element.volume and None not in element.properties for element in model.elements if not element.is_ground
        )
        assert all(None not in each.positions for each in model.relationships if each.type != "perfect")


@pytest.mark.parametrize("kind", KINDS)
def test_every_joint_lies_on_the_elements_that_it_joins(kind):
    for document in smallest_and_others(kind):
        solids = {each["name"]: solid(each, METRES) for each in elements(document) if each["type"] == "regular"}
        corners = {name: (body.vertices.min(axis=0), body.vertices.max(axis=0)) for name, body in solids.items()}
        reach = max(np.ptp(np.concatenate(list(corners.values())), axis=0))
        for relationship in read_model(document).relationships:
            for member, point in zip(relationship.members, relationship.positions, strict=True):
                if point and member in corners:
                    gap = np.abs(np.clip(point, *corners[member]) - point).max()
                    assert gap < 0.2 + 0.001 * reach, (document["name"], relationship.name, member)


def test_a_name_always_means_one_document():
    among_all = {document["name"]: document for document in generate("slab-bridge", 9, seed=3)}
    among_few = [each for piers in range(1, 10) for each in generate("slab-bridge", 9, seed=3, piers=piers)]
    assert [each for each in among_few if each["name"] in among_all and each != among_all[each["name"]]] == []
    assert among_all.keys() <= {each["name"] for each in among_few}
    assert list(generate("slab-bridge", 4, seed=3)) == list(among_all.values())[:4]


def test_seeds_give_other_ids_and_other_structures():
    first, second = (list(generate("wind-turbine", 12, seed)) for seed in (1, 11))
    assert len(set(ids(first + second))) == 24
    assert len({json.dumps(document["models"]) for document in first + second}) == 24


def test_slab_bridges_fill_their_classes_evenly_and_reduce_to_them():
    documents = list(generate("slab-bridge", 120, piers="1-4", columns=(1, 3)))
    classes = [re.search(r"(\d+)-piers-(\d+)-columns", document["name"]).groups() for document in documents]
    assert set(Counter(classes).values()) == {10}
    canonical = [ienet.reduce(document).graph.key for document in documents]
    assert len(set(canonical)) == len(set(zip(canonical, classes, strict=True))) == 12
    assert len({ienet.reduce(document, "none").graph.key for document in documents}) > 90


def test_elements_share_nothing():
    first, second, *_ = elements(next(generate("lattice-tower")))
    first["material"]["properties"].clear()
    assert len(second["material"]["properties"]) == 4


def test_seven_bridges_have_the_papers_elements():
    counts = [
        Counter(each["contextual"]["type"] for each in elements(bridge) if each["type"] == "regular")
        for bridge in seven_bridges()
    ]
    assert counts == [
        {"beam": 32, "cable": 44, "column": 2, "plate": 1, "slab": 3, "wall": 2},
        {"beam": 52, "block": 2, "cable": 14, "column": 2, "slab": 2, "wall": 2},
        {"beam": 16, "column": 12, "slab": 4},
        {"beam": 16, "column": 4, "slab": 4, "wall": 2},
        {"beam": 92, "column": 8, "plate": 1, "slab": 4, "wall": 2},
        {"beam": 92, "column": 10, "plate": 1, "slab": 4, "wall": 2},
        {"beam": 11, "block": 2, "cable": 450, "column": 6, "slab": 2},
    ]


def test_seven_bridges_have_the_papers_materials():
    names = {
        (2500, 1.77, 36283, 10): "A",
        (2400, 1.2, 31000, 8): "B",
        (1500, 2048.5, 25500, 6): "C",
        (7205, 880, 200000, 13.7): "S",
    }
    used = []
    for bridge in seven_bridges(seed=1):
        assert check(bridge) == []
        values = {each.properties for each in read_model(bridge).elements if not each.is_ground}
        used.append("".join(sorted(names[tuple(np.multiply(each, (1, 1e-6, 1e-6, 1e6)).round(2))] for each in values)))
    assert used == ["ABCS", "BS", "AB", "AB", "BS", "BS", "ABS"]


def test_the_mixed_population_has_every_kind():
    documents = mixed_population(seed=2)
    assert len(set(ids(documents))) == len(documents) == 68
    assert {document["population"] for document in documents} == {f"generated-{kind}s" for kind in KINDS}
    assert [problem for document in documents for problem in check(document)] == []


@pytest.mark.parametrize("value", [0, 101, "3-1", "two", "", 2.5, True, -1, (1, 2, 3), range(0), range(3)])
def test_a_bad_size_is_refused_at_once(value):
    with pytest.raises(UsageError, match="piers must be a whole number from 1 to 100"):
        generate("slab-bridge", piers=value)


def test_wrong_names_get_suggestions():
    with pytest.raises(UsageError, match="Did you mean 'truss-bridge'"):
        generate("trus-bridge")
    with pytest.raises(UsageError, match="Did you mean 'piers'"):
        generate("slab-bridge", pier=2)
