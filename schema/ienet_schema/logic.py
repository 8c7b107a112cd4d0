"""What a model must satisfy beyond the schema: sound references, sound dimensions and the size limits."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

from ienet_schema.problem import Problem, closest, dotted, quoted, suggestion

MAX_ELEMENTS = 20_000
MAX_RELATIONSHIPS = 60_000
MAX_CONNECTION_MEMBERS = 500
MAX_EDGES = 500_000
"""The most pairs of elements that a model's relationships may join; a connection of n members joins n(n-1)/2."""

Part = dict[str, Any]
"""An element or a relationship that the schema has accepted."""

_name = itemgetter("name")
_MODEL = "models.irreducibleElement"
_OPEN_FIELDS = {
    "geometry": frozenset(("type", "dimensions", "bounding", "faces", "profile")),
    "material": frozenset(("type", "symmetry", "properties", "matrix")),
}
_NAMES_SEARCHED = 50


def size_problems(model: Any) -> list[Problem]:
    """Too many elements or relationships, in a model that has not been validated yet."""
    return [
        Problem(None, f"{_MODEL}.{key}", f"has {len(parts):,} {key}; the limit is {limit:,}")
        for key, limit in (("elements", MAX_ELEMENTS), ("relationships", MAX_RELATIONSHIPS))
        if isinstance(model, dict) and isinstance(parts := model.get(key), list) and len(parts) > limit
    ]


def logic_problems(model: Part) -> Iterator[Problem]:
    """The errors of a model that the schema has accepted or, if it has none, its warnings."""
    listed, relationships = model.get("elements", ()), model.get("relationships", ())
    if not listed:
        yield Problem(None, f"{_MODEL}.elements", "a model needs at least one element")
        return
    elements = {element["name"]: element for element in listed}
    grounds = {element["name"] for element in listed if element["type"] == "ground"}
    members = [
        [ends[0]["name"], ends[1]["name"]] if len(ends) == 2 else list(map(_name, ends))
        for ends in map(itemgetter("elements"), relationships)
    ]
    joined = set(chain.from_iterable(members))

    errors = chain(
        _repeated_names(listed, "element") if len(elements) < len(listed) else (),
        _repeated_names(relationships, "relationship"),
        _missing_elements(elements, relationships, members, joined),
        _wrong_members(elements, grounds, relationships, members),
        _negative_dimensions(listed),
    )
    if model["type"] == "grounded" and not grounds:
        message = "a grounded model needs a ground element; add one, or make the type free"
        errors = chain(errors, [Problem(None, f"{_MODEL}.type", message)])
    if first := next(errors, None):
        yield first
        yield from errors
    else:
        yield from _loose_parts(elements, members, joined)
        yield from _doubtful_relationships(elements, relationships, members)
        yield from _ignored_fields(listed)


def _repeated_names(parts: list[Part], kind: str) -> Iterator[Problem]:
    names = list(map(_name, parts))
    if len(set(names)) < len(names):
        for name, count in Counter(names).items():
            if count > 1:
                yield Problem(name, "name", f"{count} {kind}s have this name; each needs its own", kind=kind)


def _missing_elements(
    elements: dict[str, Part], relationships: list[Part], members: list[list[str]], joined: set[str]
) -> Iterator[Problem]:
    missing = joined.difference(elements)
    if not missing:
        return
    uses = Counter(chain.from_iterable(members))
    unused = [name for name in elements if name not in joined][:_NAMES_SEARCHED]
    # Searching every name of a large model takes seconds, and a slip spares either the start or the end of a name.
    orders = [(key, sorted(elements, key=key)) for key in (str.casefold, lambda name: name.casefold()[::-1])]
    for relationship, names in zip(relationships, members, strict=True):
        for index, name in enumerate(names):
            if name in missing:
                missing.remove(name)
                nearby = {near for key, ordered in orders for near in _around(name, ordered, key)}.difference(names)
                meant = suggestion(name, unused if closest(name, unused, 0.75) else sorted(nearby))
                often = f" (named {uses[name]} times)" if uses[name] > 1 else ""
                message = f"there is no element {quoted(name)}{often}{meant}"
                yield Problem(relationship["name"], f"elements[{index}].name", message, kind="relationship")


def _around(name: str, ordered: list[str], key: Callable[[str], str]) -> list[str]:
    place = bisect(ordered, key(name), key=key)
    return ordered[max(0, place - _NAMES_SEARCHED) : place + _NAMES_SEARCHED]


def _wrong_members(
    elements: dict[str, Part], grounds: set[str], relationships: list[Part], members: list[list[str]]
) -> Iterator[Problem]:
    edges = len(relationships)
    for relationship, names in zip(relationships, members, strict=True):
        count = len(names)
        if count > 2:
            edges += count * (count - 1) // 2 - 1
        if count > MAX_CONNECTION_MEMBERS:
            message = f"has {count:,} members; the limit is {MAX_CONNECTION_MEMBERS:,}"
        elif names[0] == names[1] or (count > 2 and len(set(names)) < count):
            message = f"names {quoted(Counter(names).most_common(1)[0][0])} more than once"
        elif relationship["type"] == "boundary":
            if (names[0] in grounds) != (names[1] in grounds) or not all(name in elements for name in names):
                continue
            both = "grounds" if names[0] in grounds else "regular elements"
            message = f"a boundary joins one ground and one regular element, not two {both}"
        elif grounds.isdisjoint(names):
            continue
        else:
            message = f"{quoted(min(grounds.intersection(names)))} is a ground, which only a boundary may join"
        yield Problem(relationship["name"], "elements", message, kind="relationship")
    if edges > MAX_EDGES and max(map(len, members)) <= MAX_CONNECTION_MEMBERS:
        yield Problem(None, f"{_MODEL}.relationships", f"join {edges:,} pairs of elements; the limit is {MAX_EDGES:,}")


def _negative_dimensions(elements: list[Part]) -> Iterator[Problem]:
    for element in elements:
        if "geometry" not in element:
            continue
        for path, dimensions in _dimension_sets(element["geometry"]):
            for name in dimensions:
                if (value := dimensions[name]["value"]) < 0 and not _is_angle(name, dimensions[name]):
                    field = dotted(("geometry", *path, name, "value"))
                    yield Problem(element["name"], field, f"must be zero or more, not {value}")


def _is_angle(name: str, dimension: Part) -> bool:
    return name in ("angle", "twistAngle") or dimension["unit"] in ("degrees", "radians")


def _dimension_sets(geometry: Part) -> list[tuple[tuple[str, ...], Part]]:
    """Each group of dimensions that the schema has checked, with its path."""
    sets: list[tuple[tuple[str, ...], Part]] = [(("dimensions",), geometry.get("dimensions", {}))]
    if len(geometry) == 1 + ("dimensions" in geometry):
        return sets
    if "bounding" in geometry:
        sets.append((("bounding",), {name: side for name, side in geometry["bounding"].items() if name != "type"}))
    family = geometry["type"]["type"]
    shape = family.get("type", family)["name"]
    if family["name"] != "translateAndScale":
        if shape == "aerofoil":
            sets.append((("profile", "dimensions"), geometry["profile"]["dimensions"]))
    elif "faces" in geometry:
        for side in ("left", "right"):
            face = geometry["faces"][side]
            sets.append((("faces", side, "dimensions"), face.get("dimensions", {})))
            if (face["type"] if shape == "compound" else shape) == "aerofoil":
                sets.append((("faces", side, "profile", "dimensions"), face["profile"]["dimensions"]))
    return sets


def _loose_parts(elements: dict[str, Part], members: list[list[str]], joined: set[str]) -> Iterator[Problem]:
    if len(joined) < len(elements) > 1:
        yield from (Problem(name, "", "is in no relationship", True) for name in elements if name not in joined)

    piece_of = {name: [name] for name in joined}
    pieces = len(joined)
    for names in members:
        piece = piece_of[names[0]]
        for name in names:
            other = piece_of[name]
            if other is not piece:
                if len(other) > len(piece):
                    piece, other = other, piece
                piece += other
                for moved in other:
                    piece_of[moved] = piece
                pieces -= 1
    if pieces > 1:
        first = members[0][0]
        apart = next(names[0] for names in members if piece_of[names[0]] is not piece_of[first])
        message = f"the model is in {pieces} pieces; nothing leads from {quoted(first)} to {quoted(apart)}"
        yield Problem(None, "", message, True)


def _doubtful_relationships(
    elements: dict[str, Part], relationships: list[Part], members: list[list[str]]
) -> Iterator[Problem]:
    first_between: dict[tuple[str, frozenset[str]], Part] = {}
    first_with_nature: dict[tuple[Any, ...], Part] = {}
    for relationship, names in zip(relationships, members, strict=True):
        key = (relationship["type"], frozenset(names))
        first = first_between.setdefault(key, relationship)
        if first is not relationship:
            first_with_nature.setdefault((key, _natures(first)), first)
            first = first_with_nature.setdefault((key, _natures(relationship)), relationship)
            if first is not relationship:
                yield Problem(relationship["name"], "", f"repeats {quoted(first['name'])}", True, "relationship")
        if key[0] == "perfect":
            one, other = elements[names[0]], elements[names[1]]
            for aspect in ("contextual", "geometry", "material"):
                if aspect in one and aspect in other and one[aspect]["type"] != other[aspect]["type"]:
                    message = f"is perfect, but {quoted(names[0])} and {quoted(names[1])} differ in {aspect} type"
                    yield Problem(relationship["name"], "", message, True, "relationship")
                    break


def _natures(relationship: Part) -> frozenset[tuple[str, str, str]]:
    natures = ((member, member.get("nature") or relationship.get("nature")) for member in relationship["elements"])
    return frozenset((member["name"], nature["name"], nature["nature"]["name"]) for member, nature in natures if nature)


def _ignored_fields(elements: list[Part]) -> Iterator[Problem]:
    """The schema lets most geometries and materials carry any field, so a misspelt one would go unnoticed."""
    for aspect, known in _OPEN_FIELDS.items():
        for element in elements:
            if aspect in element and not known.issuperset(element[aspect]):
                absent = sorted(known.difference(element[aspect]))
                for key in element[aspect]:
                    if key not in known and isinstance(key, str) and (meant := suggestion(key, absent)):
                        yield Problem(element["name"], dotted((aspect, key)), f"is ignored{meant}", True)
