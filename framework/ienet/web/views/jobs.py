"""Watching, cancelling and resuming jobs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.exceptions import Forbidden

from ienet.store.jobs import ACTIVE, RESUMABLE, Job
from ienet.web.access import can
from ienet.web.site import site

blueprint = Blueprint("jobs", __name__)

FOR_ADMINS = ("remove", "drop")


@blueprint.get("/jobs")
def page() -> str:
    """The jobs, kept up to date."""
    return render_template("jobs.html")


@blueprint.get("/api/jobs")
def every() -> ResponseReturnValue:
    """The jobs, latest first."""
    return {"jobs": list(map(_described, site.jobs.records.all()))}


@blueprint.get("/api/jobs/<id>")
def one(id: str) -> ResponseReturnValue:
    """One job, with its result once it is done."""
    job = site.jobs.records.get(id)
    result = site.jobs.records.result(id) if job.state == "done" else None
    if result and not _is_mine(job):
        # A refused file was never shared: it may have been dropped by mistake.
        result.pop("texts", None)
    return _described(job) | {"result": result}


@blueprint.post("/api/jobs/<id>/cancel")
def cancel(id: str) -> ResponseReturnValue:
    """Stop a job. What it has stored stays."""
    return _described(site.jobs.records.cancel(_own(id)))


@blueprint.post("/api/jobs/<id>/resume")
def resume(id: str) -> ResponseReturnValue:
    """Queue an interrupted, cancelled or failed job again."""
    return _described(site.jobs.resume(_own(id)))


def submit(
    kind: str, title: str, arguments: dict[str, Any], save_files: Callable[[Path], dict[str, Any]] | None = None
) -> ResponseReturnValue:
    """Queue a job for the current visitor, and answer with it."""
    job = site.jobs.submit(kind, title, current_user.email, arguments, save_files)
    return _described(job), 202, {"Location": url_for("jobs.one", id=job.id)}


def _is_mine(job: Job) -> bool:
    return can("admin") or (can("editor") and job.owner == current_user.email and job.kind not in FOR_ADMINS)


def _own(id: str) -> str:
    if not _is_mine(site.jobs.records.get(id)):
        raise Forbidden("Only an admin may cancel or resume this job.")
    return id


def _described(job: Job) -> dict[str, Any]:
    is_mine = _is_mine(job)
    return job._asdict() | {
        "can_cancel": is_mine and job.state in ACTIVE,
        "can_resume": is_mine and job.state in RESUMABLE,
    }
