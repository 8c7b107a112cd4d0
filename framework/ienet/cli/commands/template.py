"""``ienet template``."""

import click

from ienet.cli.output import note, printable


@click.command("template")
@click.argument("file", type=click.Path(dir_okay=False))
def command(file: str) -> None:
    """Write an empty workbook to fill in.

    FILE ends in .xlsx, and its name becomes the structure's. The workbook has drop-down lists and a guide.
    """
    from ienet.files import write_template

    write_template(file)
    note(printable(f"Wrote {file}. Fill it in, then check it with `ienet validate`."))
