"""Where the database is: from arguments, else the environment, else an installation's config.json, else defaults."""

import json
import os
import re
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

import platformdirs

from ienet.errors import IenetError, UsageError

DEFAULT_DATABASE = "ienet"
DEFAULT_COLLECTION = "structures"
PREFIX = "ienet_"
CONFIG_KEYS = ("MONGODB_URI", "PBSHM_DATABASE", "DEFAULT_COLLECTION", "USER_COLLECTION")


@dataclass(frozen=True, slots=True)
class Settings:
    """The server, database and collections to use."""

    uri: str | None = field(repr=False)
    """None for the private server."""
    database: str
    collection: str
    user_collection: str | None
    home: Path

    @classmethod
    def resolve(
        cls,
        uri: str | None = None,
        database: str | None = None,
        collection: str | None = None,
        home: str | PathLike[str] | None = None,
        config: str | PathLike[str] | None = None,
    ) -> Self:
        """Fill in what is not given. Naming a `home` or a `config` sets aside the server that the environment names."""
        environment = {} if config or (home and not uri) else os.environ
        config = config or (None if uri else environment.get("IENET_CONFIG"))
        installed = _read_config(Path(config).expanduser()) if config else {}

        def setting(given: str | None, variable: str, key: str) -> str | None:
            return given or environment.get(variable) or installed.get(key)

        settings = cls(
            setting(uri, "IENET_MONGODB_URI", "MONGODB_URI"),
            setting(database, "IENET_DATABASE", "PBSHM_DATABASE") or DEFAULT_DATABASE,
            setting(collection, "IENET_COLLECTION", "DEFAULT_COLLECTION") or DEFAULT_COLLECTION,
            setting(None, "IENET_USER_COLLECTION", "USER_COLLECTION"),
            Path(home or os.environ.get("IENET_HOME") or platformdirs.user_data_path("ienet")).expanduser(),
        )
        settings._check_names()
        return settings

    def _check_names(self) -> None:
        if not re.fullmatch(r'[^/\\. "$\0]{1,63}', self.database):
            raise UsageError(
                f'{self.database!r} cannot name a database: use up to 63 characters, without / \\ . " $ or spaces'
            )
        for name in filter(None, (self.collection, self.user_collection)):
            if not re.fullmatch(r"(?!system\.)[^.$\0]+(\.[^.$\0]+)*", name) or len(name) > 100:
                raise UsageError(f"{name!r} cannot name a collection")
        if self.collection.startswith(PREFIX):
            raise UsageError(f"collections named {PREFIX}... are ienet's own; choose another than {self.collection!r}")


def _read_config(path: Path) -> dict[str, str]:
    try:
        config = json.loads(path.read_bytes())
    except OSError as error:
        raise IenetError(f"cannot read the configuration {path}: {error.strerror}") from error
    except ValueError as error:
        raise IenetError(f"the configuration {path} is not JSON: {error}") from None
    found = {key: config[key] for key in CONFIG_KEYS if isinstance(config, dict) and isinstance(config.get(key), str)}
    if missing := [key for key in CONFIG_KEYS[:3] if not found.get(key)]:
        raise IenetError(
            f"{path} lacks {', '.join(missing)}; it should be the config.json of a pbshm-framework installation"
        )
    return found
