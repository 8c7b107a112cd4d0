"""Warren truss footbridges, after the graph-kernel paper's two."""

from random import Random
from typing import Any

from ienet.generators.draft import BEARING, WELDED, Draft, Frame, spread
from ienet.generators.materials import CONCRETE_B, STEEL
from ienet.generators.sections import box, circle, plate

DECK_LEVEL = 5.5


def truss_bridge(rng: Random, panels: int, piles: int, span: float | None = None) -> dict[str, Any]:
    """One span with continuous chords, on pad foundations or, at each end, on `piles` piles."""
    draft = Draft()
    span = span or round(panels * rng.uniform(2.8, 3.1), 1)
    width, height = round(rng.uniform(2.8, 3.2), 2), round(rng.uniform(2.8, 3.1), 2)
    size = round(0.25 * (span / 36) ** 0.5 * rng.uniform(0.95, 1.05), 2)
    chord, web = box(size, size, size / 20), box(0.6 * size, 0.6 * size, size / 32)
    low, high, sides = DECK_LEVEL, DECK_LEVEL + height, {"left": -width / 2, "right": width / 2}
    # Nodes alternate between the bottom chord and the top one.
    nodes = [(node * span / panels / 2, high if node % 2 else low) for node in range(2 * panels + 1)]
    frame = Frame(draft)

    deck = draft.block("deck", "plate", plate(0.012, width - size), STEEL, (span / 2, low + 0.3 * size, 0), span)
    bottom_chords = {}
    for side, z in sides.items():
        bottom = draft.bar(f"bottom-chord-{side}", "beam", chord, STEEL, (0, low, z), (span, low, z))
        top = draft.bar(f"top-chord-{side}", "beam", chord, STEEL, (*nodes[1], z), (*nodes[-2], z))
        bottom_chords[z] = bottom
        draft.join((span / 2, low, z), deck, bottom, nature=WELDED)
        for node, point in enumerate(nodes):
            frame.meet((*point, z), top if node % 2 else bottom)
        diagonals = [
            frame.bar(f"diagonal-{side}-{node}", "beam", web, STEEL, (*nodes[node - 1], z), (*nodes[node], z))
            for node in range(1, len(nodes))
        ]
        inset = nodes[1][0] * 0.4
        ends = (inset, low + 0.4 * height, z), (span - inset, low + 0.4 * height, z)
        rail = draft.bar(f"handrail-{side}", "beam", circle(0.025), STEEL, *ends)
        for fixing, diagonal in zip(ends, (diagonals[0], diagonals[-1]), strict=True):
            draft.join(fixing, rail, diagonal, nature=WELDED)

    for node, point in enumerate(nodes):
        name = f"{'top-strut' if node % 2 else 'cross-beam'}-{node // 2 + 1}"
        frame.bar(name, "beam", web, STEEL, (*point, -width / 2), (*point, width / 2))
        if node % 2 == 0:
            draft.join((*point, 0), name, deck, nature=WELDED)
        elif node > 1:
            z = width / 2 if node % 4 == 1 else -width / 2
            frame.bar(f"wind-brace-{node // 2}", "beam", web, STEEL, (*nodes[node - 2], -z), (*point, z))
    frame.join_all(WELDED)

    seat = low - size / 2
    for end, x, outward in (("west", 0.0, -1), ("east", span, 1)):
        cap = _abutment(draft, end, x, outward, seat, width + 1.2, piles)
        for z, bottom in bottom_chords.items():
            draft.join((x, seat, z), bottom, cap, nature=BEARING)
    return draft.model()


def _abutment(draft: Draft, end: str, x: float, outward: int, seat: float, width: float, piles: int) -> str:
    head, back = seat - 0.5, x + outward * 0.65
    foundation = draft.footing(f"foundation-{end}", box(0.8, width), (x, 0, 0), 3.0, piles=piles)
    cap = draft.block(f"cap-beam-{end}", "beam", box(0.5, width), CONCRETE_B, (x, head, 0), 0.9)
    for place, z in enumerate(spread(2 if piles else 4, width), 1):
        column = draft.bar(f"column-{end}-{place}", "column", circle(0.25), CONCRETE_B, (x, 0, z), (x, head, z))
        draft.join((x, 0, z), foundation, column)
        draft.join((x, head, z), column, cap)
    wall = draft.block(f"wall-{end}", "wall", box(seat, width), CONCRETE_B, (back, 0, 0), 0.4)
    draft.join((back, 0, 0), foundation, wall)
    approach = draft.footing(f"approach-{end}", box(0.25, width), (back + outward * 1.3, seat + 0.25, 0), 3.0)
    draft.join((back, seat, 0), wall, approach)
    return cap
