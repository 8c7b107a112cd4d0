"""``ienet compare``."""

from typing import TYPE_CHECKING

import click

import ienet
from ienet.cli.inputs import load_algorithm, load_structures
from ienet.cli.options import existing_path, json_option, method_options
from ienet.cli.output import note, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from ienet.scoring import Comparison

MOST_COLUMNS_SHOWN = 12


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=existing_path)
@click.option(
    "--against", multiple=True, type=existing_path, metavar="PATH", help="Compare with these instead of each other."
)
@method_options
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, writable=True), help="Write a .csv, .npy or .html heatmap."
)
@json_option
def command(
    paths: tuple[str, ...],
    against: tuple[str, ...],
    algorithm: str,
    form: str | None,
    parameters: dict[str, str],
    output: str | None,
    as_json: bool,
) -> None:
    """Score structures in files against each other.

    Prints the matrix if it is small, else each structure's best match. Needs no database.
    """
    from ienet.scoring import Scorer
    from ienet.scoring.comparison import check_destination

    scorer = Scorer(load_algorithm(algorithm, parameters), form)
    if output:
        check_destination(output)
    rows, rows_whole = load_structures(paths)
    columns, columns_whole = load_structures(against) if against else (None, True)
    with progress_bar() as progress:
        result = ienet.compare(rows, columns, algorithm=scorer.algorithm, form=scorer.form, progress=progress)

    if as_json:
        print_json(result.to_json())
    if output:
        note(f"Wrote {' and '.join(map(str, result.save(output)))}.")
    if not (as_json or output):
        _print_matrix(result) if len(result.columns) <= MOST_COLUMNS_SHOWN else _print_best_matches(result)
    for caveat in result.caveats():
        note(caveat)
    if not (rows_whole and columns_whole):
        raise SystemExit(1)


def _print_matrix(result: "Comparison") -> None:
    numbers = range(len(result.columns))
    is_square = result.rows == result.columns
    if not is_square:
        print_table(["", "against"], [[f"[{column + 1}]", result.columns[column]] for column in numbers])
        click.echo()
    names = [f"[{row + 1}] {name}" if is_square else name for row, name in enumerate(result.rows)]
    lines = [[name, *(result.score_text(row, column) for column in numbers)] for row, name in enumerate(names)]
    print_table(["structure", *(f"[{column + 1}]" for column in numbers)], lines)


def _print_best_matches(result: "Comparison") -> None:
    from ienet.scoring.comparison import BEST_MATCH_HEADERS

    print_table(BEST_MATCH_HEADERS, result.best_match_lines())
    note(f"For the whole {len(result.rows):,} x {len(result.columns):,} matrix, add --json or -o FILE.")
