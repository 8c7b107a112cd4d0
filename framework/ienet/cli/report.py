"""Printing what was accepted and refused."""

from typing import TYPE_CHECKING

import click

from ienet.cli.output import note, print_json, printable

if TYPE_CHECKING:
    from ienet.files import Report

MOST_WARNINGS_SHOWN = 50


def counted(number: int, noun: str) -> str:
    """Such as "1 file" or "4,500 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_findings(report: "Report") -> None:
    """Write the warnings and every refusal to standard error, one line each."""
    warnings = [f"{finding.source}: warning: {text}" for finding in report.warnings for text in finding.problems]
    lines = warnings[:MOST_WARNINGS_SHOWN]
    if len(warnings) > MOST_WARNINGS_SHOWN:
        lines.append(
            f"... and {counted(len(warnings) - len(lines), 'more warning')}; `ienet validate --json` has them all"
        )
    lines += [line for finding in report.refused for line in finding.lines()]
    if lines:
        note("\n".join(map(printable, lines)))


def print_report(report: "Report", *, as_json: bool, accepted: str | None = None) -> None:
    """Print the report, then exit with status 1 if anything was refused. `accepted` words the summary's first part."""
    if as_json:
        print_json(report.to_json())
    else:
        print_findings(report)
        parts = [accepted or f"{counted(report.accepted, 'document')} accepted", f"{len(report.refused):,} refused"]
        if report.passed_over:
            parts.append(f"{counted(report.passed_over, 'other file')} passed over")
        click.echo(", ".join(parts) + ".")
    if report.refused:
        raise click.exceptions.Exit(1)
