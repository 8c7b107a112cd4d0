"""``ienet validate``."""

import click

import ienet
from ienet.cli.options import existing_path, json_option
from ienet.cli.output import progress_bar
from ienet.cli.report import print_report


@click.command("validate")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=existing_path)
@click.option("--population", metavar="P", help="Check the documents as members of this population.")
@click.option("--outline", is_flag=True, help="Allow elements with no geometry or material, as in reference forms.")
@json_option
def command(paths: tuple[str, ...], population: str | None, outline: bool, as_json: bool) -> None:
    """Check documents against the PBSHM Schema, and for sense.

    A PATH is JSON, JSON Lines, a workbook, or a folder, zip or tar archive of them. No database is needed.
    """
    with progress_bar() as progress:
        report = ienet.validate(*paths, population=population, outline=outline, progress=progress)
    print_report(report, as_json=as_json)
