"""A real mongod that belongs to one user and one data folder, and listens on an owner-only socket."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock
from pymongo import MongoClient
from pymongo.errors import ConnectionFailure, PyMongoError

from ienet.errors import IenetError
from ienet.store.client import open_client
from ienet.store.mongod_program import find_mongod

CACHE_GIGABYTES = 0.5
MOST_START_SECONDS = 300
MOST_STOP_SECONDS = 120
MOST_SECONDS_WITHOUT_SOCKET = 2
POLL_SECONDS = 0.02
EXIT_OTHER_SERIES = 62
LEAST_FREE_BYTES = 100 * 2**20
"""The size of the journal file that mongod makes when it starts."""


class PrivateServer:
    """The mongod whose data lies under `home`. It outlives the process that starts it, until `stop`."""

    def __init__(self, home: str | PathLike[str]) -> None:
        if os.name != "posix":
            raise IenetError("the private MongoDB needs Linux or macOS. Install MongoDB and set IENET_MONGODB_URI")
        self.folder = (Path(home).expanduser() / "mongodb").resolve()
        self.data = self.folder / "data"
        self.log = self.folder / "mongod.log"
        self._series = self.folder / "series"
        # A socket's path must fit 107 bytes. TMPDIR may be long, and may differ between two processes of one user.
        name = blake2b(os.fsencode(self.data), digest_size=12).hexdigest()
        self.socket = Path(f"/tmp/ienet-{os.getuid()}/{name}.sock")

    @property
    def uri(self) -> str:
        """The address for any MongoDB client."""
        return f"mongodb://{quote(str(self.socket), safe='')}"

    def start(self) -> None:
        """Start the server unless it is running, and wait until it answers."""
        self.connect().close()

    def connect(self) -> MongoClient[dict[str, Any]]:
        """A client of the server, which is started if need be."""
        with self._exclusively():
            self._claim_socket_folder()
            if self._holder() is None:
                self._launch()
            else:
                self._await_running()
            client = open_client(self.uri)
            try:
                self._confirm(client)
            except BaseException:
                client.close()
                raise
            return client

    @property
    def pid(self) -> int | None:
        """The server's process id, or None if it is not running."""
        if not self.data.exists():
            return None
        with self._exclusively():
            return self._holder()

    def stop(self) -> bool:
        """Shut the server down cleanly. Returns whether it was running."""
        if not self.data.exists():
            return False
        with self._exclusively():
            if (pid := self._holder()) is None:
                return False
            self._ask_to_stop(pid)
            deadline = time.monotonic() + MOST_STOP_SECONDS
            while self._holder() is not None:
                if time.monotonic() > deadline:
                    raise IenetError(f"the private MongoDB (process {pid}) has not stopped; see {self.log}")
                time.sleep(POLL_SECONDS)
            return True

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        """Keep other ienet processes from checking, starting or stopping this server meanwhile."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "start.lock"):
                yield
        except OSError as error:
            raise IenetError(
                f"cannot run the private MongoDB: {error.filename or self.folder}: {error.strerror}"
            ) from error

    def _holder(self) -> int | None:
        """The process that has locked the data. The file's contents alone outlive a killed server."""
        import fcntl

        with suppress(FileNotFoundError), open(self.data / "mongod.lock") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(lock.read().strip() or 0)
        return None

    def _claim_socket_folder(self) -> None:
        folder = self.socket.parent
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
            raise IenetError(f"{folder} must be a folder that only you can open; remove it and try again")

    def _listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            return probe.connect_ex(str(self.socket)) == 0

    def _launch(self) -> None:
        has_data = (self.data / "WiredTiger").exists()
        program = find_mongod(self._series.read_text().strip() if has_data and self._series.exists() else None)
        self.data.mkdir(mode=0o700, exist_ok=True)
        if not has_data:
            self._series.write_text(program.series + "\n")
        # With no data of ours locked, whatever listens here is left from a folder that was deleted.
        self.socket.unlink(missing_ok=True)
        command = [
            *(str(program.path), "--dbpath", str(self.data), "--bind_ip", str(self.socket), "--nounixsocket"),
            *("--wiredTigerCacheSizeGB", str(CACHE_GIGABYTES), "--quiet", "--slowms", "60000"),
            *("--setParameter", "diagnosticDataCollectionEnabled=false"),
        ]
        if float(program.series) >= 8:
            # By default these refuse to index even an empty collection with less than 500 MB free.
            command += ["--setParameter", f"indexBuildMinAvailableDiskSpaceMB={LEAST_FREE_BYTES >> 20}"]
        if self.log.exists():
            self.log.replace(self.log.with_suffix(".previous.log"))
        with self.log.open("wb") as log:
            # A session of its own keeps the terminal's Ctrl-C away from the server.
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.folder, start_new_session=True
            )
        threading.Thread(target=process.wait, daemon=True).start()
        deadline = time.monotonic() + MOST_START_SECONDS
        while not self._listening():
            if process.returncode is not None:
                raise IenetError(
                    f"the private MongoDB did not start: {self._cause(process.returncode)}. See {self.log}"
                )
            if time.monotonic() > deadline:
                raise IenetError(f"the private MongoDB is still starting; try again later, or see {self.log}")
            time.sleep(POLL_SECONDS)

    def _await_running(self) -> None:
        """Wait for a server that an interrupted process left starting, or that is on its way down."""
        began = time.monotonic()
        while not self._listening():
            if self._holder() is None:
                return self._launch()
            if time.monotonic() - began > (MOST_START_SECONDS if self.socket.exists() else MOST_SECONDS_WITHOUT_SOCKET):
                raise IenetError(
                    f"a MongoDB is using {self.data} but does not answer at {self.socket}. "
                    "Run `ienet db stop` on the machine that started it, then try again"
                )
            time.sleep(POLL_SECONDS)
        return None

    def _confirm(self, client: MongoClient[dict[str, Any]]) -> None:
        """Refuse another server that has taken over the socket's path."""
        try:
            served = client.admin.command("getCmdLineOpts")["parsed"].get("storage", {}).get("dbPath")
        except PyMongoError as error:
            raise IenetError(f"the private MongoDB does not answer; see {self.log}") from error
        if served != str(self.data):
            raise IenetError(f"the MongoDB at {self.socket} serves {served}, not {self.data}. Stop that server first")

    def _ask_to_stop(self, pid: int) -> None:
        # The process id may come from another machine or container that shares the folder.
        if self._has_lock_open(pid):
            os.kill(pid, signal.SIGTERM)
        elif self._listening():
            with open_client(self.uri) as client:
                self._confirm(client)
                with suppress(ConnectionFailure):
                    client.admin.command("shutdown")
        else:
            raise IenetError(f"{self.data} is in use by process {pid}, which cannot be reached from here")

    def _has_lock_open(self, pid: int) -> bool:
        lock = str(self.data / "mongod.lock")
        with suppress(OSError):
            return any(os.path.realpath(opened) == lock for opened in Path(f"/proc/{pid}/fd").iterdir())
        return False

    def _cause(self, exit_code: int) -> str:
        if exit_code == EXIT_OTHER_SERIES:
            return f"its data is from another release series of MongoDB. Name that one, such as 7.0, in {self._series}"
        if exit_code == -signal.SIGILL:
            return (
                "this processor lacks instructions that mongod needs (AVX, or ARMv8.2). Set IENET_MONGODB_URI instead"
            )
        if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
            return f"the disk that holds {self.folder} is full. Free some space; what was stored is safe"
        complaints = (_complaint(line) for line in self.log.read_text(errors="replace").splitlines())
        return next(filter(None, complaints), f"mongod ended with code {exit_code} and no message")[:400]


def _complaint(line: str) -> str | None:
    """The text of an error in mongod's output, which is JSON once its logging has started and plain text before."""
    try:
        entry = json.loads(line)
        severity, details = entry["s"], entry.get("attr", {})
    except (ValueError, KeyError, TypeError):
        return line.strip()
    return f"{entry['msg']}: {details.get('error', details)}" if severity in ("E", "F") else None
