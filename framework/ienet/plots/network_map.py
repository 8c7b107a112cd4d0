"""A network of structures, drawn so that like ones lie together."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ienet.model.graph import Floats
from ienet.plots.layout import lay_out
from ienet.plots.style import (
    GREY,
    INK,
    LONGEST_LABEL,
    Figure,
    Look,
    caption,
    figure,
    flat_axes,
    literal,
    looks,
    packed,
    segments,
)

PULLING_EDGES = 15
"""How many of a node's strongest edges decide where it lies."""
SHORTEST_EDGE = 0.15
MOST_EDGES_DRAWN = 20_000
MOST_GROUPS = 27
WEBGL_FROM = 1000
"""Nodes."""
EDGE_SHADES = ((0.5, 0.2), (0.8, 0.35), (np.inf, 0.55))
"""The opacity of edges below each similarity."""


def network_map(
    names: Sequence[str],
    edges: ArrayLike,
    *,
    sizes: Sequence[int] | None = None,
    groups: Sequence[str] | None = None,
    threshold: float = 0.0,
    webgl: bool | None = None,
) -> Figure:
    """A node for each name, coloured by its group, with an area that grows with the structures it stands for.

    `edges` are rows of (node index, node index, similarity), in either direction or both. Those of `threshold` or
    more are drawn, but all of them decide the layout, so nodes keep still as the threshold moves. Large maps
    use WebGL unless `webgl` says otherwise. Each point's ``customdata`` is its node's index.
    """
    count = len(names)
    kind = "scattergl" if (count >= WEBGL_FROM if webgl is None else webgl) else "scatter"
    pairs, scores = _distinct(edges)
    pulling = _ranks(pairs, scores) < PULLING_EDGES
    places = lay_out(count, pairs[pulling], SHORTEST_EDGE + 1 - scores[pulling])
    pairs, scores = pairs[scores >= threshold], scores[scores >= threshold]
    note = ""
    if len(pairs) > MOST_EDGES_DRAWN:
        note = f"Each node's strongest edges are drawn: {MOST_EDGES_DRAWN:,} of {len(pairs):,}."
        kept = np.lexsort((-scores, _ranks(pairs, scores)))[:MOST_EDGES_DRAWN]
        pairs, scores = pairs[kept], scores[kept]

    traces: list[dict[str, Any]] = []
    # Thousands of edges would drown the colours of the nodes.
    width = float(np.clip(35 / np.sqrt(len(pairs) + 1), 0.2, 1).round(2))
    for (low, _), (high, opacity) in pairwise([(-np.inf, 0), *EDGE_SHADES]):
        if (shaded := (low <= scores) & (scores < high)).any():
            line = {"line": {"color": GREY, "width": width}, "opacity": opacity, "showlegend": False}
            traces.append(
                {"type": kind, "mode": "lines", "hoverinfo": "skip", **line, **segments(places[pairs[shaded]])}
            )

    members = np.ones(count, int) if sizes is None else np.asarray(sizes, int)
    smallest = np.clip(110 / np.sqrt(max(count, 1)), 6, 13)
    widths = np.maximum(smallest, np.sqrt(members) * min(smallest, 44 / np.sqrt(members.max(initial=1))))
    named = [""] * count if groups is None else list(map(str, groups))
    hovers = list(map(_described, names, named, members))
    for label, look, nodes in _grouped(named, members):
        marker = {"color": look.colour, "symbol": look.symbol, "size": widths[nodes].round(1).tolist(), "opacity": 0.9}
        traces.append(
            {
                "type": kind,
                "mode": "markers",
                "name": literal(label, LONGEST_LABEL),
                "showlegend": groups is not None,
                "x": packed(places[nodes, 0]),
                "y": packed(places[nodes, 1]),
                "customdata": nodes.tolist(),
                "hovertext": [hovers[node] for node in nodes],
                "hoverinfo": "text",
                "marker": marker | {"line": {"color": INK, "width": 0.5}},
            }
        )
    return figure(traces, **flat_axes(places), legend={"itemsizing": "constant"}, annotations=caption(note), height=600)


def _distinct(edges: ArrayLike) -> tuple[NDArray[np.int64], Floats]:
    """Each scored pair of different nodes once."""
    table = np.asarray(edges, np.float64).reshape(-1, 3)
    table = table[(table[:, 0] != table[:, 1]) & ~np.isnan(table[:, 2])]
    pairs = np.sort(table[:, :2].astype(np.int64), axis=1)
    _, firsts = np.unique(pairs[:, 0] << 32 | pairs[:, 1], return_index=True)
    return pairs[firsts], table[firsts, 2]


def _ranks(pairs: NDArray[np.int64], scores: Floats) -> NDArray[np.intp]:
    """For each edge, how many are stronger at the end where it ranks best."""
    ends = pairs.ravel()
    order = np.argsort(2 * ends - np.repeat(scores, 2), kind="stable")
    ranks = np.empty(len(ends), np.intp)
    ranks[order] = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
    best: NDArray[np.intp] = ranks.reshape(-1, 2).min(axis=1)
    return best


def _grouped(groups: list[str], members: NDArray[np.int64]) -> list[tuple[str, Look, NDArray[np.intp]]]:
    """The groups, largest first, with those that a legend has no room for taken together."""
    totals = Counter[str]()
    for group, size in zip(groups, members.tolist(), strict=True):
        totals[group] += size
    largest = [group for group, _ in totals.most_common(MOST_GROUPS)]
    place_of = {group: place for place, group in enumerate(largest)}
    places = np.array([place_of.get(group, MOST_GROUPS) for group in groups])
    entries = list(looks(largest).items())
    if len(totals) > MOST_GROUPS:
        entries.append((f"{len(totals) - MOST_GROUPS:,} more", Look(GREY, "circle")))
    return [(label, look, np.flatnonzero(places == place)) for place, (label, look) in enumerate(entries)]


def _described(name: str, group: str, size: int) -> str:
    lines = [f"<b>{literal(name)}</b>", literal(group), f"{size:,} identical structures" if size > 1 else ""]
    return "<br>".join(filter(None, lines))
