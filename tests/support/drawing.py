"""Documents drawn part by part, with sizes and positions, for testing reduction."""

import math

from ienet.model import Reads, read_model, to_graph
from ienet.model.type_paths import nest

EVERYTHING = Reads("context,geometry,material", joints=True, material=True, size=True)
BOLTED, WELDED, PINNED = "static > bolted", "static > welded", "dynamic > pinned"


def measure(value, axis="x", unit="m"):
    return {"axis": axis, "source": "nominal", "unit": unit, "value": value}


def geometry(path, unit="m", **sizes):
    dimensions = {name: measure(value, unit=unit) for name, value in sizes.items()}
    return {"type": nest(path), **({"dimensions": dimensions} if sizes else {})}


def at(point, unit="m"):
    if point is None:
        return {}
    translational = {axis: {"unit": unit, "value": value} for axis, value in zip("xyz", point, strict=True)}
    return {"coordinates": {"global": {"translational": translational}}}


def part(name, context="beam", length=1.0, *, axis="x", unit="m", material="concrete", density=None):
    """A cuboid whose volume is its length; with no dimensions if that is None."""
    shape = geometry("solid > translate > cuboid")
    if length is not None:
        axes = [axis, *(other for other in "xyz" if other != axis)]
        sides = zip(("length", "height", "width"), (length, 1, 1), axes, strict=True)
        shape["dimensions"] = {side: measure(value, along, unit) for side, value, along in sides}
    substance = {"type": nest(material)}
    if density:
        substance |= {"symmetry": "isotropic", "properties": [{"type": "density", "unit": "kg/m^3", "value": density}]}
    return {"name": name, "type": "regular", "contextual": {"type": context}, "geometry": shape, "material": substance}


def ground(name):
    return {"name": name, "type": "ground"}


def perfect(first, second):
    return {"type": "perfect", "elements": [{"name": first}, {"name": second}]}


def boundary(first, second, point=None):
    return {"type": "boundary", "elements": [{"name": first}, {"name": second}], **at(point)}


def joint(first, second, nature=BOLTED, point=None, unit="m"):
    ends = [{"name": name, **at(point, unit)} for name in (first, second)]
    return {"type": "joint", "nature": nest(nature, "nature"), "elements": ends}


def connection(*names, nature=BOLTED):
    return {"type": "connection", "elements": [{"name": name, "nature": nest(nature, "nature")} for name in names]}


def drawing(elements, relationships=(), name="drawing", version="1.2.1"):
    """The document. Its relationships are named r0, r1 and so on."""
    grounded = any(element["type"] == "ground" for element in elements)
    model = {"type": "grounded" if grounded else "free", "elements": list(elements)}
    if relationships:
        model["relationships"] = [each | {"name": f"r{number}"} for number, each in enumerate(relationships)]
    envelope = {"version": version, "name": name, "population": "test-drawings", "timestamp": 1700000000000000000}
    return envelope | {"models": {"irreducibleElement": model}}


def bridge(seats, *, deck=None, nature=BOLTED, unit="m", more=()):
    """A deck on columns c0, c1 and so on, joined at the given points."""
    columns = [part(f"c{number}", "column", unit=unit) for number in range(len(seats))]
    joints = [joint("deck", f"c{number}", nature, seat, unit) for number, seat in enumerate(seats)]
    grounds = [ground("soil")] if any(each["type"] == "boundary" for each in more) else []
    return drawing([deck or part("deck", "deck", 100, unit=unit), *columns, *grounds], [*joints, *more])


def grid(piers, columns, *, span=20.0, spacing=4.0, skew=0.0):
    """Seats in rows across a deck that runs along x, with y up."""
    slope = math.tan(math.radians(skew))
    return [
        (span * row + slope * spacing * place, 6.0, spacing * place) for row in range(piers) for place in range(columns)
    ]


def reduced(form, document, protect=()):
    return form.reduce(read_model(document).protecting(protect))


def key(model):
    """Equal for models that no algorithm can tell apart."""
    return to_graph(model, EVERYTHING).key
