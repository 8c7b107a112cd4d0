"""Volumes against counts of points on a grid, and against integrals of such counts."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

import ienet_schema
from ienet.model.type_paths import geometry_path
from ienet.model.units import METRES
from ienet.model.volume import volume
from tests.support.documents import Author
from tests.support.drawing import geometry, measure

STEPS = 600


def measured(shape):
    return volume(shape, geometry_path(shape), METRES)


def area(inside, reach=1.0):
    """The area of the points, from -reach to reach, that pass a test."""
    x, y = np.meshgrid(*[(np.arange(STEPS) + 0.5) / STEPS * 2 * reach - reach] * 2)
    return inside(x, y).mean() * 4 * reach**2


def box(x, y, width, height):
    return (abs(x) < width / 2) & (abs(y) < height / 2)


def flanged(x, y, sides):
    return box(x, y, 0.8, 1.2) & ((abs(x) < 0.05) | (y > 0.4) | ((y < -0.4) & (sides == 2)))


def trapezium(x, y):
    return (abs(y) < 0.5) & (abs(x) < 0.4 + 0.2 * (y + 0.5))


FLANGED = {"width": 0.8, "height": 1.2, "webThickness": 0.1, "flangeThickness": 0.2}
PRECAST = {"height": 1, "baseWidth": 0.8, "topWidth": 1.2}
SECTIONS = [
    *(
        (path, {"width": 0.8, "height": 1.2}, lambda x, y: box(x, y, 0.8, 1.2))
        for path in (
            "solid > translate > cuboid",
            "solid > beam > rectangular",
            "beam > rectangular",
            "solid > translate > other",
        )
    ),
    *(
        (path, {"radius": 0.9}, lambda x, y: np.hypot(x, y) < 0.9)
        for path in ("solid > translate > cylinder", "solid > beam > circular", "solid > beam > other")
    ),
    *(
        (path, {"width": 0.8, "height": 1.2, "thickness": 0.1}, lambda x, y: box(x, y, 0.8, 1.2) & ~box(x, y, 0.6, 1))
        for path in ("shell > translate > cuboid", "shell > beam > rectangular")
    ),
    *(
        (path, {"radius": 0.9, "thickness": 0.2}, lambda x, y: abs(np.hypot(x, y) - 0.8) < 0.1)
        for path in ("shell > translate > cylinder", "shell > beam > circular")
    ),
    *((f"solid > beam > {name}-beam", FLANGED, lambda x, y: flanged(x, y, 2)) for name in "ic"),
    ("solid > beam > t-beam", FLANGED, lambda x, y: flanged(x, y, 1)),
    ("beam > i-beam", {"d": 1.2, "h": 0.8, "s": 0.2, "b": 0.8, "t": 0.1}, lambda x, y: flanged(x, y, 2)),
    ("beam > i-beam", {"d": 1.2, "h": 0.8, "s": 0.1, "b": 0.8, "t": 0.2}, lambda x, y: flanged(x, y, 2)),
    ("beam > i-beam", {"d": 0.7, "h": 1.2, "s": 0.1, "b": 0.8, "t": 0.2}, lambda x, y: flanged(x, y, 2)),
    *((f"solid > beam > {name}-beam", PRECAST, trapezium) for name in ("y", "ye", "m")),
    *(
        (
            f"solid > beam > {name}-beam",
            PRECAST | {"openingWidth": 0.8},
            lambda x, y: trapezium(x, y) & ~(trapezium(abs(x) + 0.2, y) & (y > -0.3)),
        )
        for name in ("u", "um")
    ),
]


@pytest.mark.parametrize(("path", "sizes", "inside"), SECTIONS, ids=[section[0] for section in SECTIONS])
def test_prisms(path, sizes, inside):
    assert measured(geometry(path, length=3, **sizes)) == pytest.approx(3 * area(inside), rel=2e-3)


@pytest.mark.parametrize("degrees", [60, 90, 135])
def test_an_angle_section(degrees):
    shape = geometry("solid > beam > l-beam", length=1, width=0.9, height=0.7, thickness=0.1)
    shape["dimensions"]["angle"] = measure(degrees, "yz", "degrees")
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def inside(x, y):
        along, inward = x * cosine + y * sine, x * sine - y * cosine
        return (
            (y > 0)
            & (inward > 0)
            & (((y < 0.1) & (x > 0) & (x < 0.9)) | ((inward < 0.1) & (along > 0) & (along < 0.7)))
        )

    assert measured(shape) == pytest.approx(area(inside), rel=5e-3)


def test_plates_and_spheres():
    assert measured(geometry("solid > plate > rectangular", length=3, width=2, thickness=0.1)) == pytest.approx(0.6)
    assert measured(geometry("plate > circular", radius=2, thickness=0.1)) == pytest.approx(0.4 * math.pi)
    radii = np.linspace(0, 2, 2001)
    for root, wall, start in (("solid", {}, 0), ("shell", {"thickness": 0.5}, 1500)):
        expected = np.trapezoid(4 * math.pi * radii[start:] ** 2, radii[start:])
        assert measured(geometry(f"{root} > translate > sphere", radius=2, **wall)) == pytest.approx(expected, rel=1e-6)


def profile(code, chord):
    return {"type": "naca-four-digit-series", "value": code, "dimensions": {"chordLength": measure(chord)}}


def half_depth(x, depth):
    return 5 * depth * (0.2969 * np.sqrt(x) - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1015 * x**4)


@pytest.mark.parametrize("wall", [None, 0.005, 0.04])
def test_aerofoils(wall):
    stations = np.linspace(0, 1, 2000) ** 2
    x, y = (points.ravel() for points in np.meshgrid((np.arange(300) + 0.5) / 300, (np.arange(300) + 0.5) / 3000))
    inside = y < half_depth(x, 0.18)
    if wall:
        outline = KDTree(np.column_stack([stations, half_depth(stations, 0.18)]))
        inside &= outline.query(np.column_stack([x, y]), distance_upper_bound=wall)[0] < wall
    shape = geometry(f"{'shell' if wall else 'solid'} > translate > aerofoil", length=5, thickness=2 * (wall or 0))
    assert measured(shape | {"profile": profile("0018", 2)}) == pytest.approx(5 * 4 * 0.2 * inside.mean(), rel=5e-3)


def tapered(root, shape, left, right):
    def face(sizes):
        lengths = {name: measure(value) for name, value in sizes.items() if name not in ("profile", "type")}
        return {"dimensions": lengths} | {key: sizes[key] for key in ("profile", "type") if key in sizes}

    return geometry(f"{root} > translateAndScale > {shape}", length=4) | {
        "faces": {"left": face(left), "right": face(right)}
    }


@pytest.mark.parametrize(
    ("root", "shape", "left", "right"),
    [
        ("solid", "cuboid", {"width": 2, "height": 0.5}, {"width": 0.3, "height": 1}),
        ("solid", "cylinder", {"radius": 2}, {"radius": 0}),
        ("shell", "cuboid", {"width": 2, "height": 1, "thickness": 0.1}, {"width": 1, "height": 3, "thickness": 0.2}),
        ("shell", "cylinder", {"radius": 2, "thickness": 0.04}, {"radius": 1, "thickness": 0.02}),
    ],
)
def test_a_taper_is_the_sum_of_its_slices(root, shape, left, right):
    slices = (
        geometry(
            f"{root} > translate > {shape}",
            length=4 / 200,
            **{name: left[name] + (right[name] - left[name]) * share for name in left},
        )
        for share in (np.arange(200) + 0.5) / 200
    )
    assert measured(tapered(root, shape, left, right)) == pytest.approx(sum(map(measured, slices)), rel=1e-4)


def test_a_tapered_wing_and_a_blade_root():
    x = np.linspace(0, 1, 4000) ** 2
    unit_area = 2 * np.trapezoid(half_depth(x, 0.12), x)
    wing = tapered("solid", "aerofoil", {"profile": profile("2412", 3)}, {"profile": profile("2412", 1)})
    assert measured(wing) == pytest.approx(4 * unit_area * 13 / 3, rel=1e-5)
    tip = {"type": "aerofoil", "profile": profile("2412", 3)}
    same_area = {"type": "cylinder", "radius": math.sqrt(9 * unit_area / math.pi)}
    assert measured(tapered("solid", "compound", same_area, tip)) == pytest.approx(4 * 9 * unit_area, rel=1e-5)
    skin = measured(tapered("shell", "compound", same_area | {"thickness": 0.001}, tip | {"thickness": 0.001}))
    assert 2 * math.pi * same_area["radius"] < skin / 4 / 0.001 < 2.05 * 3


def test_a_wall_thicker_than_the_section_fills_it():
    assert measured(geometry("shell > translate > cylinder", length=1, radius=1, thickness=5)) == math.pi
    assert measured(geometry("shell > translate > cuboid", length=1, width=2, height=9, thickness=3)) == 18
    assert (
        measured(geometry("solid > beam > i-beam", length=1, width=2, height=3, webThickness=7, flangeThickness=7)) == 6
    )


def test_the_bounding_box_serves_only_where_the_dimensions_do_not():
    bounding = {
        "bounding": {"type": "cuboid", **{side: measure(200, unit="cm") for side in ("length", "width", "height")}}
    }
    assert measured(geometry("solid > translate > cylinder", length=2, radius=1) | bounding) == 2 * math.pi
    for sizes in ({}, {"length": 2, "radius": 0}, {"length": 2, "radius": 1, "unit": "other"}):
        assert measured(geometry("solid > translate > cylinder", **sizes) | bounding) == pytest.approx(8)
        assert measured(geometry("solid > translate > cylinder", **sizes)) is None
    assert measured(geometry("solid > translate > other", reach=1, sweep=2) | bounding) == pytest.approx(8)


@pytest.mark.parametrize("version", ienet_schema.VERSIONS)
def test_every_named_shape_has_a_volume_from_its_dimensions(version):
    author = Author(0, version, detail=1.0, units=("mm", "m"))
    for path in ienet_schema.geometry_types(version):
        shape = author.geometry(path)
        shape.pop("bounding", None)
        if path[-1] != "other" and "other" not in [face.get("type") for face in shape.get("faces", {}).values()]:
            assert measured(shape) > 0, path


@given(st.integers(0, 2**32), st.sampled_from(ienet_schema.VERSIONS))
def test_absurd_dimensions_give_a_positive_volume_or_none(seed, version):
    author = Author(seed, version, detail=1.0, units=("mm", "km"))
    author.number = lambda: author.pick([0, 5e-324, 1e-200, 1e-9, 1, 3, 2**62, 1e150, 1.7e308])
    for path in ienet_schema.geometry_types(version):
        found = measured(author.geometry(path))
        assert found is None or 0 < found < math.inf
