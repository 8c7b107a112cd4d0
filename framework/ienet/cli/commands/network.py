"""``ienet network``."""

from itertools import islice
from typing import TYPE_CHECKING

import click

import ienet
from ienet.cli.options import json_option, method_options
from ienet.cli.output import note, print_json, print_table, printable, progress_bar
from ienet.cli.report import counted

if TYPE_CHECKING:
    from ienet.network import NetworkStatus

MOST_COMMUNITIES_SHOWN = 50

scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Score on the Dask cluster at this address.")


@click.group("network")
def command() -> None:
    """Build and query stored networks of similarity."""


@command.command()
@click.argument("name")
@method_options
@click.option("--population", multiple=True, metavar="P", help="Only this population; repeatable.")
@click.option("--against", metavar="P", help="Score only against this population, such as reference forms.")
@click.option("--keep", default="100", show_default=True, metavar="N", help="Edges that each graph keeps, or all.")
@click.option("--replace", is_flag=True, help="Discard any network that has this name.")
@scheduler_option
@json_option
def build(
    name: str,
    algorithm: str,
    form: str | None,
    parameters: dict[str, str],
    population: tuple[str, ...],
    against: str | None,
    keep: str,
    replace: bool,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Score the stored structures, and keep each one's nearest.

    Run it again to resume a build that was interrupted. Imports and removals then keep the network up to date.
    """
    with ienet.connect() as db, progress_bar() as progress:
        status = db.networks.build(
            name,
            algorithm,
            form=form,
            parameters=parameters,
            population=population,
            against=against,
            keep=keep,
            replace=replace,
            scheduler=scheduler,
            progress=progress,
        ).status()
    print_json(status.to_json()) if as_json else _print_outcome(status)
    _finish([status])


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the networks, and whether each is up to date."""
    with ienet.connect() as db:
        statuses = db.networks.list()
    if as_json:
        print_json(statuses.to_json())
    elif statuses:
        print_table(*statuses.table())
    else:
        note("There are no networks. Make one with `ienet network build NAME`.")
    _note(*statuses.caveats)


@command.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@scheduler_option
@json_option
def update(names: tuple[str, ...], scheduler: str | None, as_json: bool) -> None:
    """Bring networks up to date: those named, or all.

    It finds other programs' changes by content, finishes interrupted builds, and rebuilds a network whose plugin has
    a new version.
    """
    with ienet.connect() as db, progress_bar() as progress:
        statuses = db.networks.update(*names, scheduler=scheduler, progress=progress)
    if as_json:
        print_json(statuses.to_json())
    elif not statuses:
        note("There are no networks.")
    else:
        for status in statuses:
            _print_outcome(status)
    _finish(statuses)


@command.command()
@click.argument("name")
@click.option("--threshold", default=0.5, show_default=True, metavar="T", help="The least similarity that joins two.")
@click.option("--seed", default=0, show_default=True, metavar="S", help="The same seed gives the same communities.")
@json_option
def communities(name: str, threshold: float, seed: int, as_json: bool) -> None:
    """Find the populations in a network, each with its most typical member."""
    with ienet.connect() as db:
        found = db.networks.get(name).communities(threshold, seed=seed)
    if as_json:
        print_json(found.to_json())
    else:
        headers, rows = found.table()
        print_table(headers, islice(rows, MOST_COMMUNITIES_SHOWN))
        if len(found) > MOST_COMMUNITIES_SHOWN:
            note(f"... and {len(found) - MOST_COMMUNITIES_SHOWN:,} more. --json lists them all, with their members.")
    _note(*found.caveats)


@command.command()
@click.argument("name")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False), help="A .csv, .graphml or .npy file.")
@click.option("--matrix", is_flag=True, help="Write every pair's score instead of the kept edges; implied by .npy.")
@click.option("--threshold", default=0.0, metavar="T", help="Only edges at or above this similarity.")
def export(name: str, output: str, matrix: bool, threshold: float) -> None:
    """Write a network's edges between structures, or its full matrix."""
    with ienet.connect() as db, progress_bar() as progress:
        written = db.networks.get(name).export(output, matrix=matrix, threshold=threshold, progress=progress)
    _note(f"Wrote {' and '.join(map(str, written.files))}.", *written.caveats)


@command.command()
@click.argument("name")
def drop(name: str) -> None:
    """Remove a network. The structures stay."""
    with ienet.connect() as db, progress_bar() as progress:
        db.networks.drop(name, progress=progress)
    click.echo(printable(f"Dropped the network {name!r}."))


def note_stale_networks(db: "ienet.Database") -> None:
    """After a change to the structures, name the networks that did not follow it in full."""
    if db.store.has_networks():
        _note(*db.networks.list().caveats)


def _note(*lines: object) -> None:
    for line in lines:
        note(printable(line))


def _print_outcome(status: "NetworkStatus") -> None:
    if status.current:
        contents = f"{counted(status.structures, 'structure')}, {counted(status.graphs, 'distinct graph')}"
        click.echo(printable(f"The network {status.name!r} is up to date: {contents}."))


def _finish(statuses: list["NetworkStatus"]) -> None:
    """Name what is wrong, and if anything is, exit with status 1."""
    for status in statuses:
        _note(*status.caveats, *(f"also {failure}" for failure in status.failures[1:]))
    if any(status.caveats for status in statuses):
        raise click.exceptions.Exit(1)
