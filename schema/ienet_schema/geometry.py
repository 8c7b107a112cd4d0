"""The schema of positions, and of an element's geometry."""

from collections.abc import Iterable, Mapping

from ienet_schema.notation import ANYTHING, NUMBER, Schema, choice, every, fields, inside, record, switch, text
from ienet_schema.vocabulary import (
    AEROFOIL_SERIES,
    ANGLE_UNITS,
    AXES,
    LENGTH_UNITS,
    SOURCES,
    Shape,
    TypePath,
    geometry_types,
    since,
)

ANGLES = ("alpha", "beta", "gamma")


def quantity(units: Iterable[str]) -> Schema:
    """A number with one of these units."""
    return record({"unit": choice(units), "value": NUMBER})


def coordinates(*, rotation: bool = False) -> Schema:
    """A position, and perhaps an orientation."""
    turned = {"rotational": record(dict.fromkeys(ANGLES, quantity(ANGLE_UNITS)))} if rotation else {}
    return record({"global": record({"translational": _offset("xyz")}, turned)})


def geometry(version: str) -> Schema:
    """An element's ``geometry``."""
    sides = dict.fromkeys(("length", "width", "height"), _dimension(choice(LENGTH_UNITS)))
    shared = fields(optional={"dimensions": _dimensions(), "bounding": record({"type": choice(["cuboid"]), **sides})})
    return every(_branches(geometry_types(version), (), version), shared)


def _offset(axes: str) -> Schema:
    return record(dict.fromkeys(axes, quantity(LENGTH_UNITS)))


def _dimension(unit: Schema) -> Schema:
    return record({"axis": choice(AXES), "source": choice(SOURCES), "unit": unit, "value": NUMBER})


def _dimensions() -> Schema:
    """Dimensions under any names, in any units."""
    return record(others=_dimension(ANYTHING))


def _in_units(units: Iterable[str]) -> Schema:
    return fields(optional={"unit": choice(units)})


def _named_dimensions(names: Iterable[str], shape: str) -> Schema:
    """What a shape demands beyond `_dimensions`."""
    named = fields({name: _in_units(ANGLE_UNITS if name == "angle" else LENGTH_UNITS) for name in names})
    if shape != "other":
        return named
    # The official validators want a unit that is a length or an angle but not both, which rules out "other".
    units = [unit for unit in LENGTH_UNITS + ANGLE_UNITS if unit != "other"]
    return every(named, {"additionalProperties": _in_units(units), "minProperties": 2})


def _branches(types: Mapping[TypePath, Shape], parent: TypePath, version: str) -> Schema:
    """The geometries below `parent`, told apart by the next name in their type."""
    if parent in types:
        return _shape(parent[-1], types[parent], version)
    depth = len(parent)
    names = dict.fromkeys(path[depth] for path in types if path[:depth] == parent)
    cases = switch("type." * (depth + 1) + "name", {name: _branches(types, (*parent, name), version) for name in names})
    is_family = bool(parent) and (*parent, next(iter(names))) in types
    return every(cases, _family(parent, version)) if is_family else cases


def _family(path: TypePath, version: str) -> Schema:
    """What all beams, plates, translated or scaled shapes have in common."""
    type_ = record({"name": ANYTHING})
    for name in reversed(path):
        is_open = name in ("solid", "shell") and not since("1.2.0", version)
        type_ = record({"name": ANYTHING, "type": type_}, others=is_open)
    if path[-1] == "translate":
        return fields({"type": type_})
    if path[-1] == "translateAndScale":
        face = record({"translational": _offset("yz")}, {"dimensions": _dimensions()}, others=True)
        together = {"bounding": ["faces"], "faces": ["bounding"], "dimensions": ["bounding", "faces"]}
        faces = record({"left": face, "right": face}, others=True)
        return fields({"type": type_}, {"faces": faces}) | {"dependencies": together}
    allowed = ("dimensions", "bounding") if since("1.3.0", version) else ("dimensions",)
    return record({"type": type_}, dict.fromkeys(allowed, ANYTHING))


def _shape(name: str, shape: Shape, version: str) -> Schema:
    if shape.face_dimensions is None:
        profile = {"profile": _profile()} if name == "aerofoil" else {}
        return fields(profile, {"dimensions": _named_dimensions(shape.dimensions, name)})
    if name == "compound":
        faces = _compound_faces(shape.face_dimensions, version)
    else:
        faces = fields(dict.fromkeys(("left", "right"), _face(name, shape.face_dimensions)))
    return fields(optional={"dimensions": _named_dimensions(shape.dimensions, ""), "faces": faces})


def _face(shape: str, dimensions: tuple[str, ...]) -> Schema:
    profile = {"profile": _profile()} if shape == "aerofoil" else {}
    return fields({"dimensions": _named_dimensions(dimensions, shape), **profile})


def _compound_faces(wall: tuple[str, ...], version: str) -> Schema:
    types = geometry_types(version)
    cases = {
        name: _face(name, (*(types["solid", "translateAndScale", name].face_dimensions or ()), *wall))
        for name in ("cuboid", "cylinder", "other")
    }
    aerofoil = _face("aerofoil", wall) if wall else fields({"profile": _profile()})
    face = switch("type", {"aerofoil": aerofoil, **cases})
    left, right = (inside((side, "type"), choice(["aerofoil"])) for side in ("left", "right"))
    hint = "exactly one face of a compound must have the type aerofoil"
    exactly_one = {"anyOf": [every(left, {"not": right}), every(right, {"not": left})], "hint": hint}
    return every(fields({"left": face, "right": face}), exactly_one)


def _profile() -> Schema:
    named = fields({"chordLength": _in_units(LENGTH_UNITS)}, {"twistAngle": _in_units(ANGLE_UNITS)})
    shared = record({"type": ANYTHING, "value": ANYTHING, "dimensions": every(_dimensions(), named)})
    series = {name: fields({"value": text(length, length)}) for name, length in AEROFOIL_SERIES.items()}
    return every(switch("type", series), shared)
