"""The outcome of testing one rule of the plugin contract."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ienet.errors import reason


class Verdict(NamedTuple):
    """A rule of the contract and, if the plugin broke it, a small example that shows how."""

    rule: str
    failure: str | None = None


class Breach(Exception):
    """Raised by a check, with the failing example as its message."""


def run_checks(checks: Mapping[str, Callable[[], None]]) -> list[Verdict]:
    """Run every check, whatever the others find."""
    verdicts = []
    for rule, run in checks.items():
        try:
            run()
            verdicts.append(Verdict(rule))
        except Breach as breach:
            verdicts.append(Verdict(rule, str(breach)))
        except Exception as error:
            verdicts.append(Verdict(rule, f"it raised {reason(error)}"))
    return verdicts
