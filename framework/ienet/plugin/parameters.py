"""Typed parameters, declared once for Python, the command line, the web form and the reference."""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    Self,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from ienet.errors import UsageError, unknown
from ienet.plugin.weights import Weights

T = TypeVar("T")

KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Weights: "trained weights"}
TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def parameter(
    default: T,
    help: str = "",
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    normalise: Callable[[Any], Any] | None = None,
) -> T:
    """Declare a parameter: ``depth: int = parameter(3, "How far to look.", minimum=0)``.

    Its type is bool, int, float, str, Weights or a Literal of choices, optionally ``| None``.
    `normalise` may rewrite a value in its normal spelling, or raise ValueError to refuse it.
    """
    details = {"help": help, "minimum": minimum, "maximum": maximum, "normalise": normalise}
    return field(default=default, metadata=details)


@dataclass(frozen=True)
class Parameter:
    """The description of one parameter."""

    name: str
    type: type
    default: Any
    help: str = ""
    choices: tuple[Any, ...] = ()
    optional: bool = False
    minimum: float | None = None
    maximum: float | None = None
    normalise: Callable[[Any], Any] | None = None

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        words = " or ".join(map(as_text, self.choices)) or KINDS[self.type]
        if self.minimum is not None and self.maximum is not None:
            words += f" from {self.minimum:g} to {self.maximum:g}"
        elif self.minimum is not None:
            words += f", at least {self.minimum:g}"
        elif self.maximum is not None:
            words += f", at most {self.maximum:g}"
        return f"{words}, or none" if self.optional else words

    def convert(self, value: Any) -> Any:
        """The value, which may be given as text, checked and in this parameter's type."""
        if self.optional and (value is None or (isinstance(value, str) and value.strip().lower() in ("", "none"))):
            return None
        try:
            converted = self._typed(value)
        except (ValueError, KeyError, OverflowError):
            raise UsageError(f"{self.name} must be {self.allowed}, not {value!r}") from None
        try:
            return self.normalise(converted) if self.normalise else converted
        except ValueError as error:
            raise UsageError(f"{self.name}: {error}") from None

    def _typed(self, value: Any) -> Any:
        if self.choices:
            return {as_text(choice).lower(): choice for choice in self.choices}[as_text(value).strip().lower()]
        if self.type is bool:
            return TRUTH[str(value).strip().lower()]
        if self.type in (int, float):
            return self._number(value)
        if self.type is Weights and isinstance(value, str | PathLike):
            return Weights.load(value)
        if not isinstance(value, self.type):
            raise ValueError
        return value

    def _number(self, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, str | Real):
            raise ValueError
        number = int(value) if isinstance(value, Integral) else float(value)
        too_low = self.minimum is not None and number < self.minimum
        too_high = self.maximum is not None and number > self.maximum
        if too_low or too_high or not math.isfinite(number) or (self.type is int and number != int(number)):
            raise ValueError
        return int(number) if self.type is int else float(number)


def as_text(value: Any) -> str:
    """A parameter's value as one would type it."""
    if isinstance(value, Weights):
        return f"weights {value.digest[:8]}"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Parameterised:
    """An immutable object whose annotated attributes are checked parameters."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named sets of values. With any, there is a ``preset`` parameter, which explicit values override."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for declared in _declared(type(self)):  # type: ignore[arg-type]
            object.__setattr__(self, declared.name, declared.convert(getattr(self, declared.name)))

    @classmethod
    def parameters(cls) -> tuple[Parameter, ...]:
        """The descriptions of all that `configure` takes."""
        declared = _declared(cls)  # type: ignore[arg-type]
        if not cls.presets:
            return declared
        preset = Parameter("preset", str, None, "Sets several parameters at once.", tuple(cls.presets), optional=True)
        return (*declared, preset)

    @classmethod
    def configure(cls, values: Mapping[str, Any]) -> Self:
        """An instance with the given values, which may be text, and the defaults for the rest."""
        described = {described.name: described for described in cls.parameters()}
        given = {name.replace("-", "_"): value for name, value in values.items()}
        if strays := given.keys() - described.keys():
            raise unknown("parameter", min(strays), described)
        if cls.presets and (preset := described["preset"].convert(given.pop("preset", None))):
            given = {**cls.presets[preset], **given}
        return cls(**given)

    def settings(self) -> dict[str, Any]:
        """Every parameter's value; `configure` makes an equal object from them."""
        return {declared.name: getattr(self, declared.name) for declared in _declared(type(self))}  # type: ignore[arg-type]


@cache
def _declared(owner: Any) -> tuple[Parameter, ...]:
    hints = get_type_hints(owner)
    declared = []
    for attribute in fields(owner):
        hint = hints[attribute.name]
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        kind, *others = (option for option in options if option is not NoneType)
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        kind = type(choices[0]) if choices else kind
        if others or kind not in KINDS or attribute.default is MISSING:
            raise TypeError(
                f"the parameter {attribute.name!r} of {owner.__name__} needs a default and one of the types "
                "bool, int, float, str, Weights or Literal[...]; annotate a constant with ClassVar"
            )
        optional = NoneType in options
        declared.append(
            Parameter(attribute.name, kind, attribute.default, choices=choices, optional=optional, **attribute.metadata)
        )
    return tuple(declared)
