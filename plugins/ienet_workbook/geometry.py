"""An element's geometry, from its Shape and its Dimensions."""

import math
import re
from itertools import combinations
from typing import Any

from ienet_schema import GEOMETRY_TYPES, quoted
from ienet_workbook.quantities import Numbers, Quantity, labelled, length
from ienet_workbook.table import Cell, Record
from ienet_workbook.words import nested, translate

AXES = ("x", "y", "z")
LABELS = {
    **dict.fromkeys(("length", "l", "x"), "x"),
    **dict.fromkeys(("width", "breadth", "w", "b", "y"), "y"),
    **dict.fromkeys(("depth", "height", "d", "h", "z"), "z"),
    **dict.fromkeys(("diameter", "dia"), "diameter"),
    **dict.fromkeys(("radius", "r"), "radius"),
    **dict.fromkeys(("thickness", "wallthickness", "wall", "t"), "thickness"),
    **{name.lower(): name for name in ("webThickness", "flangeThickness", "baseWidth", "topWidth", "openingWidth")},
}
"""Length, width and depth are extents along the axes; the others are sizes within a section."""

Sizes = dict[str, Quantity]
Dimensions = dict[str, tuple[str, Quantity]]
"""The axis and the size of each dimension, by the schema's name for it."""


def geometry(record: Record, context: str, numbers: Numbers, kept: list[str]) -> dict[str, Any]:
    """The ``geometry`` of a row. Text that it cannot hold is added to `kept`."""
    shape = translate("shape", record["Shape"], kept)
    cell = record["Dimensions"]
    sizes, understood = _sizes(cell, numbers)
    path = tuple(shape.split(" > "))
    offered = _dimensions(path, sizes, upright=context in ("column", "tower"))
    needed = GEOMETRY_TYPES[path].dimensions
    if path[-1] == "other":
        needed = ("length", "width", *(needed or ["height"]))
    result: dict[str, Any] = {"type": nested(shape)}

    complete = all(name in offered for name in needed)
    if complete:
        result["dimensions"] = {name: _dimension(*offered[name]) for name in needed}
    boxed = all(axis in sizes for axis in AXES)
    if boxed and not (complete and path[-1] == "cuboid"):
        sides = zip(("length", "width", "height"), AXES, strict=True)
        result["bounding"] = {"type": "cuboid", **{name: _dimension(axis, sizes[axis]) for name, axis in sides}}

    if sizes and understood and not complete:
        lacking = ", ".join(re.sub("([A-Z])", r" \1", name).lower() for name in needed if name not in offered)
        if not boxed:
            cell.warn(f"gives no {lacking}, so the element has no volume")
        elif "radius" not in offered and "radius" in needed:
            cell.warn("no two extents are equal, so the diameter is not known; the volume is that of the box")
    if cell.text and not (
        understood and (complete or boxed) and sizes.keys() <= {*AXES, *(needed if complete else ())}
    ):
        kept.append(f"Dimensions: {cell.text}")
    return result


def _dimension(axis: str, size: Quantity) -> dict[str, Any]:
    return {"axis": axis, "source": "nominal", "unit": size.unit, "value": size.value}


def _sizes(cell: Cell, numbers: Numbers) -> tuple[Sizes, bool]:
    """The sizes in a cell, and whether all of its text was understood."""
    sides = re.split(r" ?[xX\u00d7*] ?", cell.text)
    is_product = len(sides) == len(AXES) and all(side[:1].isdigit() for side in sides)
    parts = list(zip(AXES, sides, strict=True) if is_product else labelled(cell.text, LABELS))
    quantities = [(label, text, numbers.quantity(cell, text)) for label, text in parts if text]
    if not quantities:
        return {}, True
    last = quantities[-1][2]
    default_unit = (last.unit if is_product and last else "") or cell.table.unit(cell.column)

    sizes: Sizes = {}
    unread = []
    for label, text, quantity in quantities:
        name = LABELS.get(label)
        if name is None or quantity is None:
            unread.append(f"{label} {text}".strip())
        elif not quantity.unit and not default_unit:
            cell.refuse(f'{quoted(text)} has no unit; add m or mm to it, or to the header as in "Dimensions (m)"')
            return {}, False
        elif (size := length(quantity, default_unit)) is None:
            unread.append(f"{label} {text}")
        elif size.value < 0:
            cell.refuse(f"{quoted(text)} is negative")
        elif name in sizes:
            cell.refuse(f"{label} gives {f'the extent along {name}' if name in AXES else f'the {name}'} a second time")
        else:
            sizes[name] = size
    if unread:
        cell.warn(f'{quoted(", ".join(unread))} is not a size such as "Length: 5.5m", so it is only kept as text')
    return sizes, not unread


def _dimensions(path: tuple[str, ...], sizes: Sizes, *, upright: bool) -> Dimensions:
    """Every dimension that the sizes give for a shape."""
    _, family, shape = path
    extents = {axis: sizes[axis] for axis in AXES if axis in sizes}
    if shape in ("cylinder", "circular", "sphere"):
        return _round("thickness" if family == "plate" else "length", sizes, extents, upright, shape == "sphere")
    if (family == "plate" or shape == "cuboid") and "thickness" in sizes and len(extents) == 2:
        extents = {axis: sizes.get(axis, sizes["thickness"]) for axis in AXES}
    if family == "translate" or len(extents) < len(AXES):
        order = list(AXES)
    elif family == "plate":
        thinnest = min(reversed(AXES), key=lambda axis: extents[axis].metres)
        order = [*(axis for axis in AXES if axis != thinnest), thinnest]
    else:
        longest = max(AXES, key=lambda axis: extents[axis].metres)
        order = [longest, *(axis for axis in AXES if axis != longest)]

    names = ("length", "width", "thickness" if family == "plate" else "height")
    found = {name: (axis, extents[axis]) for name, axis in zip(names, order, strict=True) if axis in extents}
    _, across, up = order
    within = {"thickness": across + up, "flangeThickness": up}
    inner = {name: (within.get(name, across), size) for name, size in sizes.items() if name not in AXES}
    if "width" in found:
        found["angle"] = (across + up, Quantity(90.0, "degrees"))
        inner.setdefault("topWidth", found["width"])
    return found | inner if family != "plate" else inner | found


def _round(long_name: str, sizes: Sizes, extents: Sizes, upright: bool, is_sphere: bool) -> Dimensions:
    """A round shape's diameter is given as such, or is the pair of equal extents."""
    radius = sizes.get("radius")
    if "diameter" in sizes:
        radius = sizes["diameter"]._replace(value=sizes["diameter"].value / 2)
    pairs = [pair for pair in combinations(extents, 2) if math.isclose(*(extents[axis].metres for axis in pair))]
    if len(extents) == len(AXES) and pairs and not (is_sphere and len(pairs) == 1):
        across = "".join(pairs[0] if upright else pairs[-1])
        radius = radius or extents[across[0]]._replace(value=extents[across[0]].value / 2)
        along = next(axis for axis in AXES if axis not in across)
    else:
        along = next(iter(extents)) if len(extents) == 1 else ""
        across = "".join(axis for axis in AXES if axis != (along or "z"))
    found = {"radius": (across, radius)} if radius else {}
    if "thickness" in sizes:
        found["thickness"] = (across if long_name == "length" else along or "z", sizes["thickness"])
    if along:
        found[long_name] = (along, extents[along])
    return found
