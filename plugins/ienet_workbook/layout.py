"""The sheets and columns of a workbook."""

import re
import unicodedata
from typing import NamedTuple


class Layout(NamedTuple):
    """One sheet: its name, its columns in order, and those that it cannot do without."""

    name: str
    columns: tuple[str, ...]
    required: tuple[str, ...]
    """The first of these marks the header row."""


ELEMENTS = Layout(
    "Elements",
    (
        *("Name", "Element ID", "Material Class", "Material", "Material properties"),
        *("Geometry class", "Shape", "Dimensions", "Level", "Comments"),
    ),
    ("Element ID", "Geometry class"),
)
GROUNDS = Layout("Boundary conditions", ("Name", "Element ID", "Boundary", "Comments"), ("Element ID",))
LOCATION = ("x-location", "y-location", "z-location")
JOINTS = Layout(
    "Joints",
    ("Joint ID", "Joint set", *LOCATION, "Type", "Disp DoF", "Rot DoF", "Comments"),
    ("Joint set", "Joint ID", "Type"),
)
SHEETS = {"elements": ELEMENTS, "boundaryconditions": GROUNDS, "boundaries": GROUNDS, "joints": JOINTS}
"""By the key of their names."""
OTHER_HEADERS = {
    "Joint set": ("Element set",),
    "Type": ("Joint type",),
    "Name": ("Element name",),
    "Comments": ("Comment",),
    **{column: (column[0],) for column in LOCATION},
}

MOST_ROWS = 100_000
"""Filled rows in one sheet."""
MOST_COLUMNS = 100
"""Columns further right are not looked at."""


def key(text: str) -> str:
    """A name or word without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
