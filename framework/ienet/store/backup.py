"""One file that holds a whole database: a gzip stream of BSON documents.

A header comes first. Each collection is then a heading with its name and indexes, its documents, and an empty
document. A second empty document ends the file.
"""

import gzip
import uuid
import zlib
from collections.abc import Iterator
from typing import IO, Any

import bson
from bson.errors import InvalidBSON
from bson.raw_bson import RawBSONDocument
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError

from ienet.batches import batches
from ienet.errors import IenetError
from ienet.progress import Progress
from ienet.store.blobs import BUCKET
from ienet.store.encoding import raw
from ienet.store.failures import DUPLICATE_KEY, readable_errors
from ienet.store.layout import FORMAT_VERSION, Document, Layout, insert, refuse_newer
from ienet.store.settings import PREFIX
from ienet.store.upkeep import STATE, Upkeep
from ienet.store.users import Users

END = bson.encode({})
LEFT_OUT = frozenset(("catalogue", "format", "jobs", "locks", "ready", "state", "users"))
"""Our collections that are rebuilt, or describe running processes. Users are saved from wherever they are kept."""
BATCH_BYTES = 8 * 2**20
BATCH_DOCUMENTS = 20_000
LARGEST_DOCUMENT = 17 * 2**20


@readable_errors
class Backup:
    """Saves and restores a database. Collections go by their roles, so the two ends may name them differently."""

    def __init__(self, layout: Layout, upkeep: Upkeep, users: Users) -> None:
        self._layout = layout
        self._upkeep = upkeep
        self._users = users

    def write(self, file: IO[bytes], progress: Progress) -> dict[str, int]:
        """Save everything, while imports and edits wait. Returns the number of documents in each collection."""
        counts: dict[str, int] = {}
        self._upkeep.catch_up(progress)
        with self._upkeep.exclusively(), gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as stream:
            stream.write(bson.encode({"ienet_backup": uuid.uuid4().hex, "format": FORMAT_VERSION}))
            for name in self._names():
                collection = self._collection(name)
                is_ours = name not in ("structures", "users")
                indexes = [index for index in collection.list_indexes() if is_ours and index["name"] != "_id_"]
                stream.write(bson.encode({"collection": name, "indexes": indexes}))
                total, counts[name] = collection.estimated_document_count(), 0
                with raw(collection).find() as documents:
                    for document in documents:
                        stream.write(document.raw)
                        counts[name] += 1
                        progress(f"Saving {name}", counts[name], total)
                stream.write(END)
            stream.write(END)
        return counts

    def restore(self, file: IO[bytes], source: str, progress: Progress) -> dict[str, int]:
        """Load a backup into an empty database, or finish loading it there. A damaged file changes nothing."""
        header, totals = _survey(file, source)
        with self._upkeep.exclusively():
            if (self._layout.state.find_one(STATE) or {}).get("restoring") != header["ienet_backup"]:
                self._refuse_unless_empty()
            self._layout.state.replace_one(STATE, {"finished": False, "restoring": header["ienet_backup"]}, upsert=True)
            self._layout.create_source(reference=False)
            records = _records(file)
            next(records)
            for heading in map(bson.decode, iter(records.__next__, END)):
                name, done = heading["collection"], 0
                if heading["indexes"]:
                    self._layout.database.command(
                        "createIndexes", self._collection(name).name, indexes=heading["indexes"]
                    )
                for batch in batches(iter(records.__next__, END), len, BATCH_BYTES, BATCH_DOCUMENTS):
                    self._insert(name, [RawBSONDocument(record) for record in batch])
                    done += len(batch)
                    progress(f"Restoring {name}", done, totals[name])
            self._layout.state.replace_one(STATE, {"finished": False})
        self._upkeep.catch_up(progress)
        return totals

    def _names(self) -> list[str]:
        found = {"structures", "users"}
        for full in self._layout.database.list_collection_names():
            name = full.removeprefix(PREFIX).partition("@")[0]
            if full.startswith(PREFIX) and name not in LEFT_OUT and self._collection(name).name == full:
                found.add(name)
        # A network is marked complete after its edges are written, so its mark must be saved before they are.
        return sorted(found, key=lambda name: (name != "networks", name))

    def _collection(self, name: str) -> Collection[Document]:
        if name.startswith(f"{BUCKET.removeprefix(PREFIX)}."):
            return self._layout.database[PREFIX + name]
        if name == "users":
            return self._users.collection
        return self._layout.structures if name == "structures" else self._layout.own(name)

    def _refuse_unless_empty(self) -> None:
        collections = map(self._collection, self._names())
        if used := [collection.name for collection in collections if collection.find_one({}, ["_id"])]:
            raise IenetError(
                f"the database {self._layout.settings.database!r} is not empty: it has documents in {', '.join(used)}. "
                "A backup is restored only into an empty one; name another with IENET_DATABASE"
            )

    def _insert(self, name: str, batch: list[RawBSONDocument]) -> None:
        self._layout.require_room(sum(len(document.raw) for document in batch))
        try:
            insert(self._collection(name), batch, checked=name == "structures")
        except BulkWriteError as error:
            # Documents that an interrupted restore has loaded are met again.
            others = [
                failure
                for failure in error.details["writeErrors"]
                if failure["code"] != DUPLICATE_KEY
                or not self._collection(name).find_one({"_id": {"$eq": batch[failure["index"]]["_id"]}})
            ]
            if others or error.details["writeConcernErrors"]:
                raise BulkWriteError({**error.details, "writeErrors": others}) from None


def _records(file: IO[bytes]) -> Iterator[bytes]:
    """Each document's bytes, then empty bytes at the end of the file. Asking for more is an error."""
    file.seek(0)
    with gzip.GzipFile(fileobj=file, mode="rb") as stream:
        while start := stream.read(4):
            size = int.from_bytes(start, "little")
            if not len(END) <= size <= LARGEST_DOCUMENT or len(record := start + stream.read(size - 4)) < size:
                raise InvalidBSON
            yield record
    yield b""
    raise InvalidBSON


def _survey(file: IO[bytes], source: str) -> tuple[dict[str, Any], dict[str, int]]:
    """Read the whole file, so that its checksum is tested before anything is written."""
    records = _records(file)
    try:
        header = bson.decode(next(records))
        header["ienet_backup"]
        refuse_newer(header["format"], source)
        headings = map(bson.decode, iter(records.__next__, END))
        totals = {heading["collection"]: sum(1 for _ in iter(records.__next__, END)) for heading in headings}
        if next(records) or "structures" not in totals:
            raise InvalidBSON
    except (EOFError, gzip.BadGzipFile, zlib.error, InvalidBSON, KeyError):
        raise IenetError(f"{source} is damaged, cut short, or not a file written by `ienet db backup`") from None
    return header, totals
