"""Import, and what the size of a database does to the catalogue."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import orjson
import psutil

import ienet
import ienet_schema
from ienet.store.private_server import PrivateServer
from tests.benchmarks.harness import Measurement, best_time, duration, speedup
from tests.support.data import AUTHORS_DATA
from tests.support.stored import as_bson, install, reading

BRIDGES = 4500
READINGS = 1_000_000
PEER_BATCH = 100
"""The peer is faster in small batches than with every document in memory."""


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        server = PrivateServer(folder)
        try:
            with server.connect() as client:
                yield Path(folder), server, client
        finally:
            server.stop()


def bridge_files(folder):
    """The paper's bridges and the official validator of their version, or else generated bridges and ours."""
    folder.mkdir()
    if AUTHORS_DATA.is_dir():
        with tarfile.open(AUTHORS_DATA / "matching-bridges.tar.xz") as archive:
            for member in archive:
                if member.isfile():
                    (folder / Path(member.name).name).write_bytes(archive.extractfile(member).read())
        return json.loads((AUTHORS_DATA / "official-validators" / "1.1.0.json").read_text())
    for document in ienet.generate("slab-bridge", BRIDGES):
        (folder / f"{document['name']}.json").write_text(json.dumps(document, indent=4))
    return ienet_schema.mongo_validator()["$jsonSchema"]


def batches(items, size):
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def run():
    with scratch() as (folder, server, client):
        schema = bridge_files(folder / "bridges")
        paths = sorted((folder / "bridges").glob("*.json"))

        def ours():
            client.drop_database("ours")
            with ienet.connect(server.uri, database="ours", collection="structures") as db:
                assert db.import_files(folder / "bridges").added == len(paths)

        def peer():
            client.drop_database("peer")
            collection = install(client.peer, schema)
            for batch in batches(paths, PEER_BATCH):
                documents = [json.loads(path.read_bytes()) for path in batch]
                collection.insert_many(documents if AUTHORS_DATA.is_dir() else map(as_bson, documents))

        name = f"Import {len(paths):,} bridges, with all checks"
        yield speedup(name, best_time(ours, 2), best_time(peer, 2), "json.load + insert_many", at_least=1)
        yield from among_readings(server, client.peer.structures)


def among_readings(server, collection):
    """Commands on an installation's collection, each time just after another program has stored a reading."""
    owner = collection.find_one({}, {"_id": False, "version": True, "population": True, "name": True})
    readings = (
        as_bson(reading(timestamp=number) | {"health": {"state": -1}} | owner) for number in range(2 * READINGS)
    )

    def command_time(*arguments):
        def job():
            collection.insert_one(next(readings))
            subprocess.run(command(*arguments), env=environment(server, "peer"), check=True, capture_output=True)

        return best_time(job, 5)

    with ienet.connect(server.uri, database="peer", collection="structures") as db:
        db.networks.build("spans", "wl")
        commands = [("list", "--json"), ("network", "update")]
        before = [command_time(*arguments) for arguments in commands]
        for batch in batches(islice(readings, READINGS), 20_000):
            collection.insert_many(batch, bypass_document_validation=True)
        yield Measurement("First look at a million new channel documents", best_time(db.count, 1), "s", "paid once")
    for arguments, without in zip(commands, before, strict=True):
        among = command_time(*arguments)
        name = f"`ienet {' '.join(arguments)}` among a million channel documents"
        yield Measurement(name, among / without, "x", f"{duration(among)}; {duration(without)} without", at_most=1.25)


def command(*arguments):
    return [sys.executable, "-m", "ienet", *arguments]


def environment(server, database):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("IENET_")}
    return clean | {"IENET_MONGODB_URI": server.uri, "IENET_DATABASE": database}


def timed_import(server, database, path):
    """The seconds, and the peak bytes of the command and its workers together."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command("import", path), env=environment(server, database), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children())))
        time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - began, peak


def run_large():
    with scratch() as (folder, server, _):
        results = []
        bridges = list(ienet.generate("slab-bridge", BRIDGES))
        for copies in (1, 10):
            with (folder / "bridges.jsonl").open("wb") as file:
                for copy in range(copies):
                    file.writelines(orjson.dumps(one | {"name": f"{one['name']}-{copy}"}) + b"\n" for one in bridges)
            seconds, memory = timed_import(server, f"copies{copies}", folder / "bridges.jsonl")
            with ienet.connect(server.uri, database=f"copies{copies}", collection="structures") as db:
                assert db.count() == copies * BRIDGES
                page = best_time(
                    lambda db=db: (db.list(sort="elements", offset=500, limit=50), db.count(), db.populations())
                )
                search = best_time(lambda db=db: (db.list(search="9-piers", limit=50), db.count(search="9-piers")))
            results.append((seconds, memory, page, search))
    (seconds, memory, *_), (more_seconds, more_memory, page, search) = results
    detail = f"{duration(more_seconds)} against {duration(seconds)}"
    yield Measurement("Import 45,000 bridges, against 4,500: time", more_seconds / seconds, "x", detail, at_most=11)
    detail = f"{more_memory / 1e6:.0f} MB against {memory / 1e6:.0f} MB"
    yield Measurement("Import 45,000 bridges, against 4,500: memory", more_memory / memory, "x", detail, at_most=1.25)
    for name, large, small in (("A sorted page", page, results[0][2]), ("A search", search, results[0][3])):
        yield Measurement(
            f"{name} of 45,000 structures, with its count",
            large * 1e3,
            "ms",
            f"{duration(small)} at 4,500",
            at_most=200,
        )
