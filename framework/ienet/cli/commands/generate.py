"""``ienet generate``."""

from pathlib import Path

import click

from ienet.cli.options import parameters_option
from ienet.cli.output import note, printable, progress_bar


class _CommandListingKinds(click.Command):
    """Loads the kinds only when its own help is asked for."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from ienet.generators import KINDS

        rows = []
        for name, kind in KINDS.items():
            rows.append((name, kind.summary))
            rows += [(f"  -p {key}={option.default_text}", option.meaning) for key, option in kind.options.items()]
        with formatter.section("Kinds, with the defaults of their options"):
            formatter.write_dl(rows)


@click.command(cls=_CommandListingKinds)
@click.argument("kind")
@click.option("--count", type=click.IntRange(min=1), default=1, show_default=True, help="How many structures.")
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed gives other structures and ids.")
@parameters_option("An option of the kind: a number, or a span such as 2-5 whose values are taken in turn.")
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write one JSON file for each structure.",
)
def command(kind: str, count: int, seed: int, parameters: dict[str, str], folder: Path) -> None:
    """Make up structures to try things on.

    They are valid IE models with dimensions, positions and materials. No file is overwritten.
    """
    from ienet.generators import generate, write

    if strays := parameters.keys() & {"kind", "count", "seed"}:
        raise click.BadParameter(f"{min(strays)} is not an option of a kind; see --help", param_hint="-p")
    with progress_bar() as progress:
        write(generate(kind, count, seed, **parameters), folder, count, progress)
    note(f"{count:,} generated {'structure is' if count == 1 else 'structures are'} in {printable(folder)}")
