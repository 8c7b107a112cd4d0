"""What one network holds: its members, each distinct graph's record, and each graph's list of edges."""

from collections import defaultdict
from collections.abc import Collection as Several
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray
from pymongo.collection import Collection

from ienet.batches import in_parts, read_ahead
from ienet.collector import collector_paused
from ienet.store.encoding import IDS_PER_QUERY
from ienet.store.failures import readable_errors
from ienet.store.layout import Document, put_all
from ienet.store.stamping import BLANK_KEY, stamped
from ienet.store.store import Store

LISTS_PER_QUERY = 200
SUMMARIES_PER_QUERY = 100_000
"""They must fit in one document."""
LARGEST_WRITE = 16 * 2**20
MEMBER_INDEX = ["network", "target", "graph", "structure"]
# Covers `summaries`, so that an update need not read the lists themselves.
LIST_INDEX = ["network", "graph", "round", "cut"]
HAS_FAILURES = {"failed": {"$gt": 0}}


class Member(NamedTuple):
    """A structure in a network's scope."""

    structure: str
    population: str
    content: str
    """Changes with the model and with its protected elements."""
    graph: str | None
    """Its graph key, or None if it could not be reduced."""
    source: bool
    """Whether its graph keeps a list of edges."""
    target: bool
    """Whether edges lead to it."""
    problem: str | None = None


class Summaries(NamedTuple):
    """The ``graph``, ``round`` and ``cut`` of each list of edges, in key order."""

    graphs: list[str]
    rounds: list[int]
    cuts: list[float | None]


@readable_errors
class NetworkContents:
    """One network's part of ``ienet_members``, ``ienet_graphs`` and ``ienet_edges``. Every write can be repeated."""

    def __init__(self, store: Store, name: str) -> None:
        self._members, self._graphs, self._lists = (store.own(part) for part in ("members", "graphs", "edges"))
        self._store, self._name = store, name
        self._prefix = f"{quote(name, safe='')}/"
        self._refused = {"network": name, "problem": {"$exists": True}}
        self._all = {"_id": {"$gte": self._prefix, "$lt": f"{self._prefix[:-1]}0"}}

    def clear(self) -> None:
        """Remove all that the network holds."""
        for collection in (self._lists, self._members, self._graphs):
            collection.delete_many(self._all)

    def create_indexes(self) -> None:
        """Call before the first write."""
        self._members.create_index(MEMBER_INDEX)
        self._lists.create_index(LIST_INDEX)
        self._lists.create_index(LIST_INDEX[:2], partialFilterExpression=HAS_FAILURES)
        self._graphs.create_index("network", partialFilterExpression={"problem": {"$exists": True}})

    def member(self, id: str) -> Member | None:
        """The member with this id, if there is one."""
        return next(self._as_members({"_id": self._prefix + id}), None)

    @collector_paused()
    def members(self) -> list[Member]:
        """Every member, in id order."""
        return list(self._as_members(self._all))

    def targets_of(self, graphs: Iterable[str], most: int | None = None) -> dict[str, list[str]]:
        """The ids of the targets that each graph stands for, in order: all, or at least the first `most`."""
        found: dict[str, list[str]] = {}
        remaining = sorted(graphs)
        while asked := remaining[:LISTS_PER_QUERY]:
            limit = len(asked) + 2 * most if most else 0
            query = {"network": self._name, "target": True, "graph": {"$in": asked}}
            fields = {"_id": False, "graph": True, "structure": True}
            page = list(self._members.find(query, fields, sort=[("graph", 1), ("structure", 1)], limit=limit))
            ids = defaultdict(list)
            for member in page:
                ids[member["graph"]].append(member["structure"])
            found |= ids
            done = len(asked)
            if most and len(page) == limit:
                # The page may have ended within its last graph, which is then asked for again.
                last = page[-1]["graph"]
                done = asked.index(last) + (len(ids[last]) >= most)
            remaining = remaining[done:]
        return found

    def add_members(self, members: Sequence[Member], records: dict[str, Document]) -> None:
        """Store members, after the records of their new graphs."""
        self._put(self._graphs, {key: {"graph": key, "record": record} for key, record in records.items()})
        self._put(self._members, {member.structure: member._asdict() for member in members})

    def remove_members(self, ids: Several[str]) -> None:
        """Remove these members."""
        self._delete(self._members, ids)

    def graph_keys(self) -> set[str]:
        """The keys of the stored records."""
        start = len(self._prefix)
        return {graph["_id"][start:] for graph in self._graphs.find(self._all, ["_id"]).to_list()}

    def records(self, keys: Iterable[str]) -> Iterator[Document]:
        """The ``graph`` key and the ``record`` of each of these graphs."""

        def read(part: list[str]) -> list[Document]:
            return self._graphs.find(self._among(part), batch_size=len(part) + 1).to_list()

        for found in read_ahead(read, in_parts(sorted(keys), IDS_PER_QUERY)):
            yield from found

    def remove_records(self, keys: Several[str]) -> None:
        """Remove the records of these graphs."""
        self._delete(self._graphs, keys)

    def refuse(self, key: str, problem: str) -> None:
        """Note why the algorithm cannot score a graph."""
        self._graphs.update_one({"_id": self._prefix + key}, {"$set": {"problem": problem}})

    def forget_refusals(self) -> None:
        """Undo `refuse` for every graph."""
        self._graphs.update_many(self._refused, {"$unset": {"problem": True}})

    def refusals(self) -> dict[str, str]:
        """What `refuse` has noted, by graph."""
        refused = self._graphs.find(self._refused, ["graph", "problem"])
        return {graph["graph"]: graph["problem"] for graph in refused}

    def lists(self, keys: Iterable[str], at_once: int = LISTS_PER_QUERY) -> Iterator[Document]:
        """The lists of edges of those graphs that have one, in key order."""
        for part in in_parts(sorted(keys), at_once):
            # Read whole, since the server closes a cursor that is left idle while the caller computes.
            yield from list(self._lists.find(self._among(part), sort=[("_id", 1)], batch_size=at_once + 1))

    def summaries(self) -> Summaries:
        """What an update must know of each list."""
        found = Summaries([], [], [])
        # The server makes the columns, as decoding a document for each list would take as long again.
        columns = {f"{field}s": {"$push": f"${field}"} for field in LIST_INDEX[1:]}
        while True:
            later = {"network": self._name, "graph": {"$gt": found.graphs[-1] if found.graphs else ""}}
            steps: list[Document] = [{"$match": later}, {"$sort": {"graph": 1}}, {"$limit": SUMMARIES_PER_QUERY}]
            if not (page := next(self._lists.aggregate([*steps, {"$group": {"_id": None, **columns}}]), None)):
                return found
            for field, column in found._asdict().items():
                column += page[field]

    def lists_with_failures(self) -> Iterator[Document]:
        """The ``graph`` and ``failures`` of the lists that have any, in key order."""
        query = {"network": self._name} | HAS_FAILURES
        yield from self._lists.find(query, ["graph", "failures"], sort=[("graph", 1)])

    def lists_naming(self, keys: Several[str]) -> set[str]:
        """The graphs whose lists hold an edge to one of these, or a failure against one."""
        return {
            found["graph"]
            for part in in_parts(sorted(keys), 50 * IDS_PER_QUERY)
            for found in self._lists.find(
                self._all | {"$or": [{"edges.graph": {"$in": part}}, {"failures.graph": {"$in": part}}]}, ["graph"]
            )
        }

    def put_lists(self, lists: Iterable[Document]) -> None:
        """Store lists of edges, each in place of any that its ``graph`` has."""
        self._put(self._lists, {one["graph"]: one for one in lists})

    def put_lists_like(
        self, pattern: Document, keys: NDArray[np.bytes_], targets: NDArray[np.bytes_], numbers: NDArray[np.float64]
    ) -> None:
        """`put_lists` for lists of one shape. Each has a key, and a row of targets and of numbers for the blanks."""
        whole = self._document(BLANK_KEY, pattern)
        self._write(self._lists, stamped(whole, np.column_stack([keys, keys, targets]), numbers))

    def remove_lists(self, keys: Several[str]) -> None:
        """Remove the lists of these graphs."""
        self._delete(self._lists, keys)

    def _as_members(self, query: Document) -> Iterator[Member]:
        fields = {"_id": False} | dict.fromkeys(Member._fields, True)
        found = self._members.find(query, fields, sort=[("_id", 1)]).to_list()
        return map(Member._make, map(itemgetter(*Member._fields), found))

    def _among(self, keys: list[str]) -> Document:
        return {"_id": {"$in": [self._prefix + key for key in keys]}}

    def _delete(self, collection: Collection[Document], keys: Several[str]) -> None:
        for part in in_parts(sorted(keys), IDS_PER_QUERY):
            collection.delete_many(self._among(part))

    def _put(self, collection: Collection[Document], bodies: dict[str, Any]) -> None:
        self._write(collection, [self._document(key, body) for key, body in bodies.items()])

    def _document(self, key: str, body: Document) -> Document:
        return {"_id": self._prefix + key, "network": self._name, **body}

    def _write(self, collection: Collection[Document], documents: Sequence[Mapping[str, Any]]) -> None:
        if documents:
            self._store.require_room(LARGEST_WRITE)
            put_all(collection, documents)
