"""What the benchmarks share. Each bench_*.py has `run()`, and may have `run_large()`; both yield Measurements."""

import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache

import ienet
from tests.support.data import AUTHORS_DATA, REPOSITORY


@dataclass(frozen=True)
class Measurement:
    """One row of the table: `value` is held against `at_least` or `at_most`, where there is a target."""

    name: str
    value: float
    unit: str = "x"
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self):
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )

    def as_row(self):
        bounds = [("at least", self.at_least), ("at most", self.at_most)]
        target = ", ".join(f"{words} {self._amount(bound)}" for words, bound in bounds if bound is not None)
        verdict = "" if not target else "met" if self.met else "MISSED"
        return self.name, self._amount(self.value), target, verdict, self.detail

    def _amount(self, value):
        number = f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
        return f"{number}{'' if self.unit in ('x', '%', '') else ' '}{self.unit}"


def speedup(name, ours, peer, peer_name, at_least=None, note=""):
    """How many times as fast as the peer, from both times in seconds."""
    detail = f"ienet {duration(ours)}, {peer_name} {duration(peer)}" + (f" ({note})" if note else "")
    return Measurement(name, peer / ours, "x", detail, at_least)


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:,.0f} {unit}" if seconds * scale >= 100 else f"{seconds * scale:.3g} {unit}"


def best_time(job, repeats=3):
    """The shortest wall time of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def peer_python(name, *requirements):
    """The interpreter of a peer's own environment, made on first use, since peers pin old libraries."""
    folder = REPOSITORY / ".peers" / name
    python = folder / "bin" / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        (folder / "ready").touch()
    return python


def slab_bridges():
    """The paper's 4,500 matching bridges, or generated ones where its data is absent."""
    if AUTHORS_DATA.is_dir():
        return ienet.load(AUTHORS_DATA / "matching-bridges.tar.xz")
    return [ienet.Structure.from_checked(document) for document in ienet.generate("slab-bridge", count=4500)]
