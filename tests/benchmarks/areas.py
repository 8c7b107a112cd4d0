"""Runs the benchmarks of one area, a bench_*.py, in a process of its own."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from ienet.cli.output import note

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def measured_apart(area, large):
    # No area inherits another's heap or threads: forking once JAX has started its own can deadlock.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measured, area, large).result()


def measured(area, large):
    run = getattr(import_module(f"tests.benchmarks.bench_{area}"), "run_large" if large else "run", list)
    measurements = []
    for measurement in run():
        note(" | ".join(measurement.as_row()))
        measurements.append(measurement)
    return measurements
