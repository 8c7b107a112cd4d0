"""The one document that defines each network and says how far its build has come."""

from collections.abc import Callable, Iterable
from typing import Any

from ienet.errors import IenetError, UsageError, unknown
from ienet.store.failures import readable_errors
from ienet.store.layout import Document
from ienet.store.lease import Lease
from ienet.store.store import Store

KEY_BYTES = 16
MOST_GRAPHS = 1_000_000
"""Their keys must fit in one document."""
WITHOUT_KEYS = {"settled": False, "unsettled": False}


class UnknownNetwork(UsageError):
    """No network has the name."""


@readable_errors
class NetworkRecords:
    """Reads and writes ``ienet_networks``."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._records = store.own("networks")

    def every(self) -> list[Document]:
        """Each network's record, in name order."""
        return list(self._records.find({}, WITHOUT_KEYS, sort=[("_id", 1)]))

    def find(self, name: str) -> Document | None:
        """The record with this name, if there is one."""
        return self._records.find_one({"_id": str(name)}, WITHOUT_KEYS)

    def get(self, name: str) -> Document:
        """The record with this name."""
        if record := self.find(name):
            return record
        names = self._records.distinct("_id")
        advice = "" if names else " Make one with `ienet network build NAME`."
        raise UnknownNetwork(f"{unknown('network', name, names)}{advice}")

    def put(self, record: Document) -> None:
        """Store a whole record, in place of any with its name."""
        self._records.replace_one({"_id": record["_id"]}, record, upsert=True)

    def change(self, name: str, **fields: Any) -> None:
        """Set some fields, all at once."""
        self._records.update_one({"_id": name}, {"$set": fields})

    def delete(self, name: str) -> None:
        """Remove the record."""
        self._records.delete_one({"_id": name})

    def keys(self, name: str) -> tuple[set[str], set[str]]:
        """The graphs that every list of edges has taken into account, and those that only some may have."""
        record = self._records.find_one({"_id": name}, list(WITHOUT_KEYS)) or {}
        return _unpacked(record.get("settled", b"")), _unpacked(record.get("unsettled", b""))

    def change_keys(self, name: str, settled: set[str], unsettled: set[str], **fields: Any) -> None:
        """Set what `keys` gives, together with other fields."""
        if len(settled) + len(unsettled) > MOST_GRAPHS:
            raise IenetError(f"a network holds at most {MOST_GRAPHS:,} distinct graphs; build one for each population")
        self.change(name, settled=_packed(settled), unsettled=_packed(unsettled), **fields)

    def lease(self, name: str, waiting: Callable[[], None]) -> Lease:
        """The lock that every writer of this network holds. `waiting` is called while another process has it."""
        self._store.prepare()
        return Lease(self._store.own("locks"), f"network {name}", waiting)


def _packed(keys: Iterable[str]) -> bytes:
    return bytes.fromhex("".join(keys))


def _unpacked(packed: bytes) -> set[str]:
    return set(packed.hex(" ", KEY_BYTES).split())
