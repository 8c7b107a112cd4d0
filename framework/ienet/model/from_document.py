"""From a checked PBSHM document, of any schema version, to a model."""

from collections.abc import Sequence
from sys import intern

from ienet.model.materials import material_properties
from ienet.model.model import GROUND, UNSPECIFIED, Element, Model, Point, Relationship
from ienet.model.placement import length_axis, position
from ienet.model.type_paths import Json, geometry_path, material_path, nested_path
from ienet.model.units import METRES, UNITLESS, Scale
from ienet.model.volume import volume

_NO_PROPERTIES = (None, None, None, None)
# Builds a named tuple from all its fields in half the time of the generated constructor.
_new = tuple.__new__


def read_model(document: Json) -> Model:
    """The IE model of a document that has passed ``ienet_schema.check``, which may be an outline."""
    source = document["models"]["irreducibleElement"]
    written = source["elements"]
    scale = _likely_scale(written)
    elements = [_element(element, scale) for element in written]
    if scale is METRES and not _have_volumes(elements):
        scale = UNITLESS
        elements = [_element(element, scale) for element in written]
    joined = source.get("relationships", ())
    scale_of_positions = position_scale(joined)
    relationships = [read_relationship(relationship, scale_of_positions) for relationship in joined]
    return Model(tuple(elements), tuple(relationships), scale is UNITLESS and _have_volumes(elements))


def _have_volumes(elements: Sequence[Element]) -> bool:
    return any(element.volume for element in elements)


def _likely_scale(elements: Sequence[Json]) -> Scale:
    """UNITLESS if it is plain at a glance that no volume is in real units, which saves reading the elements twice."""
    for element in elements:
        if geometry := element.get("geometry"):
            if "bounding" in geometry and geometry["bounding"]["length"]["unit"] != "other":
                return METRES
            for dimension in geometry.get("dimensions", {}).values():
                if dimension["unit"] != "other":
                    return METRES
    return UNITLESS


def position_scale(relationships: Sequence[Json]) -> Scale:
    """METRES if any relationship is placed in real units; only otherwise do points in the unit ``other`` count."""
    for relationship in relationships:
        if "coordinates" in relationship:
            if relationship["coordinates"]["global"]["translational"]["x"]["unit"] != "other":
                return METRES
            continue
        for member in relationship["elements"]:
            if "coordinates" in member and member["coordinates"]["global"]["translational"]["x"]["unit"] != "other":
                return METRES
    return UNITLESS


def _element(element: Json, scale: Scale) -> Element:
    name = element["name"]
    if element["type"] == GROUND:
        return _new(Element, (name, GROUND, (name,), UNSPECIFIED, UNSPECIFIED, None, _NO_PROPERTIES, None, False))
    if geometry := element.get("geometry"):
        shape = geometry_path(geometry)
        size, axis = volume(geometry, shape, scale), length_axis(element)
    else:
        shape, size, axis = UNSPECIFIED, None, None
    if material := element.get("material"):
        substance = material_path(material)
        properties = material_properties(material, substance)
    else:
        substance, properties = UNSPECIFIED, _NO_PROPERTIES
    context = intern(element["contextual"]["type"])
    return _new(Element, (name, context, (name,), shape, substance, size, properties, axis, False))


def read_relationship(relationship: Json, scale: Scale) -> Relationship:
    """One relationship of a checked document, with its points in the units of `scale`."""
    name, kind, joined = relationship["name"], intern(relationship["type"]), relationship["elements"]
    positions: tuple[Point | None, ...]
    if kind == "connection":
        members = tuple([member["name"] for member in joined])
        natures = tuple([nested_path(member["nature"], "nature") for member in joined])
        positions = tuple([_place(member, scale) for member in joined])
        return _new(Relationship, (name, kind, members, natures, positions, (name,)))
    first, second = joined
    if kind == "joint":
        nature = nested_path(relationship["nature"], "nature")
        natures, positions = (nature, nature), (_place(first, scale), _place(second, scale))
    elif "coordinates" in relationship:
        point = position(relationship["coordinates"], scale)
        natures, positions = ("", ""), (point, point)
    else:
        natures, positions = ("", ""), (None, None)
    return _new(Relationship, (name, kind, (first["name"], second["name"]), natures, positions, (name,)))


def _place(member: Json, scale: Scale) -> Point | None:
    return position(member["coordinates"], scale) if "coordinates" in member else None
