"""How a score changes as more attributes are read."""

from collections.abc import Iterable

from ienet.plots.style import FAINT, PALETTE, Figure, categories, figure

BAR_HEIGHT = 36


def ladder(steps: Iterable[tuple[str, float]]) -> Figure:
    """A bar for each (name, similarity), first at the top, on a scale from 0 to 1."""
    rungs = list(steps)
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": categories([name for name, _ in rungs]),
        "x": [float(similarity) for _, similarity in rungs],
        "marker": {"color": PALETTE[0]},
        "texttemplate": "%{x:.3f}",
        "textposition": "auto",
        "hovertemplate": "%{y}: %{x:.4f}<extra></extra>",
    }
    return figure(
        [bars],
        xaxis={
            "range": [0, 1],
            "title": {"text": "similarity"},
            "gridcolor": FAINT,
            "automargin": True,
            "fixedrange": True,
        },
        yaxis={
            "type": "category",
            "autorange": "reversed",
            "automargin": True,
            "ticklabelstandoff": 6,
            "fixedrange": True,
        },
        height=90 + BAR_HEIGHT * len(rungs),
    )
