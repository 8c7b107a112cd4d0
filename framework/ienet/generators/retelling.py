"""The same structure as another author might divide it (Brennan et al., the canonical-form paper, section 2)."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from math import dist
from random import Random

import orjson

from ienet.generators.pieces import Json, Stock, fused
from ienet.generators.placement import position
from ienet.model.model import Point

CHANCE_SPANS_DIVIDED = 0.9
"""For a type of element that is joined along its length, such as a deck."""
CHANCE_OTHERS_DIVIDED = 0.2
CHANCE_GROUNDS_SHARED = 0.15
MOST_PIECES_A_SPAN = 3
MOST_SPANS = 16
MOST_DIVIDED = 24
"""An author adds detail in a few places, so that a large model stays about its size."""
END_ZONE = 0.02
"""A joint within this fraction of an element's end is at that end."""
STATION_DIGITS = 3
NAME_ROOM = 56
"""How much of a name is kept before a number, since names have at most 64 characters."""


@dataclass(slots=True)
class _Attachment:
    """Where a relationship meets an element."""

    relationship: int
    end: int
    station: float | None = None
    """The fraction of the element's length, once known."""


def redivide(model: Json, rng: Random) -> Json:
    """The ``irreducibleElement`` model with its members divided afresh and its grounds shared or not.

    The result shares unchanged parts with the model given, which is left as it was.
    """
    telling = _Telling(model, rng)
    telling.divide(telling.fuse())
    telling.reground()
    return model | {"elements": list(telling.elements.values())} | telling.written_relationships()


class _Telling:
    def __init__(self, model: Json, rng: Random) -> None:
        self.rng = rng
        self.elements: dict[str, Json] = {element["name"]: element for element in model["elements"]}
        self.relationships: dict[int, Json] = {}
        self.attachments: defaultdict[str, list[_Attachment]] = defaultdict(list)
        self.numbers = count()
        self.taken = set(self.elements)
        for relationship in model.get("relationships", ()):
            self.add(relationship | {"elements": list(relationship["elements"])})

    def written_relationships(self) -> Json:
        return {"relationships": list(self.relationships.values())} if self.relationships else {}

    def add(self, relationship: Json) -> int:
        number = next(self.numbers)
        self.relationships[number] = relationship
        self.taken.add(relationship["name"])
        for index, end in enumerate(relationship["elements"]):
            self.attachments[end["name"]].append(_Attachment(number, index))
        return number

    def attach(self, number: int, end: int, name: str) -> None:
        ends = self.relationships[number]["elements"]
        ends[end] = ends[end] | {"name": name}

    def attached(self, name: str) -> list[_Attachment]:
        return [found for found in self.attachments[name] if found.relationship in self.relationships]

    def fresh(self, stem: str) -> str:
        name = next(name for number in count(1) if (name := f"{stem[:NAME_ROOM]}-{number}") not in self.taken)
        self.taken.add(name)
        return name

    def fuse(self) -> list[Stock]:
        """Make one element of each straight, uniform member. Returns the elements that are safe to divide."""
        divisible: list[Stock] = []
        for names, splices in self.members():
            stocks = [stock for name in names if (stock := Stock.of(self.elements[name]))]
            # Where pieces have no volumes their materials count equally, so a new piece would tip the average.
            if any(self.elements[name].get("material") != self.elements[names[0]].get("material") for name in names):
                continue
            whole = None
            if splices and len(stocks) == len(names) and self.is_plain_chain(names, splices):
                whole = fused(names[0], stocks)
            if whole is None:
                divisible += stocks
            else:
                self.replace_chain(names, splices, *whole)
                divisible.append(Stock(whole[0], stocks[0].along))
        return divisible

    def members(self) -> Iterator[tuple[list[str], set[int]]]:
        """Each set of elements held together by perfect relationships, from one end, and those relationships."""
        links: dict[str, list[tuple[str, int]]] = {
            name: [] for name, e in self.elements.items() if e["type"] != "ground"
        }
        for number, relationship in self.relationships.items():
            if relationship["type"] == "perfect":
                for first, second in pairwise(end["name"] for end in relationship["elements"]):
                    links[first].append((second, number))
                    links[second].append((first, number))
        seen: set[str] = set()
        for start in sorted(links, key=lambda name: len(links[name]) > 1):
            if start not in seen:
                seen.add(start)
                names = [start]
                for name in names:
                    reached = [other for other in dict(links[name]) if other not in seen]
                    seen.update(reached)
                    names += reached
                yield names, {number for name in names for _, number in links[name]}

    def is_plain_chain(self, names: list[str], splices: set[int]) -> bool:
        """Whether the pieces are of one type, follow one another, and are joined to each other in no other way."""
        context = self.elements[names[0]].get("contextual")
        joined = {frozenset(end["name"] for end in self.relationships[number]["elements"]) for number in splices}
        others = [
            found.relationship for name in names for found in self.attached(name) if found.relationship not in splices
        ]
        return (
            all(self.elements[name].get("contextual") == context for name in names)
            and joined == set(map(frozenset, pairwise(names)))
            and len(others) == len(set(others))
        )

    def replace_chain(
        self, names: list[str], splices: set[int], whole: Json, covered: list[tuple[float, float]]
    ) -> None:
        for number in splices:
            del self.relationships[number]
        kept: dict[object, _Attachment] = {}
        for name, (start, end) in zip(names, covered, strict=True):
            for found in self.attached(name):
                relationship = self.relationships[found.relationship]
                self.attach(found.relationship, found.end, whole["name"])
                if relationship["type"] == "boundary" and (start == 0 or end == 1):
                    found.station = float(start > 0)
                if kept.setdefault(_substance(relationship), found) is not found:
                    del self.relationships[found.relationship]
        for name in names[1:]:
            del self.elements[name]
        self.elements[whole["name"]] = whole
        self.attachments[whole["name"]] = list(kept.values())

    def divide(self, stocks: list[Stock]) -> None:
        """Cut up the elements of some contextual types, as an author who cares about those would."""
        by_context: defaultdict[str, list[Stock]] = defaultdict(list)
        for stock in stocks:
            by_context[stock.element.get("contextual", {}).get("type", "")].append(stock)
        pieces: dict[str, list[Json]] = {}
        for alike in by_context.values():
            busiest = max(alike, key=lambda stock: len(self.attachments[stock.element["name"]]))
            has_spans = len(self.attachments[busiest.element["name"]]) > 2
            if self.rng.random() < (CHANCE_SPANS_DIVIDED if has_spans else CHANCE_OTHERS_DIVIDED):
                for stock in self.rng.sample(alike, min(len(alike), max(1, MOST_DIVIDED // len(by_context)))):
                    pieces[stock.element["name"]] = self.cut(stock)
        retold = (piece for name, element in self.elements.items() for piece in pieces.get(name, [element]))
        self.elements = {element["name"]: element for element in retold}

    def cut(self, stock: Stock) -> list[Json]:
        """Cut an element where it is joined, and each span into up to three. A joint at a cut takes either or both."""
        rng, name = self.rng, stock.element["name"]
        stations = self.stations(stock)
        inner = sorted({station for _, station in stations if 0 < station < 1})
        if len(inner) >= MOST_SPANS:
            inner = sorted(rng.sample(inner, MOST_SPANS - 1))
        cuts = [0.0]
        for start, end in pairwise([0.0, *inner, 1.0]):
            parts = rng.randint(1, MOST_PIECES_A_SPAN)
            cuts += [start + (end - start) * (part + rng.uniform(-0.25, 0.25)) / parts for part in range(1, parts)]
            cuts.append(end)
        if len(cuts) == 2:
            return [stock.element]
        names = [self.fresh(name) for _ in cuts[1:]]
        for found, station in stations:
            sides = sorted(
                {names[max(bisect_left(cuts, station) - 1, 0)], names[min(bisect_right(cuts, station), len(names)) - 1]}
            )
            rng.shuffle(sides)
            self.attach(found.relationship, found.end, sides[0])
            relationship = self.relationships[found.relationship]
            if len(sides) == 2 and relationship["type"] == "joint" and rng.random() < 1 / 3:
                ends = list(relationship["elements"])
                ends[found.end] = ends[found.end] | {"name": sides[1]}
                self.add(relationship | {"name": self.fresh(relationship["name"]), "elements": ends})
        for first, second in pairwise(names):
            self.add(
                {
                    "name": self.fresh(f"{first}-splice"),
                    "type": "perfect",
                    "elements": [{"name": first}, {"name": second}],
                }
            )
        return [stock.piece(piece, start, end) for piece, (start, end) in zip(names, pairwise(cuts), strict=True)]

    def stations(self, stock: Stock) -> list[tuple[_Attachment, float]]:
        """How far along the element each relationship is. Those with no coordinates are spread along it."""
        line = stock.ends()
        placed: list[tuple[_Attachment, float]] = []
        loose: list[_Attachment] = []
        for found in self.attached(stock.element["name"]):
            relationship = self.relationships[found.relationship]
            point = position(relationship["elements"][found.end]) or position(relationship)
            station = _station(point, *line) if point and line else found.station
            if station is None:
                loose.append(found)
            else:
                placed.append((found, station))
        # The ends are taken first by what usually ends a member.
        loose.sort(key=lambda found: self.relationships[found.relationship]["type"] not in ("perfect", "boundary"))
        free_ends = sorted({0.0, 1.0}.difference(station for _, station in placed))
        placed += zip(loose, free_ends, strict=False)
        between = loose[len(free_ends) :]
        return placed + [
            (found, round(place / (len(between) + 1), STATION_DIGITS)) for place, found in enumerate(between, 1)
        ]

    def reground(self) -> None:
        """Give each boundary a ground of its own, or share as few grounds as will do."""
        is_shared = self.rng.random() < CHANCE_GROUNDS_SHARED
        shared: list[str] = []
        supports: defaultdict[str, int] = defaultdict(int)
        used: set[str] = set()
        grounds = {name: element for name, element in self.elements.items() if element["type"] == "ground"}
        for number, relationship in self.relationships.items():
            if relationship["type"] != "boundary":
                continue
            names = [end["name"] for end in relationship["elements"]]
            side = int(names[1] in grounds)
            ground, rank = names[side], supports[names[1 - side]]
            supports[names[1 - side]] += 1
            if is_shared and rank < len(shared):
                name = shared[rank]
                if ground not in used:
                    self.elements.pop(ground, None)
            else:
                name = self.fresh(ground) if ground in used else ground
                self.elements[name] = grounds[ground] | {"name": name}
                used.add(name)
                shared.append(name)
            self.attach(number, side, name)


def _substance(relationship: Json) -> object:
    """Equal for two joints that say the same thing, as when one was written for both sides of a cut."""
    if relationship["type"] != "joint":
        return relationship["name"]
    ends = sorted(relationship["elements"], key=lambda end: end["name"])
    return orjson.dumps([relationship.get("nature"), ends], option=orjson.OPT_SORT_KEYS)


def _station(point: Point, start: Point, end: Point) -> float:
    length = dist(start, end)
    along = sum((p - a) * (b - a) for p, a, b in zip(point, start, end, strict=True)) / length**2 if length else 0.0
    return 0.0 if along < END_ZONE else 1.0 if along > 1 - END_ZONE else round(along, STATION_DIGITS)
