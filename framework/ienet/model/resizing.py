"""Giving a geometry another volume while keeping its type."""

import math
from collections.abc import Mapping
from typing import Any

from ienet.model.type_paths import Json
from ienet.model.units import Scale
from ienet.model.volume import volume


def resized(geometry: Json, path: str, scale: Scale, target: float, axis: str | None) -> dict[str, Any]:
    """A geometry that has a volume, stretched to `target`: along `axis`, else in length, else in every direction."""
    ratio = target / (volume(geometry, path, scale) or math.nan)
    sizes = {**geometry.get("bounding", {}), **geometry.get("dimensions", {})}
    along_axis = [name for name in ("length", "height", "width") if name in sizes and sizes[name]["axis"] == axis]
    for name in (*along_axis, "length"):
        stretched = dict(geometry)
        for group in ("dimensions", "bounding"):
            if name in geometry.get(group, ()):
                stretched[group] = geometry[group] | {name: _enlarged(geometry[group][name], ratio, scale)}
        if math.isclose(volume(stretched, path, scale) or 0.0, target, rel_tol=1e-12):
            return stretched
    enlarged: dict[str, Any] = _enlarged(geometry, math.cbrt(ratio), scale)
    return enlarged


def unmeasured(geometry: Json) -> dict[str, Any]:
    """A geometry without what would give it a volume."""
    return {key: value for key, value in geometry.items() if key not in ("dimensions", "bounding", "faces")}


def _enlarged(part: Any, factor: float, scale: Scale) -> Any:
    """A copy with every length, however deep, multiplied by `factor`."""
    if not isinstance(part, Mapping):
        return part
    if isinstance(part.get("value"), int | float) and str(part.get("unit")) in scale:
        return {**part, "value": part["value"] * factor}
    return {key: _enlarged(inner, factor, scale) for key, inner in part.items()}
