"""Loading the current IE model of each structure in some files."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import ienet_schema
from ienet.collector import collector_paused
from ienet.errors import IenetError
from ienet.files.checking import Checker
from ienet.files.digesting import digest_all
from ienet.files.reading import read_unparsed
from ienet.files.report import Entry, Report
from ienet.files.sources import Input
from ienet.progress import Progress, silent
from ienet.structure import Structure

Latest = dict[tuple[int, str], tuple[Structure, bool]]
"""For each given path and id: the structure, and whether it is undated."""


def load(*paths: Input, population: str | None = None, progress: Progress = silent) -> list[Structure]:
    """The structures in files, folders and archives, in the order found. Outlines are allowed.

    Where one path holds several models of a structure, the latest is kept; different paths each keep their own.
    Channel and feature documents are checked and left out. Raises IenetError, naming the inputs, if any is refused or
    no model is found.
    """
    structures, report = load_with_report(*paths, population=population, progress=progress)
    if report.refused:
        raise IenetError(report.refusals())
    return structures


def load_with_report(
    *paths: Input, population: str | None = None, progress: Progress = silent
) -> tuple[list[Structure], Report]:
    """As `load`, but refused inputs are named in the report, and the good structures are still returned."""
    report = Report()
    latest: Latest = {}
    found = read_unparsed(*paths, population=population, outline=True, progress=progress)
    with collector_paused(), closing(digest_all(found, Checker(population, True), _with_structures)) as digested:
        for entry, structure in digested:
            report.add(_keep_latest(latest, entry, structure) if structure else entry)
    if not latest and not report.refused:
        others = ", only channel or feature documents" if report.accepted else ""
        raise IenetError(f"no IE models were found{others}")
    return [structure for structure, _ in latest.values()], report


def _with_structures(entries: Iterable[Entry]) -> Iterator[tuple[Entry, Structure | None]]:
    for entry in entries:
        if entry.document is not None and ienet_schema.is_model(entry.document):
            yield entry.emptied(), Structure.from_checked(entry.document, source=entry.source)
        else:
            yield entry.emptied(), None


def _keep_latest(latest: Latest, entry: Entry, new: Structure) -> Entry:
    """Add the entry's structure unless a later one is known, and return the entry with any remark added."""
    known, known_undated = latest.setdefault((entry.origin, new.id), (new, entry.undated))
    if known is new:
        return entry
    # A file's time says too little to choose between two different models by.
    undated = entry.undated and known_undated
    if undated or known.timestamp == new.timestamp:
        ignored = {"_id": None, "timestamp": None}
        if known.document | ignored == new.document | ignored:
            return entry
        alike = "name" if undated else "population, name and timestamp"
        return Entry(entry.source, problems=(f"{new.id} differs from {known.source}, which has the same {alike}",))
    older, newer = (known, new) if known.timestamp < new.timestamp else (new, known)
    latest[entry.origin, new.id] = (newer, entry.undated if newer is new else known_undated)
    note = f"{new.id} has several models: the later one in {newer.source} is used, not the one in {older.source}"
    return entry._replace(warnings=(*entry.warnings, note))
