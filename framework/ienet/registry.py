"""Finds the installed plugins, and loads each only when it is asked for."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ienet.errors import IenetError, UsageError, reason, unknown
from ienet.plugin import Algorithm, Form, Parameter, Reader, Rule, Trainable

DEFAULT_ALGORITHM = "graphhopper"
DEFAULT_FORM = "canonical"
AS_WRITTEN = Form("none", "1", (), "The model as it was written.")
KINDS: dict[str, type] = {"algorithm": Algorithm, "rule": Rule, "reader": Reader}


@dataclass(frozen=True)
class Plugin:
    """One installed plugin: what it provides, or why it could not load."""

    kind: str
    """``algorithm``, ``rule`` (a rule or a whole form) or ``reader``."""
    name: str
    origin: str
    """The distribution that registered it, and that distribution's version."""
    provides: Any = None
    error: str | None = None

    @property
    def version(self) -> str | None:
        """The plugin's own version."""
        return getattr(self.provides, "version", None)

    @property
    def summary(self) -> str:
        """One line on what it does."""
        if self.provides is None:
            return ""
        return first_paragraph(self.provides.description if isinstance(self.provides, Form) else self.provides.__doc__)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """What an algorithm can be given."""
        return self.provides.parameters() if self.kind == "algorithm" and self.provides else ()

    @property
    def training_parameters(self) -> tuple[Parameter, ...]:
        """What a trainable algorithm can be given for training."""
        is_trainable = isinstance(self.provides, type) and issubclass(self.provides, Trainable)
        return self.provides.trainer.parameters() if is_trainable else ()


def first_paragraph(docstring: str | None) -> str:
    """As one line."""
    return " ".join((docstring or "").strip().partition("\n\n")[0].split())


def plugins() -> list[Plugin]:
    """Every installed plugin, those that cannot load included."""
    return [_load(kind, position) for kind in KINDS for position in range(len(_entries(kind)))]


def plugin(kind: str, name: str) -> Plugin:
    """The loaded plugin of this kind and name."""
    names = [entry.name for entry in _entries(kind)]
    if name not in names:
        raise unknown("form", name, {*names, AS_WRITTEN.name}) if kind == "rule" else unknown(kind, name, set(names))
    found = _load(kind, names.index(name))
    if found.error:
        raise IenetError(f"the {kind} {name!r} cannot be used: {found.error}")
    return found


def algorithm(choice: str | Algorithm | type[Algorithm] = DEFAULT_ALGORITHM, /, **parameters: Any) -> Algorithm:
    """An algorithm, by name, class or object, with the given parameters, which may be text."""
    if isinstance(choice, Algorithm):
        return choice.configure(choice.settings() | parameters) if parameters else choice
    chosen = plugin("algorithm", choice).provides if isinstance(choice, str) else choice
    if not (isinstance(chosen, type) and issubclass(chosen, Algorithm)):
        raise UsageError(f"an algorithm is a name, or a subclass or instance of ienet.plugin.Algorithm, not {choice!r}")
    return chosen.configure(parameters)


def form(choice: str | Form = DEFAULT_FORM) -> Form:
    """A form by name. Forms and single rules combine with ``+``, as in ``canonical+my-rule``."""
    if isinstance(choice, Form):
        return choice
    parts = [_single_form(name.strip()) for name in choice.split("+")]
    if len(parts) == 1:
        return parts[0]
    rules = tuple(rule for part in parts for rule in part.rules)
    return Form("+".join(part.name for part in parts), "+".join(part.version for part in parts), rules)


def readers() -> list[Reader]:
    """An instance of every reader that loads."""
    loaded = (_load("reader", position) for position in range(len(_entries("reader"))))
    return [found.provides() for found in loaded if found.provides]


def _single_form(name: str) -> Form:
    if name == AS_WRITTEN.name:
        return AS_WRITTEN
    found = plugin("rule", name)
    if isinstance(found.provides, Form):
        return found.provides
    return Form(name, found.provides.version, (found.provides(),), found.summary)


@cache
def _entries(kind: str) -> list[EntryPoint]:
    """The entry points by name. Of namesakes the first counts, and ienet's own come first."""
    found = entry_points(group=f"ienet.{kind}s")
    return sorted(found, key=lambda entry: (entry.name, not _origin(entry).startswith("ienet "), _origin(entry)))


@cache
def _describe(distribution: Any) -> str:
    metadata = distribution.metadata
    return f"{metadata['Name']} {metadata['Version']}"


def _origin(entry: EntryPoint) -> str:
    return _describe(entry.dist)


@cache
def _load(kind: str, position: int) -> Plugin:
    entry = _entries(kind)[position]
    first = next(other for other in _entries(kind) if other.name == entry.name)
    try:
        if first is not entry:
            raise IenetError(f"its name is taken by {_origin(first)}")
        if kind == "rule" and entry.name == AS_WRITTEN.name:
            raise IenetError("its name is taken by ienet")
        provides = entry.load()
        _check(kind, entry.name, provides)
    except (Exception, SystemExit) as error:
        return Plugin(kind, entry.name, _origin(entry), error=reason(error))
    return Plugin(kind, entry.name, _origin(entry), provides)


def _check(kind: str, name: str, provides: Any) -> None:
    is_form = kind == "rule" and isinstance(provides, Form)
    if not (is_form or (isinstance(provides, type) and issubclass(provides, KINDS[kind]))):
        raise IenetError(f"its entry point must name a subclass of ienet.plugin.{KINDS[kind].__name__}")
    if provides.name != name:
        raise IenetError(f"it is registered as {name!r} but calls itself {provides.name!r}")
    if kind == "algorithm":
        provides.parameters()
    elif not is_form:
        provides()
