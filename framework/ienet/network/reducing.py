"""From stored documents to graph records. It is most of a build, so long runs are shared among processes."""

from collections.abc import Generator, Sequence
from functools import partial

from ienet.scoring import Scorer
from ienet.store.batches import batches
from ienet.store.catalogue import Catalogue
from ienet.store.listing import Listing
from ienet.store.reduced import Reduced, reduce_documents
from ienet.store.workers import in_workers, worker_count

ELEMENTS_AT_ONCE = 3000
MODELS_AT_ONCE = 200
ELEMENTS_BEFORE_WORKERS = 40_000
"""Fewer are reduced in the time that workers take to start."""


def reduce_all(
    catalogue: Catalogue, listings: Sequence[Listing], scorer: Scorer, threads: int | None
) -> Generator[list[Reduced], None, None]:
    """The structures, reduced, in batches. One whose model has changed since it was listed is left out."""
    is_long = sum(listing.elements for listing in listings) > ELEMENTS_BEFORE_WORKERS
    parts = batches(listings, lambda listing: listing.elements, ELEMENTS_AT_ONCE, MODELS_AT_ONCE)
    # Without the algorithm, a worker need not load its plugin.
    job = partial(reduce_documents, scorer.form, scorer.reads)
    return in_workers(job, map(catalogue.documents, parts), worker_count(threads) if is_long else 1)
