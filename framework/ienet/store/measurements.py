"""Structures' channel and feature documents, found through the index on population and name."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from ienet.batches import in_parts
from ienet.store.failures import readable_errors
from ienet.store.layout import Layout
from ienet.store.listing import Listing

NAMES_PER_QUERY = 200
# Each has bounds in the index, so that no model is read. Feature documents have no timestamp.
CHANNELS = {"channels.name": {"$gte": ""}}
FEATURES = {"timestamp": None, "features": {"$exists": True}}


class Channel(NamedTuple):
    """A summary of one channel's readings in one unit."""

    name: str
    type: str
    unit: str | None
    readings: int
    first: int | None
    """The earliest timestamp."""
    last: int | None
    minimum: float | None
    """None unless the readings are numbers."""
    maximum: float | None


class Data(NamedTuple):
    """What has been measured on a structure."""

    channels: list[Channel]
    feature_documents: int

    def to_json(self) -> dict[str, Any]:
        """The summary as plain values."""
        return {
            "channels": [channel._asdict() for channel in self.channels],
            "feature_documents": self.feature_documents,
        }


@readable_errors
class Measurements:
    """Questions about the data in the structure collection."""

    def __init__(self, layout: Layout) -> None:
        self._structures = layout.structures

    def with_data(self, listings: Iterable[Listing]) -> set[str]:
        """The ids of those structures that have a channel or feature document."""
        names = defaultdict(list)
        for listing in listings:
            names[listing.population].append(listing.name)
        return {
            f"{population}/{name}"
            for population, own in names.items()
            for part in in_parts(own, NAMES_PER_QUERY)
            for name in self._names_with_data(population, part)
        }

    def _names_with_data(self, population: str, names: list[str]) -> set[str]:
        # One document proves a structure's case, however many it has.
        remaining = set(names)
        for kind in (CHANNELS, FEATURES):
            while remaining:
                query = {"population": population, "name": {"$in": list(remaining)}, **kind}
                found = self._structures.find_one(query, ["name"])
                if not (found and isinstance(found["name"], str) and found["name"] in remaining):
                    break
                remaining.remove(found["name"])
        return set(names) - remaining

    def summary(self, listing: Listing) -> Data:
        """The structure's channels, in name order, and how many feature documents it has."""
        owner = {"population": listing.population, "name": listing.name}
        value = "$channels.value"
        parts = [value, f"{value}.min", f"{value}.max", f"{value}.mean"]
        numbers = [{"$cond": [{"$isNumber": part}, part, None]} for part in parts]
        group = {
            "_id": {field: f"$channels.{field}" for field in ("name", "type", "unit")},
            "readings": {"$sum": 1},
            "first": {"$min": "$timestamp"},
            "last": {"$max": "$timestamp"},
            "minimum": {"$min": {"$min": numbers}},
            "maximum": {"$max": {"$max": numbers}},
        }
        groups = self._structures.aggregate(
            [{"$match": owner | CHANNELS}, {"$unwind": "$channels"}, {"$group": group}], allowDiskUse=False
        )
        channels = sorted(map(_channel, groups), key=lambda channel: (channel.name, channel.type, channel.unit or ""))
        return Data(channels, self._structures.count_documents(owner | FEATURES))


def _channel(group: dict[str, Any]) -> Channel:
    name, kind, unit = (group["_id"].get(field) for field in ("name", "type", "unit"))
    first, last = (int(time) if isinstance(time, int) else None for time in (group["first"], group["last"]))
    least, most = (
        float(number) if isinstance(number, int | float) and math.isfinite(number) and kind != "date" else None
        for number in (group["minimum"], group["maximum"])
    )
    return Channel(str(name), str(kind), unit and str(unit), group["readings"], first, last, least, most)
