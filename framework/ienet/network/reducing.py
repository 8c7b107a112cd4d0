"""From stored documents to graph records. It is most of a build, so long runs are shared among processes."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

from ienet.collector import collector_paused
from ienet.errors import reason
from ienet.model import Reads
from ienet.plugin import Form
from ienet.scoring import Representation, Scorer
from ienet.store.batches import batches
from ienet.store.catalogue import Catalogue
from ienet.store.encoding import Encoded
from ienet.store.layout import Document
from ienet.store.listing import Listing, model_of
from ienet.store.workers import in_workers, worker_count

ELEMENTS_AT_ONCE = 3000
MODELS_AT_ONCE = 200
ELEMENTS_BEFORE_WORKERS = 40_000
"""Fewer are reduced in the time that workers take to start."""


class Reduced(NamedTuple):
    """One structure's graph key and record, or why it has none."""

    listing: Listing
    key: str | None
    record: Document
    problem: str | None = None


def reduce_all(
    catalogue: Catalogue, listings: Sequence[Listing], scorer: Scorer, threads: int | None
) -> Generator[list[Reduced], None, None]:
    """The structures, reduced, in batches. One whose model has changed since it was listed is left out."""
    is_long = sum(listing.elements for listing in listings) > ELEMENTS_BEFORE_WORKERS
    parts = batches(listings, lambda listing: listing.elements, ELEMENTS_AT_ONCE, MODELS_AT_ONCE)
    # Without the algorithm, a worker need not load its plugin.
    job = partial(_reduce, scorer.form, scorer.reads)
    return in_workers(job, map(catalogue.documents, parts), worker_count(threads) if is_long else 1)


@collector_paused()
def _reduce(form: Form, reads: Reads, documents: list[tuple[Listing, Encoded]]) -> list[Reduced]:
    reduced = []
    for listing, encoded in documents:
        try:
            representation = Representation.of(model_of(listing, encoded), form, reads).canonical()
        except Exception as error:
            reduced.append(Reduced(listing, None, {}, f"cannot be reduced: {reason(error)}"))
        else:
            reduced.append(Reduced(listing, representation.key, representation.to_record()))
    return reduced
