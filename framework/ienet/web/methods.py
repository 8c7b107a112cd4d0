"""How a visitor chooses an algorithm, its parameters and a form, or a network's."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from ienet import registry
from ienet.database import Database
from ienet.errors import UsageError
from ienet.plugin import Form, Parameter, Trainable, Weights
from ienet.plugin.parameters import as_text
from ienet.scoring import Scorer
from ienet.web.arguments import Arguments


class Method(NamedTuple):
    """A choice in plain values, which can go to a worker or into a job's record."""

    algorithm: str
    form: str | None
    parameters: dict[str, Any]
    network: str | None = None
    """If there is one, its method is used and the rest is not."""

    @classmethod
    def of(cls, given: Arguments) -> Self:
        """The choice in a request."""
        algorithm, network = given.text("algorithm"), given.text("network")
        if network and (algorithm or given.text("form") or given.parameters()):
            raise UsageError("a network fixes the algorithm, its parameters and the form; give those or the network")
        return cls(algorithm or registry.DEFAULT_ALGORITHM, given.text("form"), given.parameters(), network)

    def scorer(self, db: Database) -> Scorer:
        """The configured algorithm and the form."""
        if self.network:
            return db.networks.get(self.network).scorer()
        plugin = registry.plugin("algorithm", self.algorithm)
        parameters = with_stored_weights(db, plugin.parameters, self.parameters)
        if issubclass(plugin.provides, Trainable) and "model" not in parameters:
            raise UsageError(f"{plugin.name} needs trained weights: choose stored ones as its model, or train it first")
        return Scorer(registry.algorithm(self.algorithm, **parameters), self.form)


def with_stored_weights(db: Database, declared: Iterable[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with every name of weights looked up in the database. As text, it would be opened as a path."""
    trained = {parameter.name for parameter in declared if parameter.type is Weights}
    values = {name.replace("-", "_"): value for name, value in given.items() if value is not None}
    return {name: db.weights.get(str(value)) if name in trained else value for name, value in values.items()}


def describe_plugins() -> list[dict[str, Any]]:
    """Every installed plugin, with all that a form needs to ask for its parameters."""
    described = []
    for plugin in registry.plugins():
        facts = {name: getattr(plugin, name) for name in ("name", "version", "origin", "summary", "error")}
        described.append(
            {
                "kind": "form" if isinstance(plugin.provides, Form) else plugin.kind,
                **facts,
                "parameters": list(map(_described, plugin.parameters)),
                "training": list(map(_described, plugin.training_parameters)) or None,
            }
        )
    return described


def method_choices(db: Database) -> dict[str, Any]:
    """What the fields for choosing a method offer."""
    usable = [plugin for plugin in describe_plugins() if not plugin["error"]]
    return {
        "algorithms": [plugin for plugin in usable if plugin["kind"] == "algorithm"],
        "default": registry.DEFAULT_ALGORITHM,
        "forms": [*(plugin["name"] for plugin in usable if plugin["kind"] == "form"), registry.AS_WRITTEN.name],
        "weights": db.weights.names(),
        "networks": db.networks.names(),
    }


def _described(parameter: Parameter) -> dict[str, Any]:
    choices = parameter.choices or ((True, False) if parameter.type is bool else ())
    return {
        "name": parameter.name,
        "type": parameter.type.__name__.lower(),
        "default": as_text(parameter.default),
        "choices": list(map(as_text, choices)),
        "allowed": parameter.allowed,
        "help": "The name of stored weights." if parameter.type is Weights else parameter.help,
    }
