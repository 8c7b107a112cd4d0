"""The algorithm's profile of each stored graph, from which a score can be bounded without reading the graph."""

import io
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ienet.network.stored import StoredNetwork, blob_prefix
from ienet.network.writer import Writer
from ienet.scoring import Chunk, Profiler, ProfileRows, Representation, cut_into_chunks

PRECISION = 1e-6
"""Profiles are kept in single precision. One that would lose more than this, relatively, is not kept."""
WORTH_SAVING = 256
"""A graph without a stored profile is only scored more often than it need be, so a few can wait."""


class _Table(NamedTuple):
    keys: NDArray[np.bytes_]
    rows: NDArray[np.float32]


class _Stored(NamedTuple):
    table: _Table | None
    """In key order."""
    pivots: list[str]
    profiler: Profiler


class Profiles:
    """A cache. A profile depends only on the graph key, the pivots and the algorithm's version.

    The pivots are some of the network's own graphs. If one is removed, the next round makes every profile again.
    """

    def __init__(self, network: StoredNetwork) -> None:
        self._network = network
        self._blobs, self._blob_key = network.store.blobs, f"{blob_prefix(network.record)}profiles"
        self._learnt: list[_Table] = []
        self._noted: set[str] = set()

    @cached_property
    def _stored(self) -> _Stored:
        if data := self._blobs.get(self._blob_key):
            arrays = np.load(io.BytesIO(data), allow_pickle=False)
            pivots = list(map(str, arrays.get("pivots", ())))
            if len(found := self._network.representations(pivots)) == len(pivots):
                return self._holding(_Table(arrays["arr_0"], arrays["arr_1"]), {key: found[key] for key in pivots})
        return self._holding(None, {})

    def __bool__(self) -> bool:
        return self._stored.table is not None

    @property
    def profiler(self) -> Profiler:
        """What makes profiles that go with the stored ones."""
        return self._stored.profiler

    def choose_pivots(self, keys: Collection[str], graphs: Mapping[str, Representation]) -> None:
        """Start again with pivots of all sizes from these keys, unless those in use serve half as many already."""
        algorithm, table = self._network.scorer.algorithm, self._stored.table
        served = len(self._noted) + (len(table.keys) if table else 0) if self._stored.pivots else 0
        if not algorithm.pivots or len(keys) <= 2 * served:
            return
        left_out = cache(lambda coverage: coverage.left_out(coverage, algorithm.reads()))
        whole = [key for key in keys if not left_out(graphs[key].coverage)]
        if not whole:
            return
        whole.sort(key=lambda key: len(graphs[key].graph.labels))
        spread = np.linspace(0, len(whole) - 1, min(algorithm.pivots, len(whole)), dtype=int)
        pivots = {
            whole[pick]: graphs[whole[pick]]
            for chunk in cut_into_chunks(algorithm, [graphs[whole[pick]] for pick in spread])
            for pick in spread[chunk.indices[chunk.prepared_alone().accepted]]
        }
        self._stored, self._learnt, self._noted = self._holding(None, pivots), [], set()

    def of(self, keys: Sequence[str]) -> ProfileRows:
        """The profiles of those of the graphs that have one stored."""
        if (table := self._stored.table) is None:
            return ProfileRows(np.zeros(0, np.intp), np.zeros((0, 0)))
        places, is_found = _find(table.keys, np.array(keys, np.bytes_))
        return ProfileRows(np.flatnonzero(is_found), table.rows[places[is_found]].astype(np.float64))

    def learn(self, keys: Sequence[str], chunks: Iterable[Chunk]) -> None:
        """Note the profiles of chunks that were cut from the graphs with these keys, if enough of them are new."""
        unknown = {chunk: self._unknown([keys[index] for index in chunk.indices.tolist()]) for chunk in chunks}
        if len(self._noted) + sum(map(len, unknown.values())) < WORTH_SAVING:
            return
        for chunk, wanted in unknown.items():
            self._noted |= wanted
            if wanted and (profiles := chunk.profiles()):
                indices, exact = profiles
                with np.errstate(over="ignore"):
                    rows = exact.astype(np.float32)
                names = [keys[index] for index in indices.tolist()]
                is_precise = (np.abs(rows - exact) <= PRECISION * np.abs(exact)).all(axis=1)
                is_kept = is_precise & np.array([name in wanted for name in names])
                self._learnt.append(_Table(np.array(names, np.bytes_)[is_kept], rows[is_kept]))

    def save(self, graphs: Set[str], writer: Writer) -> None:
        """Queue the profiles of these graphs, if enough of them are new."""
        if sum(len(table.keys) for table in self._learnt) >= WORTH_SAVING:
            keys, rows = map(np.concatenate, zip(*filter(None, [self._stored.table]), *self._learnt, strict=True))
            keys, places = np.unique(keys, return_index=True)
            is_wanted = np.array([key.decode() in graphs for key in keys.tolist()])
            buffer = io.BytesIO()
            np.savez(buffer, keys[is_wanted], rows[places[is_wanted]], pivots=np.array(self._stored.pivots, str))
            writer.alongside(self._blobs.put, self._blob_key, buffer.getvalue())

    def _holding(self, table: _Table | None, pivots: dict[str, Representation]) -> _Stored:
        profiler = Profiler(self._network.scorer.algorithm, [one.graph for one in pivots.values()])
        return _Stored(table, list(pivots), profiler)

    def _unknown(self, keys: list[str]) -> set[str]:
        return set(keys) - self._noted - {keys[index] for index in self.of(keys).indices.tolist()}


def _find(ordered: NDArray[np.bytes_], keys: NDArray[np.bytes_]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    places = np.searchsorted(ordered, keys).clip(max=len(ordered) - 1)
    return places, ordered[places] == keys
