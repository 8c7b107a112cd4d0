"""Changes to stored structures: their Reality Models, and their removal."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ienet.batches import in_parts
from ienet.errors import UsageError, unknown
from ienet.store.catalogue import Catalogue, UnknownStructure, texts
from ienet.store.encoding import IDS_PER_QUERY
from ienet.store.failures import readable_errors
from ienet.store.layout import Document, Layout
from ienet.store.listing import Listing, entry_of
from ienet.store.upkeep import Change, Upkeep

LONGEST_TAG = 100
MOST_TAGS = 1000
HAS_DATA = {"$or": [{"channels.0": {"$exists": True}}, {"features": {"$exists": True}}]}


class Removal(NamedTuple):
    """What `remove` did."""

    ids: list[str]
    models: int
    """The model documents removed, history included."""
    data_removed: int
    data_kept: int
    """The structures' channel and feature documents that are still stored."""


@readable_errors
class Edits:
    """Each edit changes the documents and the catalogue in one turn."""

    def __init__(self, layout: Layout, upkeep: Upkeep, catalogue: Catalogue) -> None:
        self._layout = layout
        self._upkeep = upkeep
        self._catalogue = catalogue

    def protect(self, id: str, elements: Iterable[str]) -> Listing:
        """Add to the elements that reduction must leave alone."""
        names = set(elements)
        self._catalogue.structure(id).protecting(names)
        return self._edit(id, "protected", lambda old: old | names)

    def unprotect(self, id: str, elements: Iterable[str]) -> Listing:
        """Take elements off that list."""
        return self._edit(id, "protected", lambda old: _without(old, set(elements), "protected element"))

    def tag(self, id: str, tags: Iterable[str]) -> Listing:
        """Add free tags."""
        added = {_tag(tag) for tag in tags}
        return self._edit(id, "tags", lambda old: _few_enough(old | added))

    def untag(self, id: str, tags: Iterable[str]) -> Listing:
        """Take tags off."""
        return self._edit(id, "tags", lambda old: _without(old, set(map(_tag, tags)), "tag"))

    def set_reality(self, id: str, protected: Iterable[str] | None, tags: Iterable[str] | None) -> Listing:
        """Replace the protected elements, the tags, or both."""
        checked = None if tags is None else _few_enough({_tag(tag) for tag in tags})
        if protected is not None:
            names = set(protected)
            self._catalogue.structure(id).protecting(names)
            self._edit(id, "protected", lambda _: names)
        if checked is not None:
            self._edit(id, "tags", lambda _: checked)
        return self._catalogue.entry(id)

    def _edit(self, id: str, field: str, edited: Callable[[set[str]], set[str]]) -> Listing:
        self._catalogue.entry(id)
        with self._upkeep.changing() as change:
            entry = self._catalogue.record_as_it_is(id)
            reality = {"protected": entry["protected"], "tags": entry["tags"], field: sorted(edited(set(entry[field])))}
            change.begin()
            self._layout.reality.replace_one({"_id": id}, reality, upsert=True)
            new = entry_of(entry["models"], reality)
            change.replace({id: entry}, {id: new})
        return Listing.of(new)

    def remove(self, ids: Iterable[str], *, with_data: bool) -> Removal:
        """Remove structures' models and Reality Models. If any id is unknown, nothing is removed."""
        wanted = list(dict.fromkeys(texts(ids)))
        self._upkeep.catch_up()
        with self._upkeep.changing() as change:
            entries, owners = {}, []
            for id in wanted:
                try:
                    entries[id] = self._catalogue.record_as_it_is(id)
                    owners += [{"population": entries[id]["population"], "name": entries[id]["name"]}]
                except UnknownStructure:
                    if not (with_data and (left := self._left_data(id))):
                        raise
                    owners += left
            models = [model for entry in entries.values() for model in entry["models"]]
            change.begin()
            self._remove_models(models, change)
            data = 0
            for part in in_parts(owners, IDS_PER_QUERY):
                query = {"$and": [{"$or": part}, HAS_DATA]}
                structures = self._layout.structures
                data += structures.delete_many(query).deleted_count if with_data else structures.count_documents(query)
                change.writes += with_data
            self._layout.reality.delete_many({"_id": {"$in": wanted}})
            change.replace(entries, {})
        return Removal(wanted, len(models), data if with_data else 0, 0 if with_data else data)

    def _remove_models(self, models: list[Document], change: Change) -> None:
        if keys := [model["key"] for model in models if model["reference"]]:
            self._layout.references.delete_many({"_id": {"$in": keys}})
        if keys := [model["key"] for model in models if not model["reference"]]:
            own = {"_id": {"$in": keys}}
            self._layout.structures.delete_many(own | {"$nor": [HAS_DATA]})
            # Before version 1.3.0 a model may share its document with channel data.
            self._layout.structures.update_many(own, {"$unset": {"models": True}})
            change.writes += 2
            # Checkpoints count documents, so these deletions could hide as many arrivals.
            for checkpoint in (change.state.get("discovery") or {}).get("checkpoints", ()):
                checkpoint["unsure"] = True

    def _left_data(self, id: str) -> list[Document]:
        """The readings of the id under which data is stored with no model. Either part of an id may hold a slash."""
        readings = [{"population": id[:at], "name": id[at + 1 :]} for at, mark in enumerate(id[:65]) if mark == "/"]
        found = [owner for owner in readings if self._layout.structures.find_one(owner | HAS_DATA, ["_id"])]
        if len(found) > 1:
            raise UsageError(f"the id {id!r} fits the data of several structures, so nothing was removed")
        return found


def _tag(text: str) -> str:
    if not (isinstance(text, str) and 0 < len(text.strip()) <= LONGEST_TAG and text.strip().isprintable()):
        raise UsageError(f"a tag is one line of 1 to {LONGEST_TAG} characters, not {text!r:.120}")
    return text.strip()


def _few_enough(tags: set[str]) -> set[str]:
    if len(tags) > MOST_TAGS:
        raise UsageError(f"a structure can have at most {MOST_TAGS:,} tags")
    return tags


def _without(names: set[str], dropped: set[str], kind: str) -> set[str]:
    if absent := dropped - names:
        raise unknown(kind, min(absent), names)
    return names - dropped
