"""The IDs by which rows refer to each other."""

import re

from ienet_schema import MAX_NAME_LENGTH, quoted
from ienet_workbook.table import Cell


def _plain(text: str) -> str:
    """Programs that write CSV may spell the ID 7 as 7.0."""
    return re.sub(r"^([0-9]+)\.0$", r"\1", text)


class Identifiers:
    """The IDs given so far, each with the cell that gave it."""

    def __init__(self) -> None:
        self._cells: dict[str, Cell] = {}
        self._by_folded: dict[str, list[str]] = {}

    def add(self, cell: Cell) -> str:
        """The ID in a cell, which is refused if that is empty, too long or taken."""
        name = _plain(cell.text)
        if not name:
            cell.refuse(f"this row has no {cell.column}")
        elif len(name) > MAX_NAME_LENGTH:
            cell.refuse(f"{quoted(name)} is longer than the {MAX_NAME_LENGTH} characters that an ID may have")
        elif name in self._cells:
            cell.refuse(f"the ID {quoted(name)} is already used in {self._cells[name].address}")
        else:
            self._cells[name] = cell
            self._by_folded.setdefault(name.casefold(), []).append(name)
        return name

    def find(self, text: str) -> str | None:
        """The ID that a reference means. Letter case matters only between IDs that differ in nothing else."""
        name = _plain(text)
        alike = self._by_folded.get(name.casefold(), [])
        return name if name in self._cells else alike[0] if len(alike) == 1 else None
