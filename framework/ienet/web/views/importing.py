"""Importing files, and editing a model's JSON."""

import io

from flask import Blueprint, Response, render_template, request, send_file
from flask.typing import ResponseReturnValue

from ienet import files, registry
from ienet.errors import UsageError
from ienet.files.limits import size
from ienet.web.access import needs
from ienet.web.arguments import Arguments
from ienet.web.site import site
from ienet.web.uploads import MOST_UPLOADED_BYTES, MOST_UPLOADED_FILES, save_uploads
from ienet.web.views.jobs import submit
from ienet.web.views.structure import chosen_structure

blueprint = Blueprint("importing", __name__)

LONGEST_TITLE = 120


@blueprint.get("/import")
@needs("editor")
def page() -> str:
    """Where files are dropped. Given an id, it opens that model in the editor."""
    given = Arguments.of_request()
    edited = site.db.entry(chosen_structure(given).id) if given.text("id") else None
    limits = {"bytes": MOST_UPLOADED_BYTES, "size": size(MOST_UPLOADED_BYTES), "files": MOST_UPLOADED_FILES}
    return render_template("import.html", edited=edited, limits=limits, populations=site.db.populations())


@blueprint.post("/api/import")
@needs("editor", most_bytes=MOST_UPLOADED_BYTES)
def upload() -> ResponseReturnValue:
    """Start importing or checking the uploaded files."""
    given, uploads = Arguments.of_request(), [file for file in request.files.getlist("file") if file.filename]
    if not uploads:
        raise UsageError("send at least one file, as the multipart field 'file'")
    options = {name: given.flag(name) for name in ("reference", "dry_run", "as_edit")}
    files.check_population(population := given.text("population"))
    what = str(uploads[0].filename)[:LONGEST_TITLE] if len(uploads) == 1 else f"{len(uploads):,} files"
    kind = "check" if options["dry_run"] else "import"
    title = f"{'Save' if options['as_edit'] and kind == 'import' else kind.title()} {what}"
    job = options | {"population": population}
    return submit(kind, title, job, lambda folder: {"files": save_uploads(uploads, folder)})


@blueprint.get("/api/template")
def template() -> Response:
    """An empty workbook."""
    content = registry.plugin("reader", "workbook").provides().template()
    return send_file(io.BytesIO(content), as_attachment=True, download_name="ie-model.xlsx")
