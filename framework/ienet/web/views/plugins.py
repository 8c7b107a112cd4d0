"""The installed plugins, and training those that learn."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ienet import registry, training
from ienet.errors import UsageError
from ienet.training.classes import MOST_BYTES
from ienet.web.access import needs
from ienet.web.arguments import Arguments
from ienet.web.methods import describe_plugins, method_choices, with_stored_weights
from ienet.web.site import site
from ienet.web.tasks import require_free_weights_name
from ienet.web.uploads import save_uploads
from ienet.web.views.jobs import submit
from ienet.web.views.network import known_populations

blueprint = Blueprint("plugins", __name__)


@blueprint.get("/plugins")
def page() -> str:
    """Each plugin, or why it could not load."""
    return render_template("plugins.html", plugins=describe_plugins(), weights=site.db.weights.names())


@blueprint.get("/train")
@needs("editor")
def training_page() -> str:
    """The form for training."""
    return render_template("train.html", choices=method_choices(site.db), populations=site.db.populations())


@blueprint.get("/api/plugins")
def every() -> ResponseReturnValue:
    """The plugins, and the names of the stored weights."""
    return {"plugins": describe_plugins(), "weights": site.db.weights.names()}


@blueprint.post("/api/train")
@needs("editor", most_bytes=MOST_BYTES)
def train() -> ResponseReturnValue:
    """Start training on stored structures."""
    given = Arguments.of_request()
    name, algorithm, parameters = given.required("name"), given.required("algorithm"), given.parameters()
    require_free_weights_name(site.db, name)
    training.trainer(algorithm, **with_stored_weights(site.db, training.trainer(algorithm).parameters(), parameters))
    job = {
        "name": name,
        "algorithm": algorithm,
        "parameters": parameters,
        "form": registry.form(given.text("form") or registry.AS_WRITTEN.name).name,
        "seed": given.integer("seed", 0, 0, 2**31 - 1),
        **known_populations(given),
    }
    title = f"Train {algorithm} as {name}"
    if given.text("classes"):
        raise UsageError("classes must be an uploaded file")
    if not (classes := request.files.get("classes")):
        return submit("train", title, job)
    classes.filename = "the classes file"
    training.read_classes(classes.read(), classes.filename)
    classes.seek(0)
    return submit("train", title, job, lambda folder: {"files": save_uploads([classes], folder)})
