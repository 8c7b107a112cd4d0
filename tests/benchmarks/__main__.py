"""Runs the benchmarks and prints one table: python -m tests.benchmarks [AREA]... [--large]"""

import click

from ienet.cli.output import note, print_table
from tests.benchmarks.areas import AREAS, measured_apart
from tests.support.data import AUTHORS_DATA


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--large", is_flag=True, help="Run the benchmarks of 45,000 to 50,000 structures instead.")
def main(areas, large):
    if not AUTHORS_DATA.is_dir():
        note("The papers' data is absent (see IENET_TEST_DATA), so generated bridges stand in for theirs.")
    measurements = [measurement for area in areas or AREAS for measurement in measured_apart(area, large)]
    print_table(["Benchmark", "Result", "Target", "", "Measured"], (each.as_row() for each in measurements))
    raise SystemExit(0 if all(measurement.met for measurement in measurements) else 1)


if __name__ == "__main__":
    main()
