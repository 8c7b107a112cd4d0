"""The schema of an element's material."""

from collections.abc import Sequence

from ienet_schema.geometry import quantity
from ienet_schema.notation import ANYTHING, NUMBER, Schema, array, choice, every, fields, record, switch, text
from ienet_schema.vocabulary import (
    EMBEDDING_METHODS,
    HARDNESS_PARAMETERS,
    PROPERTY_UNITS,
    TEMPERATURE_UNITS,
    UNITLESS_PROPERTIES,
    TypePath,
    material_types,
    since,
)


def material(version: str) -> Schema:
    """An element's ``material``."""
    types = material_types(version)
    if not since("1.2.1", version):
        return _plain(types)
    types = tuple(path for path in types if path != ("composite",))
    embedded = _plain(types, method=choice(EMBEDDING_METHODS))
    matrix = record({"base": _plain(types), "embedded": array(embedded, 1)})
    composite = record({"type": ANYTHING, "matrix": matrix}, {"properties": _properties()})
    composite["hint"] = "from version 1.2.1 a composite has a base and embedded materials"
    cases = dict.fromkeys((path[0] for path in types), _plain(types, is_open=True))
    return switch("type.name", {**cases, "composite": composite})


def _plain(types: Sequence[TypePath], *, is_open: bool = False, **required: Schema) -> Schema:
    optional = {"symmetry": choice(["isotropic"]), "properties": _properties()}
    described = record({"type": _type(types), **required}, optional, others=is_open)
    return described | {"dependencies": {"properties": ["symmetry"]}}


def _type(paths: Sequence[TypePath]) -> Schema:
    """A name, which may be narrowed by a nested ``type``."""
    cases = {}
    for name in dict.fromkeys(path[0] for path in paths):
        narrower = [path[1:] for path in paths if path[0] == name and path[1:]]
        cases[name] = record(optional={"name": ANYTHING, **({"type": _type(narrower)} if narrower else {})})
    return switch("name", cases)


def _properties() -> Schema:
    value = {"bsonType": ["int", "double", "array"], "items": _conditional_value()}
    cases = {name: fields({"unit": choice(units)}) for name, units in PROPERTY_UNITS.items()}
    with_unit = every(switch("type", cases), record({"type": ANYTHING, "unit": ANYTHING, "value": value}))
    kinds = {
        **dict.fromkeys(PROPERTY_UNITS, with_unit),
        **dict.fromkeys(UNITLESS_PROPERTIES, record({"type": ANYTHING, "value": value})),
        **{name: _hardness(name) for name in HARDNESS_PARAMETERS},
    }
    return array(switch("type", kinds), 1)


def _conditional_value() -> Schema:
    """A value that holds in some environment, or under some test's parameters."""
    condition = record({"unit": text(), "value": NUMBER})
    climate = {"temperature": quantity(TEMPERATURE_UNITS), "humidity": quantity(["%"])}
    conditions = {
        "environmental": record(optional=climate, others=condition) | {"minProperties": 1},
        "parameters": record(others=condition) | {"minProperties": 1},
    }
    either = {"anyOf": [{"required": [name]} for name in conditions], "hint": "needs environmental or parameters"}
    return every(record({"value": NUMBER}, conditions), either)


def _hardness(test: str) -> Schema:
    parameters = {name: fields({"unit": choice(units)}) for name, units in HARDNESS_PARAMETERS[test].items()}
    if "ball" in parameters:
        # The unit names the ball's material, so its value means nothing.
        parameters["ball"]["properties"]["value"] = {"minimum": 0, "maximum": 0}
    return fields({"value": array(every(_conditional_value(), fields(optional={"parameters": fields(parameters)})))})
