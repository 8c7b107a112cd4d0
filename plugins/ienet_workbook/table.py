"""The table in a sheet: its header row, and cells that know their addresses."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

from ienet.plugin import Refusal
from ienet_schema import quoted
from ienet_workbook.layout import MOST_ROWS, OTHER_HEADERS, Layout, key

Row = tuple[int, Sequence[str | float]]
"""A row's number and its cells."""

HEADER_ROWS_SEARCHED = 100
MOST_FINDINGS = 1000
LONGEST_CELL = 10_000
UNIT_IN_HEADER = r"[(\[]([^()\[\]]{0,20})[)\]]\W*$"
FORMULA_ERROR = r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!)|Err:\d{3}"


class Sheet(NamedTuple):
    """The filled rows of a sheet."""

    name: str
    layout: Layout
    rows: Sequence[Row]
    decimal_commas: bool = False
    """Whether it was saved as is usual where a comma marks decimals."""


@dataclass
class Findings:
    """What is wrong or doubtful in a workbook, each line starting with its cell."""

    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Cell(NamedTuple):
    """A value and its place. A column that the sheet lacks has empty cells."""

    value: str | float
    text: str
    """The value with its spacing evened out, and 7.0 written as 7."""
    row: int
    column: str
    table: "Table"

    @property
    def address(self) -> str:
        """Such as ``Joints!B7``."""
        position = self.table.positions.get(self.column)
        return self.table.address(self.row, position)

    def refuse(self, cause: str) -> None:
        """Record a fault here. Reading goes on, so that every faulty cell is named."""
        problems = self.table.findings.problems
        problems.append(f"{self.address}: {cause}")
        if len(problems) >= MOST_FINDINGS:
            raise Refusal(*problems, f"stopped after {MOST_FINDINGS:,} problems")

    def warn(self, doubt: str) -> None:
        """Record a doubt here."""
        warnings = self.table.findings.warnings
        if len(warnings) <= MOST_FINDINGS:
            warnings.append(f"{self.address}: {doubt}" if len(warnings) < MOST_FINDINGS else "there are more warnings")


Record = dict[str, Cell]
"""A row's cells, by their columns' usual names."""


@cache
def _columns_by_key(layout: Layout) -> dict[str, str]:
    return {key(header): column for column in layout.columns for header in (column, *OTHER_HEADERS.get(column, ()))}


def _header_key(cell: str | float) -> str:
    return key(re.sub(UNIT_IN_HEADER, "", str(cell)[:100]))


def header_in(cells: Sequence[str | float], layout: Layout) -> dict[str, int]:
    """The position of each of the layout's headers in a row. Working tables to the right may repeat them."""
    known = _columns_by_key(layout)
    positions: dict[str, int] = {}
    for position, cell in enumerate(cells):
        header = _header_key(cell) if cell else ""
        # A bare "x" may head a working table, so it counts only with no gap before it.
        if header in known and (len(header) > 1 or all(cells[min(positions.values(), default=position) : position])):
            positions.setdefault(known[header], position)
    return positions


def _text(value: str | float) -> str:
    if isinstance(value, str):
        return " ".join(unicodedata.normalize("NFC", value).replace("\u200b", "").replace("\ufeff", "").split())
    return repr(value).removesuffix(".0")


class Table:
    """The rows under a sheet's header, wherever that stands."""

    def __init__(self, sheet: Sheet, findings: Findings) -> None:
        self.sheet, self.findings = sheet, findings
        layout = sheet.layout
        if len(sheet.rows) > MOST_ROWS:
            raise Refusal(f"{sheet.name}: more than the limit of {MOST_ROWS:,} filled rows")
        candidates = [header_in(cells, layout) for _, cells in sheet.rows[:HEADER_ROWS_SEARCHED]]
        self.positions = max(candidates, key=len, default={})
        if not self.positions:
            raise Refusal(
                f"{sheet.name}: there is no header row; it should name the columns {', '.join(layout.columns)}"
            )
        self._first = candidates.index(self.positions) + 1
        self._header_row, self._header = sheet.rows[self._first - 1]
        self._check_header()

    def _check_header(self) -> None:
        layout = self.sheet.layout
        strangers = {_header_key(cell): at for at, cell in enumerate(self._header) if at not in self.positions.values()}
        problems = []
        for column in (column for column in layout.columns if column not in self.positions):
            if slips := get_close_matches(key(column), strangers, 1, 0.85):
                position = strangers[slips[0]]
                cause = f"{quoted(_text(self._header[position]))} is not a known header; did you mean {quoted(column)}?"
                problems.append(f"{self.address(self._header_row, position)}: {cause}")
            elif column in layout.required:
                problems.append(f"{self.address(self._header_row, None)}: the header has no column {quoted(column)}")
            elif column in ("Dimensions", "Shape"):
                self.findings.warnings.append(f"{self.sheet.name}: there is no column {quoted(column)}")
        if problems:
            raise Refusal(*problems)

    def address(self, row: int, position: int | None) -> str:
        """A cell's address, or a whole row's."""
        if position is None:
            return f"{self.sheet.name}, row {row}"
        letters = ""
        position += 1
        while position:
            position, letter = divmod(position - 1, 26)
            letters = ascii_uppercase[letter] + letters
        return f"{self.sheet.name}!{letters}{row}"

    def unit(self, column: str) -> str:
        """The unit that a header gives in brackets, if any."""
        match = re.search(UNIT_IN_HEADER, str(self._header[self.positions[column]])[:100])
        return match[1].strip() if match else ""

    def values(self, *columns: str) -> Iterator[str | float]:
        """All that stands in these columns."""
        positions = [self.positions[column] for column in columns if column in self.positions]
        return (cells[at] for _, cells in self.sheet.rows[self._first :] for at in positions if at < len(cells))

    def records(self) -> Iterator[Record]:
        """The rows that have something in the table's own columns, other than its header again."""
        layout = self.sheet.layout
        places = [(column, self.positions.get(column, -1)) for column in layout.columns]
        marker = layout.required[0]
        for number, cells in self.sheet.rows[self._first :]:
            values = [(column, cells[at] if 0 <= at < len(cells) else "") for column, at in places]
            record = {column: Cell(value, _text(value), number, column, self) for column, value in values}
            if not any(cell.text for cell in record.values()):
                continue
            if record[marker].value == self._header[self.positions[marker]]:
                continue
            for cell in record.values():
                if "\ufffd" in cell.text or "\0" in cell.text:
                    cell.refuse('this is not UTF-8 text; save the sheet as "CSV UTF-8"')
                elif len(cell.text) > LONGEST_CELL and cell.column != "Comments":
                    cell.refuse(f"is longer than the limit of {LONGEST_CELL:,} characters")
                    record[cell.column] = cell._replace(value="", text="")
                elif cell.text.startswith(("#", "Err:")) and re.fullmatch(FORMULA_ERROR, cell.text):
                    cell.refuse(f"its formula gives the error {cell.text}")
                    record[cell.column] = cell._replace(value="", text="")
            yield record
