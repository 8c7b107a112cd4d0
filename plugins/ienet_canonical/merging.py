"""Turning groups of like elements into single elements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import fsum

from ienet.plugin import Element, Model, Move, Point, Relationship
from ienet_canonical.averages import centre, main_direction, mean


def alike(first: Element, second: Element) -> bool:
    """Whether two elements have equal contextual, geometry and material types."""
    return first.context == second.context and first.geometry == second.geometry and first.material == second.material


def merge(model: Model, groups: Mapping[str, Sequence[Element]], rule: str) -> Model:
    """The model with each group as one element, named by its key, which is the name of one of its pieces.

    Relationships follow the pieces, and those left with one member go.
    """
    if not groups:
        return model
    merged = {name: _whole(name, pieces) for name, pieces in groups.items()}
    absorbed = {piece.name: name for name, pieces in groups.items() for piece in pieces if piece.name != name}
    elements = [merged.get(element.name, element) for element in model.elements if element.name not in absorbed]
    moves = [Move(rule, "element", merged[name].sources, name) for name in sorted(merged)]

    relationships = []
    dropped: list[str] = []
    for relationship in model.relationships:
        name, kind, members, natures, positions, sources = relationship
        if len(members) == 2:
            first, second = members
            renamed = (absorbed.get(first, first), absorbed.get(second, second))
            if renamed[0] == renamed[1]:
                dropped += sources
            elif renamed == members:
                relationships.append(relationship)
            else:
                relationships.append(Relationship(name, kind, renamed, natures, positions, sources))
        elif len((connection := _rejoined(relationship, absorbed)).members) > 1:
            relationships.append(connection)
        else:
            dropped += sources
    if dropped:
        moves.append(Move(rule, "relationship", tuple(sorted(dropped)), None))
    return replace(model, elements=tuple(elements), relationships=tuple(relationships), moves=(*model.moves, *moves))


def _whole(name: str, pieces: Sequence[Element]) -> Element:
    """Volumes add and weight the averages. If a piece has no volume, nor has the whole, and averages are plain."""
    volumes = [piece.volume for piece in pieces if piece.volume is not None]
    volume = fsum(volumes) if len(volumes) == len(pieces) else None
    weights = [1.0] * len(pieces) if volume is None else volumes

    first = pieces[0]
    properties = first.properties
    stated = [piece.properties for piece in pieces]
    if stated.count(properties) < len(pieces):
        density, strength, modulus, expansion = (mean(values, weights) for values in zip(*stated, strict=True))
        properties = (density, strength, modulus, expansion)
    axes = [piece.length_axis for piece in pieces]
    axis = first.length_axis if axes.count(first.length_axis) == len(pieces) else main_direction(axes, weights)
    sources = tuple(sorted([source for piece in pieces for source in piece.sources]))
    return Element(name, first.context, sources, first.geometry, first.material, volume, properties, axis)


def _rejoined(connection: Relationship, absorbed: Mapping[str, str]) -> Relationship:
    """A connection in which pieces of one element are one member, with the alphabetically first of their natures."""
    if absorbed.keys().isdisjoint(connection.members):
        return connection
    ends: dict[str, list[tuple[str, Point | None]]] = {}
    for member, nature, position in zip(connection.members, connection.natures, connection.positions, strict=True):
        ends.setdefault(absorbed.get(member, member), []).append((nature, position))
    return connection._replace(
        members=tuple(ends),
        natures=tuple(min(nature for nature, _ in pieces) for pieces in ends.values()),
        positions=tuple(centre(position for _, position in pieces) for pieces in ends.values()),
    )
