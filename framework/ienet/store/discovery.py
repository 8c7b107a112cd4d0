"""Find the models in a collection that other programs write to, without reading its channel data again and again.

An installation's index cannot lead straight to models: one may lie at any timestamp among a million readings, and
before version 1.3.0 it may share a document with them. So each document is looked at once. A checkpoint records the
newest ObjectId and how many documents there were. If as many still lie at or before it, only later ones are new.
"""

import math
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any, NamedTuple

from bson import ObjectId
from pymongo.errors import OperationFailure

from ienet.store.encoding import Encoded, find, find_by_keys
from ienet.store.failures import NAMESPACE_NOT_FOUND
from ienet.store.layout import IS_MODEL, MODEL_INDEX, Document, Layout

# A document with no contents yet is watched too, since a builder may put a model in it.
MAY_BE_MODEL = {"$or": [IS_MODEL, {"channels": {"$exists": False}, "features": {"$exists": False}}]}
BEFORE_ALL = ObjectId(bytes(12))
# ObjectIds from several writers arrive slightly out of order, which an older checkpoint absorbs.
CHECKPOINT_SPACING = timedelta(minutes=1)
CHECKPOINTS_KEPT = 3
ATTEMPTS = 20
MANY_DOCUMENTS = 10_000


class WriteMark(NamedTuple):
    """The server's own tally of writes to the structure collection since it started."""

    server: str = ""
    writes: int = 0
    microseconds: int = 0
    documents: int = 0


def write_mark(layout: Layout) -> WriteMark | None:
    """A value that differs after any program has written to the collection, or None if the server will not tell."""
    try:
        shards = list(layout.structures.aggregate([{"$collStats": {"latencyStats": {}, "count": {}}}]))
    except OperationFailure as error:
        return WriteMark() if error.code == NAMESPACE_NOT_FOUND else None
    started = layout.database.command("hello").get("topologyVersion", {}).get("processId")
    writes = [shard["latencyStats"]["writes"] for shard in shards]
    count, microseconds = (sum(tally[field] for tally in writes) for field in ("ops", "latency"))
    return WriteMark(str(started), count, microseconds, sum(shard["count"] for shard in shards)) if started else None


class Discovery:
    """One search of the structure collection. Afterwards `memory` holds what the next one needs."""

    def __init__(self, layout: Layout, memory: Document | None) -> None:
        self._layout = layout
        self._collection = layout.structures
        self.memory = memory
        self._seen: set[str] = set()

    def documents(self, known: Sequence[Any]) -> Iterator[Encoded]:
        """Every document that may be a model, once. `known` holds the ``_id`` of those that were found before."""
        memory, self.memory = self.memory, None
        if (description := self._layout.description()) is None:
            return
        if MODEL_INDEX in self._collection.index_information():
            yield from find(self._collection, IS_MODEL, MODEL_INDEX)
            return
        identity = str(description["info"].get("uuid"))
        earlier = memory["checkpoints"] if memory and memory["collection"] == identity else []
        now = self._checkpoint()
        if earlier and now["documents"] > 2 * earlier[0]["documents"] + MANY_DOCUMENTS:
            # Most of the collection is new, and reading it straight through is three times as fast as by index.
            earlier = []
        if earlier:
            yield from self._unseen(find_by_keys(self._collection, known))
            gone = [key for key in known if repr(key) not in self._seen]
            sure = (point for point in earlier if "unsure" not in point)
            holding = next((point for point in sure if not self._growth(point, now, gone)), None)
            if holding:
                yield from self._after(holding)
            else:
                yield from self._after_disorder(earlier[0], self._growth(earlier[0], now, gone))
            earlier = earlier[earlier.index(holding) :] if holding and not gone else []
        else:
            yield from find(self._collection, MAY_BE_MODEL)
        self.memory = {"collection": identity, "checkpoints": [now, *_thinned(earlier)]}

    def _checkpoint(self) -> Document:
        """Taken between two writes if possible. Otherwise the count is too low, which costs a search later."""
        for _ in range(ATTEMPTS):
            total = self._collection.estimated_document_count()
            latest = self._collection.find_one({"_id": {"$gt": BEFORE_ALL}}, ["_id"], sort=[("_id", -1)])
            if total == self._collection.estimated_document_count():
                break
        return {"newest": latest["_id"] if latest else BEFORE_ALL, "documents": total}

    def _growth(self, then: Document, now: Document, gone: Sequence[Any]) -> int:
        """How many more documents lie at or before a checkpoint than can be explained."""
        later = self._collection.count_documents({"_id": {"$gt": then["newest"], "$lte": now["newest"]}})
        return int(now["documents"] - later + sum(_is_before(key, then) for key in gone) - then["documents"])

    def _after(self, checkpoint: Document) -> Iterator[Encoded]:
        return self._unseen(find(self._collection, {"_id": {"$gt": checkpoint["newest"]}, **MAY_BE_MODEL}, "_id_"))

    def _after_disorder(self, checkpoint: Document, unexplained: int) -> Iterator[Encoded]:
        """Readings were deleted, or documents arrived with old ids: ask the index for documents without channels."""
        if index := self._layout.identity_index():
            # With no bound on the index's first field, the server would fetch every document.
            query = {"population": {"$gte": ""}, "timestamp": {"$gte": -math.inf}, "channels.name": None}
            for document in chain(self._after(checkpoint), self._unseen(find(self._collection, query, index["name"]))):
                unexplained -= _is_before(document.key, checkpoint)
                yield document
        if not index or unexplained > 0:
            yield from self._unseen(find(self._collection, MAY_BE_MODEL))

    def _unseen(self, documents: Iterator[Encoded]) -> Iterator[Encoded]:
        for document in documents:
            # An _id may be a document, which cannot be hashed.
            if (key := repr(document.key)) not in self._seen:
                self._seen.add(key)
                yield document


def _is_before(key: Any, checkpoint: Document) -> bool:
    return not (isinstance(key, ObjectId) and key > checkpoint["newest"])


def _thinned(checkpoints: list[Document]) -> list[Document]:
    times = [checkpoint["newest"].generation_time for checkpoint in checkpoints[:2]]
    crowded = len(times) == 2 and times[0] - times[1] < CHECKPOINT_SPACING
    return checkpoints[crowded:][: CHECKPOINTS_KEPT - 1]
