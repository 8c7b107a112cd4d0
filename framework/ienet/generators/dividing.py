"""A model's members divided as another author might, after section 2 of the canonical-form paper."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from math import dist
from random import Random

from ienet.generators.fusing import fuse
from ienet.generators.pieces import Json, Stock, place_of
from ienet.generators.telling import Attachment, Telling
from ienet.model.model import Point

CHANCE_FAVOURED_DIVIDED = 0.9
"""For the types of element that are joined along their length, such as decks, or else for any one type."""
CHANCE_OTHERS_DIVIDED = 0.2
CHANCE_BOTH_SIDES_JOINED = 1 / 3
CHANCE_GROUNDS_SHARED = 0.15
MOST_PIECES_A_SPAN = 3
MOST_SPANS = 16
MOST_DIVIDED = 24
"""An author adds detail in a few places, so that a large model stays about its size."""
END_ZONE = 0.005
"""A joint within this fraction of an element's end is at that end."""
STATION_DIGITS = 3


def redivide(model: Json, rng: Random) -> Json:
    """The ``irreducibleElement`` model with its members divided afresh and its grounds shared or not.

    Each contextual type is either left whole or divided, as by an author who cares about those elements.
    """
    telling = Telling(model)
    by_context: defaultdict[str, list[Stock]] = defaultdict(list)
    for stock in fuse(telling):
        by_context[stock.element["contextual"]["type"]].append(stock)
    pieces: dict[str, list[Json]] = {}
    spanning = [
        context
        for context, alike in by_context.items()
        if any(len(telling.attachments[stock.element["name"]]) > 2 for stock in alike)
    ]
    favoured = spanning or rng.sample(list(by_context), min(1, len(by_context)))
    for context, alike in by_context.items():
        if rng.random() < (CHANCE_FAVOURED_DIVIDED if context in favoured else CHANCE_OTHERS_DIVIDED):
            for stock in rng.sample(alike, min(len(alike), MOST_DIVIDED // len(by_context))):
                pieces[stock.element["name"]] = _divided(telling, stock, rng)
    retold = (piece for name, element in telling.elements.items() for piece in pieces.get(name, [element]))
    telling.elements = {element["name"]: element for element in retold}
    telling.reground(is_shared=rng.random() < CHANCE_GROUNDS_SHARED)
    return telling.model()


def _divided(telling: Telling, stock: Stock, rng: Random) -> list[Json]:
    """Cut an element where it is joined, and each span into up to three. A joint at a cut takes either side or both."""
    stations = _stations(telling, stock)
    cuts = _cuts(sorted({station for _, station in stations if 0 < station < 1}), rng)
    pieces = stock.cut(cuts) if len(cuts) > 2 else None
    if pieces is None:
        return [stock.element]
    names = [telling.fresh(stock.element["name"]) for _ in pieces]
    for found, station in stations:
        sides = names[max(bisect_left(cuts, station) - 1, 0) : bisect_right(cuts, station)]
        found.move_to(rng.choice(sides))
        if len(sides) == 2 and found.relationship["type"] == "joint" and rng.random() < CHANCE_BOTH_SIDES_JOINED:
            found.move_to(sides[0])
            twin = telling.add(found.relationship | {"name": telling.fresh(found.relationship["name"])})
            Attachment(twin, found.end).move_to(sides[1])
    for first, second in pairwise(names):
        ends = [{"name": first}, {"name": second}]
        telling.add({"name": telling.fresh(f"splice-{first}"), "type": "perfect", "elements": ends})
    return [piece | {"name": name} for piece, name in zip(pieces, names, strict=True)]


def _cuts(joined_at: list[float], rng: Random) -> list[float]:
    if len(joined_at) >= MOST_SPANS:
        joined_at = sorted(rng.sample(joined_at, MOST_SPANS - 1))
    cuts = [0.0]
    for start, end in pairwise([0.0, *joined_at, 1.0]):
        parts = rng.randint(1, MOST_PIECES_A_SPAN)
        cuts += [start + (end - start) * (part + rng.uniform(-0.25, 0.25)) / parts for part in range(1, parts)]
        cuts.append(end)
    return cuts


def _stations(telling: Telling, stock: Stock) -> list[tuple[Attachment, float]]:
    """How far along the element each relationship is. Those with no coordinates are spread along it."""
    line = stock.ends()
    placed: list[tuple[Attachment, float]] = []
    loose: list[Attachment] = []
    for found in telling.attached(stock.element["name"]):
        point = place_of(found.relationship["elements"][found.end]) or place_of(found.relationship)
        station = _station(point, *line) if point and line else found.station
        if station is None:
            loose.append(found)
        else:
            placed.append((found, station))
    # The ends are taken first by what usually ends a member.
    loose.sort(key=lambda found: found.relationship["type"] not in ("perfect", "boundary"))
    free_ends = sorted({0.0, 1.0}.difference(station for _, station in placed))
    placed += zip(loose, free_ends, strict=False)
    between = loose[len(free_ends) :]
    return placed + [
        (found, round(place / (len(between) + 1), STATION_DIGITS)) for place, found in enumerate(between, 1)
    ]


def _station(point: Point, start: Point, end: Point) -> float:
    length = dist(start, end)
    along = sum((p - a) * (b - a) for p, a, b in zip(point, start, end, strict=True)) / length**2 if length else 0.0
    return 0.0 if along < END_ZONE else 1.0 if along > 1 - END_ZONE else round(along, STATION_DIGITS)
