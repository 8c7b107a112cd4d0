"""The files that browsers load: ours, and those that Bootstrap-Flask and plotly ship."""

from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

from flask import Flask, Response, abort, send_file, url_for

from ienet.web.access import public

YEAR = 365 * 24 * 3600


def add_assets(app: Flask) -> None:
    """Serve a fixed set of files, under an address that changes when any of them does, so they are cached for good."""
    bootstrap = _package("flask_bootstrap") / "static" / "bootstrap5" / "css"
    files = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
    files |= {f"fonts/{path.name}": path for path in (bootstrap / "font" / "fonts").iterdir()}
    files |= {
        "bootstrap.css": bootstrap / "bootstrap.min.css",
        "icons.css": bootstrap / "font" / "bootstrap-icons.min.css",
        "plotly.js": _package("plotly") / "package_data" / "plotly.min.js",
    }
    stamps = sorted((name, path.stat().st_mtime_ns, path.stat().st_size) for name, path in files.items())
    current = blake2b(repr(stamps).encode(), digest_size=6).hexdigest()

    @app.get("/assets/<version>/<path:name>")
    @public
    def asset(version: str, name: str) -> Response:
        response = send_file(files.get(name) or abort(404), max_age=YEAR)
        response.cache_control.immutable = True
        return response

    app.add_template_global(lambda name: url_for("asset", version=current, name=name), "asset")


def _package(name: str) -> Path:
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent
