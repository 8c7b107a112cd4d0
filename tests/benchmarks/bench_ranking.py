"""How well each algorithm ranks like structures first, and what thresholds give.

`python -m tests.benchmarks.bench_ranking` prints the tables of docs/choosing.md.
"""

from random import Random
from typing import NamedTuple

import numpy as np

import ienet
from ienet.generators import KINDS, retell
from ienet.training.evaluation import quality
from tests.benchmarks.harness import Measurement

TEST_SEED, TRAINING_SEED = 7301, 7302
SIZES = {
    "slab-bridge": {"piers": (1, 9), "columns": (1, 3)},
    "beam-and-slab-bridge": {"spans": (1, 4), "girders": (3, 7), "seats": (0, 2)},
    "truss-bridge": {"panels": (5, 16), "piles": (0, 4)},
    "arch-bridge": {"hangers": (6, 30)},
    "cable-stayed-bridge": {"stays": (3, 10)},
    "suspension-bridge": {"hangers": (15, 60)},
    "wind-turbine": {"sections": (2, 6), "blades": (2, 3), "piles": (0, 6)},
    "aeroplane": {"pods": (0, 2)},
    "lattice-tower": {"levels": (3, 12)},
    "building-frame": {"storeys": (2, 6), "bays": (1, 3), "aisles": (1, 2)},
}
OF_EACH_KIND = 10
MCS_BUDGET = 1_000_000
"""At the default, each of the many unlike pairs can take a second."""
UNTRAINED = [
    (algorithm, form, {"budget": MCS_BUDGET} if algorithm == "mcs" else {})
    for algorithm in ("graphhopper", "random-walk", "wl", "mcs")
    for form in ("canonical", "none")
]
VARIANTS = [
    ("mcs", "paper", {"budget": MCS_BUDGET}),
    ("graphhopper", "canonical", {"attributes": "none"}),
    ("graphhopper", "canonical", {"normalise": "cosine"}),
    ("graphhopper", "none", {"preset": "paper"}),
]


class Cut(NamedTuple):
    """Of the pairs that score at least the threshold, the share that are alike; and the share of alike pairs taken."""

    threshold: float
    precision: float
    recall: float


class Ranking(NamedTuple):
    method: str
    form: str
    nearest: float
    first: float
    """With k others of a structure's class: the share of its k best matches that are of that class."""
    half: Cut
    best: Cut


def mixed_kinds(seed, each=OF_EACH_KIND):
    """Every kind at sizes drawn from SIZES, each as another author might have written it."""
    rng = Random(seed)
    drawn = [
        (kind, {name: rng.randint(*span) for name, span in SIZES[kind].items()}, rng.randrange(10**6))
        for kind in KINDS
        for _ in range(each)
    ]
    return {
        ienet.Structure.from_checked(retell(next(ienet.generate(kind, 1, own_seed, **sizes)), rng)): kind
        for kind, sizes, own_seed in drawn
    }


def span_classes(seed, each=15):
    return {
        ienet.Structure.from_checked(document): piers
        for piers in range(1, 10)
        for document in ienet.generate("slab-bridge", each, seed, piers=piers)
    }


def share_ranked_first(scores, is_alike):
    shares = []
    for row, (own, alike) in enumerate(zip(scores, is_alike, strict=True)):
        own, alike = np.delete(own, row), np.delete(alike, row)
        places = alike.sum()
        last = np.sort(own)[-places]
        above, tied = own > last, own == last
        # The places left for a tie are shared out, as if it were broken at random.
        shares.append((alike[above].sum() + (places - above.sum()) * alike[tied].mean()) / places)
    return float(np.mean(shares))


def cut(scores, is_alike, threshold):
    pairs = np.triu_indices(len(scores), 1)
    taken, alike = scores[pairs] >= threshold, is_alike[pairs]
    return Cut(threshold, float(alike[taken].mean()) if taken.any() else 0.0, float(taken[alike].mean()))


def best_cut(scores, is_alike):
    """The threshold, in hundredths, with the highest F1; the middle one of several as good."""
    cuts = [cut(scores, is_alike, hundredths / 100) for hundredths in range(1, 101)]
    merits = np.array([2 * each.precision * each.recall / (each.precision + each.recall or 1) for each in cuts])
    winners = np.flatnonzero(merits == merits.max())
    return cuts[winners[len(winners) // 2]]


def ranking(classes, algorithm, form, parameters):
    # Rounding keeps the last bit from breaking ties.
    scores = ienet.compare(list(classes), algorithm=algorithm, form=form, **parameters).similarity.round(9)
    truth = list(classes.values())
    is_alike = np.equal.outer(np.array(truth, object), np.array(truth, object)).astype(bool)
    method = " ".join([algorithm, *(f"{name}={value}" for name, value in parameters.items() if isinstance(value, str))])
    figures = quality(scores, truth).nearest, share_ranked_first(scores, is_alike)
    return Ranking(method, form, *figures, cut(scores, is_alike, 0.5), best_cut(scores, is_alike))


def rankings(population, training_each, updates):
    classes = population(TEST_SEED)
    for method in (*UNTRAINED, *VARIANTS):
        yield ranking(classes, *method)
    examples = population(TRAINING_SEED, training_each)
    by_id = {structure.id: name for structure, name in examples.items()}
    weights = ienet.train(list(examples), "gmn", classes=by_id, updates=updates).weights
    yield ranking(classes, "gmn", "none", {"model": weights})


def tables():
    yield "kinds", rankings(mixed_kinds, training_each=14, updates=300)
    yield "numbers of spans", rankings(span_classes, training_each=60, updates=500)


def run():
    for name, rows in tables():
        for row in rows:
            title = f"Like {name} ranked first: {row.method}, form {row.form}"
            yield Measurement(title, 100 * row.first, "%", f"best match is alike for {row.nearest:.0%}")


def print_tables():
    for name, rows in tables():
        print(f"\n{name}\n\n| Algorithm | Form | Nearest | First | At 0.5 | Best threshold | At the best |")
        print("|---" * 7 + "|")
        for method, form, nearest, first, half, best in rows:
            at_half, at_best = (f"{each.precision:.0%} / {each.recall:.0%}" for each in (half, best))
            cells = f"`{method}`", form, f"{nearest:.0%}", f"{first:.0%}", at_half, f"{best.threshold:.2f}", at_best
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print_tables()
