"""Feed checked documents to the store, reading the next batch while the last is written."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from ienet.batches import batches
from ienet.files import Checker, Entry, Report, Unparsed
from ienet.files.digesting import digest_all
from ienet.files.json_text import TOO_DEEP, too_deep
from ienet.progress import Progress
from ienet.store.candidate import Candidate
from ienet.store.preparing import Prepared, prepare, prepare_with_graphs
from ienet.store.store import Store
from ienet.structure import Structure

BATCH_BYTES = 8 * 2**20
BATCH_DOCUMENTS = 5000


@dataclass
class ImportReport(Report):
    """What came of an import. `accepted` counts the documents that were added or were already stored."""

    added: int = 0
    unchanged: int = 0

    def to_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return super().to_json() | {"added": self.added, "unchanged": self.unchanged}


def import_entries(
    store: Store, entries: Iterable[Entry | Unparsed], checker: Checker, *, dry_run: bool
) -> ImportReport:
    """Store the entries' documents, holding at most two batches in memory. Outlines are reference forms."""
    importer = store.importer(reference=checker.outline, dry_run=dry_run)
    report = ImportReport()

    def write(batch: list[Prepared]) -> None:
        if candidates := [candidate for _, candidate in batch if candidate]:
            importer.write(candidates)
        for entry, candidate in batch:
            _record(report, entry, candidate)

    digest = partial(prepare if dry_run else prepare_with_graphs, reference=checker.outline)
    with ThreadPoolExecutor(1, "ienet-import") as writer, closing(digest_all(entries, checker, digest)) as prepared:
        pending: Future[None] | None = None
        for batch in batches(prepared, lambda one: one[1].size if one[1] else 0, BATCH_BYTES, BATCH_DOCUMENTS):
            if pending:
                pending.result()
            pending = writer.submit(write, batch)
        if pending:
            pending.result()
    return report


def checked(
    documents: Mapping[str, Any] | Iterable[Mapping[str, Any] | Structure],
    population: str | None,
    outline: bool,
    progress: Progress,
) -> Iterator[Entry]:
    """Entries for documents in memory, which are not changed."""
    checker = Checker(population, outline)
    several: Iterable[Any] = [documents] if isinstance(documents, Mapping | Structure | str) else documents
    total = len(several) if isinstance(several, Sized) else None
    for number, given in enumerate(several, 1):
        document = (
            given.document if isinstance(given, Structure) else dict(given) if isinstance(given, Mapping) else given
        )
        source = f"document {number}"
        yield Entry(source, problems=(TOO_DEEP,)) if too_deep(document) else checker.entry(source, document)
        progress("Importing", number, total)


def _record(report: ImportReport, entry: Entry, candidate: Candidate | None) -> None:
    if candidate and candidate.problem:
        entry = entry._replace(problems=(candidate.problem,))
    elif candidate:
        report.unchanged += candidate.unchanged
        report.added += candidate.is_new
        if candidate.warning:
            entry = entry._replace(warnings=(*entry.warnings, candidate.warning))
    report.add(entry)
