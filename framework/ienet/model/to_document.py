"""From a reduced model back to a PBSHM document."""

import pickle
from collections.abc import Sequence
from operator import mul
from typing import Any

from ienet.errors import IenetError
from ienet.model.from_document import position_scale, read_model
from ienet.model.materials import SCHEMA_PROPERTIES
from ienet.model.model import GROUND, Element, MaterialProperties, Model, Point, Relationship
from ienet.model.placement import position
from ienet.model.resizing import resized, unmeasured
from ienet.model.type_paths import Json, has_matrix, nest
from ienet.model.units import METRES, UNITLESS, Scale

Piece = tuple[Element, Json]
"""An element of the source, as read and as written."""


def write_model(model: Model, source_document: Json) -> dict[str, Any]:
    """A new document, in the source's schema version, that reads back with the model's graph, volumes and properties.

    What reduction left alone is copied. A merged member is written as one of its pieces, stretched to the whole volume.
    """
    source = read_model(source_document)
    written = source_document["models"]["irreducibleElement"]
    pieces = {read.name: (read, json) for read, json in zip(source.elements, written["elements"], strict=True)}
    scale = UNITLESS if source.unitless_lengths else METRES
    elements = [_element(element, [pieces[name] for name in element.sources], scale) for element in model.elements]
    if any(element.volume for element in source.elements) and not any(element.volume for element in model.elements):
        # With the last real volume gone, lengths in the unit "other" would start to count.
        elements = [
            each | {"geometry": unmeasured(each["geometry"])} if "geometry" in each else each for each in elements
        ]

    joined = written.get("relationships", ())
    originals = {read.name: (read, json) for read, json in zip(source.relationships, joined, strict=True)}
    unit = "m" if position_scale(joined) is METRES else "other"
    relationships = [
        _relationship(relationship, [originals[name] for name in relationship.sources], unit)
        for relationship in model.relationships
    ]

    reduced = {key: value for key, value in written.items() if key != "relationships"} | {"elements": elements}
    if relationships:
        reduced["relationships"] = relationships
    # MongoDB's _id names the stored source, which this document is not.
    document = {key: value for key, value in source_document.items() if key != "_id"}
    document["models"] = {**source_document["models"], "irreducibleElement": reduced}
    copy: dict[str, Any] = pickle.loads(pickle.dumps(document, pickle.HIGHEST_PROTOCOL))
    return copy


def _element(element: Element, pieces: Sequence[Piece], scale: Scale) -> dict[str, Any]:
    if element.is_ground:
        return {**(pieces[0][1] if len(pieces) == 1 else {}), "name": element.name, "type": GROUND}
    read, json = _pattern(element, pieces)
    written = {**json, "name": element.name, "contextual": {**json["contextual"], "type": element.context}}
    if any(other.get("description") != json.get("description") for _, other in pieces):
        written.pop("description", None)

    spread = None
    if len(pieces) > 1 and "coordinates" in json:
        anchors = [position(other["coordinates"], scale) for _, other in pieces if "coordinates" in other]
        if ranges := list(zip(*filter(None, anchors), strict=True)):
            x, y, z = map(min, ranges)
            corner = _coordinates((x, y, z), "m" if scale is METRES else "other")
            written["coordinates"] = {"global": json["coordinates"]["global"] | corner["global"]}
            if "rotational" not in json["coordinates"]["global"]:
                spread = max(zip((max(values) - min(values) for values in ranges), "xyz", strict=True))
    if element.volume is not None and element.volume != read.volume:
        axis = spread[1] if spread and spread[0] else None
        written["geometry"] = resized(json["geometry"], element.geometry, scale, element.volume, axis)
    if element.properties != read.properties:
        written["material"] = _material(json["material"], element.properties)
    return written


def _pattern(element: Element, pieces: Sequence[Piece]) -> Piece:
    """The piece to write an element after: of its types, measured only if it is, and lying most nearly as it does."""
    suitable = [
        (read, json)
        for read, json in pieces
        if (read.geometry, read.material, read.volume is None, read.is_ground)
        == (element.geometry, element.material, element.volume is None, False)
    ]
    if not suitable:
        raise IenetError(
            f"cannot write the element {element.name!r}: none of its sources has its geometry and material"
        )

    def fit(piece: Piece) -> tuple[float, bool]:
        read = piece[0]
        alignment = abs(sum(map(mul, read.length_axis or (), element.length_axis or ())))
        return round(alignment, 9), read.name == element.name

    return max(suitable, key=fit)


def _material(pattern: Json, properties: MaterialProperties) -> dict[str, Any]:
    stated = [
        {"type": name, "unit": unit, "value": value}
        for (name, unit), value in zip(SCHEMA_PROPERTIES.items(), properties, strict=True)
        if value is not None
    ]
    make_up = {"matrix": pattern["matrix"]} if has_matrix(pattern) else {"symmetry": "isotropic"}
    return {"type": pattern["type"], **make_up, **({"properties": stated} if stated else {})}


def _relationship(
    relationship: Relationship, sources: Sequence[tuple[Relationship, Json]], unit: str
) -> dict[str, Any]:
    name, kind, members, natures, positions, _ = relationship
    original = next((source for source in sources if source[0].name == name), None)
    if original and (original[0].type, original[0].natures, original[0].positions) == (kind, natures, positions):
        ends = zip(original[1]["elements"], members, strict=True)
        return {**original[1], "elements": [{**end, "name": member} for end, member in ends]}

    written: dict[str, Any] = {"name": name, "type": kind, "elements": [{"name": member} for member in members]}
    if original and kind == original[0].type:
        written |= {key: original[1][key] for key in ("description", "degreesOfFreedom") if key in original[1]}
    if kind in ("perfect", "boundary"):
        return written | ({"coordinates": _coordinates(positions[0], unit)} if positions[0] else {})
    if kind == "joint":
        written["nature"] = nest(natures[0], "nature")
    for end, nature, point in zip(written["elements"], natures, positions, strict=True):
        if kind == "connection":
            end["nature"] = nest(nature, "nature")
        if point is not None:
            end["coordinates"] = _coordinates(point, unit)
    return written


def _coordinates(point: Point, unit: str) -> dict[str, Any]:
    translational = {axis: {"unit": unit, "value": value} for axis, value in zip("xyz", point, strict=True)}
    return {"global": {"translational": translational}}
