import copy
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import ienet_schema
from ienet.errors import IenetError
from ienet.model import read_model
from ienet.model.to_document import write_model
from ienet_canonical import CANONICAL, PAPER
from tests.support import documents
from tests.support.drawing import (
    PINNED,
    WELDED,
    at,
    connection,
    drawing,
    geometry,
    joint,
    key,
    part,
    perfect,
    reduced,
)


def errors(document, outline=False):
    return [str(problem) for problem in ienet_schema.check(document, outline=outline) if not problem.warning]


def test_type_paths_mean_the_same_in_every_version():
    old, new = (
        read_model(drawing([part("a") | {"geometry": geometry(path, length=2, radius=1)}], version=version))
        for path, version in (("beam > circular", "1.1.0"), ("solid > beam > circular", "1.2.1"))
    )
    assert old == new
    assert (new.elements[0].geometry, new.elements[0].volume) == ("solid > beam > circular", 2 * math.pi)


@pytest.mark.parametrize(
    ("units", "volumes", "unitless"),
    [(("other", "other"), [2, 2], True), (("other", "cm"), [None, 2e-6], False), (("m", "km"), [2, 2e9], False)],
)
def test_lengths_in_the_unit_other_count_only_where_there_are_no_real_volumes(units, volumes, unitless):
    model = read_model(drawing([part(name, length=2, unit=unit) for name, unit in zip("ab", units, strict=True)]))
    assert [element.volume for element in model.elements] == pytest.approx(volumes)
    assert model.unitless_lengths is unitless


def test_a_real_length_that_gives_no_volume_leaves_the_unitless_ones_in_use():
    model = read_model(drawing([part("a", length=2, unit="other"), part("b", length=0)]))
    assert ([element.volume for element in model.elements], model.unitless_lengths) == ([2, None], True)
    assert not read_model(drawing([part("a", length=None)])).unitless_lengths


@given(st.sampled_from("xyz"), st.tuples(*[st.floats(-360, 360)] * 3))
def test_the_length_axis_turns_about_x_then_the_new_y_then_the_new_z(axis, angles):
    element = part("a", axis=axis) | at((0, 0, 0))
    turns = zip(("alpha", "beta", "gamma"), angles, strict=True)
    element["coordinates"]["global"]["rotational"] = {
        name: {"unit": "degrees", "value": value} for name, value in turns
    }
    expected = Rotation.from_euler("XYZ", angles, degrees=True).as_matrix()[:, "xyz".index(axis)]
    assert read_model(drawing([element])).elements[0].length_axis == pytest.approx(expected, abs=1e-12)


def test_relationships_have_natures_and_positions_in_metres():
    joined = [joint("a", "b", PINNED, (1000, 0, 500), "mm"), joint("a", "b", point=(1, 2, 3), unit="other")]
    model = read_model(drawing([*map(part, "abc")], [*joined, connection(*"abc", nature=WELDED), perfect("a", "c")]))
    assert [each.natures[-1] for each in model.relationships] == [PINNED, "static > bolted", WELDED, ""]
    assert [each.positions[0] for each in model.relationships] == [(1, 0, 0.5), None, None, None]


def test_an_outline_is_read_reduced_and_written():
    bare = [{"name": name, "type": "regular", "contextual": {"type": "deck"}} for name in "ab"]
    outline = drawing(bare, [perfect("a", "b")])
    written = write_model(reduced(CANONICAL, outline), outline)
    assert written["models"]["irreducibleElement"] == {"type": "free", "elements": bare[:1]}
    assert errors(written, outline=True) == []


@given(documents.models())
def test_an_unreduced_model_is_written_as_it_was(document):
    assert write_model(read_model(document), document) == document


@st.composite
def members_in_pieces(draw):
    """A random model in which some elements have further pieces of the same types, with other sizes and properties."""
    author = draw(documents.authors(units=draw(st.sampled_from([("mm", "m"), ("other",), ("m", "m", "m", "other")]))))
    document = author.model(draw(st.integers(1, 4)))
    model = document["models"]["irreducibleElement"]
    for whole in [element for element in model["elements"] if element["type"] == "regular"]:
        (read,) = read_model(author.model_of([whole])).elements
        shape = next(
            path
            for path in ienet_schema.geometry_types(author.version)
            if documents.nested(path) == whole["geometry"]["type"]
        )
        for number in range(author.rng.randint(0, 3)):
            kind = ("composite",) if "matrix" in whole["material"] else tuple(read.material.split(" > "))
            piece = author.element(f"{read.name}.{number}", contextual=whole["contextual"])
            model["elements"].append(piece | {"geometry": author.geometry(shape), "material": author.material(kind)})
            cut = author.relationship(piece["name"], "perfect", [piece["name"], read.name])
            model.setdefault("relationships", []).append(cut)
    return document


@settings(max_examples=200)
@given(members_in_pieces(), st.sampled_from([CANONICAL, PAPER]))
def test_a_reduced_model_is_valid_and_reads_back_the_same(document, form):
    before = copy.deepcopy(document)
    model = reduced(form, document)
    written = write_model(model, document)
    assert errors(written) == []
    assert written["version"] == document["version"]
    assert document == before

    back = read_model(written)
    assert key(back) == key(model)
    for element, expected in zip(back.elements, model.elements, strict=True):
        assert (element.name, element.properties) == (expected.name, expected.properties)
        assert math.isclose(element.volume or 0, expected.volume or 0, rel_tol=1e-11)


def test_a_straight_member_is_written_whole_and_in_place():
    pieces = [part("top", "column", 2) | at((5, 1, 0)), part("under", "column", 2) | at((5, 0, 0))]
    document = drawing(pieces, [perfect("top", "under")])
    (column,) = write_model(reduced(CANONICAL, document), document)["models"]["irreducibleElement"]["elements"]
    assert {name: side["value"] for name, side in column["geometry"]["dimensions"].items()} == {
        "length": 2,
        "height": 2,
        "width": 1,
    }
    assert column["coordinates"] == at((5, 0, 0))["coordinates"]


def test_unitless_lengths_do_not_start_to_count_when_the_last_real_volume_is_merged_away():
    document = drawing(
        [part("a"), part("b", length=None), part("c", unit="other")], [perfect("a", "b"), joint("a", "c")]
    )
    back = read_model(write_model(reduced(CANONICAL, document), document))
    assert [element.volume for element in back.elements] == [None, None]


def test_an_element_that_a_rule_invented_is_refused_by_name():
    document = drawing([part("a")])
    model = read_model(document)
    invented = type(model)((model.elements[0]._replace(name="new", sources=()),), ())
    with pytest.raises(IenetError, match="'new'"):
        write_model(invented, document)
