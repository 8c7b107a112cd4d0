"""Questions about the stored structures, answered from one small entry for each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ienet.batches import in_parts
from ienet.errors import IenetError, UsageError, unknown
from ienet.progress import Progress, silent
from ienet.store.encoding import IDS_PER_QUERY, Encoded, find_by_keys
from ienet.store.failures import readable_errors
from ienet.store.layout import SORT_FIELDS, Document, Layout
from ienet.store.listing import Content, Listing, fingerprint, still_protected
from ienet.store.upkeep import Changes, Upkeep

if TYPE_CHECKING:
    from ienet.structure import Structure

SORTS = ("id", *SORT_FIELDS)
WITHOUT_HISTORY = {"models": False}
MODELS_PER_QUERY = 200
ATTEMPTS = 3
LONGEST_SEARCH = 1000
MOST_IDS_SEARCHED = 200
MOST_RECENT = 1000

Names = str | Iterable[str] | None


@readable_errors
class Catalogue:
    """Every method first catches up with other programs' writes, which costs little if there were none."""

    def __init__(self, layout: Layout, upkeep: Upkeep) -> None:
        self._layout = layout
        self._upkeep = upkeep
        self._entries = layout.catalogue
        self._populations: tuple[str | None, dict[str, int]] = (None, {})

    def revision(self) -> str:
        """A hash of every current model's id, content and protected elements."""
        return self._upkeep.catch_up()

    def refresh(self, progress: Progress = silent, *, thorough: bool = False) -> Changes:
        """Compare every stored model with its entry, by content."""
        return self._upkeep.refresh(progress, thorough=thorough)

    def page(
        self,
        *,
        search: str | None = None,
        population: Names = None,
        tags: Names = None,
        sort: str = "id",
        descending: bool = False,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Listing]:
        """The structures in any of the populations that have all the tags, and every word of `search` in their id."""
        if sort not in SORTS:
            raise unknown("sort order", sort, SORTS)
        if not all(0 <= number < 2**62 for number in (offset, limit or 0)):
            raise UsageError("offset and limit must be counts of structures, from 0 up")
        order = [(field, -1 if descending else 1) for field in (sort, "_id") if field != "id"]
        query = self._query(search, population, tags)
        found = self._entries.find(query, WITHOUT_HISTORY, sort=order, skip=offset, limit=limit or 0)
        return [] if limit == 0 else list(map(Listing.of, found))

    def count(self, *, search: str | None = None, population: Names = None, tags: Names = None) -> int:
        """How many structures `page` has to give."""
        return self._entries.count_documents(self._query(search, population, tags))

    def select(self, *, search: str | None = None, population: Names = None, tags: Names = None) -> list[str]:
        """The ids of those structures, in order."""
        return [
            entry["_id"]
            for entry in self._entries.find(self._query(search, population, tags), ["_id"], sort=[("_id", 1)])
        ]

    def entries(self, populations: Names = None, ids: Iterable[str] | None = None) -> list[Listing]:
        """All structures, or those in the populations, or those among the ids, in id order."""
        if ids is None:
            return self.page(population=populations)
        query, wanted = self._query(None, populations, None), sorted(set(texts(ids)))
        return [
            Listing.of(entry)
            for part in in_parts(wanted, IDS_PER_QUERY)
            for entry in self._entries.find(query | {"_id": {"$in": part}}, WITHOUT_HISTORY, sort=[("_id", 1)])
        ]

    def contents(self, populations: Names = None) -> list[Content]:
        """The content of each of the `entries`, at a fraction of their cost and in no fixed order."""
        entries = self._entries.find(self._query(None, populations, None), Content._fields[1:]).to_list()
        return [Content(e["_id"], e["population"], e["elements"], e["digest"], tuple(e["protected"])) for e in entries]

    def ready_graphs(self, digests: Sequence[str], field: str) -> dict[str, Document]:
        """What import kept under this field for the current models with these digests, by digest."""
        found = self._layout.ready.find({"_id": {"$in": digests}}, [field], batch_size=len(digests) + 1).to_list()
        return {one["_id"]: one[field] for one in found if field in one}

    def added_between(self, earlier: str, later: str, populations: Names = None) -> list[Listing] | None:
        """The structures added between two revisions, in id order; None unless that is provably all that changed.

        New entries lie last. Taking their fingerprints out of the later revision must leave the earlier one.
        """
        difference, added = int(earlier, 16) ^ int(later, 16), []
        with self._entries.find({}, WITHOUT_HISTORY, sort=[("$natural", -1)], limit=MOST_RECENT) as newest:
            while difference and (entry := next(newest, None)):
                difference ^= fingerprint(entry)
                if entry["usable"] and (not populations or entry["population"] in texts(populations)):
                    added.append(entry)
        return None if difference else [Listing.of(entry) for entry in sorted(added, key=itemgetter("_id"))]

    def populations(self) -> dict[str, int]:
        """The number of structures in each population."""
        revision, (counted_at, counts) = self.revision(), self._populations
        if revision != counted_at:
            counts = self._tally([{"$match": {"usable": True}}], "$population")
            self._populations = revision, counts
        return dict(counts)

    def tags(self) -> dict[str, int]:
        """The number of structures that have each tag."""
        self._upkeep.catch_up()
        tagged = [reality["_id"] for reality in self._layout.reality.find({"tags.0": {"$exists": True}}, ["_id"])]
        return self._tally([{"$match": {"_id": {"$in": tagged}, "usable": True}}, {"$unwind": "$tags"}], "$tags")

    def skipped(self) -> dict[str, list[str]]:
        """The structures whose current model cannot be used, with the reasons."""
        self._upkeep.catch_up()
        broken = self._entries.find({"usable": False}, ["problems"], sort=[("_id", 1)])
        return {entry["_id"]: entry["problems"] for entry in broken if entry["problems"]}

    def entry(self, id: str) -> Listing:
        """The current model of one structure."""
        return _usable(Listing.of(self.record(id)))

    def history(self, id: str) -> list[Listing]:
        """Every model of one structure, latest first."""
        entry = self.record(id)
        return [Listing.of(entry, model) for model in entry["models"]]

    def record(self, id: str) -> Document:
        """The stored entry of a structure, usable or not."""
        self._upkeep.catch_up()
        return self.record_as_it_is(id)

    def record_as_it_is(self, id: str) -> Document:
        """`record`, for a writer in its turn."""
        if entry := self._entries.find_one({"_id": {"$in": texts([id])}}):
            return entry
        name = id.rpartition("/")[2]
        near: list[Document] = [{"name": name}, {"_id": {"$lt": id}}, {"_id": {"$gt": id}}]
        candidates = [
            [
                entry["_id"]
                for entry in self._entries.find(
                    {"usable": True, **query}, ["_id"], sort=[("_id", way)], limit=MOST_IDS_SEARCHED
                )
            ]
            for query, way in zip(near, (1, -1, 1), strict=True)
        ]
        meant = get_close_matches(id[:300], candidates[0], 1, 0) or get_close_matches(
            id[:300], candidates[1] + candidates[2], 1, 0.8
        )
        hint = f"Did you mean {meant[0]!r}?" if meant else "An id is population/name, as `ienet list` shows."
        raise UnknownStructure(f"no structure has the id {id!r}. {hint}")

    def structure(self, id: str, timestamp: int | None = None) -> "Structure":
        """The current model of a structure, or the one with the timestamp, with its protected elements."""
        for _ in range(ATTEMPTS):
            for structure in self._structures([self.entry(id) if timestamp is None else self._earlier(id, timestamp)]):
                return structure
        raise IenetError(f"{id} is being rewritten by another program; try again")

    def structures(self, population: Names, ids: Names, progress: Progress) -> list["Structure"]:
        """The current models with the ids, in that order; or else those in the populations, or all, in id order."""
        wanted = None if ids is None else texts(ids)
        for name in texts(population or ()):
            if name not in (known := self.populations()):
                raise unknown("population", name, known)
        for _ in range(ATTEMPTS):
            listings = self.entries(population, wanted)
            if wanted is not None:
                listed = {listing.id: listing for listing in listings}
                listings = [listed.get(id) or self.entry(id) for id in wanted]
            structures: list[Structure] = []
            for part in in_parts(listings, MODELS_PER_QUERY):
                structures += self._structures(part)
                progress("Loading structures", len(structures), len(listings))
            if len(structures) == len(listings):
                return structures
        raise IenetError("the structures are being rewritten by another program; try again")

    def _structures(self, listings: Sequence[Listing]) -> Iterator["Structure"]:
        from ienet.structure import Structure

        for listing, encoded in self.documents(listings):
            document = encoded.decode()
            yield Structure.from_checked(document, protected=still_protected(listing, document))

    def documents(self, listings: Sequence[Listing]) -> list[tuple[Listing, Encoded]]:
        """The listed documents. One that has changed since is left out, and the revision moves."""
        found = {}
        for reference in (False, True):
            keys = [listing.key for listing in listings if listing.reference == reference]
            found.update({encoded.digest: encoded for encoded in find_by_keys(self._layout.source(reference), keys)})
        intact = [(listing, found[listing.digest]) for listing in listings if listing.digest in found]
        if len(intact) < len(listings):
            self._upkeep.doubt()
        return intact

    def _earlier(self, id: str, timestamp: int) -> Listing:
        for listing in self.history(id):
            if listing.timestamp == timestamp:
                return _usable(listing)
        raise UnknownStructure(f"{id} has no model with the timestamp {timestamp}")

    def _query(self, search: str | None, population: Names, tags: Names) -> Document:
        self._upkeep.catch_up()
        query: Document = {"usable": True}
        if populations := names_in(population):
            query["population"] = {"$in": populations}
        if required := names_in(tags):
            query["tags"] = {"$all": required}
        if search and (words := texts([search])[0].split()):
            if len(search) > LONGEST_SEARCH:
                raise UsageError(f"a search can have at most {LONGEST_SEARCH:,} characters")
            literals = (re.escape(word).replace("\0", r"\x00") for word in words)
            query["$and"] = [{"_id": {"$regex": literal, "$options": "i"}} for literal in literals]
        return query

    def _tally(self, stages: list[Document], field: str) -> dict[str, int]:
        # A grouping that may use the disk is refused when that is nearly full, however small it is.
        groups = self._entries.aggregate(
            [*stages, {"$group": {"_id": field, "count": {"$sum": 1}}}], allowDiskUse=False
        )
        return dict(sorted((group["_id"], group["count"]) for group in groups))


class UnknownStructure(UsageError):
    """No stored structure has the id."""


def _usable(listing: Listing) -> Listing:
    if listing.problems:
        raise IenetError(f"the stored model of {listing.id} cannot be used: {'; '.join(listing.problems)}")
    return listing


def names_in(names: Names) -> list[str]:
    """`texts`, where None stands for no names."""
    return [] if names is None else texts(names)


def texts(names: str | Iterable[Any]) -> list[str]:
    """One name or several, as a list. Anything but text is refused: it could act as a query operator or a pattern."""
    listed = [names] if isinstance(names, str | dict) or not isinstance(names, Iterable) else list(names)
    for text in listed:
        if not isinstance(text, str):
            raise UsageError(f"expected text, not {text!r}")
    return listed  # type: ignore[return-value]
