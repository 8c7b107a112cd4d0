"""Slab bridges like those of the canonical-form paper: one deck on piers of columns."""

from itertools import accumulate
from random import Random
from typing import Any

from ienet.generators.dividing import redivide
from ienet.generators.draft import Draft, spread
from ienet.generators.materials import CONCRETE_A, CONCRETE_B, STEEL
from ienet.generators.sections import box


def slab_bridge(rng: Random, piers: int, columns: int) -> dict[str, Any]:
    """A deck of ``piers + 1`` spans, divided as one of many authors might."""
    draft = Draft()
    usual_span = rng.uniform(10, 24)
    *stations, length = accumulate(round(usual_span * rng.uniform(0.8, 1.2), 1) for _ in range(piers + 1))
    width = round(columns * rng.uniform(2.5, 3.5) + rng.uniform(2, 5), 1)
    clearance = round(rng.uniform(4.5, 9), 1)
    slab = box(round(usual_span / 22, 2), width)
    deck = draft.block("deck", "deck", slab, rng.choice([CONCRETE_A, CONCRETE_B]), (length / 2, clearance, 0), length)
    draft.support((0, clearance, 0), deck)
    side = round(rng.uniform(0.6, 1.1), 2)
    material = rng.choice([CONCRETE_A, CONCRETE_B, CONCRETE_B, STEEL])
    section = box(side, side, 0.025 if material is STEEL else None)
    for pier, x in enumerate(stations, 1):
        for place, z in enumerate(spread(columns, width), 1):
            column = draft.bar(f"column-{pier}-{place}", "column", section, material, (x, 0, z), (x, clearance, z))
            draft.join((x, clearance, z), deck, column)
            draft.support((x, 0, z), column)
    draft.support((length, clearance, 0), deck)
    return redivide(draft.model(), rng)
