"""Steel tied-arch bridges, after the graph-kernel paper's."""

from random import Random
from typing import Any

from ienet.generators.draft import BEARING, BOLTED, PINNED, WELDED, Draft
from ienet.generators.materials import COMPOSITE, CONCRETE_A, CONCRETE_B, STEEL
from ienet.generators.sections import box, circle, i_beam, plate

DECK_LEVEL = 8.0
ARCH_PIECES = 6
SPAN_FOR_A_HANGER = 103 / 23


def arch_bridge(rng: Random, hangers: int, span: float | None = None) -> dict[str, Any]:
    """Two braced arches of straight pieces, each holding a tie girder by upright hangers."""
    draft = Draft()
    span = span or round((hangers + 1) * SPAN_FOR_A_HANGER * rng.uniform(0.95, 1.05), 1)
    width, rise = round(rng.uniform(13, 16), 1), span * rng.uniform(0.17, 0.2)
    depth, level = round(0.4 + span / 100, 2), DECK_LEVEL
    shares = [piece / ARCH_PIECES for piece in range(ARCH_PIECES + 1)]
    curve = [(span * share, level + 4 * rise * share * (1 - share)) for share in shares]
    stations = [span * place / (hangers + 1) for place in range(1, hangers + 1)]

    ties, arches = {}, []
    for side, z in (("left", -width / 2), ("right", width / 2)):
        tie = ties[z] = draft.bar(f"tie-{side}", "beam", i_beam(depth, 0.7), STEEL, (0, level, z), (span, level, z))
        arch = draft.curve(
            f"arch-{side}", "beam", box(0.8 * depth, 0.9, 0.035), STEEL, [(*point, z) for point in curve]
        )
        arches.append(arch)
        for x in (0, span):
            draft.join((x, level, z), arch.at(x)[0], tie, nature=WELDED)
        for place, x in enumerate(stations, 1):
            piece, head = arch.at(x)
            hanger = draft.bar(f"hanger-{side}-{place}", "cable", circle(0.04), STEEL, (x, level, z), head)
            draft.join(head, piece, hanger, nature=PINNED)
            draft.join((x, level, z), hanger, tie, nature=PINNED)
    for place in range(1, ARCH_PIECES):
        ends = [arch.at(span * (0.2 + 0.15 * (place - 1))) for arch in arches]
        brace = draft.bar(f"arch-brace-{place}", "beam", box(0.6, 0.6, 0.016), STEEL, ends[0][1], ends[1][1])
        for piece, point in ends:
            draft.join(point, piece, brace, nature=WELDED)

    top = level + 0.4 * depth
    formwork = draft.block("formwork", "plate", plate(0.03, width - 1), COMPOSITE, (span / 2, top, 0), span)
    deck = draft.block("deck", "slab", box(0.25, width - 1), CONCRETE_A, (span / 2, top + 0.03, 0), span)
    draft.join((span / 2, top + 0.03, 0), formwork, deck)
    cross_beams = hangers // 2 + 2
    for place in range(cross_beams):
        x = span * place / (cross_beams - 1)
        sides = (x, level, -width / 2), (x, level, width / 2)
        beam = draft.bar(f"cross-beam-{place + 1}", "beam", i_beam(0.8 * depth, 0.45), STEEL, *sides)
        draft.join((x, top, 0), beam, deck)
        for z, tie in ties.items():
            draft.join((x, level, z), beam, tie, nature=BOLTED)

    seat = level - depth / 2
    for end, x in (("west", 0.0), ("east", span)):
        foundation = draft.footing(f"foundation-{end}", box(1.5, width + 2), (x, 0, 0), 7.0)
        column = draft.bar(f"pier-{end}", "column", box(2.0, width / 2), CONCRETE_B, (x, 0, 0), (x, seat - 2.5, 0))
        wall = draft.block(f"wall-{end}", "wall", box(2.5, width + 1), CONCRETE_B, (x, seat - 2.5, 0), 2.0)
        draft.join((x, 0, 0), foundation, column)
        draft.join((x, seat - 2.5, 0), column, wall)
        for z, tie in ties.items():
            draft.join((x, seat, z), tie, wall, nature=BEARING)
    return draft.model()
