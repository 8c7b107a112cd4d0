"""The schema's nested types as paths, such as ``solid > beam > i-beam``, that mean the same in every version."""

from collections.abc import Mapping
from sys import intern
from typing import Any

Json = Mapping[str, Any]
"""Part of a document."""

SEPARATOR = " > "

# In order of precedence, for a matrix that embeds in several ways.
_COMPOSITE_OF_METHOD = {
    "bar": "composite > structural",
    "fibre": "composite > fibre-reinforced",
    "woven": "composite > fibre-reinforced",
    "particle": "composite > particle-reinforced",
}


def nested_path(node: Json, key: str = "type") -> str:
    """The names of `node` and of all that is nested in it under `key`."""
    path = node["name"]
    while key in node:
        node = node[key]
        path = f"{path} > {node['name']}"
    return intern(path)


def nest(path: str, key: str = "type") -> dict[str, Any]:
    """The inverse of `nested_path`."""
    name, _, rest = path.partition(SEPARATOR)
    return {"name": name, key: nest(rest, key)} if rest else {"name": name}


def geometry_path(geometry: Json) -> str:
    """The path of a geometry. Beams and plates, roots of their own before schema 1.2.0, are solids."""
    root = geometry["type"]
    return intern(f"solid > {nested_path(root)}") if root["name"] in ("beam", "plate") else nested_path(root)


def has_matrix(material: Json) -> bool:
    """Whether a material is a composite that lists its parts. On other materials the field is unchecked and ignored."""
    return "matrix" in material and material["type"]["name"] == "composite"


def material_path(material: Json) -> str:
    """The path of a material. A matrix, from schema 1.2.1 on, gets the kind of composite that earlier versions name."""
    if not has_matrix(material):
        return nested_path(material["type"])
    methods = {embedded["method"] for embedded in material["matrix"]["embedded"]}
    return next(path for method, path in _COMPOSITE_OF_METHOD.items() if method in methods)
