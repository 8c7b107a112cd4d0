"""What a network is made of: a method, a scope, and how many edges each graph keeps."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from ienet import registry
from ienet.errors import IenetError, UsageError
from ienet.model import Reads
from ienet.plugin import Weights
from ienet.plugin.parameters import as_text
from ienet.scoring import Scorer

DEFAULT_KEEP = 100
MOST_KEPT = 50_000
"""A graph's edges must fit in one MongoDB document."""
LONGEST_NAME = 100


@dataclass(frozen=True)
class Definition:
    """All that decides a network's edges, besides the structures."""

    algorithm: str
    version: str
    parameters: dict[str, Any]
    """Plain values. Trained weights stand as ``{"weights": digest}``."""
    form: str
    form_version: str
    bounded: bool
    reads: Reads
    populations: tuple[str, ...]
    """Empty for all."""
    against: str | None
    """The only population that edges lead to, if there is one."""
    keep: int | None
    """How many other graphs each graph keeps edges to; None for all."""

    @classmethod
    def of(cls, scorer: Scorer, populations: Iterable[str], against: str | None, keep: int | str | None) -> Self:
        """The definition for an installed algorithm and form."""
        _require_installed(scorer)
        algorithm, form = scorer.algorithm, scorer.form
        parameters = {
            name: {"weights": value.digest} if isinstance(value, Weights) else value
            for name, value in algorithm.settings().items()
        }
        method = algorithm.name, algorithm.version, parameters, form.name, form.version
        return cls(*method, algorithm.bounded, scorer.reads, tuple(sorted(set(populations))), against, _kept(keep))

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The definition in a network's stored record."""
        values = {field.name: record[field.name] for field in fields(cls)}
        values.update(populations=tuple(values["populations"]), reads=Reads(**values["reads"]))
        return cls(**values)

    def to_record(self) -> dict[str, Any]:
        """Plain values for storing."""
        return asdict(self) | {"populations": list(self.populations)}

    @property
    def method(self) -> dict[str, Any]:
        """The algorithm, version, parameters and form, as a comparison gives them."""
        parameters = {
            name: f"weights {value['weights'][:8]}" if isinstance(value, dict) else value
            for name, value in self.parameters.items()
        }
        return {"algorithm": self.algorithm, "version": self.version, "parameters": parameters, "form": self.form}

    @property
    def scope(self) -> str:
        """The structures that it covers, in words."""
        return (", ".join(self.populations) or "all") + (f" against {self.against}" if self.against else "")

    @property
    def room(self) -> int:
        """The most edges in a list. One is the graph's edge to itself, which joins the structures that share it."""
        return (self.keep or MOST_KEPT) + 1

    def is_source(self, population: str) -> bool:
        """Whether the population's structures keep edges."""
        return population in self.populations if self.populations else population != self.against

    def is_target(self, population: str) -> bool:
        """Whether edges lead to the population's structures."""
        return self.is_source(population) if self.against is None else population == self.against

    def differences(self, other: "Definition") -> list[str]:
        """The choices that differ in the other, in words. A plugin's version is nobody's choice."""
        ours, theirs = (
            {"algorithm": one.algorithm, "form": one.form, "scope": one.scope, "keep": one.keep or "all"}
            | (one.method["parameters"] if self.algorithm == other.algorithm else {})
            for one in (self, other)
        )
        return [
            f"{name} {as_text(value)}, not {as_text(theirs[name])}"
            for name, value in ours.items()
            if theirs.get(name, value) != value
        ]

    def newer_plugin(self) -> str | None:
        """How the installed algorithm or form differs from the one defined, if it does. Raises if one is missing."""
        installed = [
            (self.algorithm, self.version, registry.plugin("algorithm", self.algorithm).version),
            (f"the form {self.form}", self.form_version, registry.form(self.form).version),
        ]
        changes = (
            f"version {then} of {name}, and version {now} is installed" for name, then, now in installed if then != now
        )
        return next(changes, None)


def check_name(name: object) -> None:
    """Refuse what cannot name a network."""
    if not (isinstance(name, str) and 0 < len(name) <= LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise UsageError(f"a network's name is one line of 1 to {LONGEST_NAME} characters, with no space at either end")


def _kept(keep: int | str | None) -> int | None:
    text = str(keep).strip().lower()
    if keep is None or text == "all":
        return None
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_KEPT):
        raise UsageError(f"keep must be a whole number from 1 to {MOST_KEPT:,}, or all, not {keep!r}")
    return int(text)


def _require_installed(scorer: Scorer) -> None:
    """Any later process must be able to score with the network's method, knowing only its names."""
    algorithm, form = type(scorer.algorithm), scorer.form
    try:
        known = registry.form(form.name)
        rules_match = list(map(type, known.rules)) == list(map(type, form.rules)) and known.version == form.version
        if rules_match and registry.plugin("algorithm", algorithm.name).provides is algorithm:
            return
    except IenetError:
        pass
    raise UsageError(
        f"a network is updated by later processes, so its algorithm ({algorithm.name}) and its form ({form.name}) must "
        "both be installed plugins. `ienet plugins new NAME` starts one; ienet.compare takes any object"
    )
