import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ienet.generators import generate
from ienet.model.units import METRES
from ienet.model.volume import volume
from ienet.plots import solid_view
from ienet.plots.solids import solid
from ienet_schema import CURRENT_VERSION, check
from tests.support.documents import models
from tests.support.figures import accepted_by_plotly, values
from tests.support.geometries import document, element, every_geometry, place

CUBOID = "solid > translate > cuboid"
# Polygons fall short of curves, the legs of an angle overlap, and the hollow of an aerofoil is only sketched.
ROUGH_SHAPES = {"cylinder": 0.03, "circular": 0.03, "sphere": 0.07, "l-beam": 0.07, "aerofoil": 0.16, "compound": 0.16}
CASES = [(version, path) for version in ("1.1.0", CURRENT_VERSION) for path in every_geometry(version)]


def enclosed(body):
    """The volume inside each closed surface, by the divergence theorem."""
    links = coo_array(
        (np.ones(body.triangles.size), (body.triangles.ravel(), np.roll(body.triangles, 1, axis=1).ravel()))
    )
    _, surface = connected_components(links, directed=False)
    signed = np.linalg.det(body.vertices[body.triangles]) / 6
    return np.abs(np.bincount(surface[body.triangles[:, 0]], signed)).sum()


def box_of(shape):
    vertices = solid(shape, METRES).vertices
    return [vertices.min(axis=0).round(6).tolist(), vertices.max(axis=0).round(6).tolist()]


@pytest.mark.parametrize(("version", "path"), CASES)
def test_every_geometry_is_drawn_with_its_volume(version, path):
    geometry = every_geometry(version)[path]
    shape = element("one", geometry, (5, 6, 7), (10, 20, 30))
    assert [problem for problem in check(document([shape], version)) if not problem.warning] == []
    expected = volume(geometry, path if path.count(">") == 2 else f"solid > {path}", METRES)
    if path == "shell > translate > sphere":
        expected = volume(geometry, "solid > translate > sphere", METRES)
    tolerance = ROUGH_SHAPES.get(path.split(" > ")[-1], 0.01)
    assert enclosed(solid(shape, METRES)) == pytest.approx(expected, rel=tolerance)


def test_coordinates_are_the_least_corner_in_any_unit():
    shape = element("one", every_geometry()[CUBOID])
    shape["coordinates"]["global"]["translational"] = place("mm", x=1000, y=2000, z=3000)
    shape["geometry"]["dimensions"]["width"] |= {"unit": "cm", "value": 250}
    assert box_of(shape) == [[1, 2, 3], [5, 3.5, 5.5]]


@pytest.mark.parametrize(
    ("axes", "far"), [("yzx", [2, 4, 1.5]), ("zxy", [1.5, 2, 4]), ("xzy", [4, 2, 1.5]), ("xxx", [4, 1.5, 2])]
)
def test_each_dimension_lies_along_its_axis(axes, far):
    geometry = every_geometry()["solid > beam > i-beam"]
    for name, axis in zip(("length", "height", "width"), axes, strict=True):
        geometry["dimensions"][name]["axis"] = axis
    assert box_of(element("one", geometry)) == [[0, 0, 0], far]


def test_rotation_is_intrinsic_and_about_the_centre():
    # A quarter turn about x and then the new y sends the length to y, the height to z and the width to x.
    assert box_of(element("one", every_geometry()[CUBOID], degrees=(90, 90, 0))) == [[1, -1.25, 0.25], [3, 2.75, 1.75]]


def test_tapered_faces_are_offset():
    vertices = solid(element("one", every_geometry()["solid > translateAndScale > cuboid"], (1, 1, 1)), METRES).vertices
    right = vertices[vertices[:, 0] == 5]
    np.testing.assert_allclose([right.min(axis=0), right.max(axis=0)], [[5, 1.4, 1], [5, 2.15, 2]])


def test_what_cannot_be_drawn_is_listed_with_its_reason():
    shapes = {
        name: element(name, every_geometry()[CUBOID]) for name in ("drawn", "boxed", "unplaced", "unsized", "odd")
    }
    shapes["boxed"]["geometry"]["bounding"] = {"type": "cuboid", **shapes["boxed"]["geometry"].pop("dimensions")}
    del shapes["unplaced"]["coordinates"], shapes["unsized"]["geometry"]["dimensions"]
    shapes["odd"]["geometry"]["dimensions"]["width"]["unit"] = "other"
    view = solid_view(document(list(shapes.values())))
    assert dict(view.undrawable) == {
        "unplaced": "it has no coordinates",
        "unsized": "it has no dimensions",
        "odd": "its width is not in the same kind of unit as the rest",
    }
    assert set(view.figure["data"][0]["text"]) == {"drawn", "boxed"}


@pytest.mark.parametrize(("height", "width"), ["yz", "zy"])
def test_heights_point_up_and_nothing_is_mirrored(height, width):
    geometry = every_geometry()[CUBOID]
    geometry["dimensions"]["height"]["axis"], geometry["dimensions"]["width"]["axis"] = height, width
    figure = solid_view(document([element("one", geometry)])).figure
    assert values(figure["data"][0]["z"]).max() == 1.5
    scene = figure["layout"]["scene"]
    assert scene["zaxis"]["title"]["text"] == f"{height} (m)"
    assert (np.diff(scene["yaxis"]["range"]) < 0) == (height == "y")


@pytest.mark.parametrize(("kind", "depth_title"), [("suspension-bridge", ""), ("building-frame", "z (m)")])
def test_the_depth_has_a_title_only_where_that_of_the_height_leaves_room(kind, depth_title):
    scene = solid_view(next(generate(kind))).figure["layout"]["scene"]
    assert [scene[f"{axis}axis"]["title"]["text"] for axis in "xyz"] == ["x (m)", depth_title, "y (m)"]


def test_a_large_bridge_takes_few_traces_and_shows_every_element():
    bridge = next(generate("suspension-bridge"))
    figure, undrawable = solid_view(bridge)
    assert undrawable == []
    assert len(figure["data"]) <= 12
    shown = {name for trace in accepted_by_plotly(figure)["data"] for name in trace["text"]}
    assert shown == {each["name"] for each in bridge["models"]["irreducibleElement"]["elements"]}


@given(models() | models(units=["m"]) | models(units=["other"]))
def test_every_element_of_any_model_is_drawn_or_listed(model):
    figure, undrawable = solid_view(model)
    drawn = {name for trace in figure["data"] if trace["name"] != "ground" for name in trace["text"]}
    regular = [each["name"] for each in model["models"]["irreducibleElement"]["elements"] if each["type"] == "regular"]
    assert sorted([*drawn, *dict(undrawable)]) == sorted(regular)
    assert all(np.isfinite(values(trace["x"])).all() for trace in figure["data"] if trace["type"] == "mesh3d")
