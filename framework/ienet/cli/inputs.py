"""Loading the structures and the algorithm that a command was given."""

import os
from typing import TYPE_CHECKING

import click

import ienet
from ienet.cli.output import progress_bar
from ienet.cli.report import print_findings

if TYPE_CHECKING:
    from ienet.plugin import Algorithm


def load_structures(paths: tuple[str, ...]) -> tuple[list["ienet.Structure"], bool]:
    """The structures that pass their checks, and whether all did. The others are named on standard error."""
    from ienet.files import load_with_report

    with progress_bar() as progress:
        structures, report = load_with_report(*paths, progress=progress)
    print_findings(report)
    if not structures:
        raise click.ClickException("no IE model passed its checks")
    return structures, not report.refused


def load_algorithm(name: str, parameters: dict[str, str]) -> "Algorithm":
    """The algorithm with its parameters. The database is opened only for weights that are not a file."""
    from ienet.plugin import Weights
    from ienet.registry import plugin

    weights = [parameters.get(each.name) for each in plugin("algorithm", name).parameters if each.type is Weights]
    if not any(given and not os.path.exists(given) for given in weights):
        return ienet.algorithm(name, **parameters)
    with ienet.connect() as db:
        return db.networks.algorithm(name, parameters)
