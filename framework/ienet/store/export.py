"""Stored documents as lines of Extended JSON, which both ``ienet import`` and mongoimport read."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import bson
import orjson
from bson import json_util

from ienet.store.encoding import DECODED, raw
from ienet.store.failures import readable_errors
from ienet.store.layout import Document, Layout

# Whole numbers of 64 bits, dates and ids are wrapped, and all else is plain JSON.
OPTIONS = orjson.OPT_PASSTHROUGH_SUBCLASS | orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_APPEND_NEWLINE


@readable_errors
class Export:
    """The documents of the structure collection, or the reference forms, in all populations or one."""

    def __init__(self, layout: Layout, population: str | None, *, reference: bool) -> None:
        self._collection = layout.source(reference)
        self._query = {} if population is None else {"population": {"$eq": str(population)}}

    def count(self) -> int:
        """How many documents there are."""
        return (
            self._collection.count_documents(self._query)
            if self._query
            else self._collection.estimated_document_count()
        )

    def lines(self) -> Iterator[bytes]:
        """One line for each document."""
        # Decoded one at a time: a batch of parsed documents would keep the garbage collector busy.
        with raw(self._collection).find(self._query) as documents:
            for document in documents:
                yield extended_json(bson.decode(document.raw, DECODED))


def extended_json(document: Document) -> bytes:
    """One line that keeps the document's BSON types."""
    wrapped: Any = partial(json_util.default, json_options=json_util.CANONICAL_JSON_OPTIONS)
    line = orjson.dumps(document, default=wrapped, option=OPTIONS)
    # orjson writes NaN and infinity as null.
    if b"null" in line:
        return json_util.dumps(document, json_options=json_util.CANONICAL_JSON_OPTIONS).encode() + b"\n"
    return line
