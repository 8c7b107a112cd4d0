import copy
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ienet
from ienet.generators import KINDS, generate, retell, reword
from ienet.model import Reads, read_model, to_graph
from ienet.model.units import METRES
from ienet.plots.solids import solid
from ienet_schema import check
from tests.support import geometries
from tests.support.documents import models

EVERYTHING = Reads("context,geometry,material", joints=True, material=True, size=True)


def canonical_key(document):
    return to_graph(ienet.reduce(document).model, EVERYTHING).key


def written_key(document):
    return to_graph(read_model(document), Reads()).key


def parts(document, field="elements"):
    return document["models"]["irreducibleElement"][field]


def outline(document):
    bare = copy.deepcopy(document)
    for holder in [*parts(bare), *parts(bare, "relationships")]:
        for each in [holder, *holder.get("elements", ())]:
            for field in ("geometry", "material", "coordinates"):
                each.pop(field, None)
    return bare


def extent(document):
    points = np.concatenate([solid(each, METRES).vertices for each in parts(document) if each["type"] == "regular"])
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize("kind", KINDS)
def test_retelling_keeps_the_structure(kind):
    original = next(
        generate(kind, **{"suspension-bridge": {"hangers": 20}, "slab-bridge": {"columns": 2}}.get(kind, {}))
    )
    rng, told, tellings = Random(0), original, set()
    for _ in range(5):
        told = retell(told, rng)
        assert check(told) == []
        assert canonical_key(told) == canonical_key(original)
        np.testing.assert_allclose(extent(told), extent(original), atol=0.01)
        tellings.add(written_key(told))
    assert len(tellings) > 2


@given(models() | models(units=["m", "mm"]) | models(units=["other"]), st.integers(0, 2**32))
def test_any_valid_model_can_be_retold_and_is_left_as_it_was(document, seed):
    before, rng = copy.deepcopy(document), Random(seed)
    told = document
    for _ in range(4):
        told = retell(told, rng)
        assert [problem for problem in check(told) if not problem.warning] == []
        assert canonical_key(told) == canonical_key(document)
    assert document == before


@given(models(), st.integers(0, 2**32))
def test_rewording_keeps_the_graph_as_written(document, seed):
    reworded = reword(document, Random(seed))
    assert len(check(reworded)) == len(check(document))
    assert to_graph(read_model(reworded), EVERYTHING).key == to_graph(read_model(document), EVERYTHING).key


def test_rewording_changes_names_order_and_units():
    document = next(generate("aeroplane"))
    versions = [reword(document, Random(seed)) for seed in range(12)]
    assert {each["name"] for each in parts(document)}.isdisjoint(each["name"] for each in parts(versions[0]))
    assert len({tuple(each["type"] for each in parts(version)) for version in versions}) > 6
    regular = [next(each for each in parts(version) if each["type"] == "regular") for version in versions]
    assert {each["geometry"]["dimensions"]["length"]["unit"] for each in regular} == set(METRES)
    assert len({each["material"]["properties"][2]["unit"] for each in regular}) > 3


@pytest.mark.parametrize(
    "path", ["solid > beam > i-beam", "shell > translate > cylinder", "shell > translateAndScale > cuboid"]
)
def test_pieces_keep_the_volume_of_their_element(path):
    document = geometries.document([geometries.element("one", geometries.every_geometry()[path], degrees=(10, 20, 30))])
    tellings = [read_model(retell(document, Random(seed))).elements for seed in range(60)]
    assert {len(pieces) for pieces in tellings} == {1, 2, 3}
    whole = read_model(document).elements[0].volume
    assert [sum(piece.volume for piece in pieces) for pieces in tellings] == pytest.approx([whole] * 60, rel=1e-12)


@pytest.mark.parametrize("simplify", [dict, outline])
def test_one_pier_is_retold_in_all_of_the_papers_ways(simplify):
    """Two spans of one to three pieces, and a column under the last, the next or both; mirror images are one graph."""
    document, rng = simplify(next(generate("slab-bridge", piers=1))), Random(0)
    shapes, keys = set(), set()
    for _ in range(400):
        graph = to_graph(read_model(retell(document, rng)), Reads())
        shapes.add(
            (graph.labels.count("column") > 1, graph.labels.count("ground") < 3, graph.labels.count("deck") == 1)
        )
        if graph.labels.count("column") == 1 and graph.labels.count("ground") == 3 and graph.labels.count("deck") > 1:
            keys.add(graph.key)
    assert len(keys) == 8 + 6
    assert all({shape[variation] for shape in shapes} == {False, True} for variation in range(3))


def test_retellings_of_one_of_the_papers_bridges_cover_the_others(matching_bridges):
    bridges = [bridge for bridge in matching_bridges if "-1-span" in bridge.name]
    wanted = {to_graph(bridge.model, Reads()).key for bridge in bridges}
    document, rng = bridges[0].document, Random(0)
    assert wanted <= {written_key(retell(document, rng)) for _ in range(400)}


def test_the_papers_bridges_keep_their_canonical_graphs(multi_column_bridges):
    rng = Random(0)
    for bridge in multi_column_bridges[::5]:
        assert canonical_key(retell(bridge.document, rng)) == canonical_key(bridge)
