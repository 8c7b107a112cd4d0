"""``ienet remove``."""

import click

import ienet
from ienet.cli.commands.network import note_stale_networks
from ienet.cli.output import note, progress_bar
from ienet.cli.report import counted


@click.command("remove")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--with-data", is_flag=True, help="Remove their channel and feature documents too.")
def command(ids: tuple[str, ...], with_data: bool) -> None:
    """Remove structures, with their history and Reality Models.

    An ID is population/name. If any is unknown, nothing is removed. Networks are brought up to date.
    """
    with ienet.connect() as db, progress_bar() as progress:
        removal = db.remove(*ids, with_data=with_data, progress=progress)
        note_stale_networks(db)
    parts = [counted(len(removal.ids), "structure"), counted(removal.models, "model")]
    if with_data:
        parts.append(counted(removal.data_removed, "channel or feature document"))
    click.echo(f"Removed {', '.join(parts)}.")
    if removal.data_kept:
        note(f"Kept {counted(removal.data_kept, 'channel or feature document')}; --with-data removes those too.")
