"""Loading the structures that a command was given."""

import click

import ienet
from ienet.cli.output import progress_bar
from ienet.cli.report import print_findings


def load_structures(paths: tuple[str, ...]) -> tuple[list["ienet.Structure"], bool]:
    """The structures that pass their checks, and whether all did. The others are named on standard error."""
    from ienet.files import load_with_report

    with progress_bar() as progress:
        structures, report = load_with_report(*paths, progress=progress)
    print_findings(report)
    if not structures:
        raise click.ClickException("no IE model passed its checks")
    return structures, not report.refused
