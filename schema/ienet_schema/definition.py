"""The schema of a whole document: its envelope, and its model, channels or features."""

from ienet_schema.geometry import ANGLES, coordinates, geometry
from ienet_schema.material import material
from ienet_schema.notation import (
    ANYTHING,
    NUMBER,
    TIMESTAMP,
    Schema,
    array,
    choice,
    every,
    fields,
    inside,
    record,
    switch,
    text,
)
from ienet_schema.vocabulary import (
    ANGLE_UNITS,
    CONTEXTUAL_TYPES,
    LENGTH_UNITS,
    NATURES,
    RELATIONSHIP_TYPES,
    UNITLESS_CHANNELS,
    VERSIONS,
    channel_units,
    since,
)

MAX_NAME_LENGTH = 64
"""The most characters in the name of an element, a relationship or a population."""
MIN_POPULATION_LENGTH = 8


def identity() -> Schema:
    """What every document has, whatever its version."""
    population = text(MIN_POPULATION_LENGTH, MAX_NAME_LENGTH)
    return record({"version": choice(VERSIONS), "name": text(1), "population": population}, others=True)


def document(version: str, *, outline: bool = False) -> Schema:
    """A document of one version. In an `outline`, regular elements need no geometry or material."""
    contents = {"channels": _channels(version), "models": _models(version, outline)}
    return every(identity(), _envelope(version), fields(optional=contents))


def any_document() -> Schema:
    """A document of any version. Versions that agree on a part share one copy of it."""
    parts = (
        {version: _envelope(version) for version in VERSIONS},
        {version: fields(optional={"channels": _channels(version)}) for version in VERSIONS},
        {version: fields(optional={"models": _models(version, outline=False)}) for version in VERSIONS},
    )
    return identity() | every(*(switch("version", part) for part in parts))


def _envelope(version: str) -> Schema:
    timed = fields({"timestamp": TIMESTAMP})
    if not since("1.3.0", version):
        return timed
    has_data = {"anyOf": [{"required": ["models"]}, {"required": ["channels"]}]}
    one_kind = {
        "not": {"anyOf": [{"required": ["models", "channels"]}, {"required": ["source", "features"]}]},
        "hint": "may hold only one of models, channels and features from version 1.3.0 on",
    }
    nothing = {"not": ANYTHING, "hint": "needs models, channels, or features with their source"}
    featured = {"if": {"required": ["features"]}, "then": _features(), "else": nothing}
    kinds = {"if": has_data, "then": every(timed, one_kind), "else": featured}
    return every(kinds, fields({"health": _health()})) if since("1.4.1", version) else kinds


def _health() -> Schema:
    meaning = "-1 is unknown, 0 is healthy and 1 to 99 is damaged"
    state = {"bsonType": ["int"], "minimum": -1, "maximum": 99, "hint": meaning}
    described = {"required": ["description"], "hint": "a damaged structure needs one"}
    bare = {"not": {"required": ["description"]}, "hint": "has a description, which is only for a state of 1 to 99"}
    damage = {"if": inside(["state"], state | {"minimum": 1}), "then": described, "else": bare}
    return every(record({"state": state}, {"description": text()}), damage)


def _features() -> Schema:
    stored = record({"stored": TIMESTAMP}, {"generated": TIMESTAMP})
    any_object = record(others=True)
    source = record({"timestamp": stored, "selection": array(any_object, 1)}, others=True)
    return fields({"source": source, "features": array(any_object)})


def _channels(version: str) -> Schema:
    statistics = record(optional=dict.fromkeys(("min", "max", "mean", "std"), NUMBER))
    reading = statistics | {"bsonType": ["int", "double", "object"], "minProperties": 1}
    units = {name: fields({"unit": choice(allowed)}) for name, allowed in channel_units(version).items()}
    kinds = {
        **dict.fromkeys(units, every(switch("type", units), fields({"value": reading}))),
        **{name: fields({"value": {"bsonType": [type_]}}) for name, type_ in UNITLESS_CHANNELS.items()},
        "date": fields({"value": TIMESTAMP}),
    }
    return array(every(switch("type", kinds), fields({"name": text(1)})))


def _models(version: str, outline: bool) -> Schema:
    parts = {"elements": array(_element(version, outline)), "relationships": array(_relationship())}
    some = {"anyOf": [{"required": [name]} for name in parts], "hint": "has no elements"}
    ungrounded = {
        name: {"items": {"not": inside(["type"], choice([type_])), "hint": f"{noun} needs a model of type grounded"}}
        for name, type_, noun in (("elements", "ground", "a ground"), ("relationships", "boundary", "a boundary"))
    }
    kinds = switch("type", {"grounded": ANYTHING, "free": fields(optional=ungrounded)})
    return record(optional={"irreducibleElement": every(kinds, record({"type": ANYTHING}, parts), some)})


def _named(required: dict[str, Schema], optional: dict[str, Schema]) -> Schema:
    """An element or a relationship."""
    return record({"name": text(1, MAX_NAME_LENGTH), "type": ANYTHING, **required}, {"description": text(), **optional})


def _element(version: str, outline: bool) -> Schema:
    required = {"contextual": record({"type": choice(CONTEXTUAL_TYPES)})}
    optional = {"coordinates": coordinates(rotation=True)}
    (optional if outline else required).update(geometry=geometry(version), material=material(version))
    return switch("type", {"regular": _named(required, optional), "ground": _named({}, {})})


def _relationship() -> Schema:
    name = {"name": text(1, MAX_NAME_LENGTH)}
    placed = {"coordinates": coordinates()}
    contact = _named({"elements": array(record(name), 2, 2)}, placed)
    connection = _named({"elements": array(record({**name, "nature": _nature("static")}, placed), 2)}, {})

    joint = _named(
        {"elements": array(record(name, placed), 2, 2), "nature": _nature(*NATURES)},
        {"degreesOfFreedom": _degrees_of_freedom()},
    )
    rigid = {"not": inside(["nature", "name"], choice(["static"])), "hint": "a static joint has no degreesOfFreedom"}
    joint |= {"if": {"required": ["degreesOfFreedom"]}, "then": rigid, "else": ANYTHING}
    kinds = {"perfect": contact, "boundary": contact, "joint": joint, "connection": connection}
    return switch("type", {type_: kinds[type_] for type_ in RELATIONSHIP_TYPES})


def _nature(*kinds: str) -> Schema:
    cases = {kind: record({"name": ANYTHING, "nature": record({"name": choice(NATURES[kind])})}) for kind in kinds}
    return switch("name", cases)


def _degrees_of_freedom() -> Schema:
    def some_of(optional: dict[str, Schema]) -> Schema:
        return record(optional=optional) | {"minProperties": 1}

    def span(units: tuple[str, ...]) -> Schema:
        return record({"minimum": NUMBER, "maximum": NUMBER, "unit": choice(units)}, others=True)

    moves = some_of(dict.fromkeys("xyz", span(LENGTH_UNITS)))
    turns = some_of(dict.fromkeys(ANGLES, span(ANGLE_UNITS)))
    return record({"global": some_of({"translational": moves, "rotational": turns})})
