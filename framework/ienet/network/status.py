"""Whether a network can be trusted, and what it could not score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self

from ienet.errors import IenetError, UsageError
from ienet.network.answer import Answer
from ienet.network.definition import Definition

FAILURES_IN_A_LIST = 20


class Phase(StrEnum):
    """The step that a network's writer last began. Each can be taken again from its start."""

    CLEARING = "clearing"
    READING = "reading"
    SCORING = "scoring"
    DONE = "done"
    DROPPING = "dropping"


class StaleNetworkWarning(UserWarning):
    """An answer came from a network that is not up to date."""


class Failure(NamedTuple):
    """A structure that has no scores, or with `other`, a pair that has none."""

    id: str
    other: str | None
    reason: str

    def __str__(self) -> str:
        return f"{self.id}{f' against {self.other}' if self.other else ''}: {self.reason}"


@dataclass(frozen=True)
class NetworkStatus:
    """A network's definition and condition at one moment. The counts are those of its last finished update."""

    name: str
    definition: Definition
    state: str
    """``current``; ``stale`` (the structures changed); ``unfinished`` (being written, or interrupted); ``outdated``
    (a plugin has another version); or ``unavailable`` (a plugin is missing)."""
    reason: str | None
    """Unless it is current: what is wrong, and what to do."""
    structures: int
    graphs: int
    updated: datetime | None
    failed_structures: int
    failed_pairs: int
    """Pairs of graphs. It counts no more than FAILURES_IN_A_LIST for each graph."""
    failures: tuple[Failure, ...]
    """The first few."""

    @classmethod
    def of(cls, record: Mapping[str, Any], revision: str) -> Self:
        """From a network's record and the catalogue's revision."""
        definition = Definition.from_record(record)
        state, reason = _condition(record, definition, revision)
        if reason and record.get("error") and state != "unavailable":
            reason += f". Its last update failed: {record['error']}"
        counts = record.get("counts", {})
        return cls(
            record["_id"],
            definition,
            state,
            reason,
            counts.get("structures", 0),
            counts.get("graphs", 0),
            record["updated"].replace(tzinfo=UTC) if record.get("updated") else None,
            counts.get("failed_structures", 0),
            counts.get("failed_pairs", 0),
            tuple(Failure(**failure) for failure in record.get("failures", ())),
        )

    @property
    def current(self) -> bool:
        """Whether the network is what a fresh build would give."""
        return self.state == "current"

    @property
    def warning(self) -> str | None:
        """Unless it is current, a sentence that says so."""
        return None if self.current else f"The network {self.name!r} is {self.state}: {self.reason}."

    @property
    def caveats(self) -> list[str]:
        """What a reader of any answer from this network should know."""
        caveats = [self.warning] if self.warning else []
        if self.failures:
            counts = {"structure": self.failed_structures, "pair": self.failed_pairs}
            failed = " and ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
            caveats.append(f"The network {self.name!r} has no scores for {failed}, such as {self.failures[0]}")
        return caveats

    def to_json(self) -> dict[str, Any]:
        """The status as plain values."""
        definition = self.definition
        return {
            "name": self.name,
            **definition.method,
            "populations": list(definition.populations),
            "against": definition.against,
            "keep": definition.keep or "all",
            "state": self.state,
            "reason": self.reason,
            "structures": self.structures,
            "graphs": self.graphs,
            "updated": self.updated and self.updated.isoformat(timespec="seconds"),
            "failed_structures": self.failed_structures,
            "failed_pairs": self.failed_pairs,
            "failures": [failure._asdict() for failure in self.failures],
        }


class Statuses(Answer[NetworkStatus]):
    """The conditions of several networks."""

    def __init__(self, statuses: Sequence[NetworkStatus]) -> None:
        caveats = [caveat for status in statuses for caveat in status.caveats]
        super().__init__(statuses, all(status.current for status in statuses), caveats)

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        """The headers and rows to show to a person."""

        def row(status: NetworkStatus) -> list[object]:
            made = status.definition
            method = f"{made.algorithm} {made.version}", made.form, made.scope, str(made.keep or "all")
            return [status.name, *method, status.structures, status.graphs, status.state]

        return ["name", "algorithm", "form", "scope", "keep", "structures", "graphs", "state"], map(row, self)

    def to_json(self) -> list[dict[str, Any]]:
        """What ``--json`` prints. Each network has its own ``state``."""
        return [status.to_json() for status in self]


def _condition(record: Mapping[str, Any], definition: Definition, revision: str) -> tuple[str, str | None]:
    if record["phase"] == Phase.DROPPING:
        return "unfinished", "it is partly dropped; `ienet network drop` removes the rest"
    try:
        newer = definition.newer_plugin()
    except UsageError:
        return "unavailable", f"{definition.algorithm} or the form {definition.form} is not installed here"
    except IenetError as error:
        return "unavailable", str(error)
    if newer:
        return "outdated", f"it was built with {newer}; `ienet network update` rebuilds it"
    if record["phase"] != Phase.DONE:
        return "unfinished", "it is being built, or was interrupted; `ienet network update` finishes it"
    if record["revision"] != revision:
        return "stale", "the structures have changed; `ienet network update` brings it up to date"
    return "current", None
