"""Reduction rules, and the forms that are made of them."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from ienet.errors import IenetError
from ienet.model.model import Model


class Rule(ABC):
    """One way to remove an author's choice from a model.

    A rule is pure, changes nothing the second time, and never merges or removes a protected element.
    """

    name: ClassVar[str]
    version: ClassVar[str] = "1"
    needs_description: ClassVar[bool] = False
    """Whether the rule needs optional data. Lacking it, the rule adds its name to ``Model.undecided``, and
    ienet then leaves the rule out when it compares that model with one that the rule changed."""

    @abstractmethod
    def apply(self, model: Model) -> Model:
        """The reduced model, with a Move added for each change; `model` itself if there is nothing to do."""


@dataclass(frozen=True)
class Form:
    """A named sequence of rules, applied in order until none of them changes the model."""

    name: str
    version: str
    rules: tuple[Rule, ...]
    description: str = ""

    def reduce(self, model: Model, *, without: Collection[str] = ()) -> Model:
        """The model in this form, skipping the rules named in `without`."""
        rules = [rule for rule in self.rules if rule.name not in without]
        # Even a rule that takes one small step a round needs no more rounds than the model has parts.
        for _ in range(len(model.elements) + len(model.relationships) + 2):
            before = model
            for rule in rules:
                model = rule.apply(model)
            if model is before or model == before:
                return model
        raise IenetError(f"the rules of the form {self.name!r} keep changing the model and never finish")
