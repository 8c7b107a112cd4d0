"""An element's material, from its Material Class, Material and Material properties."""

from typing import Any

from ienet_schema import PROPERTY_UNITS, UNITLESS_PROPERTIES, quoted
from ienet_workbook.layout import key
from ienet_workbook.quantities import Numbers, labelled
from ienet_workbook.table import Cell, Record
from ienet_workbook.words import meaning, nested, translate

LABELS = {
    **{key(name): name for name in (*PROPERTY_UNITS, *UNITLESS_PROPERTIES)},
    **dict.fromkeys(("youngmodulus", "elasticmodulus", "modulusofelasticity"), "youngsModulus"),
    "poissonratio": "poissonsRatio",
    "tensilestrength": "ultimateTensileStrength",
    "yieldstress": "yieldStrength",
    "thermalexpansion": "linearThermalExpansionCoefficient",
}
OTHER_UNITS = {"n/mm2": "MPa", "kn/mm2": "GPa", "n/m2": "Pa", "/k": "K^-1", "/c": "C^-1", "/\u00b0c": "C^-1"}


def material(record: Record, numbers: Numbers, kept: list[str]) -> dict[str, Any]:
    """The ``material`` of a row. Text that it cannot hold is added to `kept`."""
    base, _, embedded = _meaning(record["Material"], record["Material Class"], kept).partition(" + ")
    result: dict[str, Any] = {"type": nested(base)}
    if embedded:
        method, _, inner = embedded.partition(" of ")
        matrix = {"base": result, "embedded": [{"type": nested(inner), "method": method}]}
        result = {"type": nested("composite"), "matrix": matrix}
    if properties := _properties(record["Material properties"], numbers, kept):
        result |= {"properties": properties} if embedded else {"symmetry": "isotropic", "properties": properties}
    return result


def _meaning(particular: Cell, general: Cell, kept: list[str]) -> str:
    """The Material if it is known, else the Material Class."""
    if not particular.text:
        if not general.text and general.column not in general.table.positions:
            particular.warn("no material is given, so it becomes other")
            return "other"
        return translate("material", general, kept)
    found, fallback = meaning("material", particular.text), meaning("material", general.text)
    if not found and not fallback:
        if general.text:
            translate("material", general, kept)
        return translate("material", particular, kept)
    # The schema's composite needs its parts, so as a class it only makes sense beside a Material.
    if not (found and fallback) and general.text and key(general.text) != "composite":
        unknown, used = (general, particular) if found else (particular, general)
        unknown.warn(f"{quoted(unknown.text)} is not a material that ienet knows, so {quoted(used.text)} is used")
        kept.append(f"{unknown.column}: {unknown.text}")
    return found or fallback or "other"


def _unit_key(unit: str) -> str:
    return unit.lower().replace("^", "").replace("\u00b2", "2").replace("\u00b3", "3")


def _properties(cell: Cell, numbers: Numbers, kept: list[str]) -> list[dict[str, Any]]:
    properties: dict[str, dict[str, Any]] = {}
    unread = []
    for label, text in labelled(cell.text, LABELS):
        if not text:
            continue
        name, quantity = LABELS.get(label, ""), numbers.quantity(cell, text)
        allowed = PROPERTY_UNITS.get(name, ())
        spellings = {_unit_key(unit): unit for unit in allowed} | OTHER_UNITS
        unit = spellings.get(_unit_key(quantity.unit)) if quantity else None
        if name in properties:
            cell.refuse(f"gives {name} a second time")
        elif quantity and name in UNITLESS_PROPERTIES and not quantity.unit:
            properties[name] = {"type": name, "value": quantity.value}
        elif quantity and unit in allowed:
            properties[name] = {"type": name, "unit": unit, "value": quantity.value}
        else:
            unread.append(f"{label} {text}".strip())
    if unread:
        cell.warn(
            f'{quoted(", ".join(unread))} is not a property such as "Density: 2400 kg/m3", so it is only kept as text'
        )
        kept.append(f"{cell.column}: {cell.text}")
    return list(properties.values())
