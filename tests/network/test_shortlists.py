import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ienet.network.shortlists import Shortlists
from ienet.scoring import Block


@given(seed=st.integers(0, 10**6), room=st.integers(1, 12), bounded=st.booleans())
def test_the_heaps_keep_what_sorting_everything_would(seed, room, bounded):
    rng, rows = np.random.default_rng(seed), np.arange(4)
    targets = rng.permutation(30).astype(np.int32)
    shortlists, offered = Shortlists.empty(np.full(4, -np.inf), room, bounded), [[] for _ in rows]
    for columns in np.arange(30).reshape(6, 5):
        scores = rng.choice([0, 0.1, 1 / 3, np.nextafter(1 / 3, 1), 0.5, 1, np.nan], (4, 5))
        uppers, left_out = rng.random((4, 5)).round(3), ("size", "material")[: rng.integers(3)]
        if transposed := bool(rng.integers(2)):
            block = Block(columns, rows, scores.T, uppers.T if bounded else None, left_out, {})
        else:
            block = Block(rows, columns, scores, uppers if bounded else None, left_out, {})
        shortlists.offer(block, targets, transposed=transposed)
        for row, column in np.argwhere(~np.isnan(scores)):
            score = round(float(scores[row, column]), 12)
            offered[row].append((len(left_out), -score, targets[columns[column]], uppers[row, column]))

    kept, similarities, bounds = shortlists.ranked(rows)
    for row in rows:
        best = sorted(offered[row])[:room]
        assert shortlists.counts[row] == len(best)
        assert [(-similarities[row, place], kept[row, place]) for place in range(len(best))] == [
            one[1:3] for one in best
        ]
        assert bounds[row, : len(best)].tolist() == [one[3] for one in best if bounded]
