"""Figures as HTML that needs no network."""

from collections.abc import Iterable
from html import escape

from ienet.plots.style import INK, Figure

DEFAULT_HEIGHT = 480
PAGE_STYLE = (
    f"body {{ font: 15px/1.5 system-ui, sans-serif; color: {INK} }}"
    "body { max-width: 75rem; margin: 2rem auto; padding: 0 1rem } table { border-collapse: collapse }"
    "th, td { padding: .2rem .8rem; text-align: left; border-bottom: 1px solid #ddd }"
)


def html_fragment(figure: Figure, *, with_library: bool = True) -> str:
    """HTML that draws a figure, as in a notebook. Plotly's script adds 5 MB, and a page needs it only once."""
    from plotly.io import to_html

    fragment: str = to_html(
        figure,
        config={"displaylogo": False, "responsive": True},
        include_plotlyjs=with_library,
        full_html=False,
        validate=False,
        default_height=figure["layout"].get("height", DEFAULT_HEIGHT),
    )
    return fragment


def html_page(title: str, parts: Iterable[Figure | str]) -> str:
    """One self-contained page. A part is a figure, a paragraph of plain text, or HTML as ``markupsafe.Markup``."""
    body, has_library = [], False
    for part in parts:
        if isinstance(part, str):
            body.append(part.__html__() if hasattr(part, "__html__") else f"<p>{escape(part)}</p>")
        else:
            body.append(html_fragment(part, with_library=not has_library))
            has_library = True
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
    head += f"<title>{escape(title)}</title><style>{PAGE_STYLE}</style>"
    page = ["<!doctype html>", f'<html lang="en"><head>{head}</head><body><h1>{escape(title)}</h1>', *body]
    return "\n".join([*page, "</body></html>\n"])
