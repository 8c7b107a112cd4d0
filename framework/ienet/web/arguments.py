"""A request's arguments, from its query, form or JSON body, checked for type."""

from collections.abc import Mapping
from typing import Any, Self

from flask import request

from ienet.errors import UsageError
from ienet.plugin import Parameter

PARAMETER_PREFIX = "p."


class Arguments:
    """An empty value counts as a missing one, since that is what a form sends for an empty field."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    @classmethod
    def of_request(cls) -> Self:
        """Those of the current request."""
        if request.method == "POST" and request.is_json:
            body = request.get_json(silent=True)
            if not isinstance(body, dict):
                raise UsageError("the body must be a JSON object")
            return cls(body)
        return cls(request.values.to_dict(flat=False))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def texts(self, name: str) -> list[str]:
        """Any number of values: a repeated name in a query, or a list in JSON."""
        values = self._all(name)
        if not all(isinstance(value, str) for value in values):
            raise UsageError(f"{name} must be text")
        return values

    def text(self, name: str) -> str | None:
        """An optional value."""
        return next(iter(self.texts(name)), None)

    def required(self, name: str) -> str:
        """A value that must be there."""
        if (text := self.text(name)) is None:
            raise UsageError(f"{name} is missing")
        return text

    def word(self, name: str) -> str | None:
        """An optional value, as text whatever its type."""
        return next(map(str, self._all(name)), None)

    def flag(self, name: str) -> bool:
        """False unless given."""
        return bool(self._converted(Parameter(name, bool, False)))

    def integer(self, name: str, default: int, minimum: int, maximum: int) -> int:
        """A whole number within the bounds."""
        return int(self._converted(Parameter(name, int, default, minimum=minimum, maximum=maximum)))

    def score(self, name: str, default: float) -> float:
        """A number from 0 to 1."""
        return float(self._converted(Parameter(name, float, default, minimum=0, maximum=1)))

    def timestamp(self) -> int | None:
        """Nanoseconds, which are too many to pass through a float."""
        try:
            return None if (word := self.word("timestamp")) is None else int(word)
        except ValueError:
            raise UsageError("timestamp must be a whole number") from None

    def parameters(self) -> dict[str, Any]:
        """A plugin's parameters: each as ``p.NAME``, or all in the JSON object ``parameters``."""
        together = self._values.get("parameters", {})
        if not isinstance(together, dict):
            raise UsageError("parameters must be a JSON object; in a query, write p.NAME=VALUE")
        named = [name for name in self._values if name.startswith(PARAMETER_PREFIX)]
        return together | {name.removeprefix(PARAMETER_PREFIX): value for name in named for value in self._all(name)}

    def _all(self, name: str) -> list[Any]:
        given = self._values.get(name)
        return [value for value in (given if isinstance(given, list) else [given]) if value not in (None, "")]

    def _converted(self, parameter: Parameter) -> Any:
        return next(map(parameter.convert, self._all(parameter.name)), parameter.default)
