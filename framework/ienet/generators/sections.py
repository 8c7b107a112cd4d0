"""Cross-sections, in metres, and the geometries made by giving them a length."""

from typing import Any, NamedTuple

from ienet.model.type_paths import nest

MILLIMETRE_DIGITS = 3
ACROSS = {"width": "z", "baseWidth": "z", "topWidth": "z", "openingWidth": "z", "webThickness": "z", "radius": "yz"}
"""The axis of each dimension of a section that does not lie along y. Lengths lie along x."""


def metres(value: float) -> dict[str, Any]:
    """A coordinate, to the nearest millimetre."""
    return {"unit": "m", "value": round(value, MILLIMETRE_DIGITS) + 0.0}


def dimension(axis: str, value: float) -> dict[str, Any]:
    """A nominal dimension, to the nearest millimetre."""
    return {"axis": axis, "source": "nominal", "unit": "m", "value": round(value, MILLIMETRE_DIGITS)}


class Section(NamedTuple):
    """A cross-section: the geometry's type path, its overall height and width, and its dimensions."""

    path: str
    height: float
    width: float
    dimensions: dict[str, float]
    naca: str | None = None
    """The four digits of an aerofoil, whose chord is the width."""

    def written(self) -> dict[str, Any]:
        """The section's dimensions as a document holds them."""
        return {name: dimension(ACROSS.get(name, "y"), value) for name, value in self.dimensions.items()}

    def extruded(self, length: float) -> dict[str, Any]:
        """The geometry that has this section all along its length."""
        return {"type": nest(self.path), "dimensions": {"length": dimension("x", length), **self.written()}}

    def tapered(self, end: "Section", length: float) -> dict[str, Any]:
        """The geometry that changes from this section to another about one centre line."""
        height, width = max(self.height, end.height), max(self.width, end.width)
        faces = {"left": self._face(height, width), "right": end._face(height, width)}
        path = self.path.replace("translate", "translateAndScale")
        along = {"length": dimension("x", length)}
        bounding = {"type": "cuboid", **along, "height": dimension("y", height), "width": dimension("z", width)}
        return {"type": nest(path), "dimensions": along, "bounding": bounding, "faces": faces}

    def _face(self, height: float, width: float) -> dict[str, Any]:
        offsets = {"y": metres((height - self.height) / 2), "z": metres((width - self.width) / 2)}
        face = {"dimensions": self.written(), "translational": offsets}
        if self.naca is not None:
            chord = {"chordLength": dimension("z", self.width)}
            face["profile"] = {"type": "naca-four-digit-series", "value": self.naca, "dimensions": chord}
        return face


def box(height: float, width: float, wall: float | None = None) -> Section:
    """A rectangle, hollow if it has a wall thickness."""
    return _closed("cuboid", height, width, {"height": height, "width": width}, wall)


def circle(radius: float, wall: float | None = None) -> Section:
    """A circle, hollow if it has a wall thickness."""
    return _closed("cylinder", 2 * radius, 2 * radius, {"radius": radius}, wall)


def plate(thickness: float, width: float) -> Section:
    """A flat plate."""
    return Section("solid > plate > rectangular", thickness, width, {"thickness": thickness, "width": width})


def i_beam(height: float, width: float) -> Section:
    """A welded I section of usual proportions."""
    dimensions = {"height": height, "width": width, "webThickness": height / 50, "flangeThickness": height / 25}
    return Section("solid > beam > i-beam", height, width, dimensions)


def u_beam(height: float) -> Section:
    """A precast U section of usual proportions."""
    top = 0.97 + 0.3 * height
    dimensions = {"height": height, "baseWidth": 0.97, "topWidth": top, "openingWidth": top - 0.6}
    return Section("solid > beam > u-beam", height, top, dimensions)


def aerofoil(naca: str, chord: float, skin: float) -> Section:
    """A hollow aerofoil of the NACA four-digit series, for tapered elements."""
    return Section("shell > translate > aerofoil", chord * int(naca[2:]) / 100, chord, {"thickness": skin}, naca)


def _closed(shape: str, height: float, width: float, dimensions: dict[str, float], wall: float | None) -> Section:
    if wall is None:
        return Section(f"solid > translate > {shape}", height, width, dimensions)
    return Section(f"shell > translate > {shape}", height, width, dimensions | {"thickness": wall})
