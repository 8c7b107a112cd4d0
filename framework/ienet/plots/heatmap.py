"""A matrix of similarities."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ienet.errors import UsageError
from ienet.plots.clustering import Matrix, Order, cluster_orders
from ienet.plots.style import FAINT, PALETTE, Figure, caption, categories, empty_figure, figure, literal, packed

MOST_CELLS_A_SIDE = 1000
MOST_NUMBERED = 14
"""Up to this many rows and columns, each cell shows its score."""
MOST_FULLY_NAMED = 2500
"""Up to this many cells, hovering shows whole ids and not only their labels."""
MOST_MARKED = 2500
LONG_NAME = 30


def heatmap(
    similarity: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    upper: ArrayLike | None = None,
    cluster: bool = True,
) -> Figure:
    """A zoomable heatmap from 0 to 1, with like structures side by side unless `cluster` is false.

    Cells whose `upper` bound exceeds their score are marked, and NaN is grey. Beyond 1,000 rows or columns, each
    cell is the mean of a block. ``layout.meta`` has ``rows`` and ``columns``: the index, in the lists given, of each
    row and column drawn, or of the first of its block.
    """
    scores = np.asarray(similarity)
    scores = scores if scores.dtype.kind == "f" else scores.astype(np.float64)
    if scores.shape != (len(rows), len(columns)):
        raise UsageError(f"a matrix of shape {scores.shape} does not fit {len(rows)} rows and {len(columns)} columns.")
    if not scores.size:
        return empty_figure("Nothing to compare.")
    orders = (np.arange(len(rows)), np.arange(len(columns)))
    if cluster:
        orders = cluster_orders(scores, is_square=list(rows) == list(columns))
    row_blocks, column_blocks = map(_blocks, orders)
    shown = _means(scores, row_blocks, column_blocks)
    x, y = _labels(columns, column_blocks), _labels(rows, row_blocks)
    notes = []
    names, score = "%{y}<br>%{x}", "%{z:.4f}"
    trace: dict[str, Any] = {"type": "heatmap", "z": packed(shown), "x": x, "y": y, "zmin": 0, "zmax": 1}
    trace |= {"colorscale": "Viridis", "colorbar": {"title": {"text": "similarity", "side": "right"}, "thickness": 12}}
    if shown.shape != scores.shape:
        notes.append(f"Each cell is the mean of {len(row_blocks[0])} by {len(column_blocks[0])} pairs.")
    elif shown.size <= MOST_FULLY_NAMED:
        across = [literal(columns[column]) for column in orders[1].tolist()]
        trace["text"] = [[f"{literal(rows[row])}<br>{name}" for name in across] for row in orders[0].tolist()]
        names = "%{text}"
    if max(shown.shape) <= MOST_NUMBERED:
        trace |= {"texttemplate": "%{z:.2f}", "textfont": {"size": 11}}

    marks = []
    if upper is not None and (unproven := int((np.asarray(upper) > scores).sum())):
        bounds = _means(np.asarray(upper), row_blocks, column_blocks)
        trace["customdata"] = packed(bounds)
        score += " (at most %{customdata:.4f})"
        marks = _marks(np.argwhere(bounds > shown), x, y, is_numbered="texttemplate" in trace)
        how = "marked *" if marks else "hover for the upper bound"
        notes.append(
            f"{unproven:,} {'score is a lower bound' if unproven == 1 else 'scores are lower bounds'} ({how})."
        )
    if np.isnan(shown).any():
        notes.append("Grey cells have no score.")
    trace |= {"hovertemplate": f"{names}<br><b>{score}</b><extra></extra>", "hoverongaps": False}

    axis = {"type": "category", "categoryorder": "trace", "automargin": True, "showgrid": False, "ticks": ""}
    axis["tickfont"] = {"size": 11 if max(shown.shape) <= 30 else 9}
    return figure(
        [trace, *marks],
        xaxis=axis | {"range": [-0.5, len(x) - 0.5], "autotickangles": [0, 45 if len(x) <= MOST_NUMBERED else 90]},
        yaxis=axis | {"range": [len(y) - 0.5, -0.5]},
        plot_bgcolor=FAINT,
        annotations=caption(" ".join(notes)),
        height=int(np.clip(260 + 34 * len(y), 360, 760)),
        meta={"rows": [int(block[0]) for block in row_blocks], "columns": [int(block[0]) for block in column_blocks]},
    )


def _blocks(order: Order) -> list[Order]:
    size = -(-len(order) // MOST_CELLS_A_SIDE)
    return [order[start : start + size] for start in range(0, len(order), size)]


def _means(matrix: Matrix, row_blocks: list[Order], column_blocks: list[Order]) -> Matrix:
    """One row of blocks at a time, so that the whole matrix is never copied."""
    order, widths = np.concatenate(column_blocks), np.array([len(block) for block in column_blocks])
    starts = np.cumsum(widths) - widths
    return np.array([np.add.reduceat(matrix[block].mean(axis=0)[order], starts) / widths for block in row_blocks])


def _labels(ids: Sequence[str], blocks: list[Order]) -> list[str]:
    """Ids without their populations, if names alone tell them apart. Long ones lose the words that all begin with."""
    names = [str(each).partition("/")[2] for each in ids]
    if not all(names) or len(set(names)) < len(set(ids)):
        names = list(map(str, ids))
    first, last = min(names), max(names)
    shared = first.rfind("-", 0, sum(takewhile(bool, map(eq, first, last)))) + 1
    if shared > 2 and first != last and max(map(len, names)) > LONG_NAME:
        names = [f"…{name[shared:]}" for name in names]
    return categories([names[block[0]] + (f" +{len(block) - 1}" if len(block) > 1 else "") for block in blocks])


def _marks(cells: Order, x: list[str], y: list[str], *, is_numbered: bool) -> list[dict[str, Any]]:
    if not 0 < len(cells) <= MOST_MARKED:
        return []
    places = {"x": [x[column] for column in cells[:, 1]], "y": [y[row] for row in cells[:, 0]]}
    star = {"text": "*", "textfont": {"color": PALETTE[1], "size": 20 if is_numbered else 14}}
    beside = {"textposition": "top center" if is_numbered else "middle center"}
    return [{"type": "scatter", "mode": "text", "hoverinfo": "skip", "showlegend": False, **places, **star, **beside}]
