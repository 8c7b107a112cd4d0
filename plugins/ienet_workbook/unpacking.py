"""A script that turns an .xlsx or .ods file on standard input into rows of JSON on standard output.

calamine lays a sheet out as a full grid, and copies shared text into each cell, so a tiny file can ask for gigabytes.
Failing to get them ends the process. It therefore runs in a process of its own, under a memory limit.
"""

import io
import json
import sys
from typing import Any

from python_calamine import CalamineWorkbook, CellError, MergedCellsNotSupported, PasswordError

MEMORY_LIMIT = 768 * 2**20
MOST_CHARACTERS = 16 * 2**20
"""In one sheet, as for a CSV file."""


def _plain(cell: Any) -> str | float:
    if isinstance(cell, CellError):
        return cell.value
    return float(cell) if type(cell) in (int, float) else str(cell)


def _rows(workbook: CalamineWorkbook, name: str, most_rows: int, most_columns: int) -> list[Any]:
    """Each filled row's number and cells, up to one row past the limit."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None:
        return []
    top, left = sheet.start
    grid: list[list[Any]] = sheet.to_python(preserve_errors=True)
    rows: dict[int, list[str | float]] = {}
    for number, cells in enumerate(grid, top + 1):
        if any(cell != "" for cell in cells[:most_columns]) and len(rows) <= most_rows:
            rows[number] = [*[""] * left, *map(_plain, cells[:most_columns])]
    # A cell merged down its column speaks for each of its rows.
    for (first, column), (last, last_column) in merged:
        if column == last_column and column < len(rows.get(first + 1, ())):
            for number in range(first + 2, min(last, top + len(grid)) + 2):
                if number in rows:
                    rows[number][column] = rows[first + 1][column]
    if sum(len(cell) for cells in rows.values() for cell in cells if isinstance(cell, str)) > MOST_CHARACTERS:
        raise ValueError(f"the sheet {name} holds more than the limit of {MOST_CHARACTERS:,} characters")
    return list(rows.items())


def main(most_rows: int, most_columns: int, *wanted: str) -> None:
    """Print ``{"sheets": {name: rows}}``, with null for the sheets not `wanted`, or ``{"error": cause}``."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (min(MEMORY_LIMIT, hard) if hard > 0 else MEMORY_LIMIT, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    result: dict[str, Any]
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        sheets: dict[str, Any] = dict.fromkeys(workbook.sheet_names)
        for name in sheets:
            if "".join(filter(str.isalnum, name.casefold())) in wanted:
                sheets[name] = _rows(workbook, name, most_rows, most_columns)
        result = {"sheets": sheets}
    except PasswordError:
        result = {"error": "it is protected by a password"}
    except MemoryError:
        raise
    except Exception as error:
        result = {"error": str(error)}
    sys.stdout.write(json.dumps(result))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:])
