"""An element of a document as triangles in space.

An element's coordinates are the least corner of its bounding box before rotation. It is rotated about its centre:
about x, then the new y, then the new z. A tapered element's faces are offset from that corner.
"""

from contextlib import suppress
from functools import cache
from math import pi
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.model.graph import Floats
from ienet.model.placement import AXES, position, rotated
from ienet.model.type_paths import SEPARATOR, Json, geometry_path
from ienet.model.units import Scale, radians
from ienet.model.volume import opening, plain_shape
from ienet.plots import outlines

Triangles = NDArray[np.int32]

SPHERE_RINGS = 9
LARGEST = 1e30
"""Browsers draw in single precision."""
UPWARD = ("height", "d", "h")
ACROSS = ("width", "baseWidth", "topWidth", "b", "chordLength")


class CannotDraw(Exception):
    """The reason that an element cannot be drawn."""


class Solid(NamedTuple):
    """A closed surface."""

    vertices: Floats
    triangles: Triangles
    spine: Floats
    """The two ends of the longest centre line."""
    girth: float
    """The greatest size across that line."""


class _Shape(NamedTuple):
    """Bodies, each a stack of rings of (along, up, across) points, and the axes that those three directions take."""

    bodies: list[Floats]
    axes: list[int]
    is_tube: bool = False
    """Whether each stack goes out along the outside and back along the inside."""


def solid(element: Json, scale: Scale) -> Solid:
    """A regular element in the units of `scale`. Raises CannotDraw if the document says too little."""
    if "geometry" not in element:
        raise CannotDraw("it has no geometry")
    shape = _shape(element["geometry"], scale)
    if "coordinates" not in element:
        raise CannotDraw("it has no coordinates")
    corner = position(element["coordinates"], scale)
    if corner is None:
        raise CannotDraw("its coordinates are not in the same kind of unit as the rest")

    triangles, start = [], 0
    for body in shape.bodies:
        triangles.append(start + _skin(*body.shape[:2], shape.is_tube))
        start += body.shape[0] * body.shape[1]
    points = np.concatenate([body.reshape(-1, 3) for body in shape.bodies])[:, np.argsort(shape.axes)]
    low, high = points.min(axis=0), points.max(axis=0)
    size, middle = high - low, (low + high) / 2
    if not max(*size, *np.abs(middle + corner)) < LARGEST:
        raise CannotDraw("it is too large or too far away")
    if not size.any():
        raise CannotDraw("its dimensions are zero")
    turn = np.eye(3)
    if angles := element["coordinates"]["global"].get("rotational"):
        turned = [rotated(axis, angles) for axis in AXES.values()]
        if None in turned:
            raise CannotDraw("its rotation is in the unit 'other'")
        turn = np.array(turned)
    centre, longest = middle + corner, size.argmax()
    spine = centre + np.outer((-0.5, 0.5), size[longest] * turn[longest])
    return Solid(centre + (points - middle) @ turn, np.concatenate(triangles), spine, float(sorted(size)[1]))


def _shape(geometry: Json, scale: Scale) -> _Shape:
    """From the dimensions or, failing those, from the bounding box."""
    if "bounding" not in geometry:
        return _dimensioned(geometry, geometry_path(geometry), scale)
    with suppress(CannotDraw):
        return _dimensioned(geometry, geometry_path(geometry), scale)
    return _dimensioned({"dimensions": geometry["bounding"]}, "solid > translate > cuboid", scale)


def _dimensioned(geometry: Json, path: str, scale: Scale) -> _Shape:
    if "dimensions" not in geometry:
        raise CannotDraw("it has no dimensions")
    body, method, shape, *_ = (*path.split(SEPARATOR), "other", "other")
    dimensions, is_hollow = geometry["dimensions"], body == "shell"
    size = _measure(dimensions, scale)
    if shape == "sphere":
        return _sphere(size("radius"))
    if method == "plate":
        if plain_shape(shape, dimensions) == "circular":
            discs = {"length": dimensions.get("thickness", {}), "radius": dimensions.get("radius", {})}
            rings = outlines.outline("circular", size, 0)
            return _lofted(rings, rings, size("thickness"), _axes(discs), None)
        rings = [outlines.strip(0, size("thickness"), 0, size("width"))]
        return _lofted(rings, rings, size("length"), _axes({**dimensions, "height": dimensions["thickness"]}), None)

    is_tapered = method == "translateAndScale"
    faces = [geometry["faces"][side] for side in ("left", "right")] if is_tapered else [geometry]
    if shape == "i-beam" and geometry["type"]["name"] == "beam":
        shape = "lettered i-beam"
    kinds = [face["type"] if shape == "compound" else shape for face in faces]
    claims: dict[str, Any] = {}
    for face, kind in zip(faces, kinds, strict=True):
        claims |= face.get("dimensions", {}) | (face["profile"]["dimensions"] if kind == "aerofoil" else {})
    axes = _axes(claims | {"length": dimensions.get("length", {})})
    ends = [_section(face, kind, scale, is_blend=shape == "compound") for face, kind in zip(faces, kinds, strict=True)]
    if is_tapered:
        ends = [[ring + _offset(face, axes, scale) for ring in end] for face, end in zip(faces, ends, strict=True)]
    if ends[0][0].shape != ends[-1][0].shape:
        raise CannotDraw("its faces have unlike shapes that the schema does not describe")
    walls = [_measure(face.get("dimensions", {}), scale)("thickness") for face in faces] if is_hollow else None
    return _lofted(ends[0], ends[-1], size("length"), axes, walls)


def _measure(dimensions: Json, scale: Scale) -> outlines.Measure:
    def size(name: str) -> float:
        if name not in dimensions:
            raise CannotDraw(f"it has no {name}")
        if dimensions[name]["unit"] not in scale:
            raise CannotDraw(f"its {name} is not in the same kind of unit as the rest")
        return float(min(max(dimensions[name]["value"] * scale[dimensions[name]["unit"]], -LARGEST), LARGEST))

    return size


def _section(face: Json, shape: str, scale: Scale, *, is_blend: bool) -> list[Floats]:
    if shape == "aerofoil":
        digits, dimensions = face["profile"]["value"], face["profile"]["dimensions"]
        if not digits.isdecimal():
            raise CannotDraw("its profile is not a NACA number")
        twist = radians(dimensions["twistAngle"]) if "twistAngle" in dimensions else None
        return [outlines.aerofoil(digits, _measure(dimensions, scale)("chordLength"), twist or 0.0)]
    dimensions = face.get("dimensions", {})
    size = _measure(dimensions, scale)
    shape = plain_shape(shape, dimensions)
    if is_blend and shape in ("cylinder", "circular"):
        return [outlines.circle(size("radius"), outlines.AEROFOIL_POINTS)]
    if is_blend:
        return [outlines.dense_rectangle(size("height"), size("width"))]
    return outlines.outline(shape, size, opening(dimensions) if shape == "l-beam" else pi / 2)


def _axes(dimensions: Json) -> list[int]:
    """The axes along, up and across. What the dimensions leave open, or contradict, follows x, y, z."""
    stated = [
        next((dimensions[name].get("axis") for name in names if name in dimensions), None)
        for names in (("length",), UPWARD, ACROSS)
    ]
    plane = dimensions.get("radius", {}).get("axis", "")
    if stated[0] not in AXES and len(plane) == 2:
        stated[0] = next(axis for axis in AXES if axis not in plane)
    chosen = [axis if axis in AXES and axis not in stated[:place] else None for place, axis in enumerate(stated)]
    for place, usual in enumerate(AXES):
        if chosen[place] is None and usual not in chosen:
            chosen[place] = usual
    spare = (axis for axis in AXES if axis not in chosen)
    return ["xyz".index(axis or next(spare)) for axis in chosen]


def _offset(face: Json, axes: list[int], scale: Scale) -> Floats:
    """A face's offsets, up and across. Each goes along its own axis unless the length has taken that."""
    size = _measure(face["translational"], scale)
    is_swapped = axes[1] == 2 or axes[2] == 1
    return np.array([size("z"), size("y")] if is_swapped else [size("y"), size("z")])


def _lofted(
    left: list[Floats], right: list[Floats], length: float, axes: list[int], walls: list[float] | None
) -> _Shape:
    bodies = []
    for near, far in zip(left, right, strict=True):
        rings = [near, far]
        if walls:
            rings += [outlines.hollow(far, walls[-1]), outlines.hollow(near, walls[0])]
        body = np.zeros((len(rings), len(near), 3))
        body[:, :, 1:], body[1:3, :, 0] = rings, length
        bodies.append(body)
    return _Shape(bodies, axes, bool(walls))


def _sphere(radius: float) -> _Shape:
    latitudes = np.linspace(0, pi, SPHERE_RINGS)[:, None]
    body = np.empty((SPHERE_RINGS, outlines.ROUND_POINTS, 3))
    body[:, :, 0] = 1 - np.cos(latitudes)
    body[:, :, 1:] = 1 + np.sin(latitudes)[..., None] * (outlines.circle(1, outlines.ROUND_POINTS) - 1)
    return _Shape([radius * body], [0, 1, 2])


@cache
def _skin(rings: int, points: int, is_tube: bool) -> Triangles:
    """The triangles over a stack of rings: a band between each two, then a last band or two lids."""
    triangles = []
    for ring in range(rings if is_tube else rings - 1):
        near, far = ring * points, (ring + 1) % rings * points
        for point in range(points):
            beside = (point + 1) % points
            triangles += [(near + point, near + beside, far + beside), (near + point, far + beside, far + point)]
    if not is_tube:
        # Stitching from side to side keeps the lid inside a cambered aerofoil, as a fan would not.
        zigzag = [(step + 1) // 2 if step % 2 else -(step // 2) % points for step in range(points)]
        last = (rings - 1) * points
        for step in range(points - 2):
            first, second, third = zigzag[step : step + 3][:: -1 if step % 2 else 1]
            triangles += [(third, second, first), (last + first, last + second, last + third)]
    return np.array(triangles, np.int32)
