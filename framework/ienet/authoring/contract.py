"""Testing a plugin against the contract."""

from typing import Any

from ienet import registry
from ienet.authoring.algorithm_checks import AlgorithmChecks
from ienet.authoring.rule_checks import RuleChecks
from ienet.authoring.verdict import Verdict
from ienet.errors import UsageError, unknown
from ienet.plugin import Algorithm, Form, Rule

Checkable = str | Algorithm | type[Algorithm] | Form | Rule | type[Rule]


def check(plugin: Checkable, /, **parameters: Any) -> list[Verdict]:
    """The verdict on each rule of the contract, for an algorithm, a rule or a form, by name or as an object."""
    if isinstance(plugin, str):
        plugin = plugin if _is_algorithm(plugin) else registry.form(plugin)
    if isinstance(plugin, type) and issubclass(plugin, Rule):
        plugin = plugin()
    if isinstance(plugin, Rule):
        plugin = Form(plugin.name, plugin.version, (plugin,))
    if not isinstance(plugin, Form):
        return AlgorithmChecks(registry.algorithm(plugin, **parameters)).run(installed=isinstance(plugin, str))
    if parameters:
        raise UsageError("rules and forms take no parameters")
    return RuleChecks(plugin).run()


def assert_contract(plugin: Checkable, /, **parameters: Any) -> None:
    """For pytest: raise AssertionError, with a small example of each breach, unless the plugin keeps the contract."""
    if breaches := [f"{rule}\n{failure}" for rule, failure in check(plugin, **parameters) if failure]:
        raise AssertionError("\n\n".join(breaches))


def _is_algorithm(name: str) -> bool:
    kinds = {found.name: found.kind for found in reversed(registry.plugins()) if found.kind != "reader"}
    if name not in kinds and name != registry.AS_WRITTEN.name and "+" not in name:
        raise unknown("algorithm, rule or form", name, kinds)
    return kinds.get(name) == "algorithm"
