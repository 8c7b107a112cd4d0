"""The rule that columns in one line across a deck are one pier."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ienet.plugin import Element, Model, Move, Point, Relationship, Rule
from ienet_canonical.averages import centre, main_direction
from ienet_canonical.grouping import joined_up
from ienet_canonical.lines import lines_across
from ienet_canonical.names import unused_names

# The limits on any model that ienet reads. A pier's edges grow with the square of its columns.
MOST_MEMBERS = 500
MOST_EDGES = 500_000

_SOME_STATIC_NATURE = "static > other"
_ROUGHLY_ALONG = math.cos(math.radians(30))


class Seat(NamedTuple):
    """How one relationship joins one column to a deck."""

    relationship: Relationship
    nature: str
    position: Point | None


Seats = Mapping[str, Sequence[Seat]]
"""For each column under one deck, all that joins it to that deck."""


class Piers(Rule):
    """Two or more columns whose joints to one deck lie on one line across it become, with that deck, one connection.

    Without this, two piers of three columns and six piers of one would be the same graph. The schema allows only static
    natures in a connection, so a bearing or hinge stays as a joint beside it.
    """

    name = "piers"
    needs_description = True

    def apply(self, model: Model) -> Model:
        """Connect each pier's columns. The rule is undecided where joints or a deck's direction are not described."""
        piers: list[tuple[str, Seats, Mapping[str, Point | None]]] = []
        undecided = model.undecided
        for deck, seats in _decks_on_columns(model):
            places = {column: _place(own) for column, own in seats.items()}
            placed = {column: place for column, place in places.items() if place is not None}
            axis = deck.length_axis or _evident_axis(deck, list(placed.values()), model.relationships)
            lines: list[list[str]] = []
            if axis is not None and len(placed) > 1:
                names = list(placed)
                found = lines_across(list(placed.values()), axis)
                lines = [[names[index] for index in line] for line in found if len(line) > 1]
            if axis is None or len(placed) < len(seats):
                unsure = seats if axis is None else seats.keys() - placed.keys()
                if not all(any(len(seat.relationship.members) > 2 for seat in seats[column]) for column in unsure):
                    undecided = undecided | {self.name}
            piers += [(deck.name, {name: seats[name] for name in pier}, places) for pier in _with_written(lines, seats)]
        if undecided != model.undecided:
            model = replace(model, undecided=undecided)
        return self._connect(model, piers) if piers else model

    def _connect(self, model: Model, piers: list[tuple[str, Seats, Mapping[str, Point | None]]]) -> Model:
        names = unused_names("pier", {relationship.name for relationship in model.relationships})
        connections = []
        replaced: set[str] = set()
        for deck, seats, places in sorted(piers, key=lambda pier: (pier[0], min(pier[1]))):
            natures = {column: _static_nature(own) for column, own in seats.items()}
            absorbed = {
                seat.relationship.name: seat.relationship
                for column, own in seats.items()
                for seat in own
                if seat.nature == natures[column] or seat.relationship.type == "connection"
            }
            if [len(relationship.members) for relationship in absorbed.values()] == [len(seats) + 1]:
                continue
            replaced.update(absorbed)
            every = {*natures.values(), *(each.natures[each.members.index(deck)] for each in absorbed.values())}
            positions = [places[column] for column in seats]
            joined = {seat.relationship.name: seat.relationship.sources for own in seats.values() for seat in own}
            connections.append(
                Relationship(
                    name=next(names),
                    type="connection",
                    members=(deck, *seats),
                    natures=(every.pop() if len(every) == 1 else _SOME_STATIC_NATURE, *natures.values()),
                    positions=(None if None in positions else centre(positions), *positions),
                    sources=tuple(sorted({source for sources in joined.values() for source in sources})),
                )
            )
        if not connections:
            return model
        kept = [relationship for relationship in model.relationships if relationship.name not in replaced]
        sizes = [len(relationship.members) for relationship in (*kept, *connections)]
        if max(sizes) > MOST_MEMBERS or sum([size * (size - 1) for size in sizes]) > 2 * MOST_EDGES:
            return model if self.name in model.undecided else replace(model, undecided=model.undecided | {self.name})
        moves = [Move(self.name, "relationship", connection.sources, connection.name) for connection in connections]
        return replace(model, relationships=(*kept, *connections), moves=(*model.moves, *moves))


def _decks_on_columns(model: Model) -> Iterator[tuple[Element, Seats]]:
    """Each deck with several columns, joined to it by joints or by connections that hold nothing else."""
    columns = {element.name for element in model.elements if element.context == "column"}
    if len(columns) < 2:
        return
    decks = {element.name: element for element in model.elements if element.context == "deck"}
    seats: defaultdict[str, defaultdict[str, list[Seat]]] = defaultdict(lambda: defaultdict(list))
    for relationship in model.relationships:
        _, kind, members, natures, positions, _ = relationship
        if kind == "joint":
            top = members[0] in columns
            if members[top] in decks and members[not top] in columns:
                seat = Seat(relationship, natures[0], positions[not top] or positions[top])
                seats[members[top]][members[not top]].append(seat)
        elif kind == "connection":
            others = [index for index, member in enumerate(members) if member not in columns]
            if len(others) == 1 and (deck := members[others[0]]) in decks:
                for member, nature, position in zip(members, natures, positions, strict=True):
                    if member != deck:
                        seats[deck][member].append(Seat(relationship, nature, position or positions[others[0]]))
    for deck, own in seats.items():
        if len(own) > 1:
            yield decks[deck], own


def _place(seats: Sequence[Seat]) -> Point | None:
    """Where a column meets the deck. A connection has the last word, so that reducing again finds the same lines."""
    if len(seats) == 1:
        return seats[0].position
    connected = centre(seat.position for seat in seats if seat.relationship.type == "connection")
    return connected or centre(seat.position for seat in seats)


def _static_nature(seats: Sequence[Seat]) -> str:
    return min([seat.nature for seat in seats if seat.nature.startswith("static")], default=_SOME_STATIC_NATURE)


def _evident_axis(deck: Element, places: list[Point], relationships: Sequence[Relationship]) -> Point | None:
    """The direction in which a deck's supports spread, if its ends or the custom of length along x bear that out."""
    if len(places) < 2:
        return None
    ends = {
        position
        for relationship in relationships
        if relationship.type == "boundary"
        and deck.name in relationship.members
        and (position := relationship.positions[0])
    }
    supports = {*places, *ends}
    middle = centre(supports) or places[0]
    spokes = [(x - middle[0], y - middle[1], z - middle[2]) for x, y, z in supports]
    axis = main_direction(spokes, [1.0] * len(spokes))
    return axis if axis is not None and (len(ends) > 1 or abs(axis[0]) > _ROUGHLY_ALONG) else None


def _with_written(lines: list[list[str]], seats: Seats) -> list[list[str]]:
    """The piers: lines and connections that the model already has, taken together where they share a column."""
    written: defaultdict[str, list[str]] = defaultdict(list)
    for column, own in seats.items():
        for seat in own:
            if len(seat.relationship.members) > 2:
                written[seat.relationship.name].append(column)
    return [sorted(pier) for pier in joined_up([*lines, *written.values()])]
