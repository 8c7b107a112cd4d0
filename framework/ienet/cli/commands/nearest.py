"""``ienet nearest``."""

import os
from pathlib import Path

import click

import ienet
from ienet.cli.options import json_option
from ienet.cli.output import note, print_json, print_table, printable, progress_bar


@click.command("nearest")
@click.argument("subject", metavar="ID_OR_FILE")
@click.option("--network", required=True, metavar="NAME", help="The network to ask.")
@click.option("-k", default=10, show_default=True, type=click.IntRange(1), metavar="N", help="How many sources.")
@click.option("--threshold", type=float, metavar="T", help="Mark each source as suitable or not, such as at 0.5.")
@click.option("--with-data", is_flag=True, help="Only sources that have channel or feature documents.")
@click.option("--population", multiple=True, metavar="P", help="Only sources in this population; repeatable.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only sources with this tag; repeatable.")
@json_option
def command(
    subject: str,
    network: str,
    k: int,
    threshold: float | None,
    with_data: bool,
    population: tuple[str, ...],
    tags: tuple[str, ...],
    as_json: bool,
) -> None:
    """List the stored structures most like one structure.

    ID_OR_FILE is a stored population/name, or a file with one IE model, which is not stored.
    """
    with ienet.connect() as db, progress_bar() as progress:
        is_file = os.path.exists(subject) and not db.store.catalogue.entries(ids=[subject])
        result = db.networks.get(network).nearest(
            Path(subject) if is_file else subject,
            k,
            threshold=threshold,
            with_data=with_data,
            population=population,
            tags=tags,
            progress=progress,
        )
    if as_json:
        print_json(result.to_json())
    elif result:
        print_table(*result.table())
        if any(source.left_out for source in result):
            note("What two models do not both describe is left out. That can raise a score, so such sources come last.")
    else:
        note("No source matches." if with_data or population or tags else "The network holds no other structure.")
    for caveat in result.caveats:
        note(printable(caveat))
