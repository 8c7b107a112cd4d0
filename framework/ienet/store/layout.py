"""Which collections ienet uses in a database, and the version of their format."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

import bson
from bson.raw_bson import RawBSONDocument
from pymongo import IndexModel, MongoClient, ReadPreference, ReplaceOne
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError, OperationFailure

import ienet_schema
from ienet.errors import IenetError
from ienet.store.encoding import RAW
from ienet.store.encoding import Document as Document
from ienet.store.failures import DISK_FULL, DUPLICATE_KEY, NAMESPACE_EXISTS, UNAUTHORIZED, DatabaseError
from ienet.store.settings import DEFAULT_COLLECTION, PREFIX, Settings

FORMAT_VERSION = 1
IS_MODEL = {"models.irreducibleElement": {"$exists": True}}
IDENTITY = ("population", "name", "timestamp", "channels.name")
"""The fields of the index that every PBSHM structure collection has."""
DISK_RESERVE = 128 * 2**20
"""Room for one more of the journal files that mongod makes, and a checkpoint."""
MODEL_INDEX = "ienet_models"
SORT_FIELDS = ("population", "name", "timestamp", "elements")


class Layout:
    """The collections of one database. Nothing is created until something is written."""

    def __init__(self, client: MongoClient[Document], settings: Settings) -> None:
        self.settings = settings
        self.database = client.get_database(settings.database, read_preference=ReadPreference.PRIMARY)
        self.suffix = "" if settings.collection == DEFAULT_COLLECTION else f"@{settings.collection}"
        self.structures = self.database[settings.collection]
        self.references = self.own("references")
        self.catalogue = self.own("catalogue")
        self.ready = self.own("ready")
        self.reality = self.own("reality")
        self.state = self.own("state")
        self.locks = self.own("locks")
        self._format = self.database[f"{PREFIX}format"]
        self._prepared = False
        if recorded := self._format.find_one({"_id": "format"}):
            refuse_newer(recorded.get("version"), f"the database {settings.database!r}")

    def own(self, name: str) -> Collection[Document]:
        """One of our collections. Each structure collection has its own set."""
        return self.database[f"{PREFIX}{name}{self.suffix}"]

    def source(self, reference: bool) -> Collection[Document]:
        """Where reference forms, or all other documents, are kept."""
        return self.references if reference else self.structures

    def prepare(self) -> None:
        """Record the format and index the catalogue. Call it before any write."""
        if not self._prepared:
            self._format.update_one({"_id": "format"}, {"$setOnInsert": {"version": FORMAT_VERSION}}, upsert=True)
            orders = [["usable", "_id"], *(["usable", field, "_id"] for field in SORT_FIELDS)]
            self.catalogue.create_indexes([IndexModel(order) for order in orders])
            self._prepared = True

    def description(self) -> Mapping[str, Any] | None:
        """What the server says of the structure collection, or None if there is none."""
        # A validator runs to hundreds of kilobytes, so it is left undecoded.
        reply = self.database.command("listCollections", filter={"name": self.structures.name}, codec_options=RAW)
        return next(iter(reply["cursor"]["firstBatch"]), None)

    def is_our_validator(self, validator: RawBSONDocument | None) -> bool:
        """Whether ienet put this validator on the structure collection, and nobody has changed it since."""
        return validator is not None and self.state.find_one(_validator_record(validator)) is not None

    def create_source(self, reference: bool) -> None:
        """Create the collection if it is absent. One that another program made is left as it is."""
        if not reference:
            if (description := self.description()) is None:
                validator = RawBSONDocument(bson.encode(ienet_schema.mongo_validator()))
                self.state.replace_one({"_id": "validator"}, _validator_record(validator), upsert=True)
                try:
                    self.database.create_collection(self.structures.name, check_exists=False, validator=validator)
                except OperationFailure as error:
                    if error.code != NAMESPACE_EXISTS:
                        raise
                    return
            elif not self.is_our_validator(description["options"].get("validator")):
                return
        # Unlike an installation's, the first is not unique: that would allow a structure only one feature document.
        documents = IndexModel(list(IDENTITY), name="ienet_documents")
        models = IndexModel(list(IDENTITY[:3]), name=MODEL_INDEX, unique=True, partialFilterExpression=IS_MODEL)
        self.source(reference).create_indexes([documents, models])

    def require_room(self, size: int) -> None:
        """Refuse a write that could fill the server's disk, since mongod would abort rather than refuse it."""
        disk = self.database.command("dbStats")
        if disk.get("fsTotalSize", 0) > 0 and disk["fsTotalSize"] - disk["fsUsedSize"] < size + DISK_RESERVE:
            raise DatabaseError(DISK_FULL)

    def identity_index(self) -> Document | None:
        """The structure collection's index on IDENTITY, if it has a complete one."""
        for index in self.structures.list_indexes():
            if tuple(index["key"]) == IDENTITY and not index.keys() & {"partialFilterExpression", "sparse", "hidden"}:
                return dict(index)
        return None


def _validator_record(validator: RawBSONDocument) -> Document:
    return {"_id": "validator", "digest": sha256(validator.raw).hexdigest()}


def refuse_newer(version: object, holder: str) -> None:
    """Raise unless this ienet can read the format."""
    if not isinstance(version, int) or version > FORMAT_VERSION:
        raise IenetError(
            f"{holder} was written by a newer ienet (format {version}; this one reads {FORMAT_VERSION}). Upgrade ienet"
        )


def insert(collection: Collection[Any], documents: Sequence[RawBSONDocument], *, checked: bool) -> None:
    """Insert all that can be. For `checked` documents the server's far slower check is skipped, if the user may."""
    try:
        collection.insert_many(documents, ordered=False, bypass_document_validation=checked or None)
    except OperationFailure as error:
        if not (checked and error.code == UNAUTHORIZED):
            raise
        collection.insert_many(documents, ordered=False)


def put_all(collection: Collection[Any], documents: Sequence[Mapping[str, Any]]) -> None:
    """Store documents by ``_id``. Inserting is several times as fast as upserting, so only those there are replaced."""
    try:
        if documents:
            collection.insert_many(documents, ordered=False)
    except BulkWriteError as error:
        failures = error.details["writeErrors"]
        if error.details["writeConcernErrors"] or any(failure["code"] != DUPLICATE_KEY for failure in failures):
            raise
        present = (documents[failure["index"]] for failure in failures)
        collection.bulk_write([ReplaceOne({"_id": one["_id"]}, one) for one in present], ordered=False)
