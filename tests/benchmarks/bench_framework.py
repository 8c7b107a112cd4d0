"""What ienet adds around a plugin, and how soon the command line answers."""

import subprocess
import sys
from pathlib import Path

import ienet
from ienet.plugin import Algorithm
from tests.benchmarks.harness import Measurement, best_time, duration, slab_bridges


class Trivial(Algorithm):
    def compare(self, a, b):
        return 1.0


def run():
    def launch(*command):
        return best_time(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), repeats=15)

    ours, click = (
        launch(Path(sys.executable).with_name("ienet"), "--help"),
        launch(sys.executable, "-c", "import click"),
    )
    yield Measurement(
        "ienet --help, over importing click", ours / click, "x", f"{duration(ours)} and {duration(click)}", at_most=5
    )

    # Every one of these bridges has its own dimensions, so none is spared as identical to another.
    bridges = slab_bridges()
    pairs = len(bridges) * (len(bridges) + 1) // 2
    a_pair = best_time(lambda: ienet.compare(bridges, algorithm=Trivial, form="none", threads=1), repeats=2) / pairs

    def calls(count=5_000_000, compare=Trivial().compare):  # noqa: B008
        for _ in range(count):
            compare(None, None)

    a_call = best_time(calls) / 5_000_000
    detail = f"{a_pair * 1e9:.0f} ns a pair in all, {a_call * 1e9:.0f} ns a call; {len(bridges):,} bridges"
    yield Measurement(
        "Framework's cost for each pair of a plain plugin", a_pair / a_call - 1, "calls", detail, at_most=10
    )
