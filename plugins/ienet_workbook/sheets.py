"""Getting the cells out of a spreadsheet or a CSV file."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ienet.plugin import Refusal, Source
from ienet_schema import quoted
from ienet_workbook.layout import MOST_COLUMNS, MOST_ROWS, SHEETS, Layout, key
from ienet_workbook.table import Row, Sheet, header_in

MOST_UNPACKED_BYTES = 64 * 2**20
"""Of a spreadsheet's cells and text. Pictures do not count."""
MOST_CSV_LINES = 2**20
MOST_SECONDS = 30
SEPARATORS = ",;\t|"
SPRAWLING = "its cells take too much memory; delete any stray cells far to the right of the tables or below them"


class SheetFile(NamedTuple):
    """What a CSV file's name says."""

    model: str
    layout: Layout


def from_spreadsheet(content: bytes) -> list[Sheet]:
    """The sheets of an .xlsx or .ods file that ienet knows by name."""
    if not content:
        raise Refusal("the file is empty")
    _check_unpacked_size(content)
    script = Path(__file__).with_name("unpacking.py")
    command = [sys.executable, "-P", str(script), str(MOST_ROWS), str(MOST_COLUMNS), *SHEETS]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=MOST_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise Refusal(f"the workbook takes more than {MOST_SECONDS} seconds to open") from None
    result: dict[str, Any]
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        result = {"error": SPRAWLING if b"memory" in done.stderr.lower() else "".join(last_words)}
    else:
        result = json.loads(done.stdout)
    if "error" in result:
        cause = SPRAWLING if "limit exceeded" in result["error"] else " ".join(result["error"].split())[:200]
        raise Refusal(f"the workbook cannot be opened: {cause}")
    named = result["sheets"]
    sheets = [Sheet(name, SHEETS[key(name)], rows) for name, rows in named.items() if rows is not None]
    if not sheets:
        raise Refusal(f"there is no sheet named Elements, only {', '.join(map(quoted, islice(named, 10)))}")
    return sheets


def _check_unpacked_size(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            size = sum(part.file_size for part in package.infolist() if part.filename.lower().endswith(".xml"))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return  # calamine tells a damaged file from one with a password.
    if size > MOST_UNPACKED_BYTES:
        raise Refusal(f"unpacked, the workbook is larger than the limit of {MOST_UNPACKED_BYTES // 2**20} MiB")


def sheet_file(file_name: str) -> SheetFile | None:
    """The meaning of a name such as ``Joints.csv`` or ``my-bridge - Joints.csv``; None if it is no sheet's."""
    pattern = r"(?:(.*?)[\s_.-]+)?(elements|joints|boundaries|boundary[\s_-]*conditions)\s*\.[ct]sv"
    match = re.fullmatch(pattern, file_name[-300:], re.IGNORECASE | re.ASCII)
    if match is None:
        return None
    model = re.sub(r"\.(xlsx|ods)$", "", match[1] or "")
    # A number in front only keeps the sheets in order.
    return SheetFile("" if re.fullmatch(r"0?\d", model) else model, SHEETS[key(match[2])])


def from_csv(source: Source, layout: Layout) -> Sheet:
    """One sheet, split at whichever separator makes its header row appear."""
    # Bytes that are not text are refused later, by cell, and only if that cell is read.
    text = source.content.decode(json.detect_encoding(source.content), errors="replace")
    if max(text.count("\n"), text.count("\r")) > MOST_CSV_LINES:
        raise Refusal(f"{source.name}: more than the limit of {MOST_CSV_LINES:,} lines")
    if len(text) > MOST_UNPACKED_BYTES // 4:
        raise Refusal(f"{source.name}: larger than the limit of {MOST_UNPACKED_BYTES // 4 // 2**20} MiB")
    opening = [line[:5000] for line in text[:100_000].splitlines()]
    separator = max(
        SEPARATORS, key=lambda mark: max((len(header_in(line.split(mark), layout)) for line in opening), default=0)
    )
    rows: list[Row] = []
    number = 0
    try:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(lines, 1):
            if any(cells[:MOST_COLUMNS]) and len(rows) <= MOST_ROWS:
                rows.append((number, cells[:MOST_COLUMNS]))
    except csv.Error as error:
        raise Refusal(f"{source.name}, row {number + 1}: not valid CSV ({error}); check its quotation marks") from None
    return Sheet(source.name, layout, rows, decimal_commas=separator == ";")
