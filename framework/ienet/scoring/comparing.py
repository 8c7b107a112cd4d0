"""Comparing structures with each other, or with others."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, product
from typing import Any

import numpy as np

from ienet import registry
from ienet.collector import collector_paused
from ienet.errors import IenetError
from ienet.model.graph import Floats
from ienet.plugin import Form
from ienet.progress import Progress, silent
from ienet.scoring.block import Block
from ienet.scoring.chunk import Chunk, Indices, stream_chunks
from ienet.scoring.comparison import Comparison, Omission
from ienet.scoring.inputs import Structures, as_structures
from ienet.scoring.representation import Coverage, Representation
from ienet.scoring.scorer import AlgorithmChoice, Scorer
from ienet.scoring.threads import score_on_threads, thread_count
from ienet.structure import Structure

CELLS_AT_ONCE = 2**16
CHUNKS_FOR_EACH_THREAD = 4
FEWEST_NODES = 2000
"""Chunks smaller than this cost more in overhead than they gain by running side by side."""


def compare(
    structures: Structures,
    against: Structures | None = None,
    *,
    algorithm: AlgorithmChoice = registry.DEFAULT_ALGORITHM,
    form: str | Form | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **parameters: Any,
) -> Comparison:
    """Score every structure against every other, or against every one of `against`.

    `algorithm` is a name or an Algorithm, and further keywords are its parameters. `form` defaults to ``canonical``,
    or to the form that the algorithm was trained on. A pair that cannot be scored raises IenetError, naming the pair.
    """
    scorer = Scorer(registry.algorithm(algorithm, **parameters), form)
    threads = thread_count(threads)
    rows = _Side(scorer, as_structures(structures))
    columns = rows if against is None else _Side(scorer, as_structures(against))
    layers = [np.empty((len(rows.ids), len(columns.ids))) for _ in range(1 + scorer.algorithm.bounded)]

    done = 0

    def reducing(stage: str, count: int, total: int | None) -> None:
        if not done:
            progress(stage, count, total)

    with closing(score_on_threads(_chunk_pairs(rows, columns, threads, reducing), threads)) as blocks:
        for block in blocks:
            _raise_first_failure(block, rows, columns)
            is_mirrored = rows is columns and block.rows is not block.columns
            for layer, scores in zip(layers, (block.similarity, block.upper), strict=False):
                assert scores is not None
                _write(layer, scores, rows.first_places(block.rows), block.columns)
                if is_mirrored:
                    _write(layer, scores.T, rows.first_places(block.columns), block.rows)
            done += block.similarity.size * (1 + is_mirrored)
            progress("scoring", done, rows.most_distinct * columns.most_distinct)
    for layer in layers:
        _spread(layer, rows, columns, threads)

    omissions = [
        Omission(aspects, row_ids, column_ids)
        for (left_coverage, row_ids), (right_coverage, column_ids) in product(rows.by_coverage(), columns.by_coverage())
        if (aspects := left_coverage.left_out(right_coverage, scorer.reads))
    ]
    upper = layers[1] if scorer.algorithm.bounded else None
    return Comparison(rows.ids, columns.ids, layers[0], upper, omissions, scorer.describe())


def represent(scorer: Scorer, structure: Structure) -> Representation:
    """The structure as the scorer sees it, with its id in any error."""
    try:
        return scorer.represent(structure.model)
    except IenetError as error:
        raise IenetError(f"{structure.id} {error}") from error


class _Side:
    """The rows or the columns: their distinct representations, and the structures behind each."""

    def __init__(self, scorer: Scorer, structures: Sequence[Structure]) -> None:
        self._scorer, self._structures = scorer, structures
        self.ids = [structure.id for structure in structures]
        self.distinct: list[Representation] = []
        self.members: list[list[int]] = []
        self.most_distinct = len(structures)
        """Exact once all have been reduced."""

    def chunks(self, threads: int, progress: Progress) -> Iterator[Chunk]:
        """Reduce the structures, and hand over each chunk as it fills. A few large ones still occupy every thread."""
        nodes = sum(len(structure.model.elements) for structure in self._structures)
        most_nodes = max(FEWEST_NODES, nodes / (CHUNKS_FOR_EACH_THREAD * threads)) if threads > 1 else math.inf
        chunks = stream_chunks(self._scorer.algorithm, self._new_representations(progress), most_nodes)
        while True:
            with collector_paused():
                chunk = next(chunks, None)
            if chunk is None:
                return
            yield chunk

    def _new_representations(self, progress: Progress) -> Iterator[Representation]:
        structures, merge = self._structures, self._scorer.algorithm.merge_identical
        # Blocks of graphs of like size waste the least on padding. The largest come first, to finish evenly.
        places = sorted(range(len(structures)), key=lambda place: -len(structures[place].model.elements))
        members: dict[Hashable, list[int]] = {}
        for count, place in enumerate(places, 1):
            representation = represent(self._scorer, structures[place])
            representation = representation.canonical() if merge else representation.rounded()
            group = members.setdefault(representation.key if merge else representation.as_written(), [])
            group.append(place)
            progress("reducing", count, len(structures))
            if len(group) > 1:
                self.most_distinct -= 1
            else:
                self.distinct.append(representation)
                self.members.append(group)
                yield representation

    def first_places(self, indices: Indices) -> Indices:
        """For each of these graphs, the place of the first structure behind it."""
        return np.array([self.members[index][0] for index in indices.tolist()], dtype=np.intp)

    def graph_of(self) -> Indices:
        """For each structure, the index of its graph."""
        indices = np.empty(len(self.ids), np.intp)
        indices[list(chain.from_iterable(self.members))] = np.repeat(
            np.arange(len(self.members)), list(map(len, self.members))
        )
        return indices

    def by_coverage(self) -> list[tuple[Coverage, list[str]]]:
        places: defaultdict[Coverage, list[int]] = defaultdict(list)
        for representation, members in zip(self.distinct, self.members, strict=True):
            places[representation.coverage] += members
        return [(coverage, [self.ids[place] for place in sorted(group)]) for coverage, group in places.items()]


def _chunk_pairs(rows: _Side, columns: _Side, threads: int, progress: Progress) -> Iterator[tuple[Chunk, Chunk]]:
    """Every block once. Reducing holds the GIL, so other threads score the first chunks while it makes the next."""
    earlier = [] if rows is columns else list(rows.chunks(threads, progress))
    waiting: list[tuple[Chunk, Chunk]] = []
    for chunk in columns.chunks(threads, progress):
        if rows is columns:
            earlier.append(chunk)
        # Where there is a choice, the smaller graphs are the rows, which is faster for GraphHopper.
        pairs = list(product([chunk], earlier) if rows is columns else product(earlier, [chunk]))
        # One block of a new chunk goes ahead, so that one thread prepares it while the others finish the last chunk.
        yield from pairs[-1:] + waiting
        waiting = pairs[:-1]
    yield from waiting


def _write(matrix: Floats, scores: Floats, places: Indices, graphs: Indices) -> None:
    """Until `_spread`, a graph has the row of its first structure and the column of its index: runs copy fastest."""
    if graphs[-1] - graphs[0] == len(graphs) - 1:
        matrix[places, graphs[0] : graphs[-1] + 1] = scores
    else:
        matrix[places[:, None], graphs] = scores


def _spread(matrix: Floats, rows: _Side, columns: _Side, threads: int) -> None:
    """Give every structure its own row and column, in place."""
    if not matrix.size:
        return
    sources, graph_of = rows.first_places(rows.graph_of()), columns.graph_of()
    is_first = sources == np.arange(len(sources))

    def put_columns_in_order(places: Indices) -> None:
        matrix[places] = matrix[places].take(graph_of, axis=1, mode="clip")

    def copy_from_first(places: Indices) -> None:
        matrix[places] = matrix[sources[places]]

    with ThreadPoolExecutor(threads) as pool:
        for step, chosen in ((put_columns_in_order, is_first), (copy_from_first, ~is_first)):
            places = np.flatnonzero(chosen)
            list(pool.map(step, np.array_split(places, 1 + len(places) * len(graph_of) // CELLS_AT_ONCE)))


def _raise_first_failure(block: Block, rows: _Side, columns: _Side) -> None:
    if block.failures:
        # A graph that fails against itself is the one to blame for its other failures.
        row, column = min(block.failures, key=lambda pair: (block.rows[pair[0]] != block.columns[pair[1]], pair))
        places = [rows.members[block.rows[row]][0], columns.members[block.columns[column]][0]]
        first, second = sorted(places) if rows is columns else places
        a, b = rows.ids[first], columns.ids[second]
        raise IenetError(f"cannot score {a if a == b else f'{a} against {b}'}: {block.failures[row, column]}")
