"""What all figures share: colours, type, and text that Plotly shows as it was written."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ienet.model.model import GROUND

Figure = dict[str, Any]

PALETTE = ("#332288", "#CC6677", "#88CCEE", "#117733", "#DDCC77", "#882255", "#44AA99", "#999933", "#AA4499")
"""Paul Tol's muted scheme, which is designed for colour-blind readers."""
INK = "#212529"
GREY = "#6c757d"
FAINT = "#ced4da"
SYMBOLS = ("circle", "square", "diamond", "cross", "x", "pentagon")
"""Each serves for one round of the palette, so that no two of 54 groups look alike."""
CONTEXT_LOOKS = {
    "deck": 0,
    "column": 1,
    "beam": 2,
    "cable": 3,
    "slab": 4,
    "wall": 5,
    "block": 6,
    "plate": 7,
    "tower": 8,
    "wheel": 9,
    "aerofoil": 12,
    "fuselage": 13,
    "wing": 14,
    "other": 16,
}
"""Contextual types that share a colour seldom share a structure."""
LONGEST_LABEL = 48
LONGEST_HOVER = 160
FLATTEST = 0.2


class Look(NamedTuple):
    """How one group is drawn."""

    colour: str
    symbol: str


def looks(groups: Iterable[str], *, by_name: bool = False) -> dict[str, Look]:
    """A look for each group, in the order first met. With `by_name`, a group looks the same from figure to figure."""
    names = list(dict.fromkeys(groups))
    if not by_name:
        return {name: _look(place) for place, name in enumerate(names)}
    places = {name: place for name, place in CONTEXT_LOOKS.items() if name in names}
    taken = set(places.values())
    for name in sorted(set(names) - {GROUND, *places}):
        turn, preferred = len(taken) // len(PALETTE) * len(PALETTE), crc32(name.encode())
        free = (turn + step // len(PALETTE) * len(PALETTE) + (preferred + step) % len(PALETTE) for step in count())
        places[name] = next(place for place in free if place not in taken)
        taken.add(places[name])
    ground = {GROUND: Look(GREY, "triangle-up")} if GROUND in names else {}
    return {name: _look(place) for name, place in places.items()} | ground


def _look(place: int) -> Look:
    turn, colour = divmod(place, len(PALETTE))
    return Look(PALETTE[colour], SYMBOLS[turn % len(SYMBOLS)])


def literal(text: object, longest: int = LONGEST_HOVER) -> str:
    """Text on one line, cut in the middle if long, that Plotly cannot take for HTML, a template or TeX."""
    line = " ".join(str(text).split())
    if len(line) > longest:
        line = f"{line[: longest // 2 - 1]}…{line[-(longest // 2) :]}"
    for special, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("%", "&#37;"), ("$", "&#36;")):
        line = line.replace(special, entity)
    return line


def categories(texts: Sequence[object]) -> list[str]:
    """Labels for a category axis. Repeats are numbered, since Plotly would draw them on top of each other."""
    labels = [literal(text, LONGEST_LABEL) for text in texts]
    taken, repeats = set(labels), Counter[str]()
    for place, label in enumerate(labels):
        repeats[label] += 1
        if repeats[label] > 1:
            while (numbered := f"{label} ({repeats[label]})") in taken:
                repeats[label] += 1
            taken.add(numbered)
            labels[place] = numbered
    return labels


def packed(values: ArrayLike, kind: str = "f4") -> dict[str, str]:
    """An array in Plotly's binary form, which is far smaller than a list and quicker to read."""
    array = np.ascontiguousarray(values, f"<{kind}")
    shape = {"shape": ", ".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": kind, "bdata": b64encode(array.tobytes()).decode(), **shape}


def segments(ends: NDArray[np.float64]) -> dict[str, dict[str, str]]:
    """The coordinates of one trace of separate lines, from their ends, of shape (lines, 2, dimensions)."""
    points = np.concatenate([ends, np.full_like(ends[:, :1], np.nan)], axis=1).reshape(-1, ends.shape[2])
    return {axis: packed(values) for axis, values in zip("xyz", points.T, strict=False)}


def figure(traces: Sequence[dict[str, Any]], **layout: Any) -> Figure:
    """A figure in ienet's style."""
    style = {
        "template": {},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
        "colorway": list(PALETTE),
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "font": {"color": INK}, "align": "left"},
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemsizing": "constant"},
    }
    return {"data": list(traces), "layout": style | layout}


def flat_axes(positions: NDArray[np.float64]) -> dict[str, Any]:
    """Hidden axes for a drawing, tall enough that a straight one is not stretched into a zigzag."""
    axes: dict[str, Any] = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
    if len(positions):
        reach = FLATTEST * np.ptp(positions[:, 0]) / 2
        axes["yaxis"]["autorangeoptions"] = {"include": (positions[:, 1].mean() + np.array([-reach, reach])).tolist()}
    return axes


def empty_figure(reason: str) -> Figure:
    """A figure that says why it shows nothing."""
    return figure([], annotations=caption(reason), height=100, **flat_axes(np.zeros((0, 2))))


def caption(text: str) -> list[dict[str, Any]]:
    """The annotations for a line of small print above a plot, if there is any text."""
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    return [{"text": text, "showarrow": False, "font": {"color": GREY}, **place}] if text else []
