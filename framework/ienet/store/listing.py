"""What the catalogue says of a structure, and how that follows from its model documents."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, Self

import ienet_schema
from ienet.store.encoding import Document, Encoded

MOST_PROBLEMS_KEPT = 5


class Content(NamedTuple):
    """The little of a listing that a network needs."""

    id: str
    population: str
    elements: int
    digest: str
    protected: tuple[str, ...]


class Listing(NamedTuple):
    """One model of a structure: the current one, unless it comes from a history."""

    id: str
    population: str
    name: str
    timestamp: int
    """In nanoseconds since 1970."""
    version: str
    """Of the PBSHM Schema."""
    elements: int
    relationships: int
    reference: bool
    """Whether this is a reference form, which is stored apart from the structure collection."""
    digest: str
    """Of the stored document's content."""
    key: Any
    """The stored document's ``_id``."""
    protected: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """Why the model cannot be used. Only a history lists such models."""

    @classmethod
    def of(cls, entry: Mapping[str, Any], model: Mapping[str, Any] | None = None) -> Self:
        """From a catalogue entry, for one of its `models` or else the current one."""
        model = model or entry
        return cls(
            entry["_id"],
            model["population"],
            model["name"],
            int(model["timestamp"]),
            model["version"],
            model["elements"],
            model["relationships"],
            model["reference"],
            model["digest"],
            model["key"],
            tuple(entry["protected"]),
            tuple(entry["tags"]),
            tuple(model["problems"]),
        )

    @property
    def content(self) -> Content:
        """What a network needs of it."""
        return Content(self.id, self.population, self.elements, self.digest, self.protected)

    def to_json(self) -> dict[str, Any]:
        """The listing as plain values."""
        values = self._asdict() | {"protected": list(self.protected), "tags": list(self.tags)}
        del values["key"], values["problems"]
        return values | {"problems": list(self.problems)} if self.problems else values


def still_protected(listing: Listing, document: Mapping[str, Any]) -> set[str]:
    """The protected elements that a model has. A later model may have dropped one."""
    elements = document["models"]["irreducibleElement"]["elements"] if listing.protected else ()
    return {element["name"] for element in elements}.intersection(listing.protected)


def summarise(
    document: Mapping[str, Any], encoded: Encoded, reference: bool, problems: Iterable[object] = ()
) -> Document:
    """What the catalogue keeps of one document, which may be broken in any way."""

    def typed(field: str, kind: type, default: object) -> Any:
        return document[field] if isinstance(document.get(field), kind) else default

    model = document["models"]["irreducibleElement"] if ienet_schema.is_model(document) else None
    parts = {name: model.get(name) if isinstance(model, dict) else None for name in ("elements", "relationships")}
    return {
        "population": typed("population", str, ""),
        "name": typed("name", str, ""),
        "timestamp": typed("timestamp", int, 0),
        "version": typed("version", str, ""),
        **{name: len(listed) if isinstance(listed, list) else 0 for name, listed in parts.items()},
        "reference": reference,
        "digest": encoded.digest,
        "key": encoded.key,
        "problems": list(map(str, problems))[:MOST_PROBLEMS_KEPT],
    }


def examine(encoded: Encoded, reference: bool) -> Document:
    """Check and summarise a document that another program may have written."""
    document = encoded.decode()
    if not ienet_schema.is_model(document):
        return summarise({}, encoded, reference)
    errors = [problem for problem in ienet_schema.check(document, outline=reference) if not problem.warning]
    return summarise(document, encoded, reference, errors)


def id_of(summary: Mapping[str, Any]) -> str:
    """The structure's id. A document that names none, or has no model yet, is filed under its ``_id``."""
    if summary["population"] and summary["name"]:
        return f"{summary['population']}/{summary['name']}"
    return f"document {summary['key']}"


def entry_of(models: Sequence[Document], reality: Mapping[str, Any] | None) -> Document:
    """The catalogue entry for the summaries of one structure's models, and its Reality Model."""
    ordered = sorted(
        models, key=lambda model: (model["reference"], -model["timestamp"], model["digest"], str(model["key"]))
    )
    current = ordered[0]
    problems = current["problems"] or _ambiguity(current, ordered[1:])
    return {
        "_id": id_of(current),
        **current,
        "usable": bool(current["name"]) and not problems,
        "problems": problems,
        "protected": reality["protected"] if reality else [],
        "tags": reality["tags"] if reality else [],
        "models": ordered,
    }


def _ambiguity(current: Document, others: Sequence[Document]) -> list[str]:
    for other in others:
        if other["population"] != current["population"]:
            return [f"the populations {current['population']!r} and {other['population']!r} both have this id"]
        if (other["timestamp"], other["reference"]) == (current["timestamp"], current["reference"]) and other[
            "digest"
        ] != current["digest"]:
            return [f"two different models have the latest timestamp, {current['timestamp']}"]
    return []


def fingerprint(entry: Mapping[str, Any] | None) -> int:
    """A hash of all in an entry that scores depend on. The exclusive or of these is the catalogue's revision."""
    if not entry or not entry["usable"]:
        return 0
    return int.from_bytes(sha256(repr((entry["_id"], entry["digest"], entry["protected"])).encode()).digest()[:16])
