"""Plotly figures for the web pages, notebooks and reports.

A figure is a plain dictionary of JSON values. Pass it to ``plotly.graph_objects.Figure``, to ``Plotly.newPlot`` in a
browser, or to `html_page` or `html_fragment`.
"""

from ienet.plots.graph_view import graph_view
from ienet.plots.heatmap import heatmap
from ienet.plots.html import html_fragment, html_page
from ienet.plots.ladder import ladder
from ienet.plots.network_map import network_map
from ienet.plots.solid_view import SolidView, Undrawable, solid_view
from ienet.plots.style import PALETTE, Figure, figure, literal

__all__ = [
    "PALETTE",
    "Figure",
    "SolidView",
    "Undrawable",
    "figure",
    "graph_view",
    "heatmap",
    "html_fragment",
    "html_page",
    "ladder",
    "literal",
    "network_map",
    "solid_view",
]
