"""A graph, drawn flat."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ienet.model.graph import Floats, Graph
from ienet.plots.layout import lay_out
from ienet.plots.style import (
    FAINT,
    FLATTEST,
    GREY,
    INK,
    LONGEST_LABEL,
    Figure,
    figure,
    flat_axes,
    literal,
    looks,
    packed,
    segments,
)

MOST_NAMED = 20
"""In a larger graph, names show only on hovering."""
LONGEST_NAME = 22
NARROWEST_PLOT = (340, 260)
"""In pixels, as are the sizes of the letters."""
LETTER_WIDTH, LINE_HEIGHT = 5.6, 11
MOST_SOURCES_SHOWN = 5
WIDEST = 18
DIMMED = 0.25


def graph_view(graph: Graph, highlight: Collection[int] | None = None, shares: ArrayLike | None = None) -> Figure:
    """The graph's nodes, coloured by label.

    The nodes whose indices are in `highlight`, and the edges between them, stand out from the rest. With `shares`,
    a number for each node, a node's area shows its share. Each point's ``customdata`` is its node's index.
    """
    count = len(graph)
    positions = lay_out(count, graph.edges)
    if graph.ground.any() and positions[graph.ground, 1].mean() > positions[:, 1].mean():
        positions[:, 1] *= -1
    lit = np.ones(count, bool) if highlight is None else np.isin(np.arange(count), list(highlight))
    sizes = np.full(count, np.clip(90 / np.sqrt(count), 4, WIDEST))
    hovers = [_described(graph, node) for node in range(count)]
    if shares is None:
        # A deck among its hundreds of hangers would otherwise be lost.
        degrees = np.bincount(graph.edges.ravel(), minlength=count)
        sizes = np.clip(sizes * (degrees / (2 * degrees.mean() + 1)) ** 0.4, sizes, WIDEST)
    else:
        weights = np.asarray(shares, np.float64).clip(min=0)
        sizes = np.maximum(3, 1.8 * sizes * np.sqrt(weights / (weights.max() or 1)))
        hovers = [f"{hover}<br>share of the score: {share:.3g}" for hover, share in zip(hovers, weights, strict=True)]

    is_strong = lit[graph.edges].all(axis=1) & (highlight is not None)
    width = 1.5 if len(graph.edges) < 200 else 0.7
    traces: list[dict[str, Any]] = [
        {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}
        | segments(positions[graph.edges[chosen]])
        for chosen, line in (
            (~is_strong, {"color": FAINT, "width": width}),
            (is_strong, {"color": INK, "width": 1.3 * width}),
        )
        if chosen.any()
    ]
    labels = np.array(graph.labels, object)
    sides = _name_sides(graph.names, positions) if count <= MOST_NAMED else []
    for label, look in looks(graph.labels, by_name=True).items():
        nodes = np.flatnonzero(labels == label)
        marker = {"color": look.colour, "symbol": look.symbol, "size": sizes[nodes].round(1).tolist()}
        trace = {
            "type": "scatter",
            "mode": "markers",
            "name": literal(label or "element", LONGEST_LABEL),
            "showlegend": True,
            "x": packed(positions[nodes, 0]),
            "y": packed(positions[nodes, 1]),
            "customdata": nodes.tolist(),
            "hovertext": [hovers[node] for node in nodes],
            "hoverinfo": "text",
            "marker": marker
            | {"opacity": np.where(lit[nodes], 1, DIMMED).tolist(), "line": {"color": INK, "width": 0.5}},
        }
        if count <= MOST_NAMED:
            names = [literal(graph.names[node], LONGEST_NAME) if sides[node] else "" for node in nodes]
            places = [f"{sides[node] or 'top'} center" for node in nodes]
            font = {"size": 10, "color": GREY}
            trace |= {"mode": "markers+text", "text": names, "textposition": places, "textfont": font}
        traces.append(trace | {"cliponaxis": False})
    margin = {"l": 30, "r": 30, "t": 30, "b": 10}
    return figure(traces, margin=margin, **flat_axes(positions))


def _name_sides(names: Sequence[str], positions: Floats) -> list[str | None]:
    """Whether each name goes on top of its node or at the bottom; None where either would cover another name."""
    spans = np.ptp(positions, axis=0)
    pixels = positions * NARROWEST_PLOT / np.maximum(spans, [1e-9, max(FLATTEST * spans[0], 1e-9)])
    taken: list[tuple[float, float, float]] = []
    sides: list[str | None] = []
    for name, (x, y) in zip(names, pixels.tolist(), strict=True):
        reach = LETTER_WIDTH * min(len(name), LONGEST_NAME) / 2
        sides.append(None)
        for side, level in (("top", y + WIDEST), ("bottom", y - WIDEST)):
            if all(abs(x - at) > reach + its or abs(level - height) > LINE_HEIGHT for at, height, its in taken):
                taken.append((x, level, reach))
                sides[-1] = side
                break
    return sides


def _described(graph: Graph, node: int) -> str:
    lines = [f"<b>{literal(graph.names[node])}</b>", literal(graph.labels[node])]
    sources = graph.sources[node]
    if len(sources) > 1:
        more = f" and {len(sources) - MOST_SOURCES_SHOWN} more" if len(sources) > MOST_SOURCES_SHOWN else ""
        lines.append(f"stands for {literal(', '.join(sources[:MOST_SOURCES_SHOWN]))}{more}")
    if graph.volumes is not None and not graph.ground[node]:
        lines.append(f"volume: {graph.volumes[node]:.3g}{'' if graph.unitless else ' m³'}")
    return "<br>".join(filter(None, lines))
