"""The algorithm's profile of each stored graph, from which a score can be bounded without reading the graph."""

import io
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.network.stored import StoredNetwork, blob_prefix
from ienet.network.writer import Writer
from ienet.scoring import Chunk, ProfileRows

PRECISION = 1e-6
"""Profiles are kept in single precision. One that would lose more than this, relatively, is not kept."""
WORTH_SAVING = 256
"""A graph without a stored profile is only scored more often than it need be, so a few can wait."""


class _Table(NamedTuple):
    keys: NDArray[np.bytes_]
    rows: NDArray[np.float32]


class Profiles:
    """A cache. A profile depends on the graph key and the algorithm's version alone, so none is ever out of date."""

    def __init__(self, network: StoredNetwork) -> None:
        self._blobs, self._blob_key = network.store.blobs, f"{blob_prefix(network.record)}profiles"
        self._learnt: list[_Table] = []

    @cached_property
    def _stored(self) -> _Table | None:
        """In key order."""
        data = self._blobs.get(self._blob_key)
        return _Table(*np.load(io.BytesIO(data), allow_pickle=False).values()) if data else None

    def __bool__(self) -> bool:
        return self._stored is not None

    def of(self, keys: Sequence[str]) -> ProfileRows:
        """The profiles of those of the graphs that have one stored."""
        if self._stored is None:
            return ProfileRows(np.zeros(0, np.intp), np.zeros((0, 0)))
        places, is_found = _find(self._stored.keys, np.array(keys, np.bytes_))
        return ProfileRows(np.flatnonzero(is_found), self._stored.rows[places[is_found]].astype(np.float64))

    def learn(self, keys: Sequence[str], chunks: Iterable[Chunk]) -> None:
        """Note the profiles of chunks that were cut from the graphs with these keys."""
        for chunk in chunks:
            if (profiles := chunk.profiles()) is None:
                return
            indices, exact = profiles
            with np.errstate(over="ignore"):
                rows = exact.astype(np.float32)
            names = np.array([keys[index] for index in indices.tolist()], np.bytes_)
            is_kept = (np.abs(rows - exact) <= PRECISION * np.abs(exact)).all(axis=1)
            if self._stored:
                is_kept &= ~_find(self._stored.keys, names)[1]
            self._learnt.append(_Table(names[is_kept], rows[is_kept]))

    def save(self, graphs: Set[str], writer: Writer) -> None:
        """Queue the profiles of these graphs, if enough of them are new."""
        if sum(len(table.keys) for table in self._learnt) >= WORTH_SAVING:
            keys, rows = map(np.concatenate, zip(*filter(None, [self._stored]), *self._learnt, strict=True))
            keys, places = np.unique(keys, return_index=True)
            is_wanted = np.array([key.decode() in graphs for key in keys.tolist()])
            buffer = io.BytesIO()
            np.savez(buffer, keys[is_wanted], rows[places[is_wanted]])
            writer.alongside(self._blobs.put, self._blob_key, buffer.getvalue())


def _find(ordered: NDArray[np.bytes_], keys: NDArray[np.bytes_]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    places = np.searchsorted(ordered, keys).clip(max=len(ordered) - 1)
    return places, ordered[places] == keys
