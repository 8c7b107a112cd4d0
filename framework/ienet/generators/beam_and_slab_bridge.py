"""Concrete beam-and-slab bridges with integral abutments, after the graph-kernel paper's two."""

from itertools import pairwise
from random import Random
from typing import Any

from ienet.generators.draft import BEARING, Draft, spread
from ienet.generators.materials import CONCRETE_A, CONCRETE_B
from ienet.generators.sections import box, circle, u_beam

COLUMNS = 4
CAP_DEPTH = 1.2
SLAB_DEPTH = 0.22


def beam_and_slab_bridge(rng: Random, spans: int, girders: int, seats: int) -> dict[str, Any]:
    """Precast girders under a slab. Of the two abutments, `seats` are bank seats and the rest stand on columns."""
    draft = Draft()
    span, width = round(rng.uniform(24, 28), 1), round(girders * rng.uniform(2.9, 3.3), 1)
    soffit, depth = round(rng.uniform(6.5, 7.5), 1), round(span / 19, 2)
    length, top = spans * span, soffit + depth
    lines = spread(girders, width)
    radius = round(rng.uniform(0.4, 0.5), 2)

    deck = draft.block("deck", "slab", box(SLAB_DEPTH, width), CONCRETE_B, (length / 2, top, 0), length)
    for side, z in (("left", 0.25 - width / 2), ("right", width / 2 - 0.25)):
        base = (length / 2, top + SLAB_DEPTH, z)
        draft.join(base, deck, draft.block(f"parapet-{side}", "beam", box(0.6, 0.5), CONCRETE_A, base, length))

    supports = []
    for number in range(spans + 1):
        x = number * span
        is_seat = number in (spans, 0)[:seats]
        bearer = (
            _bank_seat(draft, number, x, soffit, width) if is_seat else _pier(draft, number, x, soffit, width, radius)
        )
        diaphragm = draft.block(f"diaphragm-{number}", "beam", box(depth, width), CONCRETE_A, (x, soffit, 0), 1.0)
        draft.join((x, soffit, 0), bearer, diaphragm)
        draft.join((x, top, 0), diaphragm, deck)
        if number in (0, spans):
            draft.support((x, soffit + depth / 2, 0), diaphragm)
        supports.append((x, bearer, diaphragm))

    for number, (near, far) in enumerate(pairwise(supports), 1):
        for line, z in enumerate(lines, 1):
            middle = (near[0] + far[0]) / 2
            name = f"girder-{number}-{line}"
            girder = draft.block(name, "beam", u_beam(depth), CONCRETE_A, (middle, soffit, z), span - 1.0)
            draft.join((middle, top, z), girder, deck)
            for (x, bearer, diaphragm), inward in ((near, 0.5), (far, -0.5)):
                draft.join((x + inward, soffit + depth / 2, z), girder, diaphragm)
                draft.join((x + inward, soffit, z), girder, bearer, nature=BEARING)
    return draft.model()


def _pier(draft: Draft, number: int, x: float, soffit: float, width: float, radius: float) -> str:
    head = soffit - CAP_DEPTH
    foundation = draft.footing(f"foundation-{number}", box(1.3, width), (x, 0, 0), 5.0)
    cap = draft.block(f"cap-beam-{number}", "beam", box(CAP_DEPTH, width), CONCRETE_A, (x, head, 0), 1.8)
    for place, z in enumerate(spread(COLUMNS, width), 1):
        column = draft.bar(f"column-{number}-{place}", "column", circle(radius), CONCRETE_B, (x, 0, z), (x, head, z))
        draft.join((x, 0, z), foundation, column)
        draft.join((x, head, z), column, cap)
    return cap


def _bank_seat(draft: Draft, number: int, x: float, soffit: float, width: float) -> str:
    base = (x, soffit - 1.8, 0)
    foundation = draft.footing(f"foundation-{number}", box(1.0, width), base, 4.0)
    wall = draft.block(f"bank-seat-{number}", "wall", box(1.8, width), CONCRETE_B, base, 1.6)
    draft.join(base, foundation, wall)
    return wall
