"""A structure in three dimensions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ienet.errors import unknown
from ienet.model.graph import Floats
from ienet.model.model import GROUND
from ienet.model.placement import position
from ienet.model.type_paths import Json
from ienet.model.units import METRES, UNITLESS, Scale
from ienet.plots.solids import LARGEST, CannotDraw, Solid, solid
from ienet.plots.style import FAINT, GREY, Figure, empty_figure, figure, literal, looks, packed, segments

THINNEST_SEEN = 1 / 400
"""An element thinner than this share of the model would be under a pixel or two, so it also gets a line."""
THINNEST_MESHED = 1 / 10_000
"""Below this, the line alone will do."""
SHORTEST_AXIS = 0.08
ROOM_FOR_TWO_TITLES = 0.35
"""If width and height together are a smaller share of the length, their titles would overlap."""
BRIGHTNESS = (50, 160, 250)
"""Of faces that look along the view's three axes, the last of which is up."""


class Undrawable(NamedTuple):
    """An element left out of a view."""

    name: str
    reason: str


class SolidView(NamedTuple):
    """A figure, and the regular elements that are not in it."""

    figure: Figure
    undrawable: list[Undrawable]


def solid_view(document: Json, up: str | None = None) -> SolidView:
    """A checked document's elements to scale, coloured by contextual type, with the places where it is grounded.

    `up` is ``y`` or ``z``; by default it is the one along which more heights lie. Elements whose lengths are in the
    unit ``other`` are drawn only if they outnumber those in real units, and then instead of them.
    """
    model = document["models"]["irreducibleElement"]
    elements = [element for element in model["elements"] if element["type"] != GROUND]
    up = up or _likely_up(elements)
    if up not in ("y", "z"):
        raise unknown("upward axis", up, "yz")
    scale, (solids, undrawable) = METRES, _solids(elements, METRES)
    if len(undrawable) > len(solids) and len((unitless := _solids(elements, UNITLESS))[0]) > len(solids):
        scale, (solids, undrawable) = UNITLESS, unitless
    if not solids:
        return SolidView(empty_figure("No element has both a place and a size."), undrawable)

    # Plotly's camera keeps its own z up.
    order = [0, 2, 1] if up == "y" else [0, 1, 2]
    every = np.concatenate([body.vertices for _, body in solids])
    low, high = every.min(axis=0), every.max(axis=0)
    by_context: defaultdict[str, list[tuple[str, Solid]]] = defaultdict(list)
    for element, body in solids:
        by_context[element["contextual"]["type"]].append((literal(element["name"]), body))
    traces = []
    for context, look in looks(by_context, by_name=True).items():
        traces += _traces(context, look.colour, by_context[context], order, (high - low).max())
    traces += _supports(model, scale, order)
    scene = _scene(low[order], high[order], order, " (m)" if scale is METRES else "")
    return SolidView(figure(traces, scene=scene, margin={"l": 0, "r": 0, "t": 0, "b": 0}, height=520), undrawable)


def _likely_up(elements: Sequence[Json]) -> str:
    votes = Counter[str]()
    for element in elements:
        geometry = element.get("geometry", {})
        sizes = geometry.get("bounding", {}) | geometry.get("dimensions", {})
        if "height" in sizes:
            votes[sizes["height"]["axis"]] += 1
        elif "length" in sizes and element["contextual"]["type"] in ("column", "tower"):
            votes[sizes["length"]["axis"]] += 1
    return "z" if votes["z"] > votes["y"] else "y"


def _solids(elements: Sequence[Json], scale: Scale) -> tuple[list[tuple[Json, Solid]], list[Undrawable]]:
    solids, undrawable = [], []
    for element in elements:
        try:
            solids.append((element, solid(element, scale)))
        except CannotDraw as reason:
            undrawable.append(Undrawable(element["name"], str(reason)))
    return solids, undrawable


def _traces(
    context: str, colour: str, named: list[tuple[str, Solid]], order: list[int], longest: float
) -> list[Figure]:
    """One mesh for all the elements of a type, and one set of lines for the thin ones."""
    traces = []
    if stout := [(name, body) for name, body in named if body.girth >= THINNEST_MESHED * longest]:
        traces.append(_mesh(stout, colour, order))
    if thin := [(name, body.spine[:, order]) for name, body in named if body.girth < THINNEST_SEEN * longest]:
        lines = {"type": "scatter3d", "mode": "lines", "line": {"color": colour, "width": 2}}
        names = [name for name, _ in thin for _ in range(3)]
        traces.append({**lines, "text": names, **segments(np.array([ends for _, ends in thin]))})
    shared = {"name": context, "legendgroup": context, "hovertemplate": f"%{{text}}<extra>{context}</extra>"}
    return [trace | shared | {"showlegend": trace is traces[0]} for trace in traces]


def _mesh(named: list[tuple[str, Solid]], colour: str, order: list[int]) -> Figure:
    """Each triangle is shaded by the way it faces, since Plotly's lights leave edges unseen from many angles."""
    starts = np.cumsum([0, *(len(body.vertices) for _, body in named[:-1])])
    vertices = np.concatenate([body.vertices for _, body in named])[:, order]
    triangles = np.concatenate([body.triangles + start for (_, body), start in zip(named, starts, strict=True)])
    first, second, third = vertices[triangles.T]
    normals = np.cross(second - first, third - first) ** 2
    brightness = normals @ BRIGHTNESS / normals.sum(axis=1).clip(min=1e-300)
    channels = np.array(list(bytes.fromhex(colour[1:])))
    shades = [(0, 0.5 * channels), (0.7, channels), (1, 0.8 * channels + 0.2 * 255)]
    return {
        "type": "mesh3d",
        **{axis: packed(values) for axis, values in zip("xyz", vertices.T, strict=True)},
        **{corner: packed(values, "u4") for corner, values in zip("ijk", triangles.T, strict=True)},
        "text": [name for name, body in named for _ in range(len(body.triangles))],
        "intensity": packed(brightness, "u1"),
        "intensitymode": "cell",
        "cmin": 0,
        "cmax": max(BRIGHTNESS),
        "colorscale": [[level, "#" + shade.astype(np.uint8).tobytes().hex()] for level, shade in shades],
        "showscale": False,
        "lighting": {"ambient": 1, "diffuse": 0, "specular": 0},
    }


def _supports(model: Json, scale: Scale, order: list[int]) -> list[Figure]:
    """A marker for each boundary that has coordinates."""
    grounds = {element["name"] for element in model["elements"] if element["type"] == GROUND}
    found = [
        (literal(end["name"]), point)
        for relationship in model.get("relationships", ())
        if relationship["type"] == "boundary" and "coordinates" in relationship
        if (point := position(relationship["coordinates"], scale)) and max(map(abs, point)) < LARGEST
        for end in relationship["elements"]
        if end["name"] in grounds
    ]
    if not found:
        return []
    trace: Figure = {"type": "scatter3d", "mode": "markers", "name": GROUND, "text": [name for name, _ in found]}
    trace |= {axis: [point[index] for _, point in found] for axis, index in zip("xyz", order, strict=True)}
    marker = {"color": GREY, "size": 3, "symbol": "diamond"}
    return [trace | {"marker": marker, "hovertemplate": f"%{{text}}<extra>{GROUND}</extra>"}]


def _scene(low: Floats, high: Floats, order: list[int], unit: str) -> dict[str, Any]:
    """Axes to one scale, seen from a distance at which the whole model shows."""
    longest = (high - low).max()
    sides = np.maximum(high - low, SHORTEST_AXIS * longest) + 0.02 * longest
    shape = sides / sides.max()
    scene: dict[str, Any] = {"aspectmode": "manual", "aspectratio": dict(zip("xyz", shape.tolist(), strict=True))}
    for axis, index, middle, side, share in zip("xyz", order, (low + high) / 2, sides, shape, strict=True):
        # Swapping two axes would mirror the model, unless one runs backwards.
        ends = [float(middle - side / 2), float(middle + side / 2)][:: -1 if (axis, index) == ("y", 2) else 1]
        ticks = {"nticks": int(2 + 6 * share), "tickfont": {"size": 10, "color": GREY}, "gridcolor": FAINT}
        title = {"text": "xyz"[index] + unit, "font": {"size": 11, "color": GREY}}
        scene[f"{axis}axis"] = {"range": ends, "title": title, "showspikes": False, "zeroline": False, **ticks}
    if shape[1] + shape[2] < ROOM_FOR_TWO_TITLES:
        scene["yaxis"]["title"]["text"] = ""
    distance = 0.62 + 1.35 * shape[2] + 0.5 * shape[1] + 0.35 * shape[0] * (1 - shape[2])
    eye = distance * np.array([-0.45, -0.82, 0.35])
    # Two axes are labelled at the near end, which also looks the larger, so the camera turns towards it.
    aim = {"x": -0.17 * float(shape[0]), "y": 0, "z": -0.05}
    return scene | {"camera": {"eye": dict(zip("xyz", eye.tolist(), strict=True)), "center": aim}}
