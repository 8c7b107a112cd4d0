"""The distinct graphs among some structures, each with its class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ienet import registry
from ienet.errors import IenetError, reason
from ienet.model import Graph, Model, Reads, to_graph
from ienet.plugin import Form, Trainer
from ienet.progress import Progress
from ienet.structure import Structure
from ienet.training.classes import Classes, match_classes

MOST_NAMED = 3


class Specimen(NamedTuple):
    """One distinct graph, and the structures that have it. A retelling has those of the specimen that it retells."""

    graph: Graph
    class_name: str
    structures: Sequence[Structure]


class Collection(NamedTuple):
    """What there is to train on, and what was passed over on the way."""

    specimens: list[Specimen]
    references: list[Specimen]
    notes: list[str]


@dataclass(frozen=True)
class Lens:
    """How one trainer sees models in one form."""

    trainer: Trainer
    form: Form

    def graph(self, model: Model, identifier: str, reads: Reads | None = None) -> Graph:
        """The model's graph, in canonical order."""
        try:
            return self.trainer.view(to_graph(self.form.reduce(model), reads or self.trainer.reads())).canonical()
        except Exception as error:
            raise IenetError(f"cannot train on {identifier}: {reason(error)}") from error


def collect(
    structures: Sequence[Structure],
    references: Sequence[Structure],
    classes: Classes | None,
    lens: Lens,
    progress: Progress,
) -> Collection:
    """Find the distinct graphs and their classes. Without `classes`, each canonical graph is a class."""
    notes = []
    # Reference forms describe next to nothing, so they are matched by labels alone.
    reads = Reads(lens.trainer.labels) if references else lens.trainer.reads()
    canonical = Lens(lens.trainer, registry.form("canonical"))

    def canonical_keys(some: Sequence[Structure]) -> dict[Structure, str]:
        keys = {}
        for structure in some:
            keys[structure] = canonical.graph(structure.model, structure.id, reads).key
            progress("reducing", len(keys), len(some))
        return keys

    everything = [*structures, *references]
    if classes is None:
        class_of = canonical_keys(everything)
    else:
        by_id, strays = match_classes(classes, [structure.id for structure in everything])
        class_of = {structure: by_id[structure.id] for structure in everything if structure.id in by_id}
        if not any(structure in class_of for structure in structures):
            raise IenetError(f"the classes name none of the structures, whose ids are like {structures[0].id}")
        notes += _note(strays, "of the ids in the classes named no structure")
        if unclassed := [reference for reference in references if reference not in class_of]:
            keys = canonical_keys([*unclassed, *class_of])
            class_of |= {reference: _class_of_twins(reference, keys, class_of) for reference in unclassed}
        notes += _note([each.id for each in structures if each not in class_of], "left out for having no class")

    usable = [structure for structure in structures if structure in class_of]
    if references:
        covered = {class_of[reference] for reference in references}
        if len(covered) < 2:
            raise IenetError("training against references needs references of at least two classes")
        lacking = "the class" if classes is not None else "the canonical graph"
        orphans = [structure.id for structure in usable if class_of[structure] not in covered]
        usable = [structure for structure in usable if class_of[structure] in covered]
        if not usable:
            raise IenetError(f"no structure has {lacking} of any reference; give both their classes")
        notes += _note(orphans, f"left out for not having {lacking} of any reference")

    specimens, outvoted = _distinct(usable, class_of, lens, progress)
    distinct_references, confusable = _distinct(references, class_of, lens, progress)
    if confusable:
        raise IenetError(f"the reference {confusable[0]} has the same graph as a reference of another class")
    notes += _note(outvoted, "had the same graph as structures of another class, and took the commoner class")
    return Collection(specimens, distinct_references, notes)


def _distinct(
    structures: Sequence[Structure], class_of: Mapping[Structure, str], lens: Lens, progress: Progress
) -> tuple[list[Specimen], list[str]]:
    """The specimens, in an order that does not depend on that of the structures, and the ids that lost their class."""
    graphs: dict[str, Graph] = {}
    members: defaultdict[str, list[Structure]] = defaultdict(list)
    for done, structure in enumerate(sorted(structures, key=lambda structure: structure.id), 1):
        graph = lens.graph(structure.model, structure.id)
        graphs.setdefault(graph.key, graph)
        members[graph.key].append(structure)
        progress("finding distinct graphs", done, len(structures))
    specimens = [
        Specimen(graphs[key], Counter(map(class_of.__getitem__, alike)).most_common(1)[0][0], alike)
        for key, alike in members.items()
    ]
    outvoted = [each.id for _, name, alike in specimens for each in alike if class_of[each] != name]
    return specimens, outvoted


def _class_of_twins(reference: Structure, keys: Mapping[Structure, str], class_of: Mapping[Structure, str]) -> str:
    """The one class of the structures that have the reference's canonical graph."""
    names = {name for structure, name in class_of.items() if keys[structure] == keys[reference]}
    if len(names) > 1:
        raise IenetError(f"structures of several classes reduce to the reference {reference.id}; give it a class")
    return names.pop() if names else keys[reference]


def _note(names: Sequence[str], what: str) -> list[str]:
    shown = ", ".join(names[:MOST_NAMED]) + (", ..." if len(names) > MOST_NAMED else "")
    return [f"{len(names):,} {what}: {shown}"] if names else []
