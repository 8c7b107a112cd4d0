"""The three kernels through `ienet.compare`, beside GraKeL. Graphs are unreduced, and preparation counts."""

import json
import multiprocessing
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import ienet
from tests.benchmarks.harness import Measurement, best_time, duration, peer_python, slab_bridges, speedup

COMPARE_IN_A_FRESH_PROCESS = """
import pickle, sys, ienet
ienet.compare(pickle.load(open(sys.argv[1], "rb")), algorithm=sys.argv[2], form="none")
"""


def run():
    bridges = slab_bridges()
    towers = generated("lattice-tower", 24, levels=(160, 170))
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        yield from wl_beside_grakel(bridges, folder)
        yield from attributed_kernels_beside_grakel(bridges, folder)
        yield from large_runs(bridges, towers, folder)
        yield second_command(folder)


def generated(kind, count, **options):
    return [ienet.Structure.from_checked(document) for document in ienet.generate(kind, count=count, **options)]


def our_time(structures, algorithm, repeats=3):
    ienet.compare(structures[:1], algorithm=algorithm, form="none")
    return best_time(partial(ienet.compare, structures, algorithm=algorithm, form="none", threads=1), repeats)


def wl_beside_grakel(bridges, folder):
    name = f"wl, {len(bridges):,} bridges"
    runs = [grakel("wl", bridges, folder) for _ in range(3)]
    yield speedup(name, our_time(bridges, "wl"), min(sum(times.values()) for times, _ in runs), "GraKeL", at_least=4)
    ours, theirs = our_peak(bridges, "wl", folder), min(peak for _, peak in runs)
    detail = f"ienet {ours:,.0f} MB with its structures, GraKeL {theirs:,.0f} MB; whole processes"
    yield Measurement(f"{name}: peak memory over GraKeL's", ours / theirs, "x", detail, at_most=0.5)


def attributed_kernels_beside_grakel(bridges, folder):
    populations = [
        # What is compared, how many of them GraKeL is timed on, and the targets for random-walk and graphhopper.
        ("bridges", bridges[:: len(bridges) // 450], 90, (50, 100)),
        ("bridges", bridges, 90, (50, 40)),
        ("trusses", generated("truss-bridge", 50), 8, (50, 200)),
        ("suspension bridges", generated("suspension-bridge", 20), 2, (100, 1000)),
        ("lattice towers", generated("lattice-tower", 50), 4, (None, None)),
        ("building frames", generated("building-frame", 50), 4, (None, None)),
    ]
    for kind, structures, sample_size, targets in populations:
        by_size = sorted(structures, key=lambda structure: len(structure.model.elements))
        count = len(structures)
        sample = [by_size[(2 * place + 1) * count // (2 * sample_size)] for place in range(sample_size)]
        elements = np.mean([len(structure.model.elements) for structure in structures])
        for algorithm, target in zip(("random-walk", "graphhopper"), targets, strict=True):
            times, _ = grakel(algorithm, sample, folder)
            pair_ratio = count * (count + 1) / (sample_size * (sample_size + 1))
            theirs = times["preparing"] * count / sample_size + times["pairs"] * pair_ratio
            ours = our_time(structures, algorithm, repeats=1 if count > 1000 and algorithm == "random-walk" else 3)
            name = f"{algorithm}, {count:,} {kind} of about {elements:.0f} elements"
            yield speedup(name, ours, theirs, "GraKeL", target, f"estimated from {sample_size} of them")


def large_runs(bridges, towers, folder):
    # Short runs get more turns: on a shared machine, both cores are seldom free at once.
    for algorithm, structures, kind, repeats in [
        ("random-walk", bridges[::2], "bridges", 8),
        ("graphhopper", bridges, "bridges", 20),
        ("graphhopper", generated("slab-bridge", 13_500), "generated bridges", 8),
        ("random-walk", towers, "towers of 2,000 elements", 20),
        ("graphhopper", towers, "towers of 2,000 elements", 8),
    ]:
        name = f"{algorithm}, {len(structures):,} {kind}"
        one, two, two_processes = thread_times(structures, algorithm, repeats)
        detail = f"{duration(one)} and {duration(two)}; two separate processes reach {2 * one / two_processes:.2f}x"
        yield Measurement(f"{name}: two threads over one", one / two, "x", detail, at_least=1.7)
        beyond = our_peak(structures, algorithm, folder) - 8e-6 * len(structures) ** 2
        detail = "the whole process, with its structures"
        yield Measurement(f"{name}: peak memory beyond the result", beyond, "MB", detail, at_most=1000)


def thread_times(structures, algorithm, repeats):
    """On one thread, on two, and for two processes that each do the whole job: the most that the machine can give."""
    job = partial(ienet.compare, structures, algorithm=algorithm, form="none")
    job(threads=1)
    here, there = multiprocessing.Pipe()

    def serve():
        while there.recv():
            job(threads=1)
            there.send(True)

    def side_by_side():
        here.send(True)
        job(threads=1)
        here.recv()

    other = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    other.start()
    ways = partial(job, threads=1), partial(job, threads=2), side_by_side
    # Taking turns keeps a drift in the machine's speed from favouring any of them.
    turns = [[best_time(way, repeats=1) for way in ways] for _ in range(repeats)]
    here.send(False)
    other.join()
    return np.min(turns, axis=0)


def second_command(folder):
    files = [folder / f"small-{number}.json" for number in range(2)]
    for file, document in zip(files, ienet.generate("slab-bridge", count=2), strict=True):
        file.write_text(json.dumps(document))
    command = [Path(sys.executable).with_name("ienet"), "compare", *files]
    seconds = best_time(partial(subprocess.run, command, check=True, capture_output=True), repeats=5)
    return Measurement("ienet compare of two small files, once compiled", seconds, "s", at_most=1.5)


def grakel(algorithm, structures, folder):
    """GraKeL's seconds for preparing and for the pairs, and its peak memory."""
    path = folder / "graphs.json"
    path.write_text(json.dumps([for_grakel(structure, algorithm) for structure in structures]))
    script = Path(__file__).with_name("grakel_peer.py")
    output, peak = watched(peer_python("grakel", "grakel==0.1.11"), script, algorithm, path)
    return json.loads(output), peak


def for_grakel(structure, algorithm):
    graph = ienet.reduce(structure, form="none").to_graph(material=True, size=True)
    plain = {"labels": graph.labels, "edges": graph.edges.tolist()}
    if algorithm != "graphhopper":
        return plain
    materials, material_of, sizes = ienet.algorithm(algorithm).node_attributes([graph])
    return plain | {"attributes": np.column_stack([materials[material_of, :4], sizes]).tolist()}


def our_peak(structures, algorithm, folder):
    path = folder / "structures.pickle"
    path.write_bytes(pickle.dumps(structures))
    return watched(sys.executable, "-c", COMPARE_IN_A_FRESH_PROCESS, path, algorithm)[1]


def watched(*command):
    """A command's output, and the most resident memory seen while it ran, in MB."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return process.stdout.read(), peak / 1e6
