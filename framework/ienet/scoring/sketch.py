"""From models to representations: each is reduced by itself, and then many become graphs together."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple, Self

from ienet.errors import IenetError, reason
from ienet.model.graph_draft import GraphDraft
from ienet.model.model import Model
from ienet.model.reads import Reads
from ienet.model.to_graph import to_graphs
from ienet.plugin import Form
from ienet.scoring.representation import Representation


class Sketch(NamedTuple):
    """A representation whose graphs are still drafts."""

    undecided: tuple[str, ...]
    drafts: tuple[GraphDraft, ...]
    skipped: tuple[tuple[str, ...], ...]
    """For each draft after the first, the rules that it was reduced without."""

    @classmethod
    def of(cls, model: Model, form: Form, reads: Reads) -> Self:
        """Reduce the model, and keep what the algorithm reads."""
        try:
            reduced = form.reduce(model)
            skipped = _optional_rules(form, reduced) if reduced.moves else ()
            drafts = [GraphDraft.of(reduced, reads)]
            for rules in skipped:
                drafts.append(GraphDraft.of(form.reduce(model, without=rules), reads))
        except Exception as error:
            raise IenetError(f"cannot be reduced to the form {form.name!r}: {reason(error)}") from error
        return cls(tuple(sorted(reduced.undecided)), tuple(drafts), skipped)

    def as_written(self) -> Hashable:
        """Far cheaper than the graph key, but equal only where the nodes and edges are also in the same order."""
        return self.undecided, self.skipped, *map(GraphDraft.without_names, self.drafts)


def represent_all(sketches: Sequence[Sketch]) -> list[Representation]:
    """The representations, with their nodes as written but their numbers rounded as a network stores them."""
    graphs = iter(to_graphs([draft for sketch in sketches for draft in sketch.drafts], rounding=True))
    return [
        Representation(next(graphs), undecided, {rules: next(graphs) for rules in skipped})
        for undecided, _, skipped in sketches
    ]


def _optional_rules(form: Form, reduced: Model) -> tuple[tuple[str, ...], ...]:
    """Every combination of the rules that needed optional data and changed the model."""
    applied = sorted(
        {rule.name for rule in form.rules if rule.needs_description} & {move.rule for move in reduced.moves}
    )
    return tuple(subset for size in range(1, len(applied) + 1) for subset in combinations(applied, size))
