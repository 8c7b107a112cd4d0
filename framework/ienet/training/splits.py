"""Dealing distinct graphs into training, validation and test splits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle, zip_longest
from random import Random
from typing import NamedTuple

from ienet.errors import IenetError
from ienet.model import Graph
from ienet.training.specimens import Specimen

TRAINING, VALIDATION, TEST = range(3)
TURNS = (TEST, VALIDATION, *[TRAINING] * 5)
FIRST_TURNS = (TEST, VALIDATION, TRAINING) * 2
MOST_TEST_WORK = 1_500_000
"""The test scores every pair, so its cost is its graphs times their nodes. This is 250 graphs of 24 nodes."""
FEWEST_TEST_GRAPHS = 8

Hand = list[Specimen]
"""Two or three specimens of one class, dealt together so that a split has alike pairs; or the only one of its class."""


class Splits(NamedTuple):
    """No graph is in two of these."""

    training: list[Specimen]
    validation: list[Specimen]
    test: list[Specimen]


def vocabulary(graphs: Iterable[Graph]) -> set[tuple[str, str]]:
    """The labels of the graphs' nodes and edges."""
    return {
        (kind, label)
        for graph in graphs
        for kind, labels in (("node", graph.labels), ("edge", graph.edge_labels))
        for label in set(labels or ())
    }


def deal(specimens: Sequence[Specimen], references: Sequence[Specimen], rng: Random) -> Splits:
    """About five sevenths of each class to train on, and a seventh each to validate and to test.

    Training gets every label at least once, any graph that is also a reference, and the test's surplus.
    """
    dealt: list[list[Hand]] = [[], [], []]
    reference_keys = {reference.graph.key for reference in references}
    known = vocabulary(reference.graph for reference in references)
    by_class: defaultdict[str, list[Specimen]] = defaultdict(list)
    for specimen in rng.sample(specimens, len(specimens)):
        labels = vocabulary([specimen.graph])
        if labels <= known and not (references and specimen.graph.key in reference_keys):
            by_class[specimen.class_name].append(specimen)
        else:
            known |= labels
            dealt[TRAINING].append([specimen])

    # A class too small for all three splits takes its turn with the others like it.
    shared_turns = chain(FIRST_TURNS, cycle(reversed(TURNS)))
    plans = []
    for members in by_class.values():
        hands = list(_hands(members, 1 if references else 2))
        plans.append(list(zip(hands, cycle(TURNS) if len(hands) >= 3 else shared_turns, strict=False)))
    graphs = nodes = 0
    for hand, split in filter(None, chain.from_iterable(zip_longest(*plans))):
        if split == TEST and graphs >= FEWEST_TEST_GRAPHS and graphs * nodes >= MOST_TEST_WORK:
            split = TRAINING
        elif split == TEST:
            graphs, nodes = graphs + len(hand), nodes + sum(len(specimen.graph) for specimen in hand)
        dealt[split].append(hand)

    splits = Splits(*(list(chain.from_iterable(hands)) for hands in dealt))
    if any(len({specimen.class_name for specimen in split}) < (1 if references else 2) for split in splits):
        raise IenetError(_too_few(specimens))
    return splits


def _hands(members: list[Specimen], size: int) -> Iterator[Hand]:
    count = max(1, len(members) // size)
    return (members[first::count] for first in range(count))


def _too_few(specimens: Sequence[Specimen]) -> str:
    classes = len({specimen.class_name for specimen in specimens})
    return (
        f"too little to train on: {len(specimens):,} distinct graph{'s' * (len(specimens) != 1)} in {classes:,} "
        f"class{'es' * (classes != 1)}. The training, validation and test splits share no graph and each needs two "
        "classes, which takes about 7 graphs in each of two classes, or 8 classes. Without given classes, structures "
        "are of one class if their canonical graphs are equal. `ienet generate` makes more"
    )
