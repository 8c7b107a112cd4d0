"""The closing test: trained weights on held-out graphs, scored as any other graphs would be."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from ienet.errors import IenetError
from ienet.model import Graph
from ienet.model.graph import Floats
from ienet.progress import Progress
from ienet.scoring import Representation, Scorer, score_on_threads
from ienet.training.report import Quality


def score_graphs(scorer: Scorer, rows: Sequence[Graph], columns: Sequence[Graph] | None, progress: Progress) -> Floats:
    """The similarity of each row to each column, or without columns to each row."""
    pairs = scorer.chunk_pairs(
        list(map(Representation, rows)), None if columns is None else list(map(Representation, columns))
    )
    scores = np.empty((len(rows), len(columns or rows)))
    with closing(score_on_threads(pairs)) as blocks:
        for done, block in enumerate(blocks, 1):
            if block.failures:
                raise IenetError(f"the trained model cannot score the test split: {min(block.failures.values())}")
            scores[np.ix_(block.rows, block.columns)] = block.similarity
            if columns is None:
                scores[np.ix_(block.columns, block.rows)] = block.similarity.T
            progress("testing", done, len(pairs))
    return scores


def score_label_counts(rows: Sequence[Graph], columns: Sequence[Graph] | None) -> Floats:
    """The Jaccard index of the graphs' labels as multisets, which knows nothing of how elements are joined."""
    labels = sorted({label for graph in (*rows, *(columns or ())) for label in graph.labels})
    left, right = (
        np.array([[counts[label] for label in labels] for counts in (Counter(graph.labels) for graph in graphs)])
        for graphs in (rows, columns or rows)
    )
    common = np.array([np.minimum(counts, right).sum(axis=1) for counts in left])
    scores: Floats = common / (left.sum(axis=1)[:, None] + right.sum(axis=1) - common)
    return scores


def quality(scores: Floats, row_classes: Sequence[object], column_classes: Sequence[object] | None = None) -> Quality:
    """How well the scores follow the classes. Without column classes, the rows are scored against each other."""
    is_alike: NDArray[np.bool_] = np.array([[a == b for b in column_classes or row_classes] for a in row_classes])
    counts = ~np.eye(len(scores), dtype=bool) if column_classes is None else np.ones_like(is_alike)
    alike, unlike = scores[is_alike & counts], np.sort(scores[~is_alike & counts])
    mean_alike, mean_unlike = (float(some.mean()) if some.size else None for some in (alike, unlike))
    if not (alike.size and unlike.size):
        return Quality(None, None, mean_alike, mean_unlike)
    beaten = unlike.searchsorted(alike, "left") + unlike.searchsorted(alike, "right")
    candidates = np.where(counts, scores, -np.inf)
    is_nearest = candidates == candidates.max(axis=1, keepdims=True)
    # A tie for nearest earns its share, as if it were broken at random.
    credit = (is_nearest & is_alike).sum(axis=1) / is_nearest.sum(axis=1)
    has_classmate = (is_alike & counts).any(axis=1)
    return Quality(
        float(beaten.mean()) / (2 * unlike.size), float(credit[has_classmate].mean()), mean_alike, mean_unlike
    )
