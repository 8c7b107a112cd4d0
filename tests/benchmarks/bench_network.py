"""Stored networks of generated slab bridges: building, adding one structure, and asking for the nearest."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from statistics import median

import ienet
from ienet.database import private_server
from ienet.workers import thread_count, worker_count
from tests.benchmarks.harness import Measurement, best_time, duration
from tests.support.data import REPOSITORY

USUAL = 4500
TURNS = 7
METHODS = {"wl, unreduced": ("wl", "none"), "graphhopper": ("graphhopper", "canonical")}


def run():
    with tempfile.TemporaryDirectory() as home:
        try:
            fill(home, USUAL)
            for label, method in METHODS.items():
                yield from describe(f"{label}, {USUAL:,} bridges", in_child(home, USUAL, *method))
            yield costly_pairs(home)
            yield from against_compare(home)
        finally:
            private_server(home).stop()


def run_large(count=50_000):
    with tempfile.TemporaryDirectory() as home:
        try:
            fill(home, USUAL)
            fill(home, count)
            for label, method in METHODS.items():
                usual, large = (in_child(home, size, *method) for size in (USUAL, count))
                name = f"{label}, {count:,} bridges"
                yield from describe(name, large, most_memory=4000, most_for_adding=5)
                detail = f"{duration(large['nearest'])} and {duration(usual['nearest'])}"
                ratio = large["nearest"] / usual["nearest"]
                yield Measurement(f"nearest: {name}, over {USUAL:,}", ratio, "x", detail, at_most=2)
        finally:
            private_server(home).stop()


def connect(home, count):
    return ienet.connect(home=home, database=f"bridges_{count}")


def fill(home, count):
    with connect(home, count) as db:
        assert db.import_documents(ienet.generate("slab-bridge", count)).added == count


def describe(name, measured, most_memory=None, most_for_adding=None):
    build, adding = measured["build"], measured["adding"]
    yield Measurement(f"Network build: {name}", build, "s", f"{measured['graphs']:,} distinct graphs")
    detail = "at most: each reducing worker counts as large as the builder that forked it; without mongod"
    yield Measurement(f"Peak memory: {name}", measured["memory"] / 1e6, "MB", detail, at_most=most_memory)
    detail = f"on disk, with indexes; {measured['bson'] / 1e6:,.0f} MB as BSON"
    yield Measurement(f"Network size: {name}", measured["disk"] / 1e6, "MB", detail)
    detail = f"of a build; import and update take {duration(adding)}"
    yield Measurement(f"Adding one: {name}", 100 * adding / build, "%", detail, at_most=most_for_adding)
    yield Measurement(f"nearest: {name}", measured["nearest"] * 1e3, "ms", "10 sources; the median of 200 stored ids")
    detail = "10 sources; the median of 5 bridges"
    yield Measurement(f"nearest of a structure that is not stored: {name}", measured["stranger"] * 1e3, "ms", detail)


def costly_pairs(home):
    """Where scoring is nearly all of a build, what it gains by passing over pairs."""
    with connect(home, USUAL) as db:
        structures = db.structures()
        ienet.compare(structures[:9], algorithm="random-walk")
        alone = best_time(lambda: ienet.compare(structures, algorithm="random-walk"), repeats=1)
        build = best_time(lambda: db.networks.build("walks", "random-walk"), repeats=1)
        drop_every_network(db)
    detail = f"{duration(build)}, and {duration(alone)} for every pair"
    return Measurement(f"Stored random-walk build, {USUAL:,} bridges, over ienet.compare", build / alone, "x", detail)


def drop_every_network(db):
    for part in ("networks", "members", "graphs", "edges"):
        db.store.own(part).drop()


def against_compare(home):
    """Both sides run in this process, warm, on the same number of cores. They take turns, as the machine drifts."""
    method, turns = {"algorithm": "graphhopper", "form": "none"}, []
    with connect(home, USUAL) as db:
        structures = db.structures()
        for turn in range(TURNS):
            alone = best_time(lambda: ienet.compare(structures, **method), repeats=1)
            turns.append((best_time(partial(db.networks.build, f"n{turn}", **method), repeats=1), alone))
        db.store.own("ready").drop()
        from_documents = best_time(lambda: db.networks.build("other", **method), repeats=1)
    build, alone = map(min, zip(*turns, strict=True))
    name = f"Stored graphhopper build, {USUAL:,} unreduced, over ienet.compare"
    detail = f"{thread_count()} cores; {duration(build)}, and {duration(alone)} for structures already in memory"
    yield Measurement(name, build / alone, "x", detail, at_most=1.3)
    detail = f"{duration(from_documents)}; no import has left ready graphs, so every document is read and reduced"
    yield Measurement(f"{name}, where another program stored them", from_documents / alone, "x", detail)


def in_child(*arguments):
    command = [sys.executable, "-m", "tests.benchmarks.bench_network", *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout)


def measure(home, count, algorithm, form):
    with connect(home, "warming_up") as db:
        db.import_documents(ienet.generate("slab-bridge", 9))
        db.networks.build("n", algorithm, form=form, replace=True)
    with connect(home, count) as db:
        build = best_time(lambda: db.networks.build("n", algorithm, form=form), repeats=1)
        network = db.networks["n"]
        measured = {"build": build, "memory": peak_memory(), "graphs": network.status().graphs, **size_of_network(db)}
        ids = db.store.catalogue.select()
        measured["nearest"] = median(best_time(lambda id=id: network.nearest(id), 1) for id in ids[:: len(ids) // 200])
        strangers = map(ienet.Structure.from_checked, ienet.generate("slab-bridge", 5, seed=1, piers="4-6", columns=2))
        measured["stranger"] = median(best_time(partial(network.nearest, one), 1) for one in strangers)
        measured["adding"] = time_to_add_a_new_graph(db, network)
        drop_every_network(db)
        db.remove(*set(db.store.catalogue.select()) - set(ids))
    return measured


def time_to_add_a_new_graph(db, network):
    # No stored bridge has two columns in a pier, so each of these is a new graph. A twin would need no scoring.
    times = []
    for document in ienet.generate("slab-bridge", 3, piers="4-6", columns=2):
        graphs, start = network.status().graphs, time.perf_counter()
        db.import_documents(document)
        times.append(time.perf_counter() - start)
        assert network.status().current and network.status().graphs == graphs + 1
    return median(times)


def peak_memory():
    # Linux counts the parent's memory at the fork into ru_maxrss, but not into VmHWM.
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            own = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024
        return own + worker_count() * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    own, worker = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return own + worker_count() * worker


def size_of_network(db):
    collections = [db.store.own(part) for part in ("members", "graphs", "edges")]
    collections[0].database.client.admin.command("fsync")
    stats = [next(one.aggregate([{"$collStats": {"storageStats": {}}}]))["storageStats"] for one in collections]
    return {"disk": sum(one["totalSize"] for one in stats), "bson": sum(one["size"] for one in stats)}


if __name__ == "__main__":
    print(json.dumps(measure(*sys.argv[1:])))
