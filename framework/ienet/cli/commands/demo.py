"""``ienet demo``."""

import click

import ienet
from ienet.cli.output import note, print_table, progress_bar, score_text

SHOWN_POPULATION = "generated-truss-bridges"


@click.command()
@click.option("--serve/--no-serve", default=True, help="Whether to end by opening the web interface.")
def command(serve: bool) -> None:
    """Try ienet on a generated population.

    It has a database of its own on the private MongoDB, so it never mixes with your structures.
    """
    from ienet.demo import DATABASE, fill_demo, open_demo

    with open_demo() as db:
        note("Importing generated structures and building networks. The first run also compiles the algorithms.")
        with progress_bar() as progress:
            fill_demo(db, progress)
        _print_results(db)
        note(f"\nFor other commands on these structures, set IENET_DATABASE={DATABASE}. `ienet db stop` stops MongoDB.")
        if serve:
            from ienet.web import serve as serve_pages

            serve_pages(db, open_browser=True)


def _print_results(db: "ienet.Database") -> None:
    from ienet.demo import NETWORKS

    lines = []
    for population, count in db.populations().items():
        (first,) = db.list(population=population, limit=1)
        (source,) = db.nearest(first.id, "graphhopper", k=1)
        lines.append([count, first.name, source.id.partition("/")[2], score_text(source.similarity)])
    click.echo(f"\n{db.count()} structures. The first of each population, and its nearest by graphhopper:\n")
    print_table(["population of", "structure", "nearest", "similarity"], lines)

    (subject,) = db.list(population=SHOWN_POPULATION, limit=1)
    networks = [db.networks[name] for name in NETWORKS]
    lines = []
    for source in db.nearest(subject.id, "graphhopper", k=8, threshold=0.5):
        scores = (network.score(subject.id, source.id) for network in networks)
        verdict = "yes" if source.suitable else "no"
        lines.append(
            [source.id.partition("/")[2], verdict, *(score_text(each.similarity, each.upper) for each in scores)]
        )
    click.echo(f"\nWhere could {subject.name} learn from? Suitable means 0.5 or more by graphhopper.\n")
    print_table(["source", "suitable", *NETWORKS], lines)
