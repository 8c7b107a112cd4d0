"""The report's line charts and drawings of graphs."""

from collections.abc import Mapping, Sequence
from typing import Any

from ienet.model import Graph
from ienet.papers.section import Panel
from ienet.plots import PALETTE, Figure, figure, graph_view, literal
from ienet.plots.style import FAINT, GREY

Pair = tuple[str, str]
MOST_NAMED = 8
"""In a small drawing of a larger graph, names would overlap. They still show on hovering."""


def line_chart(
    steps: Sequence[str] | Sequence[float], lines: Mapping[str, Sequence[float]], featured: Sequence[str], **xaxis: Any
) -> Figure:
    """A line of similarities for each name. Those not featured are grey, and named only on hovering."""

    def trace(name: str, colour: str, *, is_featured: bool) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "lines+markers" if is_featured else "lines",
            "name": literal(name),
            "x": list(steps),
            "y": list(lines[name]),
            "line": {"color": colour, "width": 2.2 if is_featured else 1},
            "showlegend": is_featured,
            "hovertemplate": f"{literal(name)}<br>%{{x}}: %{{y:.4f}}<extra></extra>",
        }

    traces = [trace(name, FAINT, is_featured=False) for name in lines if name not in featured]
    colours = zip(featured, PALETTE, strict=False)
    traces += [trace(name, colour, is_featured=True) for name, colour in colours if name in lines]
    axis = {"automargin": True, "gridcolor": "#eee", "zeroline": False}
    return figure(
        traces,
        xaxis=axis | xaxis,
        yaxis=axis | {"range": [-0.03, 1.03], "title": {"text": "similarity"}},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        height=420,
    )


def with_marker_line(chart: Figure, axis: str, value: float) -> Figure:
    """The chart with a dashed line across it, at a value of the axis ``x`` or ``y``."""
    across = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1}
    chart["layout"]["shapes"] = [{"type": "line", "line": {"color": GREY, "dash": "dash", "width": 1.5}, **ends}]
    return chart


def pair_name(pair: Pair) -> str:
    """How a legend names two structures."""
    return " / ".join(pair)


def graph_panel(name: str, graph: Graph) -> Panel:
    """A small drawing of a graph."""
    drawing = graph_view(graph)
    drawing["layout"]["height"] = 340
    if len(graph) > MOST_NAMED:
        for trace in drawing["data"]:
            trace.pop("text", None)
    return Panel(f"{name}: {len(graph):,} nodes", drawing)
