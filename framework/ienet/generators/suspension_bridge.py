"""Suspension bridges, after the graph-kernel paper's."""

from itertools import pairwise
from random import Random
from typing import Any

from ienet.generators.draft import BEARING, PINNED, Draft
from ienet.generators.materials import CONCRETE_A, CONCRETE_B, STEEL
from ienet.generators.sections import box, circle
from ienet.model.model import Point

MAIN_CABLE_PIECES = 9
"""Between the towers. Each side span takes one more."""
PORTALS = 4
FULL_LENGTH = 2220.0
FULL_HANGERS = 214


def suspension_bridge(rng: Random, hangers: int) -> dict[str, Any]:
    """Three spans of box girder hung from two main cables, by `hangers` hangers each, over two concrete towers."""
    draft = Draft()
    length = round(FULL_LENGTH * hangers / FULL_HANGERS * rng.uniform(0.97, 1.03))
    scale = (length / FULL_LENGTH) ** 0.5
    west, east = round(length * rng.uniform(0.12, 0.18)), round(length * rng.uniform(0.76, 0.84))
    width, level, depth = round(12 + 16 * scale), round(30 * scale + 4), round(4.5 * scale, 1)
    peak = level + 6 + round((east - west) / 12)
    sides = {"left": -width / 2, "right": width / 2}

    section = box(depth, width, 0.016)
    girders = [
        draft.bar(f"deck-{span}", "beam", section, STEEL, (start, level, 0), (end, level, 0))
        for span, (start, end) in enumerate(pairwise([0, west, east, length]), 1)
    ]
    seat = level - depth / 2
    x: float
    legs = {
        x: _tower(draft, name, x, peak, seat, sides, scale, resting)
        for name, x, resting in (("west", west, girders[:2]), ("east", east, girders[1:]))
    }
    anchorages = {}
    for name, x, outward, girder in (("west", 0, -1, girders[0]), ("east", length, 1, girders[2])):
        pier = draft.bar(f"pier-{name}", "column", box(4 * scale, width / 2), CONCRETE_B, (x, 0, 0), (x, seat, 0))
        draft.join((x, seat, 0), pier, girder, nature=BEARING)
        draft.support((x, 0, 0), pier)
        base = (x + outward * 36 * scale, 0, 0)
        block = draft.block(f"anchorage-{name}", "block", box(level + 4, width + 10), CONCRETE_B, base, 65 * scale)
        draft.support(base, block)
        anchorages[base[0]] = block

    shares = [piece / MAIN_CABLE_PIECES for piece in range(MAIN_CABLE_PIECES + 1)]
    sag = [(west + (east - west) * share, peak - 4 * (peak - level - 6) * share * (1 - share)) for share in shares]
    curve = [(min(anchorages), level + 3.0), *sag, (max(anchorages), level + 3.0)]
    for side, z in sides.items():
        points: list[Point] = [(*point, z) for point in curve]
        cable = draft.curve(f"main-cable-{side}", "cable", circle(0.34 * scale), STEEL, points)
        for x, holder in [*anchorages.items(), *((x, tower[side]) for x, tower in legs.items())]:
            piece, point = cable.at(x)
            draft.join(point, piece, holder)
        for place in range(1, hangers + 1):
            x = length * place / (hangers + 1)
            piece, head = cable.at(x)
            hanger = draft.bar(f"hanger-{side}-{place}", "cable", circle(0.031), STEEL, (x, level, z), head)
            draft.join(head, piece, hanger, nature=PINNED)
            draft.join((x, level, z), hanger, girders[(x > west) + (x > east)], nature=PINNED)
    return draft.model()


def _tower(
    draft: Draft,
    name: str,
    x: float,
    peak: float,
    seat: float,
    sides: dict[str, float],
    scale: float,
    resting: list[str],
) -> dict[str, str]:
    """Two legs tied by portal beams, the lowest of which carries the girders. Returns the legs."""
    foundation = draft.footing(f"foundation-{name}", box(11 * scale, 3 * sides["right"]), (x, 0, 0), 16 * scale)
    legs = {}
    for side, z in sides.items():
        section = box(5.5 * scale, 5 * scale, 0.8 * scale)
        legs[side] = draft.bar(f"leg-{name}-{side}", "column", section, CONCRETE_B, (x, 0, z), (x, peak, z))
        draft.join((x, 0, z), foundation, legs[side])
    depth = 7 * scale
    for place in range(PORTALS):
        y = seat - depth / 2 + (peak - seat) * place / (PORTALS - 1)
        ends = [(x, y, z) for z in sides.values()]
        portal = draft.bar(f"portal-{name}-{place + 1}", "beam", box(depth, 4 * scale, 0.6 * scale), CONCRETE_A, *ends)
        for end, leg in zip(ends, legs.values(), strict=True):
            draft.join(end, portal, leg)
        for girder in () if place else resting:
            draft.join((x, seat, 0), portal, girder, nature=BEARING)
    return legs
