"""Drawing examples at random: a graph with one that is like it, and with one that is not."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from ienet.plugin import Split
from ienet_gmn.batches import Pair
from ienet_gmn.encoding import QUANTITIES, Encoded, Vocabulary

Triplet = tuple[Pair, Pair]
"""An alike pair and an unlike pair, with the same first graph."""

CANDIDATES = 16
HARD_SHARE = 0.5
"""How often the unlike graph is the one, of the CANDIDATES, whose label counts are nearest. Most random pairs differ so
plainly that they teach nothing."""
LEFT_OUT_SHARE = 0.15
"""How often a pair is shown without its sizes, and without its materials, as it will be when one model lacks them."""


def draw_triplets(
    split: Split, references: Split | None, vocabulary: Vocabulary, rng: np.random.Generator
) -> Iterator[Triplet]:
    """Triplets without end, from each class equally often. With references, each pair's second graph is one."""
    others = references or split
    anchors = [vocabulary.encode(graph) for graph in split.graphs]
    partners = [vocabulary.encode(graph) for graph in references.graphs] if references else anchors
    anchor_counts, partner_counts = (_label_counts(graphs, vocabulary) for graphs in (anchors, partners))
    groups = _members(others.groups, range(len(partners)))
    # A graph paired with itself teaches nothing, so that happens only if no graph has another like it.
    paired = [place for place, group in enumerate(split.groups.tolist()) if references or len(groups[group]) > 1]
    classes = list(_members(split.classes, paired or range(len(anchors))).values())
    by_class = np.argsort(others.classes, kind="stable")
    sorted_classes = others.classes[by_class]

    def pair(anchor: int, partner: int, shown: NDArray[np.bool_]) -> Pair:
        a, b = anchors[anchor], partners[partner]
        if not vocabulary.centres:
            return a, b
        both = shown * a.numbers[0, 1] * b.numbers[0, 1]
        both[0] *= split.graphs[anchor].unitless == others.graphs[partner].unitless
        return a._replace(numbers=a.numbers * both), b._replace(numbers=b.numbers * both)

    while True:
        members = classes[rng.integers(len(classes))]
        anchor = members[rng.integers(len(members))]
        group = groups[split.groups[anchor]]
        place = rng.integers(len(group))
        alike = group[place - 1] if references is None and group[place] == anchor else group[place]

        first, end = sorted_classes.searchsorted([split.classes[anchor], split.classes[anchor] + 1])
        places = rng.integers(len(by_class) - (end - first), size=CANDIDATES if rng.random() < HARD_SHARE else 1)
        candidates = by_class[places + (end - first) * (places >= first)]
        unlike = candidates[np.abs(partner_counts[candidates] - anchor_counts[anchor]).sum(axis=1).argmin()]

        shown = np.repeat(rng.random(2) >= LEFT_OUT_SHARE, [1, len(QUANTITIES) - 1])
        yield pair(anchor, alike, shown), pair(anchor, unlike, shown)


def _members(values: NDArray[np.intp], places: Iterable[int]) -> dict[int, list[int]]:
    members: dict[int, list[int]] = {}
    for place in places:
        members.setdefault(int(values[place]), []).append(place)
    return members


def _label_counts(graphs: list[Encoded], vocabulary: Vocabulary) -> NDArray[np.intp]:
    return np.array([np.bincount(graph.labels, minlength=len(vocabulary.labels)) for graph in graphs])
