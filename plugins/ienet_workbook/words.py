"""Engineers' words, and what each means in the PBSHM Schema. The first word of each entry is the template's."""

import re
from functools import cache

from ienet_schema import CONTEXTUAL_TYPES, GEOMETRY_TYPES, MATERIAL_TYPES, quoted
from ienet_workbook.layout import key
from ienet_workbook.table import Cell

STEEL = "metal > ferrousAlloy > steel"
REINFORCED_CONCRETE = f"concrete + bar of {STEEL}"

WORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "geometry class": {
        "beam": ("Beam", "Girder", "Chord", "Brace", "Strut", "Tie", "Stringer", "Crosshead", "Diaphragm"),
        "column": ("Column", "Pier", "Pile", "Post", "Stanchion"),
        "deck": ("Deck",),
        "slab": ("Slab", "Floor", "Pad"),
        "plate": ("Plate", "Panel"),
        "wall": ("Wall", "Abutment", "Parapet"),
        "block": ("Block", "Footing", "Foundation", "Plinth"),
        "cable": ("Cable", "Hanger", "Stay", "Tendon", "Rope"),
        "tower": ("Tower", "Pylon", "Mast"),
        "aerofoil": ("Aerofoil", "Airfoil", "Blade"),
        **{name: (name.title(),) for name in ("wing", "fuselage", "wheel", "other")},
    },
    "shape": {
        "solid > translate > cuboid": ("Cuboid", "Cube", "Rectangular", "Rectangle", "Square", "Block"),
        "solid > translate > cylinder": ("Cylinder", "Cylindrical", "Circular", "Round", "Rod"),
        "solid > translate > sphere": ("Sphere", "Spherical"),
        "solid > plate > rectangular": ("Plate", "Flat plate", "Slab", "Continuous slab"),
        "solid > plate > circular": ("Disc", "Disk", "Circular plate"),
        "solid > plate > other": ("Ribbed plate", "Stiffened plate"),
        "shell > beam > rectangular": ("RHS", "SHS", "Box", "Box girder"),
        "shell > beam > circular": ("CHS", "Tube", "Pipe"),
        "solid > beam > i-beam": ("I", "H", "UB", "UC", "IPE", "Plate girder"),
        "solid > beam > t-beam": ("T", "Tee"),
        "solid > beam > c-beam": ("C", "Channel", "PFC"),
        "solid > beam > l-beam": ("L", "Angle"),
        **{f"solid > beam > {name}-beam": (name.upper(),) for name in ("u", "um", "y", "ye", "m")},
        "solid > translate > other": ("Other",),
    },
    "material": {
        "concrete": ("Concrete", "Plain concrete", "Mass concrete"),
        REINFORCED_CONCRETE: ("Reinforced concrete", "RC", "Prestressed concrete", "Precast concrete"),
        "metal": ("Metal",),
        STEEL: ("Steel", "Structural steel", "Mild steel", "Stainless steel", "S235", "S275", "S355", "S460"),
        "metal > ferrousAlloy > iron": ("Iron", "Cast iron", "Wrought iron"),
        "metal > aluminiumAlloy": ("Aluminium", "Aluminum"),
        "metal > copperAlloy": ("Copper", "Brass", "Bronze"),
        "metal > nickelAlloy": ("Nickel",),
        "metal > titaniumAlloy": ("Titanium",),
        "wood": ("Wood", "Timber", "Glulam"),
        "rock": ("Rock", "Stone"),
        "ceramic": ("Ceramic",),
        "ceramic > glass": ("Glass",),
        "ceramic > clayProduct": ("Brick", "Masonry", "Clay"),
        "polymer": ("Polymer", "Plastic"),
        "polymer > elastomer": ("Rubber", "Neoprene"),
        "polymer > resin + fibre of ceramic > glass": ("GFRP", "GRP", "Fibreglass", "Fiberglass"),
        "polymer > resin + fibre of polymer > carbon": ("CFRP", "Carbon fibre", "Carbon fiber"),
        "other": ("Other",),
    },
    "joint type": {
        "static > other": ("Fixed", "Soil", "Splice", "Rigid", "Riveted", "Other"),
        "static > bolted": ("Bolted", "Bolt"),
        "static > welded": ("Welded", "Weld"),
        "static > adhesive": ("Adhesive", "Glued", "Bonded"),
        "dynamic > pinned": ("Pinned", "Pin"),
        "dynamic > hinge": ("Hinge", "Hinged"),
        "dynamic > expansion": ("Expansion",),
        "dynamic > other": ("Bearing", "Roller", "Sliding", "Rocker"),
        "dynamic > ballAndSocket": ("Ball and socket",),
        "dynamic > ballBearing": ("Ball bearing",),
        "perfect": ("Perfect",),
    },
}
OTHER = {
    "geometry class": "other",
    "shape": "solid > translate > other",
    "material": "other",
    "joint type": "static > other",
}
NEEDLESS_ENDINGS = {"shape": "(beam|section|shaped?)$", "joint type": "(joint|connection)$"}


@cache
def _meanings(kind: str) -> dict[str, str]:
    """The table above, after the schema's own names."""
    own = {
        "geometry class": {name: name for name in CONTEXTUAL_TYPES},
        "shape": {key(path[-1]): " > ".join(path) for path in GEOMETRY_TYPES if path[-1].endswith("-beam")},
        "material": {key(path[-1]): " > ".join(path) for path in MATERIAL_TYPES if path != ("composite",)},
    }
    return own.get(kind, {}) | {key(word): meaning for meaning, words in WORDS[kind].items() for word in words}


def meaning(kind: str, text: str) -> str | None:
    """What a word means, whatever its letter case and spacing."""
    meanings, word = _meanings(kind), key(text)
    return meanings.get(word) or meanings.get(re.sub(NEEDLESS_ENDINGS.get(kind, "s$"), "", word))


def translate(kind: str, cell: Cell, kept: list[str]) -> str:
    """What a cell means. A word with no match means ``other``, with a warning, and is added to `kept`."""
    if found := meaning(kind, cell.text):
        return found
    if cell.text:
        cell.warn(f"{quoted(cell.text)} is not a {kind} that ienet knows, so it becomes other")
        kept.append(f"{cell.column}: {cell.text}")
    elif cell.column in cell.table.positions:
        cell.warn(f"no {kind} is given, so it becomes other")
    return OTHER[kind]


def nested(path: str, inner: str = "type") -> dict[str, object]:
    """A path such as ``metal > copperAlloy`` in the schema's nested form."""
    name, _, rest = path.partition(" > ")
    return {"name": name, inner: nested(rest, inner)} if rest else {"name": name}
