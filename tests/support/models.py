"""Tiny PBSHM documents whose right answers can be worked out by hand."""

from ienet import Structure

BOLTED = {"name": "static", "nature": {"name": "bolted"}}


def element(name, context="beam", *, volume=1.0, unit="m", material="concrete", properties=()):
    """A cuboid of the given volume, or with no dimensions if that is None."""
    geometry = {"type": {"name": "solid", "type": {"name": "translate", "type": {"name": "cuboid"}}}}
    if volume is not None:
        sides = {"length": ("x", volume), "height": ("y", 1), "width": ("z", 1)}
        geometry["dimensions"] = {
            side: {"axis": axis, "source": "nominal", "unit": unit, "value": value}
            for side, (axis, value) in sides.items()
        }
    stated = {"symmetry": "isotropic", "properties": list(properties)} if properties else {}
    described = {"geometry": geometry, "material": {"type": {"name": material}, **stated}}
    return {"name": name, "type": "regular", "contextual": {"type": context}, **described}


def ground(name):
    return {"name": name, "type": "ground"}


def document(name, elements, joined=(), population="test-models"):
    """Each tuple of names in `joined` becomes a boundary, a bolted joint or a bolted connection."""
    grounds = {each["name"] for each in elements if each["type"] == "ground"}

    def relationship(number, names):
        members = [{"name": member} for member in names]
        if grounds & set(names):
            return {"name": f"r{number}", "type": "boundary", "elements": members}
        if len(names) == 2:
            return {"name": f"r{number}", "type": "joint", "nature": BOLTED, "elements": members}
        return {"name": f"r{number}", "type": "connection", "elements": [each | {"nature": BOLTED} for each in members]}

    model = {"type": "grounded" if grounds else "free", "elements": list(elements)}
    if joined:
        model["relationships"] = [relationship(number, names) for number, names in enumerate(joined)]
    envelope = {"version": "1.2.1", "name": name, "population": population, "timestamp": 1700000000000000000}
    return envelope | {"models": {"irreducibleElement": model}}


def chain(length, name=None, **options):
    """Beams bolted end to end."""
    elements = [element(f"e{number}", **options) for number in range(length)]
    joined = [(f"e{number}", f"e{number + 1}") for number in range(length - 1)]
    return Structure.from_document(document(name or f"chain-{length}", elements, joined))
