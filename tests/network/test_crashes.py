"""Real processes, killed at random moments, and real processes in each other's way."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import ienet
from ienet.database import DatabaseError, networks
from ienet.errors import IenetError
from ienet.network import sweep
from ienet.network.writer import Writer
from ienet.store.network_records import NetworkRecords
from ienet.store.private_server import PrivateServer
from tests.support.networks import assert_as_fresh, beams, chains

# It warms up once, then forks a builder for each line of its input, so that many kills take little time.
BUILDERS = """
import os, sys, ienet
from ienet.network import membership, reducing, sweep
membership.BATCHES_IN_A_WRITE = 2
reducing.MODELS_AT_ONCE = reducing.READY_MODELS_AT_ONCE = 3
sweep.CHECKPOINT_SECONDS = 0.02
with ienet.connect() as db:
    db.networks.build("warm", "lengths", form="none", population="warming-up", threads=1)
    db.networks.drop("warm")
for line in sys.stdin:
    if pid := os.fork():
        print(os.waitpid(pid, 0)[1], flush=True)
        continue
    with ienet.connect() as db:
        print(os.getpid(), flush=True)
        db.networks.build("n", "lengths", form="none", keep=3, pause=0.0005, threads=1)
    os._exit(0)
"""


@pytest.fixture
def builders(db, lengths):
    db.import_documents(chains([1, 2], "warming-up"))
    with subprocess.Popen(
        [sys.executable, "-c", BUILDERS],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:

        def start():
            print(file=process.stdin, flush=True)
            return int(process.stdout.readline())

        try:
            yield start, lambda: int(process.stdout.readline())
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def kill(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def test_builds_killed_at_random_moments_end_as_a_fresh_one(db, raw_db, builders, monkeypatch):
    start, wait = builders
    # Leave every change to the builders.
    monkeypatch.setattr(networks.Networks, "follow", lambda *arguments, **options: None)
    rng, endings = random.Random(7), []
    db.import_documents(chains(range(3, 20)))
    for turn in range(4):
        if turn:
            db.remove(*rng.sample([listing.id for listing in db.list(population="existing")], 3))
            db.import_documents([beams(f"t{turn}-{size}", rng.randint(1, 25), volume=size) for size in range(1, 6)])
        for attempt in range(4):
            pid = start()
            time.sleep(rng.uniform(0, 0.1 * (attempt + 1)))
            kill(pid)
            endings.append(wait())
            if attempt == 2:
                db.remove(rng.choice(db.list(population="existing")).id)
        start()
        assert wait() == 0
        assert_as_fresh(db, "n")
    assert endings.count(signal.SIGKILL) >= 4


def test_a_killed_build_resumes_where_it_stopped(db, builders, lengths):
    start, wait = builders
    db.import_documents(chains(range(3, 46)))
    pid = start()
    while db.store.own("edges").count_documents({"network": "n"}) < 18:
        time.sleep(0.005)
    kill(pid)
    assert wait() == signal.SIGKILL
    found = db.nearest("existing/c10", "n", k=2)
    assert ([source.id for source in found], "unfinished" in found.caveats[0]) == (
        ["existing/c11", "existing/c09"],
        True,
    )
    lengths.scored.clear()
    db.networks.update()
    # Only the 27 other graphs have pairs left; the checkpoint may be a chunk's turn behind.
    assert len(lengths.scored) <= 33 * 34 // 2
    assert_as_fresh(db, "n")


def test_a_server_killed_at_random_moments_loses_nothing(tmp_path, lengths, monkeypatch):
    monkeypatch.setattr(sweep, "CHECKPOINT_SECONDS", 0.02)
    server, rng, interrupted = PrivateServer(tmp_path), random.Random(3), 0

    def connect():
        server.start()
        return ienet.connect(f"{server.uri}{'&' if '?' in server.uri else '?'}serverSelectionTimeoutMS=300")

    try:
        db = connect()
        for turn in range(3):
            calls = iter(range(rng.randint(0, 10), -(10**6), -1))
            killer = threading.Timer(rng.uniform(0, 0.01), kill, [server.pid])

            def progress(stage, done, total, calls=calls, killer=killer):
                if stage.endswith(" n") and not next(calls):
                    killer.start()
                if stage == "Scoring n" and done == total:
                    killer.join()

            with db, pytest.raises(DatabaseError):
                db.import_documents(chains(range(1, 13), f"imported{turn}", volume=turn + 1), progress=progress)
                db.networks.build("n", "lengths", form="none", keep=3, pause=0.0005, progress=progress)
            killer.join()
            while server.pid:
                time.sleep(0.01)
            db = connect()
            interrupted += not db.networks["n"].status().current
            db.networks.update()
            assert_as_fresh(db, "n")
        db.close()
    finally:
        server.stop()
    assert interrupted


def test_several_processes_and_threads_update_one_network(db, builders):
    start, wait = builders
    db.import_documents(chains(range(3, 12)))
    db.networks.build("n", "lengths", form="none", keep=3, pause=0.0005)
    with ThreadPoolExecutor(3) as threads:
        changes = [
            threads.submit(db.import_documents, chains(range(5, 12), f"imported{size}", volume=size))
            for size in (2, 3, 4)
        ]
        changes.append(threads.submit(db.remove, "existing/c05", "existing/c08"))
        while not all(change.done() for change in changes):
            start()
            assert wait() == 0
    assert all(change.result() for change in changes)
    assert db.networks["n"].status().structures == 2 + 9 + 21 - 2
    assert_as_fresh(db, "n")


def test_an_import_leaves_its_change_to_a_process_that_is_updating(db, lengths, monkeypatch):
    monkeypatch.setattr(networks, "PATIENCE_SECONDS", 0.05)
    db.import_documents(chains([2, 3]))
    db.networks.build("n", "lengths", form="none")

    def import_meanwhile(stage, done, total):
        if stage == "Scoring n" and db.count() == 3:
            db.import_documents(beams("second", 5))
            assert not db.networks["n"].status().current

    db.import_documents(beams("first", 4), progress=import_meanwhile)
    assert db.networks["n"].status().structures == 4
    assert_as_fresh(db, "n")


def test_nothing_is_written_after_a_failed_write_or_without_the_lease(db):
    written = []
    with NetworkRecords(db.store).lease("n", lambda: None) as lease:
        with Writer(lease) as writer, pytest.raises(ZeroDivisionError):
            writer.later(divmod, 1, 0)
            writer.now(written.append, "after a failure")
        db.store.own("locks").delete_many({})
        with Writer(lease) as writer, pytest.raises(IenetError, match="took over"):
            writer.now(written.append, "without the lease")
    assert written == []


def test_writes_alongside_each_other_overlap_but_keep_their_place_among_the_rest(db):
    written, both_running = [], threading.Barrier(2)

    def write(name, pause=0.0, wait=lambda timeout: None):
        wait(10)
        time.sleep(pause)
        written.append(name)

    with NetworkRecords(db.store).lease("n", lambda: None) as lease, Writer(lease) as writer:
        writer.later(write, "first", 0.05)
        writer.alongside(write, "slow", 0.05, both_running.wait)
        writer.alongside(write, "quick", 0, both_running.wait)
        writer.now(write, "last")
        assert written[::3] == ["first", "last"] and len(written) == 4
        with pytest.raises(ZeroDivisionError):
            writer.alongside(divmod, 1, 0)
            writer.alongside(time.sleep, 0)
            writer.now(write, "after a failure")
    assert len(written) == 4
