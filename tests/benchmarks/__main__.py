"""Runs the benchmarks and prints one table: python -m tests.benchmarks [AREA]... [--large]"""

import gc
from importlib import import_module
from pathlib import Path

import click

from ienet.cli.output import note, print_table
from tests.support.data import AUTHORS_DATA

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def as_row(measurement):
    def amount(value):
        number = f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
        return f"{number}{'' if measurement.unit in ('x', '%', '') else ' '}{measurement.unit}"

    bounds = [("at least", measurement.at_least), ("at most", measurement.at_most)]
    target = ", ".join(f"{words} {amount(bound)}" for words, bound in bounds if bound is not None)
    verdict = "" if not target else "met" if measurement.met else "MISSED"
    return measurement.name, amount(measurement.value), target, verdict, measurement.detail


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--large", is_flag=True, help="Run the benchmarks of 45,000 to 50,000 structures instead.")
def main(areas, large):
    if not AUTHORS_DATA.is_dir():
        note("The papers' data is absent (see IENET_TEST_DATA), so generated bridges stand in for theirs.")
    measurements = []
    for area in areas or AREAS:
        for measurement in getattr(
            import_module(f"tests.benchmarks.bench_{area}"), "run_large" if large else "run", list
        )():
            note(" | ".join(as_row(measurement)))
            measurements.append(measurement)
        gc.collect()
    print_table(["Benchmark", "Result", "Target", "", "Measured"], map(as_row, measurements))
    raise SystemExit(0 if all(measurement.met for measurement in measurements) else 1)


main()
