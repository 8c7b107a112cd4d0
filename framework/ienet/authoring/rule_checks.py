"""The contract of a reduction rule, or of every rule in a form."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ienet.authoring.examples import describe, example_models
from ienet.authoring.verdict import Breach, Verdict, run_checks
from ienet.errors import reason
from ienet.generators import generate
from ienet.model import Model, read_model
from ienet.plugin import Form

MOST_SECONDS = 3.0


class RuleChecks:
    """Each method tests one rule of the contract on one model, and says what is wrong, if anything."""

    def __init__(self, form: Form) -> None:
        self.form = form
        bridges = generate("slab-bridge", count=4, piers=2, columns=2)
        self.models = example_models() + [read_model(document) for document in bridges]

    def run(self) -> list[Verdict]:
        """Every verdict."""
        first = run_checks({"termination: reducing comes to an end": self._on_every_model(self.termination)})
        if first[0].failure:
            return first
        checks = {
            "soundness: names stay distinct and relationships keep their elements": self.soundness,
            "idempotence: a rule changes nothing the second time": self.idempotence,
            "repeatability: a second run gives the same model": self.repeatability,
            "protection: a protected element is never merged or removed": self.protection,
        }
        return first + run_checks({rule: self._on_every_model(check) for rule, check in checks.items()})

    def termination(self, model: Model) -> str | None:
        with _time_limit(MOST_SECONDS):
            self.form.reduce(model)
        return None

    def soundness(self, model: Model) -> str | None:
        reduced = self.form.reduce(model)
        names = {element.name for element in reduced.elements}
        joined = [relationship.members for relationship in reduced.relationships]
        if (
            names
            and len(names) == len(reduced.elements)
            and all(2 <= len(names & set(each)) == len(each) for each in joined)
        ):
            return None
        return f"it becomes {describe(reduced)}"

    def idempotence(self, model: Model) -> str | None:
        for rule in self.form.rules:
            model = rule.apply(model)
            if (again := rule.apply(model)) != model:
                return f"{rule.name} gives {describe(model)}\nand then {describe(again)}"
        return None

    def repeatability(self, model: Model) -> str | None:
        first, second = self.form.reduce(model), self.form.reduce(model)
        return None if first == second else f"it becomes {describe(first)}\nor else {describe(second)}"

    def protection(self, model: Model) -> str | None:
        for element in model.elements:
            reduced = self.form.reduce(model.protecting([element.name]))
            if element._replace(protected=True) not in reduced.elements:
                return f"with {element.name} protected, it becomes {describe(reduced)}"
        return None

    def _on_every_model(self, check: Callable[[Model], str | None]) -> Callable[[], None]:
        def run() -> None:
            for model in self.models:
                try:
                    fault = check(model)
                except Exception as error:
                    fault = f"it raised {reason(error)}"
                if fault:
                    raise Breach(f"model: {describe(model)}\n{fault}")

        return run


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt Python code that runs too long. Unlike a signal, tracing works on any thread and any system."""
    deadline = time.thread_time() + seconds

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if time.thread_time() > deadline:
            raise TimeoutError(f"still running after {seconds:g} s")
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)
