"""Where things lie in space: the direction of an element's length, and the points at which elements are joined."""

import math
from collections.abc import Mapping

from ienet.model.model import Point
from ienet.model.type_paths import Json
from ienet.model.units import LARGEST, Scale, radians

AXES: Mapping[str, Point] = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}


def length_axis(element: Json) -> Point | None:
    """The direction of a regular element's ``length`` after its rotation; None if that is not one known direction."""
    geometry = element["geometry"]
    length = geometry["dimensions"].get("length") if "dimensions" in geometry else None
    axis = AXES.get(length.get("axis")) if length else None
    if axis is None and "bounding" in geometry:
        axis = AXES.get(geometry["bounding"]["length"]["axis"])
    if axis is None or "coordinates" not in element or "rotational" not in element["coordinates"]["global"]:
        return axis
    return rotated(axis, element["coordinates"]["global"]["rotational"])


def rotated(vector: Point, rotational: Json) -> Point | None:
    """A vector turned about x, then the new y, then the new z; None if an angle is in the unit ``other``."""
    alpha, beta, gamma = radians(rotational["alpha"]), radians(rotational["beta"]), radians(rotational["gamma"])
    if alpha is None or beta is None or gamma is None:
        return None
    x, y, z = vector
    x, y = _turned(x, y, gamma)
    z, x = _turned(z, x, beta)
    y, z = _turned(y, z, alpha)
    return (x, y, z)


def _turned(first: float, second: float, angle: float) -> tuple[float, float]:
    cosine, sine = math.cos(angle), math.sin(angle)
    return first * cosine - second * sine, first * sine + second * cosine


def position(coordinates: Json, scale: Scale) -> Point | None:
    """The point that a ``coordinates`` object gives; None unless it is finite and in the units of `scale`."""
    translational = coordinates["global"]["translational"]
    x, y, z = translational["x"], translational["y"], translational["z"]
    try:
        point = (x["value"] * scale[x["unit"]], y["value"] * scale[y["unit"]], z["value"] * scale[z["unit"]])
    except KeyError:
        return None
    return point if math.hypot(*point) < LARGEST else None
