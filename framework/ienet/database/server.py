"""The private MongoDB, for stopping it or asking after it without starting it."""

from os import PathLike

from ienet.store.private_server import PrivateServer
from ienet.store.settings import Settings


def private_server(home: str | PathLike[str] | None = None) -> PrivateServer | None:
    """The server that ``connect(home=home)`` would run, or None if a URI names another."""
    settings = Settings.resolve(home=home)
    return None if settings.uri else PrivateServer(settings.home)
