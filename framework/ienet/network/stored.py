"""One network as it stood when it was opened: what every query and update starts from."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ienet import registry
from ienet.collector import collector_paused
from ienet.errors import IenetError
from ienet.network.definition import Definition
from ienet.network.status import NetworkStatus
from ienet.plugin import Weights
from ienet.scoring import Representation, Scorer
from ienet.store.layout import Document
from ienet.store.network_contents import NetworkContents
from ienet.store.network_records import NetworkRecords
from ienet.store.store import Store

EDGES_AT_ONCE = 2**16


def blob_prefix(record: Document) -> str:
    """What the keys of a network's weights and checkpoint start with."""
    return f"networks/{record['token']}/"


class StoredNetwork:
    """A network's record, with access to its contents and its method."""

    def __init__(self, store: Store, name: str) -> None:
        self.store = store
        self.records = NetworkRecords(store)
        self.record = self.records.get(name)
        self.name: str = self.record["_id"]
        self.definition = Definition.from_record(self.record)
        self.contents = NetworkContents(store, self.name)

    @cached_property
    def status(self) -> NetworkStatus:
        """Its condition."""
        return NetworkStatus.of(self.record, self.store.catalogue.revision())

    @cached_property
    def keys(self) -> tuple[set[str], set[str]]:
        """Its settled graphs, and its unsettled ones."""
        return self.records.keys(self.name)

    @cached_property
    def scorer(self) -> Scorer:
        """Its method, which must be installed in the version that built it."""
        if self.status.state in ("outdated", "unavailable"):
            raise IenetError(f"this needs new scores, which cannot be had. {self.status.warning}")
        return self.installed_scorer()

    def installed_scorer(self) -> Scorer:
        """Its method, in whatever version is installed."""
        parameters = {
            name: self._weights(value["weights"]) if isinstance(value, dict) else value
            for name, value in self.definition.parameters.items()
        }
        return Scorer(registry.algorithm(self.definition.algorithm, **parameters), self.definition.form)

    @collector_paused()
    def representations(self, keys: Iterable[str]) -> dict[str, Representation]:
        """The stored graphs with these keys."""
        return {one["graph"]: Representation.from_record(one["record"]) for one in self.contents.records(keys)}

    def read_into(self, graphs: dict[str, Representation], keys: Iterable[str]) -> None:
        """Add those of the stored graphs with these keys that `graphs` lacks."""
        graphs |= self.representations(key for key in keys if key not in graphs)

    def lists(self, keys: Iterable[str]) -> Iterator[Document]:
        """The lists of edges of these graphs, in key order, read a bounded number of edges at a time."""
        longest = min(self.definition.room, self.record.get("counts", {}).get("targets") or self.definition.room)
        return self.contents.lists(keys, max(1, EDGES_AT_ONCE // max(longest, 100)))

    def is_whole(self, kept: Document) -> bool:
        """Whether a list holds every edge that its graph has."""
        count = len(kept["edges"])
        return count < self.definition.room or (self.status.current and count == self.record["counts"]["targets"])

    def verdict(self) -> tuple[bool, list[str]]:
        """Whether what has been read was current, and the caveats. Call it last: a writer may have come in between."""
        now = self.records.find(self.name) or {}
        if self.status.current and any(now.get(field) != self.record[field] for field in ("token", "round", "phase")):
            return False, [
                f"The network {self.name!r} changed while it was being read; ask again.",
                *self.status.caveats,
            ]
        return self.status.current, self.status.caveats

    def _weights(self, digest: str) -> Weights:
        if (data := self.store.blobs.get(blob_prefix(self.record) + digest)) is None:
            raise IenetError(f"the network {self.name!r} has lost its copy of the weights; build it again")
        return Weights.from_bytes(data, f"the weights of the network {self.name!r}")
