"""Store checked documents, batch by batch, without ever overwriting one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pymongo.errors import BulkWriteError

import ienet_schema
from ienet.store import encoding
from ienet.store.candidate import Candidate, Place, places_of
from ienet.store.encoding import Encoded
from ienet.store.failures import DUPLICATE_KEY, FAILED_VALIDATION, readable_errors
from ienet.store.layout import Document, Layout, insert, put_all
from ienet.store.listing import entry_of, id_of
from ienet.store.upkeep import Change, Upkeep
from ienet.store.validator import Validator

NESTED_TOO_DEEPLY = 15


@readable_errors
class Importer:
    """One import, of structures or of reference forms. A dry run gives the same verdicts and writes nothing."""

    def __init__(self, layout: Layout, upkeep: Upkeep, *, reference: bool, dry_run: bool) -> None:
        self._layout = layout
        self._upkeep = upkeep
        self._reference = reference
        self._dry_run = dry_run
        self._collection = layout.source(reference)
        self._validator = Validator(layout)
        self._features_collide = bool((layout.identity_index() or {}).get("unique"))
        self._begun = self._created = False
        self._undated: set[str] = set()
        # What this import has accepted and the database does not hold: one batch, or all of a dry run.
        self._claimed: dict[Place, Encoded] = {}
        self._models: dict[str, list[Document]] = defaultdict(list)

    def write(self, batch: Sequence[Candidate]) -> None:
        """Give each candidate its verdict, and store the new ones."""
        # A dry run may bring a catalogue up to date, but leaves no trace in a database that has none.
        if not self._begun and (not self._dry_run or self._upkeep.has_catalogue()):
            self._upkeep.catch_up()
        self._begun = True
        if self._dry_run:
            self._judge(batch)
            if not self._reference:
                new = [candidate for candidate in batch if candidate.is_new]
                for position, problem in self._validator.refusals([candidate.encoded for candidate in new]).items():
                    new[position].problem = problem
            return
        with self._upkeep.changing() as change:
            entries = self._judge(batch)
            if new := [candidate for candidate in batch if candidate.is_new]:
                self._layout.require_room(sum(candidate.size for candidate in new))
                change.begin()
                self._insert(new, change)
                self._catalogue([candidate for candidate in new if candidate.is_new], entries, change)
        self._claimed.clear()
        self._models.clear()

    def _judge(self, batch: Sequence[Candidate]) -> dict[str, Document]:
        ids = [id_of(candidate.summary) for candidate in batch if candidate.summary]
        entries = {entry["_id"]: entry for entry in self._layout.catalogue.find({"_id": {"$in": ids}})}
        stored = self._occupants(batch)
        for candidate in batch:
            places = self._distinct(candidate.places, candidate.encoded)
            if not self._reference:
                candidate.problem = self._validator.wrong_version(candidate.version)
            elif candidate.summary is None:
                candidate.problem = "holds no IE model, so it cannot be a reference form"
            for place in places:
                if (other := stored.get(place) or self._claimed.get(place)) is not None:
                    candidate.unchanged = candidate.encoded.says_the_same_as(other)
                    candidate.problem = None if candidate.unchanged else _conflict(place, is_stored=place in stored)
                    break
            if candidate.is_new and (summary := candidate.summary):
                id = id_of(summary)
                self._judge_model(candidate, summary, entries.get(id))
                if candidate.is_new:
                    self._models[id].append(summary)
            if candidate.is_new:
                self._claimed.update(dict.fromkeys(places, candidate.encoded))
        return entries

    def _judge_model(self, candidate: Candidate, summary: Document, entry: Document | None) -> None:
        """Set a model against the structure's others."""
        id = id_of(summary)
        if not (others := [*(entry["models"] if entry else ()), *self._models[id]]):
            if candidate.undated:
                self._undated.add(id)
            return
        latest = max(others, key=lambda model: model["timestamp"])
        if latest["population"] != summary["population"]:
            candidate.problem = (
                f"the id {id} already means {latest['name']!r} of the population {latest['population']!r}"
            )
        elif latest["reference"] != self._reference:
            kind = "a reference form" if latest["reference"] else "an ordinary structure"
            candidate.problem = f"{id} is already {kind}; remove it first, or choose another population"
        elif candidate.undated:
            self._judge_undated(candidate, summary, latest)

    def _judge_undated(self, candidate: Candidate, summary: Document, latest: Document) -> None:
        """A workbook's timestamp is only its file's, which changes whenever the file is copied."""
        id, untimed = id_of(summary), {"timestamp": None}
        claimed = self._claimed.get((latest["population"], latest["name"], latest["timestamp"], None))
        earlier = [claimed] if claimed else encoding.find_by_keys(self._collection, [latest["key"]])
        if any(other.decode() | untimed == candidate.encoded.decode() | untimed for other in earlier):
            candidate.unchanged = True
        elif id in self._undated:
            candidate.problem = f"another file in this import also holds {id}, with a different model; rename one"
        elif summary["timestamp"] < latest["timestamp"]:
            candidate.warning = f"the file is older than the current model of {id}, so it is stored as history"
        self._undated.add(id)

    def _occupants(self, batch: Sequence[Candidate]) -> dict[Place, Encoded]:
        """The stored documents in the batch's places, by queries that the index on IDENTITY serves."""
        wanted: dict[tuple[str, bool], list[Place]] = defaultdict(list)
        for candidate in batch:
            place = candidate.places[0]
            wanted[place[0], place[2] is None].append(place)
        occupants = {}
        for (population, timeless), places in wanted.items():
            query = {
                "population": population,
                "name": {"$in": list({place[1] for place in places})},
                "timestamp": {"$not": {"$type": "number"}}
                if timeless
                else {"$in": list({place[2] for place in places})},
            }
            for encoded in encoding.find(self._collection, query):
                occupants.update(dict.fromkeys(self._distinct(places_of(encoded.envelope()), encoded), encoded))
        return occupants

    def _distinct(self, places: list[Place], encoded: Encoded) -> list[Place]:
        """Feature documents have no timestamp, so only their content tells them apart."""
        population, name, timestamp, _ = places[0]
        return places if timestamp is not None or self._features_collide else [(population, name, None, encoded.digest)]

    def _insert(self, new: Sequence[Candidate], change: Change) -> None:
        if not self._created:
            self._layout.create_source(self._reference)
            self._validator, self._created = Validator(self._layout), True
        self._free_keys([candidate.encoded for candidate in new])
        change.writes += not self._reference
        try:
            documents = [candidate.encoded.for_insert() for candidate in new]
            insert(self._collection, documents, checked=self._validator.is_ours and not self._reference)
        except BulkWriteError as error:
            if error.details["writeConcernErrors"]:
                raise
            for failure in error.details["writeErrors"]:
                candidate = new[failure["index"]]
                if failure["code"] == FAILED_VALIDATION:
                    candidate.problem = self._validator.explain(candidate.encoded)
                elif failure["code"] == DUPLICATE_KEY:
                    candidate.problem = f"a unique index of the collection refuses it: {failure['errmsg'][:300]}"
                elif failure["code"] == NESTED_TOO_DEEPLY:
                    candidate.problem = "is nested more deeply than MongoDB allows"
                else:
                    raise

    def _free_keys(self, documents: Sequence[Encoded]) -> None:
        """A document keeps the ``_id`` that it came with, unless another has it: an edited copy of an export, say."""
        if keys := [document.key for document in documents if document.key is not None]:
            taken = {found["_id"] for found in self._collection.find({"_id": {"$in": keys}}, ["_id"])}
            for document in documents:
                if document.key in taken:
                    document.key = None
                taken.add(document.key)

    def _catalogue(self, added: Sequence[Candidate], entries: Mapping[str, Document], change: Change) -> None:
        models = {id: list(entry["models"]) for id, entry in entries.items()}
        for candidate in added:
            if candidate.summary:
                models.setdefault(id_of(candidate.summary), []).append(
                    candidate.summary | {"key": candidate.encoded.key}
                )
        realities = {reality["_id"]: reality for reality in self._layout.reality.find({"_id": {"$in": list(models)}})}
        new = {id: entry_of(own, realities.get(id)) for id, own in models.items()}
        change.replace(entries, new)
        current = {entry["digest"] for entry in new.values()}
        made = ((candidate.summary["digest"], candidate.graphs) for candidate in added if candidate.summary)
        put_all(self._layout.ready, [{"_id": digest, **own} for digest, own in made if own and digest in current])


def _conflict(place: Place, *, is_stored: bool) -> str:
    population, name, timestamp, channel = place
    if timestamp is None:
        return f"{population}/{name} already has a feature document, and the collection's unique index allows only one"
    what = "document" if channel is None else f"document for the channel {ienet_schema.quoted(channel)}"
    where = "is already stored" if is_stored else "comes earlier in this import"
    return (
        f"a different {what} of {population}/{name} with the timestamp {timestamp} {where}. "
        "Nothing is overwritten: give this one a later timestamp"
    )
