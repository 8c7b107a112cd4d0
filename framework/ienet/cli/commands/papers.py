"""``ienet papers``."""

import click

from ienet.cli.options import existing_path, json_option
from ienet.cli.output import note, print_json, print_table, printable, progress_bar


@click.command()
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, writable=True),
    metavar="FILE.html",
    help="Write the report to this file.",
)
@click.option("--data", type=existing_path, metavar="FOLDER", help="The authors' data, packed or unpacked.")
@click.option("--seed", default=0, type=click.IntRange(0), metavar="S", help="Fixes the structures and the training.")
@click.option("--quick", is_flag=True, help="Use few bridges and barely train, to try the report out.")
@json_option
def command(output: str, data: str | None, seed: int, quick: bool, as_json: bool) -> None:
    """Run both papers' experiments again, and write a report with plots.

    The report is one HTML file that works offline. It sets what each paper reports beside what this run finds, and
    says where generated structures stand in for the authors'.
    """
    from ienet.atomic import replacing
    from ienet.papers import Basis, reproduce

    if not output.lower().endswith((".html", ".htm")):
        raise click.UsageError(f"cannot write {output!r}: the name must end in .html")
    # The file is opened first, so that no experiment is run in vain.
    with replacing(output) as file, progress_bar() as progress:
        result = reproduce(data, seed=seed, quick=quick, progress=progress)
        file.write(result.html().encode())
    if as_json:
        print_json(result.to_json())
    else:
        print_table(*result.summary())
    for reason in dict.fromkeys(section.setup for section in result.sections if section.basis is Basis.NOT_RUN):
        note(printable(reason))
    note(f"Wrote {printable(output)}.")
