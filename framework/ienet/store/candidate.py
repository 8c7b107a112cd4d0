"""A checked document on its way into the database."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import ienet_schema
from ienet.store.encoding import Document, Encoded
from ienet.store.listing import summarise

Place = tuple[str, str, int | None, str | None]
"""What only one document may occupy: a population, name and timestamp, and a channel's name or None for a model."""


@dataclass(slots=True)
class Candidate:
    """A document on its way in. `Importer.write` gives it a verdict."""

    encoded: Encoded
    places: list[Place]
    version: str
    summary: Document | None
    """For the catalogue, if the document holds a model."""
    undated: bool
    graphs: Document | None = None
    """The model's ready graphs, if they were made."""
    problem: str | None = None
    warning: str | None = None
    unchanged: bool = False

    @classmethod
    def of(cls, document: dict[str, Any], *, reference: bool, undated: bool = False) -> Self:
        """Encode a checked document. Raises IenetError if MongoDB could not hold it."""
        encoded = Encoded.from_checked(document)
        summary = summarise(document, encoded, reference) if ienet_schema.is_model(document) else None
        return cls(encoded, places_of(document), document["version"], summary, undated)

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.encoded.fields)

    @property
    def is_new(self) -> bool:
        """Whether it has been neither refused nor found to be stored already."""
        return self.problem is None and not self.unchanged


def places_of(document: Mapping[str, Any]) -> list[Place]:
    """The places that a document occupies. There is always one."""
    timestamp, channels = document.get("timestamp"), document.get("channels")
    listed = channels if isinstance(channels, list) else ()
    names: list[str | None] = [str(channel.get("name")) for channel in listed if isinstance(channel, Mapping)]
    if "models" in document or not names:
        names.insert(0, None)
    timestamp = timestamp if isinstance(timestamp, int | float) and not isinstance(timestamp, bool) else None
    return [(str(document["population"]), str(document["name"]), timestamp, name) for name in names]  # type: ignore[misc]
