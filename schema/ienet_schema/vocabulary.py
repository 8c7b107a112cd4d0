"""The words that the PBSHM Schema allows, as plain values. A type is a path, such as ``("metal", "copperAlloy")``."""

from typing import NamedTuple

TypePath = tuple[str, ...]

VERSIONS = ("1.1.0", "1.1.1", "1.2.0", "1.2.1", "1.3.0", "1.3.1", "1.4.0", "1.4.1")
CURRENT_VERSION = VERSIONS[-1]

LENGTH_UNITS = ("mm", "cm", "m", "km", "other")
ANGLE_UNITS = ("degrees", "radians", "other")
TEMPERATURE_UNITS = ("C", "F", "K", "other")
AXES = ("x", "y", "z", "xy", "xz", "yz")
SOURCES = ("measured", "nominal")

CONTEXTUAL_TYPES = (
    *("wall", "slab", "beam", "cable", "block", "plate", "column", "deck"),
    *("aerofoil", "wing", "fuselage", "tower", "wheel", "other"),
)
RELATIONSHIP_TYPES = ("perfect", "joint", "connection", "boundary")
NATURES = {
    "static": ("bolted", "welded", "adhesive", "other"),
    "dynamic": ("hinge", "ballAndSocket", "pinned", "expansion", "ballBearing", "other"),
}
"""A joint may have any of these; the members of a connection only the static ones."""

EMBEDDING_METHODS = ("fibre", "particle", "woven", "bar")
AEROFOIL_SERIES = {"naca-four-digit-series": 4, "naca-five-digit-series": 5}
"""The number of characters in a profile's ``value``."""

PROPERTY_UNITS = {
    "density": ("kg/m^3", "g/cm^3", "kg/L", "g/mL", "t/m^3", "kg/dm^3", "oz/cu in", "other"),
    **dict.fromkeys(
        (
            *("youngsModulus", "shearModulus", "compressiveStrength", "shearStrength", "ultimateTensileStrength"),
            *("yieldStrength", "0.1%ProofStress", "fatigueStrengthCoefficient"),
        ),
        ("GPa", "MPa", "kPa", "Pa", "Mpsi", "ksi", "psi", "other"),
    ),
    **dict.fromkeys(
        ("linearThermalExpansionCoefficient", "volumetricThermalExpansionCoefficient"),
        ("K^-1", "C^-1", "F^-1", "other"),
    ),
    "tensileToughness": ("GJ/m^3", "MJ/m^3", "kJ/m^3", "J/m^3", "ibf/in^3", "other"),
    "fractureToughness": (*(f"{prefix}Pa/m^(1/2)" for prefix in ("T", "G", "M", "k", "")), "psi/in^(1/2)", "other"),
}
UNITLESS_PROPERTIES = (
    *("poissonsRatio", "elongation", "reductionInArea"),
    *("fatigueStrengthExponent", "fatigueDuctilityCoefficient", "fatigueDuctilityExponent"),
)
HARDNESS_PARAMETERS: dict[str, dict[str, tuple[str, ...]]] = {
    "vickersHardness": {"load": ("kgf",), "duration": ("s",)},
    "brinellHardness": {"diameter": ("mm",), "ball": ("W", "S"), "force": ("kgf",)},
}
"""The parameters of each hardness test, with their units."""


class Shape(NamedTuple):
    """The dimensions that a geometry must have, if it has any. All are lengths but ``angle``."""

    dimensions: tuple[str, ...]
    face_dimensions: tuple[str, ...] | None = None
    """Those of each face; None for a geometry without faces."""


def since(first: str, version: str) -> bool:
    """Whether `version` is `first` or a later one."""
    return VERSIONS.index(version) >= VERSIONS.index(first)


def geometry_types(version: str = CURRENT_VERSION) -> dict[TypePath, Shape]:
    """Every geometry of a version. A shape named ``other`` needs two dimensions or more, none in the unit ``other``."""
    solids = {"cuboid": ("length", "width", "height"), "cylinder": ("length", "radius"), "sphere": ("radius",)}
    faces = {"cuboid": ("width", "height"), "cylinder": ("radius",), "other": ()}
    beams = {"rectangular": ("width", "height"), "circular": ("radius",), "other": ()}
    plates = {"rectangular": ("length", "width"), "circular": ("radius",), "other": ()}
    if since("1.3.0", version):
        solids["aerofoil"] = ("length",)
        faces |= {"aerofoil": (), "compound": ()}

    types: dict[TypePath, Shape] = {}
    for body, wall in (("solid", ()), ("shell", ("thickness",))):
        types |= {(body, "translate", name): Shape(sizes + wall) for name, sizes in (solids | {"other": ()}).items()}
        types |= {(body, "translateAndScale", name): Shape(("length",), sizes + wall) for name, sizes in faces.items()}
        if since("1.2.0", version):
            types |= {(body, "beam", name): Shape(("length", *sizes, *wall)) for name, sizes in beams.items()}

    if since("1.2.0", version):
        parent: TypePath = ("solid",)
        sections: dict[str, tuple[str, ...]] = {
            **dict.fromkeys(("i-beam", "t-beam", "c-beam"), ("width", "height", "webThickness", "flangeThickness")),
            "l-beam": ("width", "height", "thickness", "angle"),
            **dict.fromkeys(("y-beam", "ye-beam", "m-beam"), ("height", "baseWidth", "topWidth")),
            **dict.fromkeys(("u-beam", "um-beam"), ("height", "baseWidth", "topWidth", "openingWidth")),
        }
    else:
        parent, sections = (), beams | {"i-beam": ("d", "h", "s", "b", "t")}
    types |= {(*parent, "beam", name): Shape(("length", *sizes)) for name, sizes in sections.items()}
    return types | {(*parent, "plate", name): Shape((*sizes, "thickness")) for name, sizes in plates.items()}


def material_types(version: str = CURRENT_VERSION) -> tuple[TypePath, ...]:
    """Every material of a version, general ones such as ``("metal",)`` included.

    From 1.2.1 on, a ``composite`` has a ``matrix`` of a ``base`` and ``embedded`` materials.
    """
    kinds: dict[TypePath, tuple[str, ...]] = {
        ("metal",): ("aluminiumAlloy", "nickelAlloy", "copperAlloy", "titaniumAlloy"),
        ("metal", "ferrousAlloy"): ("steel", "iron"),
        ("ceramic",): ("glass", "clayProduct", "refractory", "abrasive", "cement", "advancedCeramic"),
        ("polymer",): ("thermoplastic", "thermoset", "elastomer"),
        ("composite",): ("particle-reinforced", "fibre-reinforced", "structural"),
    }
    if since("1.2.1", version):
        kinds |= {
            ("polymer",): (*kinds["polymer",], "resin", "carbon"),
            ("composite",): (),
            ("wood",): ("ash", "oak", "maple", "birch", "pine"),
            ("rock",): ("basalt", "marble", "granite"),
            ("concrete",): (),
        }
    paths = (path for parent, names in kinds.items() for path in (parent, *((*parent, name) for name in names)))
    return (*paths, ("other",))


def channel_units(version: str = CURRENT_VERSION) -> dict[str, tuple[str, ...]]:
    """The units of each type of measured channel. The types in UNITLESS_CHANNELS have none."""

    def prefixed(unit: str, micro: str = "\N{MICRO SIGN}") -> tuple[str, ...]:
        prefixes = ("f", "p", "n", micro, "m", "c", "d", "", "da", "h", "k", "M", "G", "T", "P")
        return tuple(prefix + unit for prefix in prefixes)

    angles = ("angularDisplacement", "tilt", "direction", "pitch", "yaw", "roll")
    rates = ("angularVelocity", "pitchRate", "yawRate", "rollRate")
    electrical = {
        "current": "A",
        "charge": "C",
        "power": "W",
        "voltage": "V",
        "resistance": "\N{GREEK CAPITAL LETTER OMEGA}",
        "capacitance": "F",
        "inductance": "H",
        "frequency": "Hz",
        "conductance": "S",
        "magneticFlux": "Wb",
        "magneticFieldStrength": "T",
    }
    units: dict[str, tuple[str, ...]] = {
        "acceleration": ("m/s^2", "g", "v"),
        "velocity": ("m/s", "v"),
        "displacement": ("mm", "cm", "m", "km"),
        "strain": ("nd",),
        "temperature": ("C", "F", "K"),
        "angularAcceleration": ("degrees/s^2", "radians/s^2"),
        **dict.fromkeys(angles, ("degrees", "radians")),
        **dict.fromkeys(rates, ("degrees/s", "radians/s")),
        # The format spells micronewtons with a Greek mu, and every other micro unit with the micro sign.
        **dict.fromkeys(("tension", "load"), prefixed("N", "\N{GREEK SMALL LETTER MU}")),
        "structuralPotentialHydrogen": ("pH",),
        "humidity": ("%",),
        "speed": ("mph", "ft/s", "km/h", "m/s", "kn"),
        "pressure": (*prefixed("Pa"), "at", "atm", "bar", "psi"),
        "altitude": ("mm", "cm", "m", "km", "feet"),
        **{name: prefixed(unit) for name, unit in electrical.items()},
    }
    if since("1.1.1", version):
        units |= {"angularVelocity": (*units["angularVelocity"], "rpm"), "reactivePower": prefixed("VAr")}
    return {name: (*allowed, "other") for name, allowed in units.items()}


UNITLESS_CHANNELS = {"integer": "int", "double": "double", "text": "string", "date": "long"}
"""The BSON type of each one's value."""

GEOMETRY_TYPES = geometry_types()
MATERIAL_TYPES = material_types()
