"""The units of the PBSHM Schema, as multiples of SI units. The unit ``other`` converts to nothing."""

import math
from collections.abc import Mapping
from typing import Any

Scale = Mapping[str, float]
"""For each unit, what one of it is worth."""

_INCH = 0.0254
_POUND = 0.45359237
_PSI = _POUND * 9.80665 / _INCH**2

METRES: Scale = {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3}
UNITLESS: Scale = {"other": 1.0}
"""Takes the place of METRES in a model that gives no length in a real unit."""
RADIANS: Scale = {"degrees": math.pi / 180, "radians": 1.0}
PASCALS: Scale = {"Pa": 1.0, "kPa": 1e3, "MPa": 1e6, "GPa": 1e9, "psi": _PSI, "ksi": 1e3 * _PSI, "Mpsi": 1e6 * _PSI}
PER_KELVIN: Scale = {"K^-1": 1.0, "C^-1": 1.0, "F^-1": 1.8}
KILOGRAMS_PER_CUBIC_METRE: Scale = {
    "kg/m^3": 1.0,
    "g/cm^3": 1e3,
    "kg/L": 1e3,
    "g/mL": 1e3,
    "t/m^3": 1e3,
    "kg/dm^3": 1e3,
    "oz/cu in": _POUND / 16 / _INCH**3,
}

# Between these, no sum or product of volumes and properties can overflow or vanish. Nothing real lies beyond them.
SMALLEST = 1e-100
LARGEST = 1e100


def radians(angle: Mapping[str, Any]) -> float | None:
    """An angle in radians; None if its unit does not tell."""
    if angle["value"] == 0:
        return 0.0
    value: float = angle["value"] * RADIANS.get(angle["unit"], math.nan)
    return value if math.isfinite(value) else None


def celsius(temperature: Mapping[str, Any]) -> float | None:
    """A temperature in degrees Celsius; None if its unit does not tell."""
    value: float = temperature["value"]
    return {"C": value, "K": value - 273.15, "F": (value - 32) / 1.8}.get(temperature["unit"])
