"""The rule that a joint is stated once."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from operator import attrgetter

from ienet.plugin import Model, Move, Relationship, Rule
from ienet_canonical.averages import centre


class RepeatedJoints(Rule):
    """Relationships that join the same elements with the same nature become one.

    A connection of two elements with one nature says what a joint says, so it becomes a joint.
    """

    name = "repeated-joints"

    def apply(self, model: Model) -> Model:
        """Keep, of each set of repeats, the one with the alphabetically first name."""
        repeats: dict[Hashable, list[Relationship]] = {}
        has_plain_connection = False
        for relationship in model.relationships:
            members, natures = relationship.members, relationship.natures
            key: Hashable
            if len(members) == 2 and natures[0] == natures[1]:
                first, second = members
                key = (first, second, natures[0]) if first < second else (second, first, natures[0])
                has_plain_connection = has_plain_connection or relationship.type == "connection"
            else:
                key = frozenset(zip(members, natures, strict=True))
            repeats.setdefault(key, []).append(relationship)
        if len(repeats) == len(model.relationships) and not has_plain_connection:
            return model

        relationships, moves = [], []
        for group in repeats.values():
            relationship = group[0]
            if len(group) > 1 or _is_plain_connection(relationship):
                relationship = _as_one(group)
                moves.append(Move(self.name, "relationship", relationship.sources, relationship.name))
            relationships.append(relationship)
        return replace(model, relationships=tuple(relationships), moves=(*model.moves, *sorted(moves)))


def _is_plain_connection(relationship: Relationship) -> bool:
    natures = relationship.natures
    return relationship.type == "connection" and len(natures) == 2 and natures[0] == natures[1]


def _as_one(repeats: Sequence[Relationship]) -> Relationship:
    kept = min(repeats, key=attrgetter("name"))
    positions = kept.positions
    if len({position for repeat in repeats for position in repeat.positions}) > 1:
        placed = [dict(zip(repeat.members, repeat.positions, strict=True)) for repeat in repeats]
        positions = tuple(centre(places[member] for places in placed) for member in kept.members)
    sources = tuple(sorted([source for repeat in repeats for source in repeat.sources]))
    kind = "joint" if _is_plain_connection(kept) else kept.type
    return Relationship(kept.name, kind, kept.members, kept.natures, positions, sources)
