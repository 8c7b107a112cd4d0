"""From stored models to graph records: the ready ones, else from the documents, on every core if there are many."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from operator import attrgetter

from ienet.batches import batches, read_ahead
from ienet.scoring import Scorer
from ienet.store.catalogue import Catalogue
from ienet.store.listing import Content
from ienet.store.reduced import READY_READS, Reduced, from_ready, ready_field, reduce_documents
from ienet.workers import in_workers, worker_count

READY_ELEMENTS_AT_ONCE = 20_000
READY_MODELS_AT_ONCE = 2000
ELEMENTS_AT_ONCE = 3000
MODELS_AT_ONCE = 200
READY_MODELS_BEFORE_WORKERS = 10_000
ELEMENTS_BEFORE_WORKERS = 40_000
"""Fewer of either are reduced in the time that workers take to start."""

Batch = list[tuple[Content, Reduced]]


def reduce_all(
    catalogue: Catalogue, contents: Sequence[Content], scorer: Scorer, threads: int | None
) -> Generator[Batch, None, None]:
    """The structures, reduced, in batches. One whose model has changed since it was listed may be left out."""
    unready = {content.id: content for content in contents}
    if field := ready_field(scorer.form, scorer.reads):
        unprotected = [content for content in contents if not content.protected]
        parts = list(batches(unprotected, attrgetter("elements"), READY_ELEMENTS_AT_ONCE, READY_MODELS_AT_ONCE))
        found = read_ahead(lambda part: catalogue.ready_graphs([content.digest for content in part], field), parts)
        # A graph that loses an attribute must be put in canonical order again.
        is_long = scorer.reads != READY_READS and len(unprotected) > READY_MODELS_BEFORE_WORKERS
        job = partial(from_ready, scorer.reads)
        with closing(in_workers(job, found, worker_count(threads) if is_long else 1)) as results:
            for part, ready in zip(parts, results, strict=True):
                yield [(unready.pop(one.id), ready[one.digest]) for one in part if one.digest in ready]
    if not unready:
        return
    listings = [listing for listing in catalogue.entries(ids=list(unready)) if listing.content == unready[listing.id]]
    is_long = sum(listing.elements for listing in listings) > ELEMENTS_BEFORE_WORKERS
    chunks = map(catalogue.documents, batches(listings, attrgetter("elements"), ELEMENTS_AT_ONCE, MODELS_AT_ONCE))
    # Without the algorithm, a worker need not load its plugin.
    job = partial(reduce_documents, scorer.form, scorer.reads)
    with closing(in_workers(job, chunks, worker_count(threads) if is_long else 1)) as results:
        for reduced in results:
            yield [(unready[id], one) for id, one in reduced.items()]
