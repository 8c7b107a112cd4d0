"""Aeroplanes standing on their wheels, nose at the origin."""

from random import Random
from typing import Any

from ienet.generators.draft import BOLTED, ROTATING, Draft, between
from ienet.generators.materials import ALUMINIUM, COMPOSITE, RUBBER, STEEL, TITANIUM
from ienet.generators.sections import aerofoil, box, circle
from ienet.model.model import Point


def aeroplane(rng: Random, pods: int) -> dict[str, Any]:
    """An airliner with `pods` engines under each wing or, with none, a light aeroplane with a propeller."""
    draft = Draft()
    length = round((8 + 28 * pods) * rng.uniform(0.9, 1.1), 1)
    radius = length * (0.052 if pods else 0.07)
    axis, skin = 2.1 * radius, 0.002 + length / 12_000
    body, nose_tip, tail_tip = circle(radius, skin), circle(0.3 * radius, skin), circle(0.2 * radius, skin)
    nose, front, rear, tail = ((share * length, axis, 0.0) for share in (0, 0.12, 0.72, 1))
    fuselage = draft.bar("fuselage", "fuselage", body, ALUMINIUM, front, rear)
    draft.join(
        front, draft.bar("nose", "fuselage", nose_tip, ALUMINIUM, nose, front, taper=body), fuselage, nature=BOLTED
    )
    draft.join(
        rear, fuselage, draft.bar("tail", "fuselage", body, ALUMINIUM, rear, tail, taper=tail_tip), nature=BOLTED
    )

    def surface(name: str, context: str, holder: str, root: Point, tip: Point, chord: float) -> str:
        wide, narrow = aerofoil("2412", chord, 2 * skin), aerofoil("2410", 0.35 * chord, skin)
        # Running towards -z on both sides keeps the leading edges forward.
        ends, faces = ((tip, root), (narrow, wide)) if tip[2] > 0 else ((root, tip), (wide, narrow))
        material = ALUMINIUM if context == "wing" else COMPOSITE
        draft.bar(name, context, faces[0], material, *ends, taper=faces[1], heading=90 if tip[2] == 0 else None)
        draft.join(root, holder, name, nature=BOLTED)
        return name

    reach, sweep = length * rng.uniform(0.45, 0.52) * (1 if pods else 1.3), 0.13 * length * bool(pods)
    fin = (0.9 * length, axis, 0)
    surface("fin", "aerofoil", "tail", fin, (fin[0], axis + 0.2 * length, 0), 0.15 * length)
    for side, sign in (("left", -1), ("right", 1)):
        root = (0.4 * length, axis - 0.4 * radius, sign * 0.5 * radius)
        tip = (root[0] + sweep, root[1] + 0.06 * reach, sign * reach)
        wing = surface(f"wing-{side}", "wing", fuselage, root, tip, 0.17 * length)
        tail_end = (0.92 * length + sweep / 3, axis, sign * 0.35 * reach)
        surface(f"tailplane-{side}", "aerofoil", "tail", (0.92 * length, axis, 0), tail_end, 0.1 * length)
        _undercarriage(draft, side, wing, between(root, tip, 0.14), radius)
        for pod in range(1, pods + 1):
            _engine(draft, f"{side}-{pod}", wing, between(root, tip, 0.3 * pod), radius)
    _undercarriage(draft, "nose", fuselage, (0.15 * length, axis - radius, 0), radius)
    if not pods:
        blade = box(0.02 * length, 0.005 * length)
        ends = (0, axis, -1.6 * radius), (0, axis, 1.6 * radius)
        draft.join(nose, "nose", draft.bar("propeller", "aerofoil", blade, COMPOSITE, *ends), nature=ROTATING)
    return draft.model()


def _undercarriage(draft: Draft, name: str, holder: str, top: Point, size: float) -> None:
    x, _, z = top
    axle, half = 0.3 * size, 0.14 * size
    leg = draft.bar(f"leg-{name}", "column", circle(0.07 * size, 0.015 * size), STEEL, (x, axle, z), top)
    wheel = draft.bar(f"wheel-{name}", "wheel", circle(axle), RUBBER, (x, axle, z - half), (x, axle, z + half))
    draft.join(top, holder, leg, nature=BOLTED)
    draft.join((x, axle, z), leg, wheel, nature=ROTATING)
    draft.support((x, 0, z), wheel)


def _engine(draft: Draft, name: str, wing: str, top: Point, size: float) -> None:
    x, y, z = top
    radius, foot = 0.45 * size, (x - 0.6 * size, y - 0.4 * size, z)
    pylon = draft.bar(f"pylon-{name}", "beam", box(0.6 * size, 0.15 * size, 0.008), TITANIUM, foot, top)
    ends = (x - 2.2 * size, foot[1] - radius, z), (x, foot[1] - radius, z)
    engine = draft.bar(f"engine-{name}", "other", circle(radius, 0.03), TITANIUM, *ends)
    draft.join(top, wing, pylon, nature=BOLTED)
    draft.join(foot, pylon, engine, nature=BOLTED)
