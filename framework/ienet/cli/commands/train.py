"""``ienet train``."""

from collections.abc import Sequence
from contextlib import ExitStack

import click

import ienet
from ienet.cli.inputs import load_structures
from ienet.cli.options import existing_path, json_option, parameters_option
from ienet.cli.output import note, print_json, print_paragraph, print_table, printable, progress_bar


@click.command()
@click.argument("algorithm")
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=existing_path)
@click.option("--population", "populations", multiple=True, metavar="P", help="Learn from this stored population.")
@click.option(
    "--classes",
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE.csv",
    help="A CSV file with the columns id and class.",
)
@click.option(
    "--against", multiple=True, type=existing_path, metavar="PATH", help="Learn to score against these reference forms."
)
@click.option(
    "--against-population", "against_populations", multiple=True, metavar="P", help="The same, for stored ones."
)
@click.option("--form", default="none", metavar="FORM", help="How models are reduced first. By default they are not.")
@click.option("--seed", default=0, type=click.IntRange(0), metavar="S", help="Fixes the splits and the weights.")
@parameters_option("An option of the training; `ienet plugins list` shows them.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, writable=True), help="Write the weights to this file.")
@click.option("--store", metavar="NAME", help="Keep the weights in the database under this name.")
@click.option("--replace", is_flag=True, help="Let --store replace weights of the same name.")
@json_option
def command(
    algorithm: str,
    paths: tuple[str, ...],
    populations: tuple[str, ...],
    classes: str | None,
    against: tuple[str, ...],
    against_populations: tuple[str, ...],
    form: str,
    seed: int,
    parameters: dict[str, str],
    output: str | None,
    store: str | None,
    replace: bool,
    as_json: bool,
) -> None:
    """Train an algorithm, such as gmn, and test it on structures that it never saw.

    It needs no labels: without --classes, a structure is like itself as other authors might write it, and unlike
    structures with another canonical graph. Score with the weights by adding `-a gmn -p model=FILE` to a command.
    """
    from ienet import registry, training
    from ienet.atomic import replacing

    options = training.trainer(algorithm, **parameters).settings()
    chosen_form = registry.form(form)
    if not (paths or populations):
        raise click.UsageError("give the structures to learn from: a PATH, or --population for stored ones")
    if not output and store is None:
        raise click.UsageError("say where the weights go: -o FILE, or --store NAME to keep them in the database")
    class_of = None if classes is None else training.read_classes(classes)

    # The file and the database are opened first, so that no training is done in vain.
    with ExitStack() as stack:
        db = stack.enter_context(ienet.connect()) if populations or against_populations or store is not None else None
        if db and store is not None:
            db.weights.check_name(store)
            if store in db.weights.names() and not replace:
                raise click.ClickException(f"there are already weights called {store!r}; add --replace to replace them")
        with ExitStack() as writing:
            file = writing.enter_context(replacing(output)) if output else None
            structures, are_whole = _gather(paths, populations, db)
            references, are_references_whole = _gather(against, against_populations, db)
            with progress_bar() as progress:
                result = ienet.train(
                    structures,
                    algorithm,
                    classes=class_of,
                    against=references or None,
                    form=chosen_form,
                    seed=seed,
                    progress=progress,
                    **options,
                )
            if file:
                file.write(result.weights.to_bytes())
        if output:
            note(f"Wrote {printable(output)}.")
        if db and store is not None:
            db.weights.put(store, result.weights)
            note(f"Stored the weights as {store!r}.")

    if as_json:
        print_json(result.report.to_json())
    else:
        print_paragraph(result.report.summary())
        header, *rows = result.report.table()
        print_table(header, rows)
    for caveat in result.report.notes:
        note(printable(caveat))
    if not (are_whole and are_references_whole):
        raise SystemExit(1)


def _gather(
    paths: tuple[str, ...], populations: Sequence[str], db: "ienet.Database | None"
) -> tuple[list["ienet.Structure"], bool]:
    """The structures in the files and stored populations, and whether every file passed its checks."""
    structures, are_whole = load_structures(paths) if paths else ([], True)
    if db and populations:
        with progress_bar() as progress:
            structures += db.structures(populations, progress=progress)
    return structures, are_whole
