"""``ienet reality``."""

from typing import TYPE_CHECKING

import click

import ienet
from ienet.cli.commands.network import note_stale_networks
from ienet.cli.options import json_option
from ienet.cli.output import print_json, printable, progress_bar

if TYPE_CHECKING:
    from ienet.database import Listing

elements_argument = click.argument("elements", metavar="ELEMENT...", nargs=-1, required=True)
tags_argument = click.argument("tags", metavar="TAG...", nargs=-1, required=True)


@click.group("reality")
def command() -> None:
    """Edit a structure's Reality Model: protected elements and tags.

    Reduction never merges or removes a protected element, such as one that carries a sensor. Tags, such as
    climate=coastal, filter `list` and `nearest`. An ID is population/name.
    """


@command.command()
@click.argument("id")
@json_option
def show(id: str, as_json: bool) -> None:
    """Show the protected elements and tags."""
    with ienet.connect() as db:
        listing = db.entry(id)
    if as_json:
        print_json({"id": listing.id, "protected": listing.protected, "tags": listing.tags})
    else:
        _print(listing)


@command.command()
@click.argument("id")
@elements_argument
def protect(id: str, elements: tuple[str, ...]) -> None:
    """Protect elements, and bring the networks up to date."""
    with ienet.connect() as db, progress_bar() as progress:
        listing = db.protect(id, *elements, progress=progress)
        note_stale_networks(db)
    _print(listing)


@command.command()
@click.argument("id")
@elements_argument
def unprotect(id: str, elements: tuple[str, ...]) -> None:
    """Stop protecting elements, and bring the networks up to date."""
    with ienet.connect() as db, progress_bar() as progress:
        listing = db.unprotect(id, *elements, progress=progress)
        note_stale_networks(db)
    _print(listing)


@command.command()
@click.argument("id")
@tags_argument
def tag(id: str, tags: tuple[str, ...]) -> None:
    """Add tags."""
    with ienet.connect() as db:
        _print(db.tag(id, *tags))


@command.command()
@click.argument("id")
@tags_argument
def untag(id: str, tags: tuple[str, ...]) -> None:
    """Remove tags."""
    with ienet.connect() as db:
        _print(db.untag(id, *tags))


def _print(listing: "Listing") -> None:
    click.echo(printable(listing.id))
    for label, names in (("protected", listing.protected), ("tags", listing.tags)):
        click.echo(f"  {label:<11}{printable(', '.join(names)) or '(none)'}")
