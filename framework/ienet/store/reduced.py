"""From a stored document to its graph record. Worker processes import this, so it leaves the driver unloaded."""

from typing import NamedTuple

from ienet.collector import collector_paused
from ienet.errors import reason
from ienet.model import Reads
from ienet.plugin import Form
from ienet.scoring import Representation
from ienet.store.encoding import Document, Encoded
from ienet.store.listing import Listing, model_of


class Reduced(NamedTuple):
    """One structure's graph key and record, or why it has none."""

    listing: Listing
    key: str | None
    record: Document
    problem: str | None = None


@collector_paused()
def reduce_documents(form: Form, reads: Reads, documents: list[tuple[Listing, Encoded]]) -> list[Reduced]:
    """Each document's model in the form, with only what an algorithm `reads`."""
    reduced = []
    for listing, encoded in documents:
        try:
            representation = Representation.of(model_of(listing, encoded), form, reads).canonical()
        except Exception as error:
            reduced.append(Reduced(listing, None, {}, f"cannot be reduced: {reason(error)}"))
        else:
            reduced.append(Reduced(listing, representation.key, representation.to_record()))
    return reduced
