"""Horizontal-axis wind turbines, parked."""

from itertools import pairwise
from math import cos, sin, tau
from random import Random
from typing import Any

from ienet.generators.draft import BOLTED, ROTATING, Draft
from ienet.generators.materials import COMPOSITE, STEEL
from ienet.generators.sections import aerofoil, box, circle

SECTION_HEIGHT = 24.0


def wind_turbine(rng: Random, sections: int, blades: int, piles: int) -> dict[str, Any]:
    """A tapered tower of bolted sections, a nacelle, a hub and blades, on a slab that may stand on piles."""
    draft = Draft()
    height = round(sections * SECTION_HEIGHT * rng.uniform(0.9, 1.1), 1)
    size = height / 80
    below = draft.footing("foundation", box(2.5 * size, 16 * size), (0, 0, 0), 16 * size, piles=piles)
    shares = [level / sections for level in range(sections + 1)]
    rings = [(height * share, circle((2.2 - 0.9 * share) * size, (0.035 - 0.02 * share) * size)) for share in shares]
    for level, ((low, wide), (high, narrow)) in enumerate(pairwise(rings), 1):
        section = draft.bar(f"tower-{level}", "tower", wide, STEEL, (0, low, 0), (0, high, 0), taper=narrow)
        draft.join((0, low, 0), below, section, nature=BOLTED)
        below = section

    shell = box(4 * size, 3.8 * size, 0.06 * size)
    nacelle = draft.block("nacelle", "block", shell, STEEL, (2 * size, height, 0), 11 * size)
    draft.join((0, height, 0), below, nacelle, nature=ROTATING)
    axis, front, plane, root = height + 2 * size, -3.5 * size, -5.5 * size, 1.5 * size
    hub = draft.bar(
        "hub", "other", circle(1.7 * size, 0.08 * size), STEEL, (front - 4 * size, axis, 0), (front, axis, 0)
    )
    draft.join((front, axis, 0), nacelle, hub, nature=ROTATING)
    reach = height * rng.uniform(0.55, 0.65)
    wide, narrow = aerofoil("4424", reach / 13, 0.03 * size), aerofoil("4415", reach / 50, 0.01 * size)
    for blade in range(blades):
        angle = tau * (blade + 0.1) / blades
        start, tip = ((plane, axis + radius * cos(angle), radius * sin(angle)) for radius in (root, reach))
        name = draft.bar(f"blade-{blade + 1}", "aerofoil", wide, COMPOSITE, start, tip, taper=narrow)
        draft.join(start, hub, name, nature=BOLTED)
    return draft.model()
