"""Running jobs in turn, outside any request."""

import shutil
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

from ienet.database import Database, DatabaseError
from ienet.errors import IenetError, reason
from ienet.store.jobs import ACTIVE, Job, JobRecords
from ienet.web.tasks import TASKS
from ienet.web.uploads import upload_folder
from ienet.web.workers import Workers

MOST_ACTIVE = 100
RETRY_SECONDS = 2


class _Stopped(Exception):
    pass


class Jobs:
    """Changes to the database run one at a time, in the order asked. Checks and training have their own queues."""

    def __init__(self, db: Database, workers: Workers) -> None:
        self.records = JobRecords(db.store)
        self._settings = db.settings
        self._workers = workers
        self._queues = {name: ThreadPoolExecutor(1, f"ienet-{name}") for name in ("change", "check", "train")}
        self._closing = Event()

    def submit(
        self,
        kind: str,
        title: str,
        owner: str,
        arguments: dict[str, Any],
        save_files: Callable[[Path], dict[str, Any]] | None = None,
    ) -> Job:
        """Queue a job. `save_files` fills a folder that is kept until the job is done, and returns more arguments."""
        if sum(job.state in ACTIVE for job in self.records.all()) >= MOST_ACTIVE:
            raise IenetError(f"{MOST_ACTIVE} jobs are waiting already, which is the limit")
        for old in self.records.forget_old():
            self._drop_files(old)
        id = uuid.uuid4().hex
        try:
            if save_files:
                (folder := upload_folder(self._settings.home, id)).mkdir(0o700, parents=True)
                arguments = arguments | save_files(folder) | {"upload": id}
            job = self.records.add(id, kind, title, owner, arguments)
        except BaseException:
            self._drop_files(id)
            raise
        return self._queue(job)

    def resume(self, id: str) -> Job:
        """Queue a job again. Imports and builds keep what they had stored; training starts afresh."""
        return self._queue(self.records.requeue(id))

    def close(self) -> None:
        """Stop the running jobs, and leave them and the queued ones as interrupted."""
        self._closing.set()
        for queue in self._queues.values():
            queue.shutdown(cancel_futures=True)
        self.records.close()

    def _queue(self, job: Job) -> Job:
        self._queues.get(job.kind, self._queues["change"]).submit(self._run, job)
        return job

    def _run(self, job: Job) -> None:
        def report(stage: str, done: int, total: int | None) -> None:
            if self._closing.is_set() or not self.records.report(job.id, stage, done, total):
                raise _Stopped

        result = None
        try:
            if (arguments := self.records.start(job.id)) is None:
                return
            message, result = self._workers.run(self._settings, TASKS[job.kind], arguments, progress=report)
            state = "done"
        except _Stopped:
            state, message = "interrupted" if self._closing.is_set() else "cancelled", ""
        except Exception as error:
            state, message = "failed", reason(error)
        # A job that failed because MongoDB went away must not show as running once it is back.
        while True:
            with suppress(DatabaseError):
                self.records.finish(job.id, state, message, result)
                break
            if self._closing.wait(RETRY_SECONDS):
                return
        if state == "done":
            self._drop_files(job.id)

    def _drop_files(self, id: str) -> None:
        shutil.rmtree(upload_folder(self._settings.home, id), ignore_errors=True)
