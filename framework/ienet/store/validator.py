"""Check documents against a validator that another program put on the structure collection, without writing them."""

from collections.abc import Mapping, Sequence
from typing import Any

from bson.raw_bson import RawBSONDocument

import ienet_schema
from ienet.store.encoding import Encoded
from ienet.store.layout import Document, Layout

# The documents and the validator travel in one command, which must fit 16 MiB.
MOST_BYTES_ASKED = 12 * 2**20


class Validator:
    """The structure collection's validator."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        description = layout.description()
        options = description["options"] if description else {}
        self._rules: Mapping[str, Any] = options.get("validator", {})
        self.is_ours = description is None or layout.is_our_validator(options.get("validator"))
        """Whether passing ``ienet_schema.check`` is known to satisfy it."""
        self._enforced = options.get("validationLevel") != "off" and options.get("validationAction") != "warn"
        self._schema: Mapping[str, Any] = self._rules.get("$jsonSchema", {})

    @property
    def versions(self) -> list[str]:
        """The versions of the PBSHM Schema that it accepts; empty if it does not say."""
        if self.is_ours:
            return list(ienet_schema.VERSIONS)
        return [str(version) for version in self._schema.get("properties", {}).get("version", {}).get("enum", ())]

    def wrong_version(self, version: str) -> str | None:
        """Why a document of this version is refused, if it is."""
        if self.is_ours or not self._enforced or not self.versions or version in self.versions:
            return None
        return (
            f"version: the collection {self._layout.structures.name!r} accepts only version "
            f"{' or '.join(self.versions)} of the PBSHM Schema, and this document is {version}"
        )

    def refusals(self, documents: Sequence[Encoded]) -> dict[int, str]:
        """The positions of the documents that the server would refuse, with the reasons."""
        if self.is_ours or not self._enforced or not self._rules:
            return {}
        return {position: self.explain(documents[position]) for position in self._failing(documents, self._rules)}

    def explain(self, document: Encoded) -> str:
        """Narrow a refusal down to a field, by trying the validator's parts one at a time."""
        path: list[str] = []
        schema, value = self._schema, document.decode()
        cause = "is not allowed"
        while isinstance(value, dict):
            if missing := [field for field in schema.get("required", ()) if field not in value]:
                path, cause = [*path, missing[0]], "is required"
                break
            parts = schema.get("properties", {})
            field = next(
                (name for name in parts if name in value and self._refuses(document, [*path, name], parts[name])), None
            )
            if field is None:
                break
            path, schema, value = [*path, field], parts[field], value[field]
            if "enum" in schema:
                cause = f"may only be {', '.join(map(str, schema['enum']))}, as required"
        place = ".".join(path) or "the document"
        return f"{place}: {cause} by the validator of the collection {self._layout.structures.name!r}"

    def _refuses(self, document: Encoded, path: Sequence[str], schema: Mapping[str, Any]) -> bool:
        for field in reversed(path):
            schema = {"properties": {field: schema}}
        return bool(self._failing([document], {"$jsonSchema": schema}))

    def _failing(self, documents: Sequence[Encoded], rules: Mapping[str, Any]) -> list[int]:
        if sum(len(document.fields) for document in documents) > MOST_BYTES_ASKED:
            if len(documents) == 1:
                return []
            half = len(documents) // 2
            return self._failing(documents[:half], rules) + [half + at for at in self._failing(documents[half:], rules)]
        numbered: list[RawBSONDocument] = [Encoded(at, one.fields).for_insert() for at, one in enumerate(documents)]
        stages: list[Document] = [
            {"$documents": {"$literal": numbered}},
            {"$match": {"$nor": [rules]}},
            {"$project": {"_id": True}},
        ]
        return [found["_id"] for found in self._layout.database.aggregate(stages)] if documents else []
