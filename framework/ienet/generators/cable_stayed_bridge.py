"""Cable-stayed footbridges, after the graph-kernel paper's."""

from random import Random
from typing import Any

from ienet.generators.draft import BEARING, BOLTED, PINNED, WELDED, Draft, Frame
from ienet.generators.materials import CONCRETE_B, STEEL
from ienet.generators.sections import box, circle
from ienet.model.model import Point

DECK_LEVEL = 6.0
BAYS_FOR_A_STAY = 4


def cable_stayed_bridge(rng: Random, stays: int) -> dict[str, Any]:
    """A braced deck hung from two pylons at one end, each with a fan of `stays` stays and one back stay."""
    draft = Draft()
    bays, bay = BAYS_FOR_A_STAY * stays, round(rng.uniform(1.9, 2.2), 2)
    span, width, level = bays * bay, round(rng.uniform(3.0, 3.6), 1), DECK_LEVEL
    peak = level + round(span * rng.uniform(0.38, 0.45), 1)
    girder_section, light = box(0.5, 0.3, 0.016), box(0.15, 0.15, 0.008)
    frame = Frame(draft)

    deck = draft.block("deck", "slab", box(0.12, width - 0.3), CONCRETE_B, (span / 2, level + 0.075, 0), span)
    foundation = draft.footing("pylon-foundation", box(1.5, width + 4), (0, 0, 0), 6.0)
    seat = level - 0.25
    near = draft.block("wall-west", "wall", box(seat, width), CONCRETE_B, (0, 0, 0), 0.8)
    far = draft.block("wall-east", "wall", box(seat, width + 1), CONCRETE_B, (span, 0, 0), 0.8)
    draft.join((0, 0, 0), foundation, near)
    draft.support((span, 0, 0), far)

    for side, z in (("left", -width / 2), ("right", width / 2)):
        girder = draft.bar(f"girder-{side}", "beam", girder_section, STEEL, (0, level, z), (span, level, z))
        draft.join((0, seat, z), girder, near, nature=PINNED)
        draft.join((span, seat, z), girder, far, nature=BEARING)
        for place in range(bays + 1):
            frame.meet((place * bay, level, z), girder)
        foot, head = (0, 0, 1.5 * z), (0, peak, 1.5 * z)
        pylon = draft.bar(f"pylon-{side}", "column", circle(0.45, 0.025), STEEL, foot, head)
        draft.join(foot, foundation, pylon, nature=BOLTED)
        frame.meet(head, pylon)
        for place in range(1, stays + 1):
            low, high = (span * place / (stays + 1), level, z), (0, peak - 0.5 * (stays + 1 - place), 1.5 * z)
            _stay(draft, f"stay-{side}-{place}", 0.02, (pylon, high), (girder, low))
        anchor = (-0.35 * span, 1.0, 1.5 * z)
        block = draft.block(f"anchor-{side}", "block", box(2.5, 2.5), CONCRETE_B, (anchor[0], -1.5, anchor[2]), 4.0)
        draft.support((anchor[0], -1.5, anchor[2]), block)
        _stay(draft, f"back-stay-{side}", 0.045, (pylon, (0, peak - 0.3, 1.5 * z)), (block, anchor))

    edge = width / 2
    frame.bar("pylon-strut", "beam", circle(0.25, 0.016), STEEL, (0, peak, 1.5 * -edge), (0, peak, 1.5 * edge))
    for place in range(bays + 1):
        x = place * bay
        beam = frame.bar(f"cross-beam-{place + 1}", "beam", light, STEEL, (x, level, -edge), (x, level, edge))
        draft.join((x, level, 0), beam, deck)
        if place:
            z = edge if place % 2 else -edge
            frame.bar(f"brace-{place}", "beam", light, STEEL, ((place - 1) * bay, level, -z), (x, level, z))
    frame.join_all(WELDED)
    return draft.model()


def _stay(draft: Draft, name: str, radius: float, *ends: tuple[str, Point]) -> None:
    draft.bar(name, "cable", circle(radius), STEEL, ends[0][1], ends[1][1])
    for holder, point in ends:
        draft.join(point, holder, name, nature=PINNED)
