"""The volume of material in an element, from its geometry."""

import math
from collections.abc import Callable
from functools import cache

from ienet.model import sections
from ienet.model.sections import SOLID
from ienet.model.type_paths import SEPARATOR, Json
from ienet.model.units import LARGEST, SMALLEST, Scale, radians

Area = Callable[..., float]

_FLANGED = ("width", "height", "webThickness", "flangeThickness")
_PRECAST = ("height", "baseWidth", "topWidth")
_SECTIONS: dict[str, tuple[Area, tuple[str, ...]]] = {
    **dict.fromkeys(("cuboid", "rectangular"), (sections.rectangle, ("width", "height"))),
    **dict.fromkeys(("cylinder", "circular"), (sections.circle, ("radius",))),
    **dict.fromkeys(("i-beam", "c-beam"), (sections.two_flanges, _FLANGED)),
    **dict.fromkeys(("y-beam", "ye-beam", "m-beam"), (sections.trapezium, _PRECAST)),
    **dict.fromkeys(("u-beam", "um-beam"), (sections.trough, (*_PRECAST, "openingWidth"))),
    "t-beam": (sections.one_flange, _FLANGED),
    "l-beam": (sections.angle, ("width", "height", "thickness")),
    "lettered i-beam": (sections.lettered_i_beam, ("d", "h", "s", "b", "t")),
}


def volume(geometry: Json, path: str, scale: Scale) -> float | None:
    """The volume from the dimensions, else from the bounding box, using only lengths in the units of `scale`."""
    if "dimensions" in geometry:
        formula, shape, hollow = _formula(path)
        try:
            found = formula(geometry, shape, hollow, scale)
            if SMALLEST < found < LARGEST:
                return found
        except (KeyError, TypeError, ValueError, ZeroDivisionError):
            pass  # A dimension is absent, in another unit or degenerate.
    if "bounding" in geometry:
        try:
            found = _block(geometry["bounding"], scale)
        except KeyError:
            return None
        if SMALLEST < found < LARGEST:
            return found
    return None


def plain_shape(shape: str, dimensions: Json) -> str:
    """The shape, with ``other`` taken as whichever plain one its dimensions describe."""
    return shape if shape != "other" else "circular" if "radius" in dimensions else "rectangular"


def opening(dimensions: Json) -> float:
    """The angle between an L-beam's legs, in radians: a right angle unless a possible one is given."""
    angle = radians(dimensions["angle"])
    return angle if angle and 0 < angle <= math.pi else math.pi / 2


@cache
def _formula(path: str) -> tuple[Callable[[Json, str, bool, Scale], float], str, bool]:
    root, method, shape, *_ = (*path.split(SEPARATOR), "other", "other")
    formula = {"plate": _plate, "translateAndScale": _tapered}.get(method, _sphere if shape == "sphere" else _prism)
    return _cuboid if (root, formula, shape) == ("solid", _prism, "cuboid") else formula, shape, root == "shell"


def _measure(dimensions: Json, name: str, scale: Scale) -> float:
    dimension = dimensions[name]
    length: float = dimension["value"] * scale[dimension["unit"]]
    return length


def _block(sides: Json, scale: Scale) -> float:
    length, width, height = sides["length"], sides["width"], sides["height"]
    unit: float = scale[length["unit"]] * scale[width["unit"]] * scale[height["unit"]]
    block: float = unit * length["value"] * width["value"] * height["value"]
    return block


def _cuboid(geometry: Json, _shape: str, _hollow: bool, scale: Scale) -> float:
    return _block(geometry["dimensions"], scale)


def _section(face: Json, shape: str, hollow: bool, scale: Scale) -> tuple[Area, list[float]]:
    """The function for the area of a face or of a prism's section, and its arguments, the wall last if hollow."""
    dimensions = face["dimensions"]
    area: Area
    if shape == "aerofoil":
        profile = face["profile"]
        chord = _measure(profile["dimensions"], "chordLength", scale)
        area, sizes = sections.aerofoil, [chord, chord * int(profile["value"][-2:]) / 100]
    else:
        shape = plain_shape(shape, dimensions)
        if shape == "i-beam" and face["type"]["name"] == "beam":
            shape = "lettered i-beam"
        area, names = _SECTIONS[shape]
        sizes = [_measure(dimensions, name, scale) for name in names]
    if shape == "l-beam":
        sizes.append(opening(dimensions))
    elif hollow:
        sizes.append(_measure(dimensions, "thickness", scale))
    return area, sizes


def _prism(geometry: Json, shape: str, hollow: bool, scale: Scale) -> float:
    """One section all along. A hollow prism is open at both ends, so that its pieces add up to it."""
    length = _measure(geometry["dimensions"], "length", scale)
    area, sizes = _section(geometry, shape, hollow, scale)
    return length * area(*sizes)


def _plate(geometry: Json, shape: str, _hollow: bool, scale: Scale) -> float:
    dimensions = geometry["dimensions"]
    thickness = _measure(dimensions, "thickness", scale)
    if plain_shape(shape, dimensions) == "circular":
        return thickness * sections.circle(_measure(dimensions, "radius", scale))
    return thickness * _measure(dimensions, "length", scale) * _measure(dimensions, "width", scale)


def _sphere(geometry: Json, _shape: str, hollow: bool, scale: Scale) -> float:
    outer = _measure(geometry["dimensions"], "radius", scale)
    wall = min(outer, _measure(geometry["dimensions"], "thickness", scale) if hollow else SOLID)
    inner = outer - wall
    return 4 / 3 * math.pi * wall * (outer * outer + outer * inner + inner * inner)


def _tapered(geometry: Json, shape: str, hollow: bool, scale: Scale) -> float:
    """A section that changes evenly from the left face to the right."""
    length = _measure(geometry["dimensions"], "length", scale)
    (left_area, left), (right_area, right) = (
        _section(face, face["type"] if shape == "compound" else shape, hollow, scale)
        for face in (geometry["faces"]["left"], geometry["faces"]["right"])
    )
    if left_area is right_area:
        # Simpson's rule, which is exact since the area is quadratic in the distance along.
        middle = [(first + second) / 2 for first, second in zip(left, right, strict=True)]
        return length * (left_area(*left) + 4 * left_area(*middle) + left_area(*right)) / 6
    if not hollow:
        return length * _frustum(left_area(*left), right_area(*right))
    outer = left_area(*left[:-1]), right_area(*right[:-1])
    inner = max(0.0, outer[0] - left_area(*left)), max(0.0, outer[1] - right_area(*right))
    return length * (_frustum(*outer) - _frustum(*inner))


def _frustum(first: float, second: float) -> float:
    """The mean area of a body that narrows like a cone between two faces."""
    return (first + math.sqrt(first * second) + second) / 3
