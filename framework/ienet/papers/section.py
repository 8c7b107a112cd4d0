"""One experiment: what a paper reports, what this run finds, and the evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ienet.plots import Figure

VERDICTS = ("agrees", "partly agrees", "differs", "no verdict")


class Basis(StrEnum):
    """What an experiment ran on."""

    EXACT = "exact reproduction"
    AUTHORS = "the authors' data"
    STAND_IN = "stand-ins"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    """A paper's statement, and what this run has to say on it."""

    reported: str
    found: str
    checks: Sequence[bool] = ()
    """Whether the statement holds, for each case that it covers. Empty where this run cannot test it."""

    @property
    def verdict(self) -> str:
        """One of VERDICTS: whether all of the checks hold, some, or none."""
        agrees, partly, differs, untested = VERDICTS
        if not self.checks:
            return untested
        return agrees if all(self.checks) else partly if any(self.checks) else differs


class Panel(NamedTuple):
    """A figure and its caption."""

    caption: str
    figure: Figure


class Table(NamedTuple):
    """Rows of text, the first being the header."""

    caption: str
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    """One experiment of one paper."""

    title: str
    source: str
    """The paper's figures and tables that it covers."""
    basis: Basis
    setup: str
    """What was run, and on what."""
    findings: Sequence[Finding]
    exhibits: Sequence[Table | Sequence[Panel]] = field(default=(), repr=False)
    """Tables, and rows of figures."""

    def tally(self) -> dict[str, int]:
        """How many findings have each verdict."""
        verdicts = [finding.verdict for finding in self.findings]
        return {verdict: verdicts.count(verdict) for verdict in VERDICTS}

    def to_json(self) -> dict[str, Any]:
        """All but the exhibits, as JSON values."""
        findings = [{"reported": each.reported, "found": each.found, "verdict": each.verdict} for each in self.findings]
        described = {"title": self.title, "source": self.source, "basis": self.basis.value, "setup": self.setup}
        return {**described, "findings": findings}


def share(checks: Iterable[bool]) -> str:
    """How many hold, as in ``3 of 5``."""
    outcomes = list(checks)
    return f"{sum(outcomes):,} of {len(outcomes):,}"
