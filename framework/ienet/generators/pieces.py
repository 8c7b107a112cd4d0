"""Cutting an element of a document into pieces, and making one element of pieces, with volume conserved."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import dist, floor, fsum, isclose, log10
from typing import Any, Self

from ienet.model.model import Point
from ienet.model.placement import AXES, position, rotated
from ienet.model.type_paths import geometry_path
from ienet.model.units import LARGEST, METRES, SMALLEST, UNITLESS
from ienet.model.volume import volume

Json = dict[str, Any]

ANY_LENGTH = {**METRES, **UNITLESS}
"""For deciding where things go, which does no harm if a model mixes the unit ``other`` with real ones."""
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
    path: str = ""

    @classmethod
    def of(cls, element: Json) -> Self | None:
        """The element as stock, or None if it has a size but no length to divide."""
        geometry = element.get("geometry", {})
        if not geometry.keys() & {"dimensions", "bounding"}:
            return cls(element, None)
        sizes, path = _sizes(geometry), geometry_path(geometry)
        if not _is_divisible(sizes.get("length")) or path.endswith("> compound"):
            return None
        is_brick = path == "solid > translate > cuboid" and _is_divisible(sizes["height"])
        return cls(
            element, "height" if is_brick and _size(sizes["height"]) > _size(sizes["length"]) else "length", path
        )

    @property
    def measure(self) -> Json:
        """The dimension that cuts divide."""
        found: Json = _sizes(self.element["geometry"])[self.along or ""]
        return found

    def ends(self) -> tuple[Point, Point] | None:
        """The two ends of the centre line, if the element has a place and a size."""
        if self.along is None or (corner := place_of(self.element)) is None:
            return None
        geometry, length = self.element["geometry"], _size(self.measure)
        extents = _extents(geometry.get("bounding") or geometry["dimensions"]) | {self.measure["axis"]: length}
        x, y, z = (low + extents[axis] / 2 for low, axis in zip(corner, AXES, strict=True))
        dx, dy, dz = (part * length / 2 for part in self._direction())
        return (x - dx, y - dy, z - dz), (x + dx, y + dy, z + dz)

    def cut(self, cuts: Sequence[float]) -> list[Json] | None:
        """The parts between fractions of the length that run from 0 to 1; None if they would not add up to it."""
        if self.along is None:
            return [self.element] * (len(cuts) - 1)
        whole = self.measure["value"]
        digits = CUT_FIGURES - 1 - floor(log10(whole))
        marks = [*(round(cut * whole, digits) for cut in cuts[:-1]), whole]
        pieces = [
            self.resized(start, round(end - start, digits + FLOAT_FIGURES - CUT_FIGURES))
            for start, end in pairwise(marks)
        ]
        if "translateAndScale" in self.path and "faces" in self.element["geometry"]:
            faces = self.element["geometry"]["faces"]
            sections = [faces["left"], *(_blend(faces["left"], faces["right"], mark / whole) for mark in marks[1:-1])]
            if None in sections:
                return None
            for piece, (left, right) in zip(pieces, pairwise([*sections, faces["right"]]), strict=True):
                piece["geometry"]["faces"] = {"left": left, "right": right}
        return pieces if _add_up(pieces, self.element, self.path) else None

    def resized(self, offset: float, length: float) -> Json:
        """The element with another length, starting further along by an offset, both in the unit of its length."""
        measure, geometry = self.measure, dict(self.element["geometry"])
        for field in ("dimensions", "bounding"):
            if old := geometry.get(field, {}).get(self.along):
                value = length if old["value"] == measure["value"] else old["value"] * length / measure["value"]
                geometry[field] = geometry[field] | {self.along: old | {"value": float(value)}}
        element = self.element | {"geometry": geometry}
        if "coordinates" in element:
            # Coordinates give the corner before rotation, which lies half the length back from the centre.
            shortening, place, moved = (measure["value"] - length) / 2, element["coordinates"]["global"], {}
            for axis, part in zip(AXES, self._direction(), strict=True):
                step = part * (offset - shortening) + shortening * (axis == measure["axis"])
                old = place["translational"][axis]
                value = old["value"] + step * ANY_LENGTH[measure["unit"]] / ANY_LENGTH[old["unit"]]
                moved[axis] = old | {"value": round(value, 9) + 0.0}
            element["coordinates"] = {"global": place | {"translational": moved}}
        return element

    def likeness(self) -> tuple[Any, ...]:
        """What two pieces must share to be one uniform element."""
        geometry = dict(self.element.get("geometry", {}))
        for field in ("dimensions", "bounding"):
            if self.along in geometry.get(field, ()):
                geometry[field] = geometry[field] | {self.along: geometry[field][self.along] | {"value": None}}
        place = self.element.get("coordinates", {}).get("global")
        return geometry, self.element["contextual"], self.element.get("material"), place and place.get("rotational", {})

    def _direction(self) -> Point:
        axis = AXES[self.measure["axis"]]
        angles = self.element["coordinates"]["global"].get("rotational")
        return (rotated(axis, angles) if angles else None) or axis


def fused(chain: list[Stock]) -> tuple[Json, list[tuple[float, float]]] | None:
    """One element for pieces that continue each other, and the fractions of it that each covers; else None."""
    first, likeness = chain[0], chain[0].likeness()
    if any(piece.likeness() != likeness for piece in chain[1:]):
        return None
    if first.along is None:
        return first.element, list(pairwise(place / len(chain) for place in range(len(chain) + 1)))
    lines = [line for piece in chain if (line := piece.ends())]
    way = -1 if len(lines) > 1 and dist(lines[0][1], lines[1][0]) > dist(lines[0][0], lines[1][1]) else 1
    if any(dist(near[1], far[0]) > GAP_ALLOWED * dist(near[0], far[1]) for near, far in pairwise(lines[::way])):
        return None
    marks = [0, *accumulate(piece.measure["value"] for piece in chain[::way])]
    whole = chain[::way][0].resized(0, fsum(piece.measure["value"] for piece in chain))
    if "translateAndScale" in first.path or not _add_up([piece.element for piece in chain], whole, first.path):
        return None
    return whole, list(pairwise(mark / marks[-1] for mark in marks))[::way]


def place_of(holder: Json) -> Point | None:
    """The coordinates of an element, a relationship or one of its ends."""
    return position(holder["coordinates"], ANY_LENGTH) if "coordinates" in holder else None


def _add_up(pieces: list[Json], whole: Json, path: str) -> bool:
    """Whether the pieces' volumes sum to the whole's, or none has one, whichever units the model is read in."""
    for scale in (METRES, UNITLESS):
        total = volume(whole["geometry"], path, scale)
        parts = [volume(piece["geometry"], path, scale) for piece in pieces]
        if total is not None:
            return None not in parts and isclose(fsum(filter(None, parts)), total, rel_tol=1e-13)
        if any(parts):
            return False
    return True


def _blend(left: Any, right: Any, share: float) -> Any:
    """The face some share of the way between two; None unless they differ only in their numbers."""
    if left == right:
        return left
    if isinstance(left, int | float) and isinstance(right, int | float):
        return left + (right - left) * share
    if not (isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys()):
        return None
    blend = {key: _blend(left[key], right[key], share) for key in left}
    return None if None in blend.values() else blend


def _sizes(geometry: Json) -> Json:
    sizes: Json = geometry["dimensions"] if "dimensions" in geometry else geometry["bounding"]
    return sizes


def _is_length(measure: Any) -> bool:
    return isinstance(measure, dict) and isinstance(measure["unit"], str) and measure["unit"] in ANY_LENGTH


def _is_divisible(measure: Any) -> bool:
    return _is_length(measure) and measure["axis"] in AXES and SMALLEST < measure["value"] < LARGEST


def _size(measure: Json) -> float:
    return float(measure["value"] * ANY_LENGTH[measure["unit"]])


def _extents(sizes: Json) -> dict[str, float]:
    """Roughly how far a shape reaches along each axis."""
    extents = dict.fromkeys(AXES, 0.0)
    for name, measure in sizes.items():
        if _is_length(measure):
            for axis in measure["axis"]:
                extents[axis] = max(extents[axis], _size(measure) * (2 if name == "radius" else 1))
    return extents
