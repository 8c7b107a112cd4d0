"""Lattice towers and building frames: many like members, and many loops."""

from itertools import product
from random import Random
from typing import Any

from ienet.generators.draft import BOLTED, FIXED, Draft, Frame
from ienet.generators.materials import CONCRETE_A, CONCRETE_B, STEEL
from ienet.generators.sections import box, circle, i_beam
from ienet.model.model import Point

CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def lattice_tower(rng: Random, levels: int) -> dict[str, Any]:
    """A square steel tower that narrows upwards. Each level has four legs, four struts and four diagonals."""
    draft = Draft()
    frame = Frame(draft)
    storey, base = round(rng.uniform(2.5, 4), 1), rng.uniform(1.2, 1.8) + 0.14 * levels
    radius = 0.05 * (1 + levels / 10) ** 0.5 * rng.uniform(0.9, 1.1)

    def node(level: int, corner: int) -> Point:
        half = 0.7 + (base - 0.7) * (1 - level / levels) ** 1.4
        x, z = CORNERS[corner % 4]
        return x * half, level * storey, z * half

    for level, corner in product(range(1, levels + 1), range(4)):
        size = radius * (1 - 0.5 * level / levels)
        leg, brace = circle(size, size / 7), circle(0.55 * size, size / 12)
        foot, head, name = node(level - 1, corner), node(level, corner), f"{level}-{corner + 1}"
        frame.bar(f"leg-{name}", "column", leg, STEEL, foot, head)
        frame.bar(f"strut-{name}", "beam", brace, STEEL, head, node(level, corner + 1))
        frame.bar(f"diagonal-{name}", "beam", brace, STEEL, foot, node(level, corner + 1))
        if level == 1:
            draft.support(foot, f"leg-{name}")
    frame.join_all(BOLTED)
    return draft.model()


def building_frame(rng: Random, storeys: int, bays: int, aisles: int) -> dict[str, Any]:
    """A steel or concrete frame of columns and beams, `bays` long and `aisles` wide."""
    draft = Draft()
    frame = Frame(draft)
    bay, aisle, storey = round(rng.uniform(6, 8), 1), round(rng.uniform(5, 7), 1), round(rng.uniform(3.2, 4), 1)
    side, is_steel = round(0.3 + 0.015 * storeys, 2), rng.random() < 0.5
    column = (i_beam(side, side), STEEL) if is_steel else (box(1.3 * side, 1.3 * side), CONCRETE_B)
    beam = (i_beam(bay / 16, 0.2), STEEL) if is_steel else (box(bay / 12, 0.3), CONCRETE_A)
    for level, i, k in product(range(1, storeys + 1), range(bays + 1), range(aisles + 1)):
        x, y, z = head = i * bay, level * storey, k * aisle
        name = f"{level}-{i + 1}-{k + 1}"
        frame.bar(f"column-{name}", "column", *column, (x, (level - 1) * storey, z), head)
        if i:
            frame.bar(f"girder-{name}", "beam", *beam, ((i - 1) * bay, y, z), head)
        if k:
            frame.bar(f"beam-{name}", "beam", *beam, (x, y, (k - 1) * aisle), head)
        if level == 1:
            draft.support((x, 0, z), f"column-{name}")
    frame.join_all(BOLTED if is_steel else FIXED)
    return draft.model()
