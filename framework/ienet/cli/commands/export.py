"""``ienet export``."""

import sys

import click

import ienet
from ienet.cli.output import note, progress_bar
from ienet.cli.report import counted


@click.command("export")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE.jsonl",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="The file to write, or - for standard output.",
)
@click.option("--population", metavar="P", help="Only this population.")
@click.option("--reference", is_flag=True, help="Export the reference forms instead, for `ienet import --reference`.")
def command(output: str, population: str | None, reference: bool) -> None:
    """Write the stored documents as Extended JSON Lines.

    Models, their history, and channel and feature documents are all included. `ienet import` and mongoimport read the
    file. For Reality Models, networks, weights and users too, use `ienet db backup`.
    """
    with ienet.connect() as db, progress_bar() as progress:
        if output == "-":
            sys.stdout.buffer.writelines(db.export_lines(population=population, reference=reference))
        else:
            count = db.export(output, population=population, reference=reference, progress=progress)
            note(f"{counted(count, 'document')} written to {output}")
        if not reference and next(db.export_lines(reference=True), None):
            note("Reference forms are not included; `ienet export --reference` writes them.")
