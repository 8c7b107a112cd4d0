"""The record of the web interface's jobs, which outlives the server that runs them."""

import time
import uuid
from contextlib import ExitStack
from threading import Lock
from typing import Any, NamedTuple, Self

import orjson

from ienet.errors import IenetError, UsageError
from ienet.store.failures import readable_errors
from ienet.store.layout import Document
from ienet.store.lease import Lease, has_ended
from ienet.store.store import Store

FORMAT_VERSION = 1
ACTIVE = ("queued", "running")
RESUMABLE = ("interrupted", "cancelled", "failed")
MOST_KEPT = 200
LONGEST_MESSAGE = 2000


class Job(NamedTuple):
    """One job, less its arguments and result."""

    id: str
    kind: str
    title: str
    owner: str
    state: str
    """queued, running, done, failed, cancelled, or interrupted if its server stopped first."""
    created: float
    """In seconds since 1970."""
    finished: float | None = None
    stage: str = ""
    done: int = 0
    total: int | None = None
    message: str = ""
    """What came of it, or why it failed."""

    @classmethod
    def of(cls, record: Document) -> Self:
        """From its stored document."""
        return cls(record["_id"], **{field: record[field] for field in cls._fields if field in record})


class UnknownJob(UsageError):
    """No job has the id."""


@readable_errors
class JobRecords:
    """One server's view of all servers' jobs. A server holds a lease while it has any, which shows that it lives."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs = store.own("jobs")
        self._locks = store.own("locks")
        self._server = f"web server {uuid.uuid4().hex}"
        self._leases = ExitStack()
        self._leasing = Lock()
        self._is_leased = False

    def close(self) -> None:
        """Give up this server's unfinished jobs, which then show as interrupted."""
        self._leases.close()

    def add(self, id: str, kind: str, title: str, owner: str, arguments: dict[str, Any]) -> Job:
        """Record a job as queued on this server."""
        self._store.prepare()
        job = Job(id, kind, title, owner, "queued", time.time())
        # As JSON, users' names cannot become field names or operators.
        record = {"format": FORMAT_VERSION, "arguments": orjson.dumps(arguments), **job._asdict(), **self._claim()}
        self._jobs.insert_one({"_id": record.pop("id"), **record})
        return job

    def forget_old(self) -> list[str]:
        """Delete all but the latest MOST_KEPT jobs that have ended, and return their ids."""
        ended = self._jobs.find({"state": {"$nin": ACTIVE}}, ["_id"], sort=[("created", -1)], skip=MOST_KEPT)
        if ids := [record["_id"] for record in ended]:
            self._jobs.delete_many({"_id": {"$in": ids}})
        return ids

    def requeue(self, id: str) -> Job:
        """Take over a job that did not finish. Of two servers that try at once, one succeeds."""
        job = self.get(id)
        query = {"_id": id, "state": {"$in": RESUMABLE}, "format": FORMAT_VERSION}
        fresh = {"state": "queued", "message": "", "finished": None, **self._claim()}
        if not self._jobs.update_one(query, {"$set": fresh}).matched_count:
            raise IenetError(f"this job is {job.state}, and cannot be resumed")
        return self.get(id)

    def start(self, id: str) -> dict[str, Any] | None:
        """Mark a queued job as running and return its arguments, unless it was cancelled meanwhile."""
        query = {"_id": id, "state": "queued", "server": self._server}
        record = self._jobs.find_one_and_update(query, {"$set": {"state": "running"}}, ["arguments"])
        return record and orjson.loads(record["arguments"])

    def report(self, id: str, stage: str, done: int, total: int | None) -> bool:
        """Record a running job's progress. Returns whether it should go on."""
        query = {"_id": id, "server": self._server, "cancelling": False}
        return bool(
            self._jobs.update_one(query, {"$set": {"stage": stage, "done": done, "total": total}}).matched_count
        )

    def finish(self, id: str, state: str, message: str, result: dict[str, Any] | None = None) -> None:
        """Record how a job ended."""
        ending = {
            "state": state,
            "message": message[:LONGEST_MESSAGE],
            "finished": time.time(),
            "result": orjson.dumps(result),
        }
        self._jobs.update_one({"_id": id, "server": self._server}, {"$set": ending})

    def cancel(self, id: str) -> Job:
        """Cancel a queued job, or ask the server of a running one to stop it."""
        self._jobs.update_one({"_id": id, "state": "queued"}, {"$set": {"state": "cancelled", "finished": time.time()}})
        self._jobs.update_one({"_id": id, "state": "running"}, {"$set": {"cancelling": True}})
        return self.get(id)

    def all(self) -> list[Job]:
        """Every job, latest first."""
        return self._find({})

    def get(self, id: str) -> Job:
        """One job."""
        for job in self._find({"_id": id}):
            return job
        raise UnknownJob(f"no job has the id {id!r}")

    def result(self, id: str) -> dict[str, Any] | None:
        """What a job that is done gave back."""
        record = self._jobs.find_one({"_id": id, "state": "done"}, ["result"])
        return record and orjson.loads(record["result"])

    def _find(self, query: Document) -> list[Job]:
        for server in self._jobs.distinct("server", query | {"state": {"$in": ACTIVE}}):
            holder = self._locks.find_one({"_id": server, "$expr": {"$gte": ["$until", "$$NOW"]}})
            if server != self._server and (holder is None or has_ended(holder)):
                self._jobs.update_many({"server": server, "state": {"$in": ACTIVE}}, {"$set": {"state": "interrupted"}})
        return list(map(Job.of, self._jobs.find(query, {"arguments": False, "result": False}, sort=[("created", -1)])))

    def _claim(self) -> Document:
        with self._leasing:
            if not self._is_leased:
                self._leases.enter_context(Lease(self._locks, self._server))
                self._is_leased = True
        return {"server": self._server, "cancelling": False}
