"""CSV that a spreadsheet opens as data, never as formulas."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_line(cells: Iterable[object]) -> str:
    """One line of CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in cells
    )
    return line.getvalue()


def matrix_lines(rows: Sequence[str], columns: Sequence[str], matrix: Iterable[NDArray[Any]]) -> Iterator[str]:
    """A labelled matrix as lines of CSV, at full precision. NaN, a pair with no score, is an empty cell."""
    yield csv_line(["id", *columns])
    for name, scores in zip(rows, matrix, strict=True):
        # orjson writes numbers many times as fast as the csv module.
        numbers = orjson.dumps(np.ascontiguousarray(scores), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
        yield f"{csv_line([name])[:-2]},{numbers.decode().replace('null', '')}\r\n"
