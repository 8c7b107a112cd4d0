"""Cutting an element of a document into pieces, and making one element of pieces, with volume conserved."""

from dataclasses import dataclass
from math import dist, floor, fsum, log10
from typing import Any, Self

from ienet.generators.placement import METRES, direction, distance, position
from ienet.model.model import Point

Json = dict[str, Any]

AXES = ("x", "y", "z")
CUT_FIGURES = 5
FLOAT_FIGURES = 15
GAP_ALLOWED = 0.01
"""Between the ends of two pieces, as a share of their length."""


@dataclass(frozen=True, slots=True)
class Stock:
    """An element that can be cut across, at fractions of its length."""

    element: Json
    along: str | None
    """The dimension that cuts divide; None where the element has no size."""

    @classmethod
    def of(cls, element: Json) -> Self | None:
        """The element as stock, or None if its pieces would not add up to it."""
        geometry = element.get("geometry", {})
        if not geometry.keys() & {"dimensions", "bounding", "faces"}:
            return cls(element, None)
        sizes = geometry.get("dimensions") or geometry.get("bounding", {})
        shape = _shape(geometry)
        if "length" not in sizes or sizes["length"]["axis"] not in AXES or sizes["length"]["value"] <= 0:
            return None
        if shape[-1] == "sphere" or "faces" in geometry or shape[1:] == ["plate", "circular"]:
            return None
        is_brick = shape == ["solid", "translate", "cuboid"] and sizes["height"]["axis"] in AXES
        stands = is_brick and distance(sizes["height"]) > distance(sizes["length"])
        return cls(element, "height" if stands else "length")

    @property
    def measure(self) -> Json:
        """The dimension that cuts divide."""
        geometry = self.element["geometry"]
        found: Json = (geometry.get("dimensions") or geometry["bounding"])[self.along]
        return found

    def ends(self) -> tuple[Point, Point] | None:
        """The two ends of the centre line, in metres, if the element has a place and a size."""
        corner = position(self.element)
        if corner is None or self.along is None:
            return None
        axis = AXES.index(self.measure["axis"])
        size = _extents(self.element["geometry"])
        size[axis] = distance(self.measure)
        x, y, z = (low + extent / 2 for low, extent in zip(corner, size, strict=True))
        dx, dy, dz = (part * size[axis] / 2 for part in direction(self.element, axis))
        return (x - dx, y - dy, z - dz), (x + dx, y + dy, z + dz)

    def piece(self, name: str, start: float, end: float) -> Json:
        """The part between two fractions of the length. Fractions beyond 0 and 1 lengthen it."""
        if self.along is None:
            return self.element | {"name": name}
        whole = self.measure["value"]
        digits = CUT_FIGURES - 1 - floor(log10(whole))
        first, last = (whole if cut == 1 else round(cut * whole, digits) for cut in (start, end))
        return self.resized(name, first, round(last - first, digits + FLOAT_FIGURES - CUT_FIGURES))

    def resized(self, name: str, offset: float, length: float) -> Json:
        """The element with another length, starting further along by an offset, both in the unit of its length."""
        measure, geometry = self.measure, dict(self.element["geometry"])
        for field in ("dimensions", "bounding"):
            if self.along in geometry.get(field, ()):
                old = geometry[field][self.along]
                value = length if old["value"] == measure["value"] else old["value"] * length / measure["value"]
                geometry[field] = geometry[field] | {self.along: old | {"value": float(value)}}
        element = self.element | {"name": name, "geometry": geometry}
        if "coordinates" in element:
            axis, scale = AXES.index(measure["axis"]), METRES[measure["unit"]]
            shortening = (measure["value"] - length) / 2
            shift = [part * (offset - shortening) * scale for part in direction(element, axis)]
            shift[axis] += shortening * scale
            place = element["coordinates"]["global"]
            moved = {
                name: {"unit": old["unit"], "value": round(old["value"] + step / METRES[old["unit"]], 9)}
                for name, step in zip(AXES, shift, strict=True)
                for old in [place["translational"][name]]
            }
            element["coordinates"] = {"global": place | {"translational": moved}}
        return element

    def apart_from_length(self) -> tuple[Any, ...]:
        """What two pieces must share to be one uniform element."""
        geometry = dict(self.element.get("geometry", {}))
        for field in ("dimensions", "bounding"):
            if self.along in geometry.get(field, ()):
                geometry[field] = geometry[field] | {self.along: geometry[field][self.along] | {"value": None}}
        place = self.element.get("coordinates", {}).get("global")
        return geometry, self.element.get("material"), place and place.get("rotational", {})


def fused(name: str, chain: list[Stock]) -> tuple[Json, list[tuple[float, float]]] | None:
    """One element for pieces that continue each other, and the fractions of it that each covers; else None."""
    first, count = chain[0], len(chain)
    likeness = first.apart_from_length()
    if any(piece.along != first.along or piece.apart_from_length() != likeness for piece in chain[1:]):
        return None
    if first.along is None:
        return first.element | {"name": name}, [(place / count, (place + 1) / count) for place in range(count)]
    if {"dimensions", "bounding"} <= first.element["geometry"].keys():
        if len({_bounded_share(piece) for piece in chain}) > 1:
            return None
    order = list(range(count))
    lines = [line for piece in chain if (line := piece.ends())]
    if lines:
        if dist(lines[0][1], lines[1][0]) > dist(lines[0][0], lines[1][1]):
            order.reverse()
        for before, after in zip(order, order[1:], strict=False):
            if dist(lines[before][1], lines[after][0]) > GAP_ALLOWED * dist(lines[before][0], lines[after][1]):
                return None
    lengths = [chain[place].measure["value"] for place in order]
    total = fsum(lengths)
    covered = {
        place: (fsum(lengths[:rank]) / total, fsum(lengths[: rank + 1]) / total) for rank, place in enumerate(order)
    }
    return chain[order[0]].resized(name, 0, total), [covered[place] for place in range(count)]


def _bounded_share(piece: Stock) -> float:
    return float(round(piece.element["geometry"]["bounding"][piece.along]["value"] / piece.measure["value"], 12))


def _shape(geometry: Json) -> list[str]:
    names = []
    while geometry := geometry.get("type", {}):
        names.append(geometry["name"])
    return names


def _extents(geometry: Json) -> list[float]:
    size = [0.0, 0.0, 0.0]
    for name, measure in (geometry.get("dimensions") or geometry["bounding"]).items():
        if isinstance(measure, dict) and measure["unit"] in METRES:
            for axis in measure["axis"]:
                index = AXES.index(axis)
                size[index] = max(size[index], distance(measure) * (2 if name == "radius" else 1))
    return size
