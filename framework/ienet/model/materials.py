"""The four properties of an element's material: as stated, else mixed from its matrix, else typical of its type."""

import math
from collections.abc import Iterator, Sequence

from ienet.model.model import MaterialProperties
from ienet.model.type_paths import Json, has_matrix, material_path
from ienet.model.typical_materials import EMBEDDED_SHARE, typical_properties
from ienet.model.units import KILOGRAMS_PER_CUBIC_METRE, LARGEST, PASCALS, PER_KELVIN, SMALLEST, celsius

ROOM_CELSIUS = 20.0
SCHEMA_PROPERTIES = {
    "density": "kg/m^3",
    "ultimateTensileStrength": "Pa",
    "youngsModulus": "Pa",
    "linearThermalExpansionCoefficient": "K^-1",
}
"""The schema's name and SI unit for each of the MATERIAL_PROPERTIES."""

# For each property that is read: its slot, its units, and the value that it must exceed.
_READ = {
    "density": (0, KILOGRAMS_PER_CUBIC_METRE, SMALLEST),
    "ultimateTensileStrength": (1, PASCALS, SMALLEST),
    "youngsModulus": (2, PASCALS, SMALLEST),
    "linearThermalExpansionCoefficient": (3, PER_KELVIN, -LARGEST),
    "volumetricThermalExpansionCoefficient": (4, PER_KELVIN, -LARGEST),
}


def material_properties(material: Json, path: str) -> MaterialProperties:
    """Density, tensile strength, Young's modulus and linear expansion in SI units; None where nothing tells."""
    properties = typical_properties(path)
    if has_matrix(material):
        properties = _preferring(_mixed(material["matrix"]), properties)
    if "properties" in material:
        properties = _preferring(_stated(material["properties"]), properties)
    return properties


def _preferring(values: Sequence[float | None], fallback: MaterialProperties) -> MaterialProperties:
    density, strength, modulus, expansion = values
    return (
        density or fallback[0],
        strength or fallback[1],
        modulus or fallback[2],
        fallback[3] if expansion is None else expansion,
    )


def _stated(properties: Sequence[Json]) -> list[float | None]:
    """The usable value of each property that lies nearest to room temperature."""
    values: list[float | None] = [None] * len(_READ)
    ranks: dict[int, tuple[float, float, float]] = {}
    for entry in properties:
        if entry["type"] not in _READ:
            continue
        slot, units, floor = _READ[entry["type"]]
        worth = units.get(entry["unit"], math.nan)
        stated = entry["value"]
        for excess, number in _conditions(stated) if isinstance(stated, list) else ((0.0, stated),):
            value = number * worth
            # Ties go to the cooler, then to the lower value, so that the order of the list does not matter.
            rank = (abs(excess), excess, value)
            if floor < value < LARGEST and (slot not in ranks or rank < ranks[slot]):
                values[slot], ranks[slot] = value, rank
    volumetric = values.pop()
    if values[3] is None and volumetric is not None:
        values[3] = volumetric / 3
    return values


def _conditions(conditions: Sequence[Json]) -> Iterator[tuple[float, float]]:
    """Each value, after how far above room temperature it holds: infinitely, where that is not known."""
    for condition in conditions:
        temperature = condition.get("environmental", {}).get("temperature")
        degrees = celsius(temperature) if temperature else None
        excess = round(degrees - ROOM_CELSIUS, 6) if degrees is not None and math.isfinite(degrees) else math.inf
        yield excess, condition.get("value", math.nan)


def _mixed(matrix: Json) -> list[float | None]:
    """The rule of mixtures. What the base lacks stays missing; an embedded material that lacks it is skipped."""
    base, *embedded = (material_properties(part, material_path(part)) for part in (matrix["base"], *matrix["embedded"]))
    shares = [EMBEDDED_SHARE[part["method"]] / len(embedded) for part in matrix["embedded"]]
    return [
        None
        if own is None
        else own
        + math.fsum(share * (value - own) for share, value in zip(shares, values, strict=True) if value is not None)
        for own, *values in zip(base, *embedded, strict=True)
    ]
