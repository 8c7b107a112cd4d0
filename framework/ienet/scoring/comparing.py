"""Comparing structures with each other, or with others."""

from contextlib import closing
from typing import Any

from ienet import registry
from ienet.errors import IenetError
from ienet.plugin import Form
from ienet.progress import Progress, silent
from ienet.scoring.block import Block
from ienet.scoring.chunk import chunk_pairs
from ienet.scoring.comparison import Comparison, find_omissions
from ienet.scoring.inputs import Structures, as_structures
from ienet.scoring.score_matrix import ScoreMatrix
from ienet.scoring.scorer import AlgorithmChoice, Scorer
from ienet.scoring.side import Side
from ienet.scoring.threads import score_on_threads
from ienet.workers import thread_count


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
    rows = Side(scorer, as_structures(structures))
    columns = rows if against is None else Side(scorer, as_structures(against))
    pairs = chunk_pairs(rows.chunks(threads, progress), None if rows is columns else columns.chunks(threads, progress))

    layers = [ScoreMatrix(rows, columns) for _ in range(1 + scorer.algorithm.bounded)]
    done = 0
    with closing(score_on_threads(pairs, threads)) as blocks:
        for block in blocks:
            _raise_first_failure(block, rows, columns)
            is_mirrored = rows is columns and block.rows is not block.columns
            for layer, scores in zip(layers, block.layers, strict=True):
                layer.write(scores, block.rows, block.columns)
                if is_mirrored:
                    layer.write(scores.T, block.columns, block.rows)
            done += block.similarity.size * (1 + is_mirrored)
            if not rows.unreduced:
                progress("scoring", done, rows.graph_count * columns.graph_count)
    similarity, *bounds = (layer.finished(threads) for layer in layers)
    left_out = find_omissions(rows.by_coverage, columns.by_coverage, scorer.reads)
    return Comparison(rows.ids, columns.ids, similarity, bounds[0] if bounds else None, left_out, scorer.describe())


def _raise_first_failure(block: Block, rows: Side, columns: Side) -> None:
    if block.failures:
        # A graph that fails against itself is the one to blame for its other failures.
        row, column = min(block.failures, key=lambda pair: (block.rows[pair[0]] != block.columns[pair[1]], pair))
        places = [rows.first_of[block.rows[row]], columns.first_of[block.columns[column]]]
        first, second = sorted(places) if rows is columns else places
        a, b = rows.ids[first], columns.ids[second]
        raise IenetError(f"cannot score {a if a == b else f'{a} against {b}'}: {block.failures[row, column]}")
