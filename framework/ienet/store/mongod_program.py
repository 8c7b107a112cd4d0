"""Find a mongod that suits the data, installing one if need be."""

import logging
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs
from filelock import FileLock

from ienet.errors import IenetError

DEFAULT_SERIES = "8.0"
OLDEST_MAJOR_VERSION = 6
MOST_INSTALL_SECONDS = 1800


class Program(NamedTuple):
    """A mongod executable and its release series."""

    path: Path
    series: str


def find_mongod(series: str | None = None) -> Program:
    """A mongod of the given release series, or of any supported one: the one on PATH, else our own copy."""
    found = _on_path()
    if found and (found.series == series if series else float(found.series) >= OLDEST_MAJOR_VERSION):
        return found
    return _installed(series or DEFAULT_SERIES)


def _on_path() -> Program | None:
    if not (path := shutil.which("mongod")):
        return None
    try:
        output = subprocess.run([path, "--version"], capture_output=True, text=True, timeout=60).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    version = re.search(r"db version v(\d+\.\d+)", output)
    return Program(Path(path), version[1]) if version else None


def _installed(series: str) -> Program:
    cache = platformdirs.user_cache_path("ienet", ensure_exists=True)
    prefix = cache / f"mongodb-{series}"
    complete = prefix / "installed"
    with FileLock(cache / f"mongodb-{series}.lock"):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            _install(series, prefix)
            complete.touch()
    return Program(prefix / "bin" / "mongod", series)


def _install(series: str, prefix: Path) -> None:
    logging.getLogger("ienet").warning("Installing MongoDB %s from conda-forge into %s, once.", series, prefix)
    command = [sys.executable, "-P", "-m", "ienet.store.mongod_install", series, str(prefix)]
    try:
        finished = subprocess.run(command, capture_output=True, text=True, timeout=MOST_INSTALL_SECONDS)
    except subprocess.TimeoutExpired:
        cause = "it took too long"
    else:
        if (prefix / "bin" / "mongod").exists() and finished.returncode == 0:
            return
        cause = " ".join(finished.stderr.split())[:300]
    raise IenetError(
        f"could not install MongoDB {series} from conda-forge ({cause}). Install MongoDB {series} yourself so that "
        "mongod is on PATH, or set IENET_MONGODB_URI to a running server"
    )
