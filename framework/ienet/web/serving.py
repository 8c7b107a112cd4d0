"""Running the application under waitress."""

import errno
import logging
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from typing import Self

import waitress
from waitress import wasyncore

from ienet.database import Database
from ienet.errors import IenetError
from ienet.web.app import create_app
from ienet.web.site import Site
from ienet.web.uploads import MOST_UPLOADED_BYTES
from ienet.web.workers import Workers, collect_garbage_seldom

USUAL_PORT = 8050
THREADS = 32
MOST_CONNECTIONS = 400
POLL_SECONDS = 0.1


def serve(
    db: Database,
    host: str = "127.0.0.1",
    port: int | None = None,
    open_browser: bool = False,
    *,
    allowed_hosts: Iterable[str] = (),
    behind_proxy: bool = False,
) -> None:
    """Print the link to the pages, and serve them until Ctrl-C. Without a `port`, any free one will do."""
    with Server(db, host, port, allowed_hosts=allowed_hosts, behind_proxy=behind_proxy) as server:
        if server.site.token:
            advice = "Keep this link to yourself: it gives every right. Ctrl-C stops the server."
        else:
            advice = "Sign in with an account. Ctrl-C stops the server."
            if not behind_proxy:
                advice += " Passwords travel unencrypted: beyond a trusted network, use an HTTPS proxy."
        print(server.link, flush=True)
        print(advice, file=sys.stderr, flush=True)
        if open_browser:
            # Other users of this machine can read a browser's command line, so this link works only once.
            ticket = f"?token={server.site.issue_ticket()}" if server.site.token else ""
            threading.Thread(target=webbrowser.open, args=[f"{server.url}/{ticket}"], daemon=True).start()
        threading.Thread(target=server.site.warm_up, daemon=True).start()
        collect_garbage_seldom()
        _wait_for_interrupt()


class Server:
    """Serves from a background thread during a ``with`` block."""

    def __init__(
        self,
        db: Database,
        host: str = "127.0.0.1",
        port: int | None = None,
        *,
        allowed_hosts: Iterable[str] = (),
        behind_proxy: bool = False,
        workers: Workers | None = None,
    ) -> None:
        family, address = _resolve(host)
        is_local = ip_address(address).is_loopback
        if not (is_local or any(user.enabled and not user.needs_new_password for user in db.users.list())):
            raise IenetError(
                f"listening on {host} would let other machines connect, and nobody has an account. "
                "Make one with `ienet user add EMAIL --role admin`"
            )
        listener = _listen(family, address, port)
        port = listener.getsockname()[1]
        name = socket.gethostname() if ip_address(address).is_unspecified else host
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{port}"
        self.site = Site(db, with_token=is_local, workers=workers)
        self.app = create_app(self.site, port=port, allowed_hosts=[name, *allowed_hosts], https=behind_proxy)
        proxy = {
            "trusted_proxy": "::1" if family == socket.AF_INET6 else "127.0.0.1",
            "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
        }
        # A queue of requests is no news to anyone.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._channels: dict[int, object] = {}
        self._waitress = waitress.create_server(
            self.app,
            self._channels,
            sockets=[listener],
            threads=THREADS,
            connection_limit=MOST_CONNECTIONS,
            max_request_body_size=MOST_UPLOADED_BYTES,
            # So that it notices when a visitor leaves in the middle of a request.
            channel_request_lookahead=1,
            ident="ienet",
            **(proxy if behind_proxy else {}),
        )
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="ienet-web", daemon=True)

    @property
    def link(self) -> str:
        """The address to open, with the token if there is one."""
        return f"{self.url}/?token={self.site.token}" if self.site.token else f"{self.url}/"

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._thread.join()
        self.site.close()
        self._waitress.task_dispatcher.shutdown()
        wasyncore.close_all(self._channels)

    def _run(self) -> None:
        while not self._stopping.is_set():
            wasyncore.loop(POLL_SECONDS, use_poll=True, map=self._channels, count=1)


def _resolve(host: str) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise IenetError(f"cannot listen on {host!r}: it is no address or known name") from None
    return min((family, str(address[0])) for family, *_, address in found)


def _listen(family: socket.AddressFamily, address: str, port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((address, USUAL_PORT), family=family)
    try:
        return socket.create_server((address, port or 0), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise IenetError(f"the port {port} is taken; choose another, or leave it out to get a free one") from None
        raise IenetError(f"cannot listen on {address}: {error.strerror}") from None


def _wait_for_interrupt() -> None:
    """A service manager's SIGTERM counts as Ctrl-C."""
    is_main = threading.current_thread() is threading.main_thread()
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler) if is_main else None
    try:
        with suppress(KeyboardInterrupt):
            threading.Event().wait()
    finally:
        if is_main:
            signal.signal(signal.SIGTERM, earlier)
