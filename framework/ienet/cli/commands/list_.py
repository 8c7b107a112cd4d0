"""``ienet list``."""

from datetime import UTC, datetime, timedelta

import click

import ienet
from ienet.cli.options import json_option
from ienet.cli.output import note, print_json, print_table, printable
from ienet.errors import unknown

HEADERS = ("id", "elements", "relationships", "timestamp (UTC)", "notes")
MOST_SKIPPED_SHOWN = 20


@click.command("list")
@click.option("--population", "populations", metavar="P", multiple=True, help="Only this population; repeatable.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only structures with this tag; repeatable.")
@click.option("--search", metavar="WORDS", help="Only ids that contain all these words.")
@click.option("--populations", "by_population", is_flag=True, help="Count the structures in each population instead.")
@json_option
def command(
    populations: tuple[str, ...], tags: tuple[str, ...], search: str | None, by_population: bool, as_json: bool
) -> None:
    """List the stored structures, each by its latest model."""
    with ienet.connect() as db:
        known = db.populations()
        for population in populations:
            if population not in known:
                note(printable(unknown("population", population, known)))
        skipped = db.skipped()
        if by_population:
            counts = {name: db.count(search=search, population=name, tags=tags) for name in populations or known}
            values = [{"population": name, "structures": count} for name, count in counts.items()]
            headers, rows = ["population", "structures"], [[name, count] for name, count in counts.items()]
        else:
            listings = db.list(search=search, population=populations, tags=tags)
            values, headers = [listing.to_json() for listing in listings], list(HEADERS)
            rows = [
                [
                    one.id,
                    one.elements,
                    one.relationships,
                    _time(one.timestamp),
                    _notes(one.reference, one.protected, one.tags),
                ]
                for one in listings
            ]
    if as_json:
        print_json(values)
    elif rows:
        print_table(headers, rows)
    else:
        place = f"{db.settings.database}.{db.settings.collection}"
        note("No structure matches." if known else f"{place} holds no structures. Add some with `ienet import PATH`.")
    for id, problems in list(skipped.items())[:MOST_SKIPPED_SHOWN]:
        note(printable(f"skipped {id}: {problems[0]}"))
    if len(skipped) > MOST_SKIPPED_SHOWN:
        note(f"... and {len(skipped) - MOST_SKIPPED_SHOWN:,} more; `ienet db rescan` lists them all")


def _time(nanoseconds: int) -> str:
    return f"{datetime.fromtimestamp(0, UTC) + timedelta(seconds=nanoseconds // 10**9):%Y-%m-%d %H:%M:%S}"


def _notes(reference: bool, protected: tuple[str, ...], tags: tuple[str, ...]) -> str:
    return ", ".join([*["reference form"] * reference, *[f"{len(protected)} protected"] * bool(protected), *tags])
