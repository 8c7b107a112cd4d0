"""``ienet db``."""

from typing import Any

import click

import ienet
from ienet.cli.options import json_option
from ienet.cli.output import note, print_json, print_table, printable, progress_bar
from ienet.errors import IenetError


@click.group("db")
def command() -> None:
    """Look after the database: status, stop, backup and restore.

    ienet runs a private MongoDB under IENET_HOME, unless IENET_MONGODB_URI names a server or IENET_CONFIG names a
    pbshm-framework config.json.
    """


@command.command()
@json_option
def status(as_json: bool) -> None:
    """Say where the database is and what it holds, without starting it."""
    from ienet.database import private_server

    server = private_server()
    facts: dict[str, Any] = {"private": server is not None, "running": server is None or server.pid is not None}
    if server:
        facts |= {"data": str(server.data), "log": str(server.log), "uri": server.uri}
    if facts["running"]:
        with ienet.connect() as db:
            facts |= db.status() | ({"pid": server.pid} if server else {})
    if as_json:
        print_json(facts)
        return
    state = "running" if facts.pop("running") else "not running; it starts when a command needs it"
    click.echo(f"{'The private MongoDB' if facts.pop('private') else 'MongoDB'} is {state}.")
    for name, value in facts.items():
        shown = (
            ", ".join(value) or "any" if isinstance(value, list) else f"{value:,}" if name == "bytes_on_disk" else value
        )
        click.echo(f"  {name.replace('_', ' '):<17}{printable(shown)}")


@command.command()
def stop() -> None:
    """Stop the private MongoDB. Its data stays."""
    from ienet.database import private_server

    if (server := private_server()) is None:
        raise IenetError("ienet stops only its private MongoDB, and IENET_MONGODB_URI or IENET_CONFIG names another")
    click.echo("The private MongoDB has stopped." if server.stop() else "The private MongoDB is not running.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False))
def backup(file: str) -> None:
    """Save everything to one file that only you can read.

    It holds the structures and their data, reference forms, Reality Models, networks, weights and users.
    """
    with ienet.connect() as db, progress_bar() as progress:
        counts = db.backup(file, progress=progress)
    print_table(("saved", "documents"), list(counts.items()))


@command.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
def restore(file: str) -> None:
    """Load a backup into an empty database."""
    with ienet.connect() as db, progress_bar() as progress:
        counts = db.restore(file, progress=progress)
    print_table(("restored", "documents"), list(counts.items()))


@command.command()
def rescan() -> None:
    """Search every document for models, and list the unusable ones.

    This is needed only after another program has turned a channel or feature document into a model, in place.
    """
    with ienet.connect() as db, progress_bar() as progress:
        changes = db.refresh(thorough=True, progress=progress)
    for id, problems in changes.skipped.items():
        for problem in problems:
            note(printable(f"skipped {id}: {problem}"))
    counts = {
        "added": changes.added,
        "changed": changes.changed,
        "removed": changes.removed,
        "skipped": changes.skipped,
    }
    click.echo(", ".join(f"{len(ids):,} {what}" for what, ids in counts.items()))
