"""The web interface: pages and a JSON API over a Database."""

from ienet.web.app import create_app
from ienet.web.serving import Server, serve

__all__ = ["Server", "create_app", "serve"]
