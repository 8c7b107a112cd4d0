"""Where an element lies in space."""

from math import cos, radians, sin
from typing import Any

from ienet.model.model import Point

METRES = {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3, "other": 1.0}


def distance(measure: dict[str, Any]) -> float:
    return float(measure["value"] * METRES.get(measure["unit"], 1.0))


def position(holder: dict[str, Any]) -> Point | None:
    if "coordinates" not in holder:
        return None
    place = holder["coordinates"]["global"]["translational"]
    return distance(place["x"]), distance(place["y"]), distance(place["z"])


def direction(element: dict[str, Any], axis: int) -> Point:
    vector = [0.0, 0.0, 0.0]
    vector[axis] = 1.0
    if angles := element.get("coordinates", {}).get("global", {}).get("rotational"):
        for name, i, j in (("gamma", 0, 1), ("beta", 2, 0), ("alpha", 1, 2)):
            angle = angles[name]["value"] if angles[name]["unit"] == "radians" else radians(angles[name]["value"])
            c, s = cos(angle), sin(angle)
            vector[i], vector[j] = c * vector[i] - s * vector[j], s * vector[i] + c * vector[j]
    return vector[0], vector[1], vector[2]
