"""``ienet plugins``."""

from typing import TYPE_CHECKING, Any

import click

import ienet
from ienet.cli.options import json_option, parameters_option
from ienet.cli.output import note, print_json, print_paragraph, printable

if TYPE_CHECKING:
    from ienet.plugin import Parameter
    from ienet.registry import Plugin

HEADINGS = {"algorithm": "Algorithms", "rule": "Forms and rules", "reader": "Readers"}


@click.group()
def command() -> None:
    """List, write and check plugins."""


@command.command("list")
@json_option
def list_plugins(as_json: bool) -> None:
    """Show each plugin's version, origin and parameters, or why it cannot load."""
    found = ienet.plugins()
    if as_json:
        print_json([_as_json(plugin) for plugin in found])
        return
    for kind, heading in HEADINGS.items():
        click.secho(heading, bold=True, underline=True)
        for plugin in found:
            if plugin.kind == kind:
                _print_plugin(plugin)
        click.echo()


@command.command()
@click.argument("name")
def new(name: str) -> None:
    """Write an installable package, in the folder NAME, with a working algorithm of that name."""
    from ienet.authoring import scaffold

    source = scaffold(name)
    click.echo(f"Wrote the package {name}/. The algorithm is in {source}.")
    note(f"Next:\n  pip install -e ./{name}\n  ienet plugins check {name}\n  ienet compare PATH... -a {name}")


@command.command()
@click.argument("name")
@parameters_option("A parameter of the algorithm.")
def check(name: str, parameters: dict[str, str]) -> None:
    """Test an algorithm, a rule or a form against the plugin contract."""
    from ienet.authoring import check

    verdicts = check(name, **parameters)
    for verdict in verdicts:
        mark = click.style("FAIL", fg="red", bold=True) if verdict.failure else click.style("ok  ", fg="green")
        click.echo(f"{mark} {verdict.rule}")
        for line in (verdict.failure or "").splitlines():
            click.echo(f"       {line}")
    if any(verdict.failure for verdict in verdicts):
        raise SystemExit(1)


def _print_plugin(plugin: "Plugin") -> None:
    version = f" version {plugin.version}," if plugin.version else ""
    click.echo(
        f"\n{click.style(printable(plugin.name), bold=True)} {printable(version)} from {printable(plugin.origin)}"
    )
    print_paragraph(f"CANNOT LOAD: {plugin.error}" if plugin.error else plugin.summary, indent=2)
    _print_parameters(plugin.parameters)
    if plugin.training_parameters:
        click.echo(f"  For `ienet train {printable(plugin.name)}`:")
        _print_parameters(plugin.training_parameters)


def _print_parameters(parameters: "tuple[Parameter, ...]") -> None:
    from ienet.plugin.parameters import as_text

    for parameter in parameters:
        click.echo(f"    -p {parameter.name}={as_text(parameter.default)}  ({parameter.allowed})")
        if parameter.help:
            print_paragraph(parameter.help, indent=8)


def _as_json(plugin: "Plugin") -> dict[str, Any]:
    parameters = [
        {"name": parameter.name, "default": parameter.default, "allowed": parameter.allowed, "help": parameter.help}
        for parameter in plugin.parameters
    ]
    details = {name: getattr(plugin, name) for name in ("kind", "name", "version", "origin", "summary", "error")}
    return details | {"parameters": parameters}
