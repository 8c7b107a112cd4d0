"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

existing_path = click.Path(exists=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _named_values(context: click.Context, option: click.Parameter, assignments: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise click.BadParameter(f"expected NAME=VALUE, not {assignment!r}")
        if name.strip() in values:
            raise click.BadParameter(f"{name.strip()!r} is given twice")
        values[name.strip()] = value
    return values


def parameters_option(help: str) -> Callable[[Command], Command]:
    """``-p NAME=VALUE``, repeatable, passed as the dictionary `parameters`."""
    return click.option(
        "-p", "--parameter", "parameters", multiple=True, metavar="NAME=VALUE", callback=_named_values, help=help
    )


def method_options(command: Command) -> Command:
    """``-a``, ``--form`` and ``-p``, passed as `algorithm`, `form` (None by default) and `parameters`."""
    command = parameters_option("A parameter of the algorithm; `ienet plugins list` shows them.")(command)
    form_help = "How models are reduced first: canonical (the default), paper, none, or a plugin's."
    command = click.option("--form", metavar="FORM", help=form_help)(command)
    algorithm_help = "graphhopper (the default), wl, random-walk, mcs, gmn, or a plugin's."
    return click.option("-a", "--algorithm", default="graphhopper", metavar="ALGORITHM", help=algorithm_help)(command)
