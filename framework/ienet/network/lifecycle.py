"""Defining, updating and dropping a network, one process at a time."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ienet.errors import IenetError
from ienet.network.cluster import score_on_cluster
from ienet.network.definition import Definition
from ienet.network.status import NetworkStatus, Phase
from ienet.network.stored import StoredNetwork, blob_prefix
from ienet.network.writer import Writer
from ienet.plugin import Weights
from ienet.progress import Progress
from ienet.scoring import Scorer, score_on_threads
from ienet.store.network_contents import NetworkContents
from ienet.store.network_records import NetworkRecords
from ienet.store.store import Store

MOST_ROUNDS = 10
"""A program that never stops changing the structures must not hold an update for ever."""


def _is_done(status: NetworkStatus, retry: bool) -> bool:
    return status.current and not (retry and status.failures)


class Lifecycle:
    """The writes to one network. `waiting` is called while another process is writing it, and may raise."""

    def __init__(self, store: Store, name: str, progress: Progress, waiting: Callable[[], None] | None = None) -> None:
        self._store, self._name, self._progress = store, name, progress
        self._records = NetworkRecords(store)
        self._waiting = waiting or partial(progress, f"Waiting for another update of {name}", 0, None)

    def define(self, definition: Definition, scorer: Scorer, *, replace: bool) -> None:
        """Record a new network. One that exists is kept if it is the same, and else only `replace` removes it."""
        if not replace and self._exists_as(definition):
            return
        with self._turn() as writer:
            if replace or not self._exists_as(definition):
                writer.now(self._start_afresh, definition, scorer)

    def update(self, *, scheduler: str | None = None, threads: int | None = None, retry: bool = True) -> NetworkStatus:
        """Do rounds until the network is current. An outdated one is built again with the installed plugins.

        What could not be scored before is tried once more, if `retry`: the cause may have been the machine's.
        """
        # It loads numba, which queries have no need of.
        from ienet.network.updating import Round

        scoring = partial(score_on_threads, threads=threads)
        if scheduler:
            scoring = partial(score_on_cluster, address=scheduler, progress=self._progress)
        # The check comes after the lease is given up, so a change whose own update did not wait is never missed.
        for _ in range(MOST_ROUNDS):
            if _is_done(status := self._open().status, retry):
                return status
            with self._turn() as writer:
                if (network := self._open()).status.state == "outdated":
                    old, scorer = network.definition, network.installed_scorer()
                    writer.now(
                        self._start_afresh, Definition.of(scorer, old.populations, old.against, old.keep), scorer
                    )
                    network = self._open()
                if not _is_done(network.status, retry):
                    Round(network, writer, scoring, self._progress).run(threads, retry=retry)
            retry = False
        return self._open().status

    def drop(self) -> None:
        """Remove the network and all that it holds."""
        self._records.get(self._name)
        with self._turn() as writer:
            prefix = blob_prefix(self._records.get(self._name))
            writer.now(self._records.change, self._name, phase=Phase.DROPPING)
            writer.now(NetworkContents(self._store, self._name).clear)
            writer.now(self._delete_blobs, prefix)
            writer.now(self._records.delete, self._name)

    @contextmanager
    def _turn(self) -> Iterator[Writer]:
        with self._records.lease(self._name, self._waiting) as lease, Writer(lease) as writer:
            yield writer

    def _open(self) -> StoredNetwork:
        network = StoredNetwork(self._store, self._name)
        if network.status.state == "unavailable" or network.record["phase"] == Phase.DROPPING:
            raise IenetError(f"cannot update the network {self._name!r}: {network.status.reason}")
        return network

    def _exists_as(self, definition: Definition) -> bool:
        record = self._records.find(self._name)
        if not record or record["phase"] == Phase.DROPPING:
            return False
        if differences := Definition.from_record(record).differences(definition):
            raise IenetError(
                f"the network {self._name!r} exists with {'; '.join(differences)}. Choose another name, "
                "bring it up to date with `ienet network update`, or discard it with --replace"
            )
        return True

    def _start_afresh(self, definition: Definition, scorer: Scorer) -> None:
        earlier = self._records.find(self._name)
        state = {"token": uuid.uuid4().hex, "phase": Phase.CLEARING, "round": 0, "revision": None}
        record = {"_id": self._name, **definition.to_record(), **state}
        for value in scorer.algorithm.settings().values():
            if isinstance(value, Weights):
                self._store.blobs.put(blob_prefix(record) + value.digest, value.to_bytes())
        self._records.put(record)
        if earlier:
            self._delete_blobs(blob_prefix(earlier))

    def _delete_blobs(self, prefix: str) -> None:
        for key in self._store.blobs.keys(prefix):
            self._store.blobs.delete(key)
