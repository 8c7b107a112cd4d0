"""The materials of generated structures. The first four are those of the graph-kernel paper's table 5."""

from typing import Any, NamedTuple

from ienet.model.type_paths import nest


class Material(NamedTuple):
    """A material's type path and its properties."""

    path: str
    density: float
    """In kg/m^3."""
    strength: float
    """In MPa, under tension."""
    modulus: float
    """In MPa."""
    expansion: float
    """Linear, for each kelvin."""

    def written(self) -> dict[str, Any]:
        """The material as a document holds it."""
        properties = [
            {"type": "density", "unit": "kg/m^3", "value": self.density},
            {"type": "ultimateTensileStrength", "unit": "MPa", "value": self.strength},
            {"type": "youngsModulus", "unit": "MPa", "value": self.modulus},
            {"type": "linearThermalExpansionCoefficient", "unit": "K^-1", "value": self.expansion},
        ]
        if self.path != "composite":
            return {"type": nest(self.path), "symmetry": "isotropic", "properties": properties}
        fibres = {"type": nest("ceramic > glass"), "method": "fibre"}
        matrix = {"base": {"type": nest("polymer > resin")}, "embedded": [fibres]}
        return {"type": nest(self.path), "matrix": matrix, "properties": properties}


CONCRETE_A = Material("concrete", 2500, 1.77, 36_283, 10e-6)
CONCRETE_B = Material("concrete", 2400, 1.2, 31_000, 8e-6)
COMPOSITE = Material("composite", 1500, 2048.5, 25_500, 6e-6)
STEEL = Material("metal > ferrousAlloy > steel", 7205, 880, 200_000, 13.7e-6)
ALUMINIUM = Material("metal > aluminiumAlloy", 2780, 470, 73_000, 23e-6)
TITANIUM = Material("metal > titaniumAlloy", 4430, 950, 114_000, 8.6e-6)
RUBBER = Material("polymer > elastomer", 1150, 20, 10, 160e-6)
