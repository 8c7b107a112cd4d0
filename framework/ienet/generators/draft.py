"""A model being drawn up, in metres, with y up and bridges running along x."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from math import atan2, cos, degrees, dist, hypot, sin, tau
from typing import Any, NamedTuple

from ienet.generators.materials import CONCRETE_B, Material
from ienet.generators.sections import Section, circle, metres
from ienet.model.model import Point
from ienet.model.type_paths import nest

FIXED = "static > other"
BOLTED = "static > bolted"
WELDED = "static > welded"
PINNED = "dynamic > pinned"
BEARING = "dynamic > expansion"
ROTATING = "dynamic > ballBearing"


class Curve(NamedTuple):
    """A member made of straight pieces, and the points where they start and end, in order of x."""

    pieces: list[str]
    points: list[Point]

    def at(self, x: float) -> tuple[str, Point]:
        """The piece that passes a value of x, and its point there."""
        place = min(max(bisect_left(self.points, x, key=lambda point: point[0]), 1), len(self.pieces))
        start, end = self.points[place - 1 : place + 1]
        return self.pieces[place - 1], between(start, end, (x - start[0]) / (end[0] - start[0]))


class Draft:
    """Collects elements and relationships. Each method that adds an element returns its name."""

    def __init__(self) -> None:
        self._elements: list[dict[str, Any]] = []
        self._relationships: list[dict[str, Any]] = []
        self._grounds = 0

    def bar(
        self,
        name: str,
        context: str,
        section: Section,
        material: Material,
        start: Point,
        end: Point,
        *,
        taper: Section | None = None,
        heading: float | None = None,
    ) -> str:
        """Add an element whose centre line runs between two points, changing to `taper` if given.

        The section's height stays upright; on an upright bar it lies along x, turned by `heading` degrees about y.
        """
        length = dist(start, end)
        far = taper or section
        size = (length, max(section.height, far.height), max(section.width, far.width))
        corner = [(a + b - extent) / 2 for a, b, extent in zip(start, end, size, strict=True)]
        coordinates = _coordinates((corner[0], corner[1], corner[2]))
        angles = _angles(end[0] - start[0], end[1] - start[1], end[2] - start[2], heading)
        if any(angles):
            coordinates["global"]["rotational"] = {
                angle: {"unit": "degrees", "value": value}
                for angle, value in zip(("alpha", "beta", "gamma"), angles, strict=True)
            }
        element = {"name": name, "type": "regular", "contextual": {"type": context}, "coordinates": coordinates}
        geometry = section.extruded(length) if taper is None else section.tapered(taper, length)
        self._elements.append(element | {"geometry": geometry, "material": material.written()})
        return name

    def block(self, name: str, context: str, section: Section, material: Material, base: Point, length: float) -> str:
        """Add an element that lies along x, given the middle of its underside."""
        x, y, z = base
        y += section.height / 2
        return self.bar(name, context, section, material, (x - length / 2, y, z), (x + length / 2, y, z))

    def curve(self, name: str, context: str, section: Section, material: Material, points: list[Point]) -> Curve:
        """Add a member that passes through some points, as straight pieces in perfect relationships."""
        pieces = [
            self.bar(f"{name}-{place}", context, section, material, start, end)
            for place, (start, end) in enumerate(pairwise(points), 1)
        ]
        for (first, second), point in zip(pairwise(pieces), points[1:-1], strict=True):
            self._relate("perfect", [{"name": first}, {"name": second}], coordinates=_coordinates(point))
        return Curve(pieces, points)

    def footing(self, name: str, section: Section, top: Point, length: float, piles: int = 0) -> str:
        """Add a concrete slab, given the middle of its top, on the ground or on a ring of piles."""
        x, y, z = top[0], top[1] - section.height, top[2]
        self.block(name, "slab", section, CONCRETE_B, (x, y, z), length)
        if not piles:
            self.support((x, y, z), name)
        for place in range(piles):
            angle, reach = tau * (place + 0.5) / piles, 0.35 * (piles > 1)
            head = (x + reach * length * cos(angle), y, z + reach * section.width * sin(angle))
            toe = (head[0], y - 2 * length, head[2])
            pile = self.bar(f"{name}-pile-{place + 1}", "column", circle(length / 12), CONCRETE_B, toe, head)
            self.join(head, name, pile)
            self.support(toe, pile)
        return name

    def join(self, at: Point, *members: str, nature: str = FIXED) -> None:
        """Add a joint between two elements, or a connection of more."""
        written = nest(nature, "nature")
        ends = [{"name": member, "coordinates": _coordinates(at)} for member in members]
        if len(members) == 2:
            self._relate("joint", ends, nature=written)
        else:
            self._relate("connection", [end | {"nature": written} for end in ends])

    def support(self, at: Point, element: str) -> None:
        """Rest an element on a ground of its own."""
        self._grounds += 1
        ground = f"ground-{self._grounds}"
        self._elements.append({"name": ground, "type": "ground"})
        self._relate("boundary", [{"name": element}, {"name": ground}], coordinates=_coordinates(at))

    def model(self) -> dict[str, Any]:
        """The finished ``irreducibleElement`` model."""
        kind = "grounded" if self._grounds else "free"
        return {"type": kind, "elements": self._elements, "relationships": self._relationships}

    def _relate(self, kind: str, ends: list[dict[str, Any]], **fields: Any) -> None:
        name = f"{kind}-{len(self._relationships) + 1}"
        self._relationships.append({"name": name, "type": kind, "elements": ends, **fields})


class Frame:
    """Bars of a draft that are joined wherever their ends meet."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._nodes: defaultdict[Point, list[str]] = defaultdict(list)

    def bar(self, name: str, context: str, section: Section, material: Material, start: Point, end: Point) -> str:
        """Add a bar between two nodes."""
        self.meet(start, name)
        self.meet(end, name)
        return self._draft.bar(name, context, section, material, start, end)

    def meet(self, node: Point, element: str) -> None:
        """Have an element take part in a node."""
        self._nodes[node].append(element)

    def join_all(self, nature: str) -> None:
        """Join the elements at every node."""
        for node, members in self._nodes.items():
            if len(members) > 1:
                self._draft.join(node, *members, nature=nature)


def spread(count: int, width: float) -> list[float]:
    """The middles of equal strips across a width, measured from its centre."""
    return [width * ((place + 0.5) / count - 0.5) for place in range(count)]


def between(start: Point, end: Point, share: float) -> Point:
    """The point some share of the way from one point to another."""
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z


def _coordinates(point: Point) -> dict[str, Any]:
    return {"global": {"translational": {"x": metres(point[0]), "y": metres(point[1]), "z": metres(point[2])}}}


def _angles(x: float, y: float, z: float, heading: float | None) -> Point:
    """The rotations about x, y and z that turn the x axis to a direction."""
    if heading is None:
        heading = degrees(atan2(-z, x))
    return 0.0, round(heading, 4) + 0.0, round(degrees(atan2(y, hypot(x, z))), 4) + 0.0
