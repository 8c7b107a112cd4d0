"""Errors that describe a user's mistake or a refusal, as opposed to a fault in ienet."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral

MOST_CHOICES_SHOWN = 20


class IenetError(Exception):
    """Something could not be done, for a reason that the message gives in full."""


class UsageError(IenetError, ValueError):
    """A name or value that ienet does not accept."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> UsageError:
    """The error for a name that is not among the choices, with the closest one suggested."""
    known = sorted(choices)
    message = f"unknown {kind} {name!r}."
    if closest := get_close_matches(str(name).lower(), known, n=1):
        message += f" Did you mean {closest[0]!r}?"
    if not known:
        message += " There are none."
    elif len(known) <= MOST_CHOICES_SHOWN:
        message += f" Choose from: {', '.join(known)}."
    return UsageError(message)


def check_whole(name: str, value: object, least: int) -> None:
    """Refuse anything but a whole number from `least` on."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise UsageError(f"{name} must be a whole number, at least {least}, not {value!r}")


def reason(error: BaseException) -> str:
    """One line that says what went wrong, naming the error's type unless it is one of ours."""
    return str(error) if isinstance(error, IenetError) else f"{type(error).__name__}: {error}"
