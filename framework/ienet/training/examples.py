"""From splits to a trainer's examples, with retellings where there are no classes to learn from."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

import numpy as np

from ienet.generators import retell
from ienet.model.from_document import read_model
from ienet.plugin import Examples, Split
from ienet.progress import Progress
from ienet.training.specimens import Lens, Specimen
from ienet.training.splits import Splits, vocabulary

TRAINING_RETELLINGS = 1500
VALIDATION_RETELLINGS = 300
MOST_RETELLINGS = 32
"""Of one structure. Where there are few, each is retold many times; where there are many, only some are."""
USUAL_NODES = 50
"""Structures larger than this get fewer retellings, which keeps the time about the same."""


def with_retellings(
    splits: Splits, references: Sequence[Specimen], lens: Lens, rng: Random, progress: Progress
) -> Splits:
    """The splits, with each structure as other authors might have written it.

    A retelling is dropped if another split has its graph. The test split takes one only where it has no other
    alike pair of that class, so that it consists of the user's own structures wherever it can.
    """
    owner = {specimen.graph.key: place for place, split in enumerate(splits) for specimen in split}
    in_test = Counter(specimen.class_name for specimen in splits.test)
    lonely = [specimen for specimen in splits.test if in_test[specimen.class_name] == 1 and not references]
    jobs = [_in_turn(splits.training, TRAINING_RETELLINGS), _in_turn(splits.validation, VALIDATION_RETELLINGS), lonely]

    retold = Splits(*map(list, splits))
    done, total = 0, sum(map(len, jobs))
    for place, (split, specimens) in enumerate(zip(retold, jobs, strict=True)):
        known = vocabulary(specimen.graph for specimen in (*retold.training, *references))
        for specimen in specimens:
            source = specimen.structures[0]
            model = read_model(retell(source.document, rng, reworded=False))
            graph = lens.graph(model, f"a retelling of {source.id}")
            is_usable = split is retold.training or vocabulary([graph]) <= known
            is_repeat = graph.key in owner if split is retold.test else graph.key == specimen.graph.key
            if is_usable and not is_repeat and owner.setdefault(graph.key, place) == place:
                split.append(specimen._replace(graph=graph))
            done += 1
            progress("retelling", done, total)
    return retold


def as_examples(splits: Splits, references: Sequence[Specimen], *, by_class: bool) -> Examples:
    """The examples. Alike graphs are those of one class or, if not `by_class`, the tellings of one structure."""
    names = sorted({specimen.class_name for split in (*splits, references) for specimen in split})
    numbers = {name: number for number, name in enumerate(names)}

    def as_split(specimens: Sequence[Specimen]) -> Split:
        classes = np.array([numbers[specimen.class_name] for specimen in specimens], np.intp)
        sources: dict[object, int] = {}
        groups = [sources.setdefault(specimen.structures[0], len(sources)) for specimen in specimens]
        return Split(
            tuple(each.graph for each in specimens), classes, classes if by_class else np.array(groups, np.intp)
        )

    return Examples(
        as_split(splits.training), as_split(splits.validation), as_split(references) if references else None
    )


def _in_turn(specimens: Sequence[Specimen], count: int) -> list[Specimen]:
    size = sum(len(specimen.graph) for specimen in specimens) / len(specimens)
    count = math.ceil(count * min(1, USUAL_NODES / size))
    return list(islice(cycle(specimens), min(count, MOST_RETELLINGS * len(specimens))))
