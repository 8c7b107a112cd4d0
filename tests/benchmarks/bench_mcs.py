"""`mcs` against pbshm-network-mcs, and how much the default budget proves."""

import json
import subprocess
import time
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np

import ienet
from ienet.generators import seven_bridges
from tests.benchmarks.harness import Measurement, best_time, duration, peer_python, slab_bridges, speedup
from tests.support.data import AUTHORS_DATA

PEER = "pbshm-network-mcs"


def generated(kind, count=1, **options):
    return [ienet.Structure.from_checked(document) for document in ienet.generate(kind, count=count, **options)]


def multi_column_bridges():
    if AUTHORS_DATA.is_dir():
        return ienet.load(AUTHORS_DATA / "multi-column-bridges.tar.xz")
    return generated("slab-bridge", 450, piers="1-9", columns="1-5")


def scored(structures, **options):
    """For all pairs: the common sizes found, their upper bounds, and the seconds taken."""
    options = {"form": "none", **options}
    start = time.perf_counter()
    result = ienet.compare(structures, algorithm="mcs", **options)
    seconds = time.perf_counter() - start
    sizes = [len(ienet.reduce(structure, options["form"]).graph) for structure in structures]
    both, pairs = np.add.outer(sizes, sizes), np.triu_indices(len(sizes), k=1)
    found, most = (
        np.rint(both * layer / (1 + layer)).astype(int)[pairs] for layer in (result.similarity, result.upper)
    )
    return found, most, seconds


def distinct_sample(structures, count):
    """Structures with different graphs, since ienet would score equal ones once and the peer every time."""
    shuffled = Random(0).sample(structures, min(len(structures), 3 * count))
    return list({ienet.reduce(structure, "none").graph.key: structure for structure in shuffled}.values())[:count]


def against_the_peer(name, structures):
    python, script = peer_python(PEER, f"{PEER}==0.1.1"), Path(__file__).with_name("pbshm_mcs_peer.py")
    documents = json.dumps([structure.document for structure in structures])
    peer = json.loads(subprocess.check_output([python, script], input=documents, text=True))
    found, _, _ = scored(structures)
    ours = best_time(lambda: ienet.compare(structures, algorithm="mcs", form="none", threads=1))
    note = f"a pair; the peer's subgraph is too small on {np.sum(peer['sizes'] < found)} of {len(found)}"
    return speedup(f"mcs, {name}, one thread", ours / len(found), peer["seconds"] / len(found), PEER, 30, note)


def share_proved(name, structures, at_least):
    found, most, seconds = scored(structures)
    detail = f"{np.sum(found == most):,} of {len(found):,} pairs in {duration(seconds)}, all cores"
    return Measurement(f"mcs, proved: {name}", 100 * np.mean(found == most), "%", detail, at_least)


def seven():
    for form, name in (("canonical", "seven bridges"), ("none", "seven bridges, unreduced")):
        found, most, seconds = scored(seven_bridges(), form=form, threads=1)
        yield Measurement(f"mcs, proved: {name}", np.sum(found == most), "pairs", "of 21", at_least=21)
        yield Measurement(f"mcs, {name}, one thread", seconds, "s", "all 21 pairs", at_most=10)


def fixed_models():
    models = ienet.load(AUTHORS_DATA / "fixed-models.jsonl")
    found, most, seconds = scored(models, threads=1)
    names = combinations([model.id.split("/")[-1] for model in models], 2)
    gaps = [f"{a} and {b} {low}-{high}" for (a, b), low, high in zip(names, found, most, strict=True) if low < high]
    detail = f"of 28; common elements of the rest: {', '.join(gaps)}"
    yield Measurement("mcs, proved: fixed models", np.sum(found == most), "pairs", detail, at_least=20)
    if gaps:
        yield Measurement("mcs, default budget spent, fixed models", seconds / len(gaps), "s", "a pair")


def large_models():
    (found,), (most,), seconds = scored(generated("truss-bridge", panels=600) + generated("lattice-tower", levels=400))
    detail = f"a truss and a tower of over 4,000 elements, {found:,}-{most:,} in common"
    yield Measurement("mcs, default budget spent, large models", seconds, "s", detail)


def run():
    matching, multi_column = slab_bridges(), multi_column_bridges()
    yield against_the_peer("matching bridges", distinct_sample(matching, 60))
    yield against_the_peer("multi-column bridges", distinct_sample(multi_column, 30))
    yield share_proved("300 matching bridges", Random(0).sample(matching, 300), 100)
    yield share_proved(f"{len(multi_column)} multi-column bridges", multi_column, 99.9)
    yield from seven()
    if AUTHORS_DATA.is_dir():
        yield from fixed_models()
    yield from large_models()
