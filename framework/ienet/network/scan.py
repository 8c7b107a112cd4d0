"""A few graphs against many stored ones, the most promising first, leaving out those that cannot matter."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import tee

import numpy as np
from numpy.typing import NDArray

from ienet.batches import in_parts
from ienet.model.graph import Floats
from ienet.network.edges import PENALTY, SLACK, STEPS
from ienet.network.profiles import Profiles
from ienet.network.stored import StoredNetwork
from ienet.scoring import Block, Chunk, Representation, Scoring, cut_into_chunks
from ienet.scoring.chunk import Indices

FIRST_STEP = 64
LARGEST_STEP = 4096
GRAPHS_IN_A_READ = 512


class Scan:
    """Finds each subject's `best` targets, and the graphs against which some subject reaches their cut.

    By default every graph is a target, and none has a cut. An edge with something left out has a merit below zero, so
    the ceiling of a full comparison holds for it too.
    """

    def __init__(
        self,
        network: StoredNetwork,
        profiles: Profiles,
        subjects: Sequence[Representation],
        keys: Sequence[str],
        best: int,
        *,
        is_target: NDArray[np.bool_] | None = None,
        cuts: Floats | None = None,
    ) -> None:
        self._network, self._profiles, self._keys, self._best = network, profiles, keys, best
        self._subjects = list(self._in_chunks(subjects, np.arange(len(subjects))))
        self._is_target = np.ones(len(keys), bool) if is_target is None else is_target
        self._cuts = np.full(len(keys), np.inf) if cuts is None else cuts
        self._bars = np.full((len(subjects), 1), -np.inf)
        """The merit that each subject's best targets are known to reach."""
        self._is_scored = np.zeros(len(keys), bool)
        self._merits = np.full((len(subjects), len(keys)), np.nan)
        """Until a pair is scored, the most that it could have. NaN if that is not known, or if it failed."""
        known, stored = profiles.of(keys)
        for chunk in self._subjects:
            if len(known) and (own := chunk.profiles()):
                self._merits[np.ix_(own.indices, known)] = chunk.algorithm.ceilings(own.rows, stored) * STEPS

    def blocks(self, scoring: Scoring) -> Generator[Block, None, None]:
        """Each block that has to be scored. Its rows count through the subjects, and its columns through the keys."""
        waiting = np.argsort(-np.nan_to_num(self._merits, nan=np.inf).max(axis=0), kind="stable")
        # What may reach a cut is scored whatever the best targets turn out to be, so it need not come in small steps.
        step = min(max(FIRST_STEP, self._best, int(self._may_reach(self._cuts).sum())), LARGEST_STEP)
        while len(waiting := waiting[self.matters()[waiting]]):
            yield from self._score(waiting[:step], scoring)
            waiting, step = waiting[step:], min(2 * step, LARGEST_STEP)
            ranked = np.nan_to_num(self._merits[:, self._is_scored & self._is_target], nan=-np.inf)
            if ranked.shape[1] >= self._best:
                self._bars = np.partition(ranked, -self._best)[:, [-self._best]]

    def matters(self) -> NDArray[np.bool_]:
        """Which graphs may be sought. Once the blocks are scored: those that are, and any that failed."""
        return self._may_reach(np.minimum(self._cuts, np.where(self._is_target, self._bars, np.inf)))

    def _may_reach(self, needed: Floats) -> NDArray[np.bool_]:
        falls_short: NDArray[np.bool_] = np.all(self._merits + SLACK < needed, axis=0)
        return ~falls_short

    def _score(self, places: Indices, scoring: Scoring) -> Generator[Block, None, None]:
        chunks, to_learn = tee(self._chunks(places))
        with closing(scoring((rows, columns) for columns in chunks for rows in self._subjects)) as blocks:
            for block in blocks:
                merits = block.similarity * STEPS - PENALTY * len(block.left_out)
                self._merits[np.ix_(block.rows, block.columns)], self._is_scored[block.columns] = merits, True
                yield block
        self._profiles.learn(self._keys, to_learn)

    def _chunks(self, places: Indices) -> Iterator[Chunk]:
        """Some graphs are read while those before them are scored."""
        for part in in_parts(places.tolist(), GRAPHS_IN_A_READ):
            place_of = {self._keys[place]: place for place in part}
            graphs = self._network.representations(place_of)
            yield from self._in_chunks(graphs.values(), np.array([place_of[key] for key in graphs]))

    def _in_chunks(self, graphs: Iterable[Representation], places: Indices) -> Iterator[Chunk]:
        for chunk in cut_into_chunks(self._network.scorer.algorithm, graphs):
            yield Chunk(chunk.algorithm, chunk.members, places[chunk.indices], self._profiles.profiler)
