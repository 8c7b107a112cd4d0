"""The optional part of an algorithm that learns from examples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ienet.errors import UsageError
from ienet.model.graph import Graph
from ienet.model.reads import Reads, normal_labels
from ienet.plugin.algorithm import Algorithm
from ienet.plugin.parameters import Parameterised, parameter
from ienet.plugin.weights import Weights
from ienet.progress import Progress


@dataclass(frozen=True, eq=False)
class Split:
    """Graphs to learn from. Two of one group are alike, two of different classes are not; other pairs say nothing."""

    graphs: tuple[Graph, ...]
    classes: NDArray[np.intp]
    groups: NDArray[np.intp]
    """A group lies within a class. It is the whole class, unless it is the retellings of one structure."""


@dataclass(frozen=True, eq=False)
class Examples:
    """What a trainer is given. The test split is kept from it, and every label occurs in training or the references."""

    training: Split
    validation: Split
    references: Split | None = None
    """If there are any, each pair is to be one graph of a split and one of these."""


class Trainer(Parameterised):
    """The options of training, declared as parameters, and the training itself. Like an algorithm, it is pure."""

    labels: str = parameter(
        "context",
        "What tells elements apart: context, geometry, material, a comma-separated mix, or none.",
        normalise=normal_labels,
    )

    def reads(self) -> Reads:
        """The attributes to learn from. The weights record them, and scoring reads the same."""
        return Reads(self.labels)

    def view(self, graph: Graph) -> Graph:
        """The graph less what the model cannot see, so that no two splits hold one graph. Raise to refuse it."""
        return graph

    def train(self, examples: Examples, seed: int, progress: Progress) -> Weights:
        """Learn. ienet adds ``algorithm``, ``form``, ``reads``, ``seed`` and ``options`` to the weights' settings."""
        raise NotImplementedError(f"{type(self).__name__} has no train method")


class Trainable(Algorithm):
    """An algorithm that scores with the weights that its `trainer` learned, on the form and labels of that training."""

    trainer: ClassVar[type[Trainer]]
    # The weights fix the labels, so here they are no parameter.
    labels: ClassVar[str] = "context"  # type: ignore[misc]

    model: Weights | None = parameter(None, "The weights that `ienet train` wrote: a file, or their stored name.")

    @classmethod
    def configure(cls, values: Mapping[str, Any]) -> Self:
        """An instance with the given values. ``labels`` may be among them, if it agrees with the weights."""
        algorithm = super().configure({name: value for name, value in values.items() if name != "labels"})
        if "labels" in values and normal_labels(str(values["labels"])) != (trained := algorithm.reads().labels):
            raise UsageError(f"these weights were trained on labels={trained}; train again to read others")
        return algorithm

    @property
    def weights(self) -> Weights:
        """The `model`, or an error that says how to get one."""
        if self.model is None:
            raise UsageError(
                f"{self.name} needs trained weights, and none come with it. "
                f"Run `ienet train {self.name} PATH -o FILE`, then add `-p model=FILE`."
            )
        settings = self.model.settings
        owner = settings.get("algorithm") if isinstance(settings, Mapping) else None
        if owner != self.name:
            whose = f"for {owner!r}" if owner else "by `ienet train`"
            raise UsageError(
                f"these weights were {'' if owner else 'not '}trained {whose}, so {self.name} cannot use them"
            )
        return self.model

    def reads(self) -> Reads:
        """What the weights were trained on."""
        try:
            return Reads(**self.weights.settings["reads"])
        except (KeyError, TypeError):
            raise UsageError("these weights are damaged: they do not say what they read") from None

    def required_form(self) -> str:
        """The form that the weights were trained on."""
        form = self.weights.settings.get("form")
        if not isinstance(form, str):
            raise UsageError("these weights are damaged: they do not say which form they were trained on")
        return form
