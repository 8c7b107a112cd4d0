"""The Flask application."""

import os
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import orjson
from filelock import FileLock
from flask import Flask, Response, request, url_for
from flask.json.provider import JSONProvider
from werkzeug.exceptions import BadRequest

from ienet.web.access import SESSION_SECONDS, add_access
from ienet.web.assets import add_assets
from ienet.web.failures import add_error_pages
from ienet.web.site import Site
from ienet.web.uploads import MOST_UPLOADED_FILES
from ienet.web.views import BLUEPRINTS

MOST_BODY_BYTES = 4 * 2**20
SECRET_BYTES = 32
# Plotly styles its own elements, and makes images as data and blob addresses. It needs no eval for what we draw.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(site: Site, *, port: int = 0, allowed_hosts: Iterable[str] = (), https: bool = False) -> Flask:
    """The application. It answers to localhost, to any numeric address and to the `allowed_hosts`."""
    app = Flask(__name__, static_folder=None)
    app.json = _Orjson(app)
    app.extensions["ienet"] = site
    app.config.update(
        SECRET_KEY=_secret(site.db.settings.home),
        # Browsers share cookies between the ports of a host.
        SESSION_COOKIE_NAME=f"ienet-{port}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=https,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=SESSION_SECONDS,
        MAX_CONTENT_LENGTH=MOST_BODY_BYTES,
        MAX_FORM_PARTS=MOST_UPLOADED_FILES + 10,
        PROVIDE_AUTOMATIC_OPTIONS=False,
    )
    names = {"localhost", *(name.lower() for name in allowed_hosts)}
    app.before_request(lambda: _check_host(names))
    app.after_request(_add_headers)
    add_access(app)
    add_assets(app)
    add_error_pages(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.add_template_filter(_date, "date")
    app.add_template_filter("{:,}".format, "number")
    app.add_template_global(_this_page, "this_page")
    return app


class _Orjson(JSONProvider):
    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return orjson.dumps(obj, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return orjson.loads(s)


def _secret(home: Path) -> bytes:
    """The key that signs sessions. One that others could have read is replaced."""
    home.mkdir(0o700, parents=True, exist_ok=True)
    path = home / "web-secret"
    with FileLock(home / "web-secret.lock"):
        if not path.exists() or path.stat().st_mode & 0o077 or path.stat().st_size < SECRET_BYTES:
            path.unlink(missing_ok=True)
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(secrets.token_bytes(SECRET_BYTES))
        return path.read_bytes()


def _check_host(names: set[str]) -> None:
    """Another site can point a name of its own at this server, but not a numeric address."""
    try:
        if (name := urlsplit(f"//{request.host}").hostname or "") not in names:
            ip_address(name)
    except ValueError:
        raise BadRequest("This server does not answer to that name. Start it with --allow-host NAME.") from None


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _date(nanoseconds: int) -> str:
    return f"{datetime.fromtimestamp(nanoseconds // 10**9, UTC):%Y-%m-%d %H:%M}"


def _this_page(**changes: Any) -> str:
    """The current address with some of its query changed. None takes a value out."""
    query = {name: value for name, value in (request.args.to_dict(flat=False) | changes).items() if value is not None}
    return f"{url_for(str(request.endpoint))}?{urlencode(query, doseq=True)}"
