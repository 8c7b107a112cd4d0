"""One element of every geometry type, with plausible sizes."""

from ienet.model.type_paths import nest
from ienet_schema import CURRENT_VERSION
from ienet_schema.vocabulary import geometry_types

SIZES = {
    "length": ("x", 4.0),
    "height": ("y", 1.5),
    "width": ("z", 2.0),
    "radius": ("yz", 0.9),
    "thickness": ("y", 0.2),
    "webThickness": ("z", 0.2),
    "flangeThickness": ("y", 0.25),
    "angle": ("yz", 90),
    "baseWidth": ("z", 1.0),
    "topWidth": ("z", 2.0),
    "openingWidth": ("z", 1.5),
    "d": ("y", 1.5),
    "h": ("y", 1.1),
    "s": ("z", 0.15),
    "b": ("z", 1.2),
    "t": ("y", 0.2),
    "chordLength": ("z", 2.0),
}


def dimensions(names, scale=1.0):
    units = {"angle": "degrees"}
    return {
        name: {
            "axis": SIZES[name][0],
            "source": "nominal",
            "unit": units.get(name, "m"),
            "value": scale * SIZES[name][1],
        }
        for name in names
    }


def place(unit="m", **values):
    return {axis: {"unit": unit, "value": value} for axis, value in values.items()}


def element(name, geometry, corner=(0, 0, 0), degrees=None, context="beam"):
    coordinates = {"translational": place(**dict(zip("xyz", corner, strict=True)))}
    if degrees:
        coordinates["rotational"] = place("degrees", **dict(zip(("alpha", "beta", "gamma"), degrees, strict=True)))
    described = {"contextual": {"type": context}, "geometry": geometry, "material": {"type": {"name": "other"}}}
    return {"name": name, "type": "regular", "coordinates": {"global": coordinates}, **described}


def document(elements, version=CURRENT_VERSION):
    health = {"health": {"state": 0}} if version == CURRENT_VERSION else {}
    model = {"irreducibleElement": {"type": "free", "elements": elements}}
    return {"version": version, "name": "shapes", "population": "geometries", "timestamp": 1, **health, "models": model}


def _section(shape, names, scale=1.0):
    names = (*names, "width", "height") if shape == "other" else names
    section = {"dimensions": dimensions(names, scale)}
    if shape == "aerofoil":
        chord = dimensions(["chordLength"], scale)
        section["profile"] = {"type": "naca-four-digit-series", "value": "4430", "dimensions": chord}
    return section


def every_geometry(version=CURRENT_VERSION):
    """Geometries by their paths."""
    found = {}
    for path, shape in geometry_types(version).items():
        geometry = {"type": nest(" > ".join(path))}
        if shape.face_dimensions is None:
            geometry |= _section(path[-1], (*shape.dimensions, *["length"] * (path[-1] == "other")))
        else:
            left, right = (_section(path[-1], shape.face_dimensions, scale) for scale in (1.0, 0.5))
            if path[-1] == "compound":
                left = {"type": "cylinder", **_section("cylinder", (*shape.face_dimensions, "radius"))}
                right = {"type": "aerofoil", **_section("aerofoil", shape.face_dimensions)}
            faces = {
                "left": left | {"translational": place(y=0, z=0)},
                "right": right | {"translational": place(y=0.4, z=0)},
            }
            bounding = {"type": "cuboid", **dimensions(["length", "width", "height"])}
            geometry |= {"dimensions": dimensions(["length"]), "faces": faces, "bounding": bounding}
        found[" > ".join(path)] = geometry
    return found
