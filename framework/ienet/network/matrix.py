"""A network's full matrix, a band of rows at a time: from the kept edges if they are all there, else scored anew."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ienet.model.graph import Floats
from ienet.network.edges import rounded
from ienet.network.stored import StoredNetwork
from ienet.progress import Progress, silent
from ienet.scoring import Chunk, Comparison, Coverage, Representation, cut_into_chunks, score_on_threads
from ienet.scoring.comparison import Omission, find_omissions

CELLS_AT_ONCE = 2**24


class Matrix:
    """Every source against every target, in id order. A pair that has no score is NaN."""

    def __init__(self, network: StoredNetwork, progress: Progress = silent) -> None:
        self._network, self._progress = network, progress
        members = network.contents.members()
        self._graph_of = {member.structure: member.graph for member in members if member.graph}
        self.rows = [member.structure for member in members if member.source and member.graph]
        self.columns = [member.structure for member in members if member.target and member.graph]
        self._targets = {key: place for place, key in enumerate(sorted({self._graph_of[id] for id in self.columns}))}
        self.layers = 1 + network.definition.bounded

    def lines(self) -> Iterator[Floats]:
        """For each row, an array of its similarities and, from a bounded algorithm, below them its upper bounds."""
        spread = np.array([self._targets[self._graph_of[id]] for id in self.columns], dtype=np.intp)
        height = max(1, CELLS_AT_ONCE // max(1, len(self._targets) * self.layers))
        for start in range(0, len(self.rows), height):
            keys = [self._graph_of[id] for id in self.rows[start : start + height]]
            places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
            band = self._band(places, start)
            for done, key in enumerate(keys, start + 1):
                yield band[places[key]].take(spread, axis=1)
                self._progress("Exporting", done, len(self.rows))

    def comparison(self) -> Comparison:
        """The whole matrix, in memory."""
        layers = np.empty((self.layers, len(self.rows), len(self.columns)))
        for row, line in enumerate(self.lines()):
            layers[:, row] = line
        upper = layers[1] if self.layers > 1 else None
        return Comparison(self.rows, self.columns, layers[0], upper, self._omissions(), self._network.definition.method)

    def describe(self) -> dict[str, Any]:
        """What a file of bare numbers cannot say. Call it after reading the lines."""
        current, caveats = self._network.verdict()
        omissions = [omission._asdict() for omission in self._omissions()]
        about = {"network": self._network.name, **self._network.definition.method, "current": current}
        return about | {"caveats": caveats, "rows": self.rows, "columns": self.columns, "left_out": omissions}

    @cached_property
    def _graphs(self) -> dict[str, Representation]:
        return self._network.representations(set(self._graph_of.values()))

    @cached_property
    def _target_chunks(self) -> list[Chunk]:
        return self._chunks(list(self._targets), self._targets)

    def _chunks(self, keys: Sequence[str], places: dict[str, int]) -> list[Chunk]:
        ordered = sorted(keys, key=lambda key: len(self._graphs[key].graph))
        indices = np.array([places[key] for key in ordered], dtype=np.intp)
        chunks = cut_into_chunks(self._network.scorer.algorithm, [self._graphs[key] for key in ordered])
        return [Chunk(chunk.algorithm, chunk.members, indices[chunk.indices]) for chunk in chunks]

    def _band(self, places: dict[str, int], done: int) -> Floats:
        network = self._network
        band = np.full((len(places), self.layers, len(self._targets)), np.nan)
        lacking = dict(places)
        if len(self._targets) <= network.definition.room and network.status.state != "unfinished":
            for kept in network.lists(places):
                edges = [edge for edge in kept["edges"] if edge["graph"] in self._targets]
                columns, row = [self._targets[edge["graph"]] for edge in edges], lacking.pop(kept["graph"])
                for layer, name in zip(band[row], ("similarity", "upper"), strict=False):
                    layer[columns] = [edge[name] for edge in edges]
        if lacking:
            with closing(score_on_threads(product(self._chunks(list(lacking), places), self._target_chunks))) as blocks:
                for block in blocks:
                    for layer, scores in enumerate(block.layers):
                        band[block.rows[:, None], layer, block.columns] = rounded(scores)
                    self._progress("Exporting", done, len(self.rows))
            for key in lacking.keys() & self._targets.keys():
                own = band[places[key], :, self._targets[key]]
                own[~np.isnan(own)] = 1
        return band

    def _omissions(self) -> list[Omission]:
        coverages = {key: graph.coverage for key, graph in self._graphs.items()}
        rows: defaultdict[Coverage, list[str]] = defaultdict(list)
        columns: defaultdict[Coverage, list[str]] = defaultdict(list)
        for groups, ids in ((rows, self.rows), (columns, self.columns)):
            for id in ids:
                groups[coverages[self._graph_of[id]]].append(id)
        return find_omissions(rows, columns, self._network.definition.reads)
