"""From models to graph records. Worker processes import this, so it leaves the driver unloaded.

An import reduces each model while it is at hand, and keeps its *ready graphs*: with the default labels, material and
size, as written and in the default form. A build that reads no more than those need not open the documents.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from ienet import registry
from ienet.collector import collector_paused
from ienet.errors import IenetError, reason
from ienet.model import Model, Reads, read_model
from ienet.model.reads import MATERIAL, SIZE
from ienet.plugin import Form
from ienet.scoring import Representation
from ienet.scoring.sketch import Sketch, represent_all
from ienet.store.encoding import Document, Encoded
from ienet.store.listing import Listing, still_protected

READY_READS = Reads(material=True, size=True)
READY_FORMS = (registry.DEFAULT_FORM, registry.AS_WRITTEN.name)
MOST_READY_PARTS = 20_000
"""Nodes and edges. A larger model is left to the build, since its graphs could overfill a MongoDB document."""


class Reduced(NamedTuple):
    """One structure's graph key and record, or why it has none."""

    key: str | None
    record: Document
    problem: str | None = None

    @classmethod
    def of(cls, representation: Representation) -> Self:
        """The key and record of a structure that could be reduced."""
        canonical = representation.canonical()
        return cls(canonical.key, canonical.to_record())


@collector_paused()
def reduce_documents(form: Form, reads: Reads, documents: Sequence[tuple[Listing, Encoded]]) -> dict[str, Reduced]:
    """Each document's model in the form, with only what an algorithm `reads`, by id."""
    sketches, failed = {}, {}
    for listing, encoded in documents:
        try:
            document = encoded.decode()
            model = read_model(document).protecting(still_protected(listing, document))
            sketches[listing.id] = Sketch.of(model, form, reads)
        except Exception as error:
            failed[listing.id] = Reduced(None, {}, reason(error))
    return dict(zip(sketches, map(Reduced.of, represent_all(list(sketches.values()))), strict=True)) | failed


def ready_field(form: Form, reads: Reads) -> str | None:
    """Where the ready graphs are kept that an algorithm can use, if there are any."""
    suits = form.name in READY_FORMS and reads.labels == READY_READS.labels and not reads.joints
    return _field(form) if suits else None


@collector_paused()
def from_ready(reads: Reads, ready: dict[str, Document]) -> dict[str, Reduced]:
    """Each ready graph, less what the algorithm does not read."""
    if reads == READY_READS:
        return {digest: Reduced(one["key"], one["record"]) for digest, one in ready.items()}
    unread = [aspect for aspect, is_read in ((MATERIAL, reads.material), (SIZE, reads.size)) if not is_read]
    graphs = (Representation.from_record(one["record"]).without(unread) for one in ready.values())
    return dict(zip(ready, map(Reduced.of, graphs), strict=True))


def ready_sketches(model: Model) -> dict[str, Sketch]:
    """The first step to a model's ready graphs, by field; none if it is too large or cannot be reduced."""
    try:
        sketches = {_field(form): Sketch.of(model, form, READY_READS) for form in map(registry.form, READY_FORMS)}
    except IenetError:
        return {}
    sizes = (draft.size() for sketch in sketches.values() for draft in sketch.drafts)
    return sketches if max(sizes) <= MOST_READY_PARTS else {}


def ready_graphs(sketched: Sequence[dict[str, Sketch]]) -> list[Document]:
    """The second step, for many models at once."""
    reduced = map(Reduced.of, represent_all([sketch for sketches in sketched for sketch in sketches.values()]))
    return [
        {field: {"key": one.key, "record": one.record} for field, one in zip(sketches, reduced, strict=False)}
        for sketches in sketched
    ]


def _field(form: Form) -> str:
    return f"{form.name} {form.version}"
