"""Training, from structures to tested weights."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from random import Random
from typing import Any

from ienet import registry
from ienet.errors import IenetError, UsageError, check_whole
from ienet.model import Graph, Reads
from ienet.plugin import Form, Trainable, Trainer, Weights
from ienet.progress import Progress, silent
from ienet.scoring import Scorer
from ienet.scoring.inputs import Structures, as_structures
from ienet.training.classes import Classes
from ienet.training.evaluation import quality, score_graphs, score_label_counts
from ienet.training.examples import as_examples, with_retellings
from ienet.training.report import Report, Training
from ienet.training.specimens import Lens, collect
from ienet.training.splits import deal

TrainableChoice = str | type[Trainable]


def trainer(algorithm: TrainableChoice = "gmn", /, **parameters: Any) -> Trainer:
    """An algorithm's trainer with the given options, which may be text. Its `parameters()` describes them all."""
    return _trainable(algorithm).trainer.configure(parameters)


def train(
    structures: Structures,
    algorithm: TrainableChoice = "gmn",
    *,
    classes: Classes | None = None,
    against: Structures | None = None,
    form: str | Form = "none",
    seed: int = 0,
    progress: Progress = silent,
    **parameters: Any,
) -> Training:
    """Train an algorithm, and test it on graphs that it never saw. Further keywords are its training options.

    `classes` maps ids to classes, or is the path of a CSV file with the columns ``id`` and ``class``. Without it, a
    structure is like its own retellings, and unlike structures with another canonical graph. With `against`, such as
    reference forms, it learns to score each structure against those.
    """
    started = time.perf_counter()
    trainable = _trainable(algorithm)
    lens = Lens(trainer(trainable, **parameters), registry.form(form))
    check_whole("the seed", seed, 0)
    seed = int(seed)
    given, given_references = as_structures(structures), [] if against is None else as_structures(against)
    if not given or (against is not None and not given_references):
        raise IenetError(f"there are no structures to train {'against' if given else 'on'}")

    specimens, references, notes = collect(given, given_references, classes, lens, progress)
    rng = Random(seed)
    splits = retold = deal(specimens, references, rng)
    if classes is None:
        retold = with_retellings(splits, references, lens, rng, progress)
    examples = as_examples(retold, references, by_class=classes is not None or bool(references))
    _check_described(lens.trainer.reads(), examples.training.graphs)

    learned = lens.trainer.train(examples, seed, progress)
    origin: dict[str, Any] = {
        "algorithm": trainable.name,
        "form": lens.form.name,
        "seed": seed,
        "options": lens.trainer.settings(),
    }
    weights = Weights(learned.arrays, {**learned.settings, **origin, "reads": asdict(lens.trainer.reads())})

    rows, columns = [each.graph for each in retold.test], [each.graph for each in references] or None
    truth = [each.class_name for each in retold.test], [each.class_name for each in references] or None
    scores = score_graphs(Scorer(trainable(model=weights), lens.form), rows, columns, progress)
    named = splits._asdict()
    report = Report(
        **origin,
        labelled=classes is not None,
        classes=len({specimen.class_name for specimen in specimens}),
        graphs={name: len(split) for name, split in named.items()} | {"references": len(references)},
        retellings=sum(map(len, retold)) - len(specimens),
        test_pairs=scores.size if references else len(rows) * (len(rows) - 1) // 2,
        test=quality(scores, *truth),
        baseline=quality(score_label_counts(rows, columns), *truth),
        seconds=time.perf_counter() - started,
        notes=tuple(notes),
    )
    ids = {name: sorted(each.id for specimen in split for each in specimen.structures) for name, split in named.items()}
    return Training(weights, report, ids)


def _trainable(choice: TrainableChoice) -> type[Trainable]:
    chosen = registry.plugin("algorithm", choice).provides if isinstance(choice, str) else choice
    if not (isinstance(chosen, type) and issubclass(chosen, Trainable)):
        raise UsageError(f"{getattr(chosen, 'name', chosen)!r} is not an algorithm that can be trained, as gmn is")
    return chosen


def _check_described(reads: Reads, graphs: Sequence[Graph]) -> None:
    if reads.size and all(graph.volumes is None for graph in graphs):
        raise IenetError("cannot learn from sizes: no structure in the training split has dimensions")
    if reads.material and all(graph.materials is None for graph in graphs):
        raise IenetError("cannot learn from materials: no structure in the training split has any")
