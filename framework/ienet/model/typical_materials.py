"""Typical room-temperature properties of the schema's material types, for elements that state none."""

from functools import cache

from ienet.model.model import MaterialProperties
from ienet.model.type_paths import SEPARATOR

# Round mid-range handbook figures: density in kg/m^3, tensile strength in MPa, Young's modulus in GPa and linear
# expansion in 1e-6/K. Wood is taken along the grain.
TYPICAL = {
    "metal": (7850, 500, 200, 12),
    "metal > ferrousAlloy": (7850, 500, 200, 12),
    "metal > ferrousAlloy > steel": (7850, 500, 210, 12),
    "metal > ferrousAlloy > iron": (7200, 250, 120, 11),
    "metal > aluminiumAlloy": (2700, 310, 70, 23),
    "metal > nickelAlloy": (8400, 900, 205, 13),
    "metal > copperAlloy": (8700, 380, 115, 18),
    "metal > titaniumAlloy": (4450, 950, 114, 8.6),
    "ceramic": (2500, 20, 60, 8),
    "ceramic > glass": (2500, 45, 70, 9),
    "ceramic > clayProduct": (1900, 2, 15, 6),
    "ceramic > refractory": (2300, 5, 30, 6),
    "ceramic > abrasive": (3200, 300, 410, 4.5),
    "ceramic > cement": (2400, 3, 30, 10),
    "ceramic > advancedCeramic": (3900, 300, 370, 8),
    "polymer": (1200, 50, 2.5, 80),
    "polymer > thermoplastic": (1150, 50, 2.3, 90),
    "polymer > thermoset": (1250, 60, 3.5, 60),
    "polymer > elastomer": (1100, 20, 0.005, 200),
    "polymer > resin": (1200, 65, 3.2, 60),
    "polymer > carbon": (1800, 3500, 230, -0.5),
    "wood": (600, 90, 11, 4.5),
    "wood > ash": (680, 130, 12, 4.5),
    "wood > oak": (720, 100, 12, 4.9),
    "wood > maple": (690, 105, 12, 4.5),
    "wood > birch": (660, 135, 14, 4.5),
    "wood > pine": (510, 85, 10, 4.5),
    "rock": (2700, 10, 55, 7),
    "rock > basalt": (2900, 14, 70, 5.5),
    "rock > marble": (2700, 8, 55, 7),
    "rock > granite": (2680, 10, 50, 8),
    "concrete": (2400, 3, 30, 10),
    "composite": (1900, 300, 25, 12),
    "composite > particle-reinforced": (2300, 10, 28, 11),
    "composite > fibre-reinforced": (1800, 700, 40, 10),
    "composite > structural": (2500, 13, 34, 10),
}

EMBEDDED_SHARE = {"fibre": 0.5, "woven": 0.45, "particle": 0.3, "bar": 0.02}
"""The usual part of a composite's volume that is embedded by each method. The schema does not record it."""


@cache
def typical_properties(path: str) -> MaterialProperties:
    """The typical values of a material type or its nearest listed ancestor, in SI units; all None for ``other``."""
    while path and path not in TYPICAL:
        path = path.rpartition(SEPARATOR)[0]
    if not path:
        return (None, None, None, None)
    density, strength, modulus, expansion = TYPICAL[path]
    return (float(density), strength * 1e6, modulus * 1e9, expansion / 1e6)
