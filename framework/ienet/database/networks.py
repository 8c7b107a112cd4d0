"""Building, listing, updating and dropping the networks of a database."""

from __future__ import annotations

import builtins
import os
import time
from collections.abc import Mapping
from typing import Any

from ienet import registry
from ienet.database.network import Network
from ienet.errors import IenetError, reason, unknown
from ienet.network.definition import DEFAULT_KEEP, Definition, check_name
from ienet.network.lifecycle import Lifecycle
from ienet.network.status import NetworkStatus, Statuses
from ienet.plugin import Algorithm, Form, Weights
from ienet.progress import Progress, silent
from ienet.scoring.scorer import AlgorithmChoice, Scorer
from ienet.store.catalogue import Names, names_in
from ienet.store.failures import DatabaseError
from ienet.store.network_records import NetworkRecords
from ienet.store.store import Store
from ienet.workers import thread_count

PATIENCE_SECONDS = 5
"""How long an import waits for another process's update, before it leaves its changes to that process."""


class Networks:
    """The similarity networks of one database."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._records = NetworkRecords(store)

    def __getitem__(self, name: str) -> Network:
        return self.get(name)

    def __contains__(self, name: str) -> bool:
        return self._records.find(name) is not None

    def get(self, name: str) -> Network:
        """The network with this name, to ask questions of."""
        return Network(self._store, self._records.get(name)["_id"])

    def names(self) -> builtins.list[str]:
        """Every network's name, in order."""
        return [record["_id"] for record in self._records.every()]

    def list(self) -> Statuses:
        """Every network's definition and condition, in name order."""
        revision = self._store.catalogue.revision()
        return Statuses([NetworkStatus.of(record, revision) for record in self._records.every()])

    def algorithm(self, choice: AlgorithmChoice, parameters: Mapping[str, Any]) -> Algorithm:
        """An algorithm with its parameters, which may be text.

        Weights are given as such, by their name in the database, or as a path.
        """
        chosen: Any = registry.plugin("algorithm", choice).provides if isinstance(choice, str) else choice
        declared = chosen.parameters() if hasattr(chosen, "parameters") else ()
        trained = {parameter.name for parameter in declared if parameter.type is Weights}
        values = {
            name: self._weights(value) if name.replace("-", "_") in trained else value
            for name, value in parameters.items()
        }
        return registry.algorithm(choice, **values)

    def build(
        self,
        name: str,
        algorithm: AlgorithmChoice = registry.DEFAULT_ALGORITHM,
        *,
        form: str | Form | None = None,
        population: Names = None,
        against: str | None = None,
        keep: int | str | None = DEFAULT_KEEP,
        replace: bool = False,
        scheduler: str | None = None,
        threads: int | None = None,
        progress: Progress = silent,
        parameters: Mapping[str, Any] | None = None,
        **more_parameters: Any,
    ) -> Network:
        """Score the structures of one or more populations, or all, against each other or `against` one population.

        Each distinct graph keeps edges to its `keep` nearest, or to ``"all"``. Building the same network again resumes
        or updates it; a different one takes its name only with `replace`. Blocks run on `threads`, or on the Dask
        cluster at `scheduler`. The algorithm's `parameters` may also be given as keywords. See `algorithm` for weights.
        """
        check_name(name)
        scorer = Scorer(self.algorithm(algorithm, {**(parameters or {}), **more_parameters}), form)
        populations = names_in(population)
        known = self._store.catalogue.populations()
        for wanted in populations + ([] if against is None else [against]):
            if wanted not in known:
                raise unknown("population", wanted, known)
        definition = Definition.of(scorer, populations, against, keep)
        thread_count(threads)
        lifecycle = Lifecycle(self._store, name, progress)
        lifecycle.define(definition, scorer, replace=replace)
        lifecycle.update(scheduler=scheduler, threads=threads)
        return Network(self._store, name)

    def update(
        self, *names: str, scheduler: str | None = None, threads: int | None = None, progress: Progress = silent
    ) -> Statuses:
        """Bring the named networks, or all, up to date with the models' content and with the installed plugins.

        One that cannot be updated does not stop the others: its status says what is wrong.
        """
        chosen = [self.get(name).name for name in names] or self.names()
        thread_count(threads)
        self._store.catalogue.refresh(progress)
        for name in chosen:
            self._attempt(name, progress, scheduler=scheduler, threads=threads)
        return Statuses([status for status in self.list() if status.name in chosen])

    def follow(self, *, progress: Progress = silent) -> Statuses:
        """What import and removal do: score what has changed, in each network that has been built to its end once.

        It starts no rebuild, and does not wait long for another process, which will take in the change itself.
        """
        for status in self.list():
            if status.state in ("stale", "unfinished") and status.updated:
                self._attempt(status.name, progress, deadline=time.monotonic() + PATIENCE_SECONDS, retry=False)
        return self.list()

    def drop(self, name: str, *, progress: Progress = silent) -> None:
        """Remove a network. The structures stay."""
        Lifecycle(self._store, name, progress).drop()

    def _attempt(self, name: str, progress: Progress, deadline: float | None = None, **options: Any) -> None:
        """Update one network. Only a cancellation or the loss of the database is raised; other errors are recorded."""
        cancelled = False

        def report(stage: str, done: int, total: int | None) -> None:
            nonlocal cancelled
            cancelled = True
            progress(stage, done, total)
            cancelled = False

        def give_up_in_time() -> None:
            if deadline and time.monotonic() > deadline:
                raise _Busy

        try:
            Lifecycle(self._store, name, report, give_up_in_time if deadline else None).update(**options)
        except _Busy:
            pass
        except Exception as error:
            if cancelled:
                raise
            try:
                self._records.change(name, error=reason(error))
            except DatabaseError:
                raise error from None

    def _weights(self, given: Any) -> Any:
        if not isinstance(given, str | os.PathLike) or str(given).strip().lower() in ("", "none"):
            return given
        stored = self._store.weights
        is_stored = isinstance(given, str) and given in stored.names()
        if not os.path.exists(given) and isinstance(given, str):
            if is_stored:
                return stored.get(given)
            raise IenetError(f"there is no file {given!r}, and {unknown('weights', given, stored.names())}")
        weights = Weights.load(given)
        if is_stored and stored.get(str(given)).digest != weights.digest:
            raise IenetError(f"{given!r} names both a file and other, stored weights; write ./{given} for the file")
        return weights


class _Busy(Exception):
    """Another process is updating the network."""
