"""Documents as BSON bytes, which are hashed, compared and stored without being decoded."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

import bson
from bson import CodecOptions, Int64, ObjectId
from bson.codec_options import DatetimeConversion
from bson.errors import BSONError
from bson.raw_bson import RawBSONDocument

import ienet_schema
from ienet.batches import in_parts
from ienet.errors import IenetError

if TYPE_CHECKING:
    from pymongo.collection import Collection

Document = dict[str, Any]

MOST_BYTES = 16 * 2**20 - 2**10
"""MongoDB's limit on a document, less room for an _id."""
IDS_PER_QUERY = 2000
DECODED: CodecOptions[dict[str, Any]] = CodecOptions(
    datetime_conversion=DatetimeConversion.DATETIME_AUTO, unicode_decode_error_handler="replace"
)
RAW = DECODED.with_options(document_class=RawBSONDocument)
OBJECT_ID_FIELD = b"\x07_id\x00"


class Encoded:
    """A document's `_id`, and the bytes of its other fields."""

    __slots__ = ("fields", "key")

    def __init__(self, key: Any, fields: bytes | memoryview) -> None:
        self.key = key
        self.fields = fields

    def __reduce__(self) -> tuple[type[Self], tuple[Any, bytes]]:
        return type(self), (self.key, bytes(self.fields))

    @classmethod
    def from_checked(cls, document: dict[str, Any]) -> Self:
        """A document that passed ``ienet_schema.check``, in the number types that the schema demands."""
        try:
            typed = ienet_schema.for_bson(document, Int64)
            key = typed.pop("_id", None)
            data = bson.encode(typed)
        except OverflowError:
            raise IenetError(
                "holds a whole number too large for MongoDB's 64 bits; write it as text or with a decimal point"
            ) from None
        except (BSONError, UnicodeError, ValueError, RecursionError) as error:
            raise IenetError(f"MongoDB cannot store this document: {str(error)[:200]}") from None
        if len(data) > MOST_BYTES:
            raise IenetError(f"takes {len(data) / 2**20:.1f} MiB in MongoDB, whose limit for a document is 16 MiB")
        is_usable = isinstance(key, ObjectId) or (isinstance(key, str | int) and len(str(key)) < 200)
        return cls(key if is_usable else None, data[4:])

    @classmethod
    def from_stored(cls, stored: RawBSONDocument) -> Self:
        """A document as the server gave it, which always puts `_id` first."""
        data = memoryview(stored.raw)
        if data[4:9] == OBJECT_ID_FIELD:
            return cls(ObjectId(bytes(data[9:21])), data[21:])
        return cls(stored["_id"], data[len(bson.encode({"_id": stored["_id"]})) - 1 :])

    @property
    def digest(self) -> str:
        """Equal for equal bytes, whatever the `_id`."""
        return sha256(self.fields).hexdigest()[:32]

    def decode(self) -> dict[str, Any]:
        """The document without its `_id`."""
        document: dict[str, Any] = bson.decode(_framed(self.fields), DECODED)
        if isinstance(document.get("timestamp"), Int64):
            document["timestamp"] = int(document["timestamp"])
        return document

    def envelope(self) -> Mapping[str, Any]:
        """The document, with what is nested in it decoded only on demand."""
        return RawBSONDocument(_framed(self.fields), RAW)

    def for_insert(self) -> RawBSONDocument:
        """The whole document, given a new `_id` if it has none."""
        if self.key is None:
            self.key = ObjectId()
        return RawBSONDocument(_framed(bson.encode({"_id": self.key})[4:-1], self.fields))

    def says_the_same_as(self, other: Self) -> bool:
        """Whether the two differ only in the order of their keys, or as 5 differs from 5.0."""
        return self.digest == other.digest or self.decode() == other.decode()


def _framed(*parts: bytes | memoryview) -> bytes:
    return b"".join(((4 + sum(map(len, parts))).to_bytes(4, "little"), *parts))


def raw(collection: Collection[Any]) -> Collection[RawBSONDocument]:
    """The collection, giving its documents undecoded."""
    return collection.with_options(codec_options=RAW)


def find(collection: Collection[Any], query: Mapping[str, Any], hint: str | None = None) -> Iterator[Encoded]:
    """The matching documents."""
    with raw(collection).find(query, hint=hint) as cursor:
        yield from map(Encoded.from_stored, cursor)


def find_by_keys(collection: Collection[Any], keys: Sequence[Any]) -> Iterator[Encoded]:
    """The documents that have these values of `_id`, in no fixed order."""
    for part in in_parts(keys, IDS_PER_QUERY):
        yield from find(collection, {"_id": {"$in": part}})
