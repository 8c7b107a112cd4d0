"""Showing results in notebooks, as tables and plots."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

MOST_ROWS = 12


class Displayed:
    """A result that Jupyter shows as its tables, followed by its plots."""

    __slots__ = ()

    def figures(self) -> list[dict[str, Any]]:
        """The plots, as plotly's plain dictionaries."""
        return []

    def plot(self, index: int = 0) -> Any:
        """One of the plots as a plotly Figure, to restyle, show or save."""
        from plotly.graph_objects import Figure

        return Figure(self.figures()[index])

    def _repr_html_(self) -> str:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        import plotly.io
        from IPython.core.getipython import get_ipython
        from IPython.display import display

        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        # In a terminal, plotly would open a browser for every result.
        if hasattr(get_ipython(), "kernel"):
            for figure in self.figures():
                plotly.io.show(figure, validate=False, config={"displaylogo": False})


def html_text(text: str, *, bold: bool = False) -> str:
    """A paragraph of plain text."""
    return f"<p><b>{_escaped(text)}</b></p>" if bold else f"<p>{_escaped(text)}</p>"


def html_table(headers: Sequence[str], rows: Iterable[Sequence[object]], count: int | None = None) -> str:
    """A table of plain text. Given the `count` of all rows, it shows the first few and says how many it left."""

    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align: left">{_escaped(cell)}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in (rows if count is None else islice(rows, MOST_ROWS)))
    rest = html_text(f"... and {count - MOST_ROWS:,} more") if count and count > MOST_ROWS else ""
    return f"<table><thead>{line('th', headers)}</thead><tbody>{body}</tbody></table>{rest}"


def score_text(similarity: float, upper: float | None = None) -> str:
    """A score for reading, with its upper bound if it is not proven."""
    return f"{similarity:.4f}" if upper is None or upper <= similarity else f"{similarity:.4f} to {upper:.4f}"


def _escaped(value: object) -> str:
    # Jupyter reads text between dollar signs as mathematics, unless an element boundary parts them.
    return escape(str(value)).replace("$", "<span>$</span>")
