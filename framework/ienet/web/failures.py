"""Errors as pages, or as JSON for the API."""

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from flask_login import AnonymousUserMixin
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.http import HTTP_STATUS_CODES

from ienet.database import DatabaseError, UnknownStructure
from ienet.errors import IenetError, UsageError
from ienet.files.limits import size
from ienet.network import UnknownNetwork
from ienet.store.jobs import UnknownJob
from ienet.web.access import is_api
from ienet.web.uploads import MOST_UPLOADED_FILES

STATUSES: tuple[tuple[type[IenetError], int], ...] = (
    (UnknownStructure, 404),
    (UnknownNetwork, 404),
    (UnknownJob, 404),
    (DatabaseError, 503),
    (UsageError, 400),
    (IenetError, 422),
)
TITLES = {400: "That cannot be done", 403: "Not allowed", 404: "Not found", 422: "That cannot be done"}
LONGEST_MESSAGE = 2000


def add_error_pages(app: Flask) -> None:
    """A fault of ours is logged by Flask, and reaches the visitor as a plain 500."""
    app.register_error_handler(IenetError, _refusal)
    app.register_error_handler(HTTPException, _http_error)


def _refusal(error: IenetError) -> Response:
    return _answer(str(error), next(status for kind, status in STATUSES if isinstance(error, kind)))


def _http_error(error: HTTPException) -> Response:
    message = error.description or ""
    if isinstance(error, CSRFError):
        message = "This page is out of date, or the request came from another site. Reload it and try again."
    elif isinstance(error, RequestEntityTooLarge):
        message = f"This request may hold at most {size(request.max_content_length or 0)}"
        message += f" and {MOST_UPLOADED_FILES:,} files." if request.mimetype == "multipart/form-data" else "."
    response = _answer(message, error.code or 500)
    response.headers.update([header for header in error.get_headers() if header[0] != "Content-Type"])
    return response


def _answer(message: str, status: int) -> Response:
    message = message[:LONGEST_MESSAGE]
    if is_api():
        return make_response(jsonify(error=message), status)
    # Where the visitor is not known yet, looking for their account could fail again.
    g.setdefault("_login_user", AnonymousUserMixin())
    title = TITLES.get(status, HTTP_STATUS_CODES[status])
    return make_response(render_template("error.html", title=title, message=message), status)
