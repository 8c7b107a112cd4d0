"""Results on standard output; notes and progress on standard error. Users' text is never read as markup."""

import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from ienet.display import score_text as score_text
from ienet.progress import Progress

SECONDS_BETWEEN_LINES = 5
WIDEST_COLUMN = 100
"""A longer cell pushes the rest of its own line along, rather than padding every line."""
CONTROL_CHARACTERS = r"[\x00-\x1f\x7f-\x9f]"


def print_json(value: Any) -> None:
    """Print JSON values, which may include NumPy arrays, at full precision."""
    import orjson

    click.echo(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))


def note(message: str) -> None:
    """Say something that is not part of the result."""
    click.echo(message, err=True)


def printable(text: object) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal or break a line."""
    return re.sub(CONTROL_CHARACTERS, lambda found: repr(found[0])[1:-1], str(text))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, one line a row, never cut short, so that ids can be copied and lines searched."""
    from rich.cells import cell_len

    values = list(rows)
    lines = [list(headers), *([printable("" if cell is None else cell) for cell in row] for row in values)]
    widths = [min(max(map(cell_len, column)), WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    is_number = [isinstance(cell, int) for cell in values[0]] if values else [False] * len(headers)

    def aligned(line: list[str]) -> str:
        padding = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = (pad + cell if right else cell + pad for cell, pad, right in zip(line, padding, is_number, strict=True))
        return "  ".join(cells).rstrip()

    click.echo("\n".join([click.style(aligned(lines[0]), bold=True), *map(aligned, lines[1:])]))


def print_paragraph(text: str, indent: int = 0) -> None:
    """Print text wrapped to the terminal."""
    width = min(shutil.get_terminal_size().columns, 110)
    click.echo(click.wrap_text(printable(text), width, " " * indent, " " * indent))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A Progress that draws a bar on a terminal, and elsewhere writes a line every few seconds."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return

    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    counts = progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        *columns, *counts, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def draw(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                for finished in tasks.values():
                    bar.remove_task(finished)
                tasks.clear()
                tasks[stage] = bar.add_task(stage, total=total)
            bar.update(tasks[stage], completed=done, total=total)

        yield draw


def _progress_lines() -> Progress:
    due = time.monotonic() + SECONDS_BETWEEN_LINES

    def write(stage: str, done: int, total: int | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + SECONDS_BETWEEN_LINES
            note(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

    return write
