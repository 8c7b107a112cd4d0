"""From checked entries to candidates for import."""

from collections.abc import Iterable, Iterator

from ienet.batches import batches
from ienet.errors import IenetError
from ienet.files import Entry
from ienet.model import read_model
from ienet.scoring.sketch import Sketch
from ienet.store.candidate import Candidate
from ienet.store.reduced import ready_graphs, ready_sketches

BYTES_AT_ONCE = 2 * 2**20
DOCUMENTS_AT_ONCE = 250

Prepared = tuple[Entry, Candidate | None]
"""An entry, and its document as bytes, which take a tenth of the memory."""


def prepare(entries: Iterable[Entry], *, reference: bool) -> Iterator[Prepared]:
    """Each entry with its candidate, which is all that a dry run needs."""
    return (_prepared(entry, reference) for entry in entries)


def prepare_with_graphs(entries: Iterable[Entry], *, reference: bool) -> Iterator[Prepared]:
    """The same, with each model's ready graphs."""

    def sketched(entry: Entry) -> tuple[Entry, Candidate | None, dict[str, Sketch]]:
        rest, candidate = _prepared(entry, reference)
        if entry.document and candidate and candidate.summary:
            return rest, candidate, ready_sketches(read_model(entry.document))
        return rest, candidate, {}

    for batch in batches(
        map(sketched, entries), lambda one: one[1].size if one[1] else 0, BYTES_AT_ONCE, DOCUMENTS_AT_ONCE
    ):
        for (entry, candidate, _), graphs in zip(batch, ready_graphs([one[2] for one in batch]), strict=True):
            if candidate:
                candidate.graphs = graphs
            yield entry, candidate


def _prepared(entry: Entry, reference: bool) -> Prepared:
    if entry.document is None or entry.problems:
        return entry, None
    try:
        candidate = Candidate.of(entry.document, reference=reference, undated=entry.undated)
    except IenetError as error:
        return entry._replace(document=None, problems=(str(error),)), None
    return entry.emptied(), candidate
