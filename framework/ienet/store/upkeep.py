"""Keep the catalogue true to the documents, without transactions.

Writers take turns under a lease. Each marks the catalogue unfinished before its first write and finished after its
last, with the server's tally of writes to the structure collection. Whoever finds it unfinished, or finds another
tally, rebuilds it from the documents' content.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

from pymongo import DeleteOne, InsertOne, ReplaceOne

from ienet.batches import in_parts
from ienet.errors import IenetError
from ienet.progress import Progress, silent
from ienet.store.discovery import Discovery, WriteMark, write_mark
from ienet.store.encoding import IDS_PER_QUERY, find
from ienet.store.layout import Document, Layout
from ienet.store.lease import Lease
from ienet.store.listing import entry_of, examine, fingerprint, id_of

STATE = {"_id": "catalogue"}
EMPTY_REVISION = f"{0:032x}"
STAGE = "Checking stored models"


@dataclass
class Changes:
    """What a refresh found, as ids."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)
    """Every structure whose current model cannot be used, with the reasons."""


class Change:
    """One writer's turn."""

    def __init__(self, layout: Layout, state: Document) -> None:
        self._layout = layout
        self.state = state
        self.begun = False
        self.writes = 0
        """How many write commands this turn has sent to the structure collection."""

    def begin(self) -> None:
        """Call before writing anything that the catalogue describes."""
        if not self.begun:
            self._layout.state.update_one(STATE, {"$set": {"finished": False}}, upsert=True)
            self.begun = True

    def replace(self, old: Mapping[str, Document], new: Mapping[str, Document]) -> None:
        """Put the `new` entries in the place of the `old`."""
        revision = int(self.state["revision"], 16)
        operations: list[DeleteOne | InsertOne[Document] | ReplaceOne[Document]] = []
        for id in sorted(old.keys() | new.keys()):
            if (before := old.get(id)) != (after := new.get(id)):
                revision ^= fingerprint(before) ^ fingerprint(after)
                if after is None:
                    operations.append(DeleteOne({"_id": id}))
                else:
                    operations.append(ReplaceOne({"_id": id}, after) if before else InsertOne(after))
        if operations:
            self.begin()
            self._drop_ready_graphs({one["digest"] for one in old.values()} - {one["digest"] for one in new.values()})
            self._layout.catalogue.bulk_write(operations, ordered=False)
        self.state["revision"] = f"{revision:032x}"

    def _drop_ready_graphs(self, digests: Iterable[str]) -> None:
        """They go before their entries and come after them, so that none outlives its model."""
        for part in in_parts(digests, IDS_PER_QUERY):
            self._layout.ready.delete_many({"_id": {"$in": part}})


class Upkeep:
    """The only writer of the catalogue."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._turn = threading.Lock()

    def catch_up(self, progress: Progress = silent) -> str:
        """Rebuild the catalogue if it may be out of date, and return its revision."""
        if (revision := self._revision_if_current()) is not None:
            return revision
        with self.exclusively() as lease:
            if (revision := self._revision_if_current()) is not None:
                return revision
            return str(self._rebuild(lease, progress)[0]["revision"])

    def refresh(self, progress: Progress = silent, *, thorough: bool = False) -> Changes:
        """Rebuild the catalogue. A `thorough` search forgets which documents held no model before."""
        if not self.has_catalogue() and self._layout.description() is None:
            return Changes()
        with self.exclusively() as lease:
            return self._rebuild(lease, progress, thorough)[1]

    def has_catalogue(self) -> bool:
        """Whether a catalogue has ever been made here."""
        return self._layout.state.find_one(STATE) is not None

    def doubt(self) -> None:
        """Have the next reader rebuild the catalogue, because a document was not as its entry says."""
        self._layout.state.update_one(STATE, {"$set": {"mark": None}})

    @contextmanager
    def exclusively(self) -> Iterator[Lease]:
        """Keep every other writer of structures waiting."""
        with self._turn:
            self._layout.prepare()
            with Lease(self._layout.locks, "catalogue") as lease:
                yield lease

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """A turn to change documents and their entries together."""
        with self.exclusively() as lease:
            state = self._state()
            if not state.get("finished"):
                state = self._rebuild(lease, silent)[0]
            change = Change(self._layout, state)
            yield change
            if change.begun:
                before, after = state["mark"] and WriteMark(*state["mark"]), write_mark(self._layout)
                # A collection that has just been created has no server in its earlier mark.
                alone = (
                    before
                    and after
                    and before.server in ("", after.server)
                    and after.writes == before.writes + change.writes
                )
                self._finish(lease, state, after if alone else None)

    def _state(self) -> Document:
        state = self._layout.state.find_one(STATE) or {}
        if "restoring" in state:
            raise IenetError(
                "a restore into this database did not finish; run `ienet db restore` again with the same file"
            )
        return state

    def _revision_if_current(self) -> str | None:
        mark, state = write_mark(self._layout), self._layout.state.find_one(STATE)
        if not state:
            return EMPTY_REVISION if mark == WriteMark() else None
        return state["revision"] if state["finished"] and mark and state["mark"] == list(mark) else None

    def _finish(self, lease: Lease, state: Document, mark: WriteMark | None) -> None:
        held = lease.held()
        state.update(finished=held, mark=mark and list(mark))
        self._layout.state.replace_one(STATE, state, upsert=True)

    def _rebuild(self, lease: Lease, progress: Progress, thorough: bool = False) -> tuple[Document, Changes]:
        mark = write_mark(self._layout)
        state = self._state()
        old = {entry["_id"]: entry for entry in self._layout.catalogue.find()}
        revision = _revision_of(old.values())
        # The short search relies on the entries for the models that it found before.
        intact = state.get("finished") and state["revision"] == revision
        discovery = Discovery(self._layout, state.get("discovery") if intact and not thorough else None)
        known = [model for entry in old.values() for model in entry["models"]]
        models = defaultdict(list)
        for done, model in enumerate(self._summaries(discovery, known), 1):
            models[id_of(model)].append(model)
            progress(STAGE, done, len(known) if done <= len(known) else None)
        realities = {reality["_id"]: reality for reality in self._layout.reality.find()}
        new = {id: entry_of(own, realities.get(id)) for id, own in models.items()}
        change = Change(self._layout, {"revision": revision, "discovery": discovery.memory})
        change.replace(old, new)
        self._finish(lease, change.state, mark)
        return change.state, _changes(old, new)

    def _summaries(self, discovery: Discovery, known: list[Document]) -> Iterator[Document]:
        """Only documents with content that has not been seen are decoded and checked."""
        by_content = {(model["digest"], model["reference"]): model for model in known}
        structures = discovery.documents([model["key"] for model in known if not model["reference"]])
        found = chain(((one, False) for one in structures), ((one, True) for one in find(self._layout.references, {})))
        for encoded, reference in found:
            same = by_content.get((encoded.digest, reference))
            yield same | {"key": encoded.key} if same else examine(encoded, reference)


def _revision_of(entries: Iterable[Document]) -> str:
    revision = 0
    for entry in entries:
        revision ^= fingerprint(entry)
    return f"{revision:032x}"


def _changes(old: Mapping[str, Document], new: Mapping[str, Document]) -> Changes:
    before, after = (
        {id: entry["digest"] for id, entry in entries.items() if entry["usable"]} for entries in (old, new)
    )
    return Changes(
        added=sorted(after.keys() - before.keys()),
        changed=sorted(id for id in after.keys() & before.keys() if after[id] != before[id]),
        removed=sorted(before.keys() - after.keys()),
        skipped={id: new[id]["problems"] for id in sorted(new) if new[id]["problems"]},
    )
