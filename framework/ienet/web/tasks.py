"""What each kind of job does, in a worker. Running one again, after any part of it, is harmless."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

import ienet
import ienet_schema
from ienet import files, training
from ienet.database import Database, UnknownStructure
from ienet.database.importing import ImportReport
from ienet.errors import IenetError
from ienet.network import NetworkStatus
from ienet.progress import Progress
from ienet.web.methods import Method, with_stored_weights
from ienet.web.uploads import editable_texts, saved_uploads, upload_folder

Json = dict[str, Any]
Outcome = tuple[str, Json]
"""A sentence on what was done, and the job's result."""

MOST_FINDINGS = 200
MOST_PROBLEMS = 1000
"""Of all the refusals, and again of all the warnings, so that the result fits in a MongoDB document."""
LONGEST_PROBLEM = 500


def import_uploads(db: Database, progress: Progress, job: Json) -> Outcome:
    """Import uploaded files, or only check them."""
    settings = {name: job[name] for name in ("population", "reference", "dry_run")}
    with saved_uploads(upload_folder(db.settings.home, job["upload"]), job["files"]) as uploads:
        ids: list[str] = []
        if job["as_edit"]:
            entries = files.read(uploads, population=job["population"], outline=job["reference"], progress=progress)
            edits = _as_new_versions(db, entries, ids)
            report = db.import_entries(edits, reference=job["reference"], dry_run=job["dry_run"], progress=progress)
        else:
            report = db.import_files(uploads, **settings, progress=progress)
        texts = editable_texts(uploads, (finding.source for finding in report.refused[:MOST_FINDINGS]))
    result = {
        **report.to_json(),
        **settings,
        "refused": _first(report.refused),
        "warnings": _first(report.warnings),
        "refused_count": len(report.refused),
        "warning_count": len(report.warnings),
        "texts": texts,
        "ids": ids[:MOST_FINDINGS],
    }
    return _summary(report, job["dry_run"]), result


def build_network(db: Database, progress: Progress, job: Json) -> Outcome:
    """Build a network, or finish building it."""
    scorer = Method(**job["method"]).scorer(db)
    scope = {name: job[name] for name in ("population", "against", "keep")}
    network = db.networks.build(job["name"], scorer.algorithm, form=scorer.form, progress=progress, **scope)
    return _network_outcome(network.status())


def update_network(db: Database, progress: Progress, job: Json) -> Outcome:
    """Bring a network up to date."""
    (status,) = db.networks.update(job["name"], progress=progress)
    return _network_outcome(status)


def drop_network(db: Database, progress: Progress, job: Json) -> Outcome:
    """Remove a network."""
    if job["name"] in db.networks:
        db.networks.drop(job["name"], progress=progress)
    return "The network is gone. Its structures stay.", {}


def protect_elements(db: Database, progress: Progress, job: Json) -> Outcome:
    """Replace a structure's protected elements, which can change its edges in every network."""
    listing = db.set_reality(job["id"], protected=job["elements"], progress=progress)
    return f"{len(listing.protected):,} protected.", {"ids": [listing.id]}


def remove_structures(db: Database, progress: Progress, job: Json) -> Outcome:
    """Remove those of the structures that are still there. Their channel data stays."""
    wanted = set(job["ids"])
    db.remove(*(listing.id for listing in db.store.catalogue.entries(ids=wanted)), progress=progress)
    return f"{len(wanted):,} removed.", {}


def train_algorithm(db: Database, progress: Progress, job: Json) -> Outcome:
    """Train on stored structures, and store the weights."""
    require_free_weights_name(db, job["name"])
    options = with_stored_weights(db, training.trainer(job["algorithm"]).parameters(), job["parameters"])
    classes = None
    if "upload" in job:
        with saved_uploads(upload_folder(db.settings.home, job["upload"]), job["files"]) as (upload,):
            classes = training.read_classes(upload.stream.read(), upload.name)
    structures = db.structures(job["population"], progress=progress)
    trained = ienet.train(
        [structure for structure in structures if structure.population != job["against"]],
        job["algorithm"],
        classes=classes,
        against=job["against"] and db.structures(job["against"], progress=progress),
        form=job["form"],
        seed=job["seed"],
        progress=progress,
        **training.trainer(job["algorithm"], **options).settings(),
    )
    require_free_weights_name(db, job["name"])
    db.weights.put(job["name"], trained.weights)
    report = trained.report
    return report.summary(), report.to_json() | {"weights": job["name"], "table": report.table()}


def load_libraries(db: Database, progress: Progress) -> None:
    """Score and draw something small, which loads, or compiles, what the pages need most."""
    ienet.compare(ienet.generate("slab-bridge", count=3)).figures()


def require_free_weights_name(db: Database, name: str) -> None:
    """Weights take minutes to make, so none are ever replaced."""
    db.weights.check_name(name)
    if name in db.weights.names():
        raise IenetError(f"there are already weights called {name!r}; choose another name")


TASKS: Mapping[str, Callable[[Database, Progress, Json], Outcome]] = MappingProxyType(
    {
        "import": import_uploads,
        "check": import_uploads,
        "build": build_network,
        "update": update_network,
        "drop": drop_network,
        "protect": protect_elements,
        "remove": remove_structures,
        "train": train_algorithm,
    }
)


def _as_new_versions(db: Database, entries: Iterable[files.Entry], ids: list[str]) -> Iterator[files.Entry]:
    """The entries, with a new timestamp for each model that would clash with a stored one. Adds their `ids`."""
    for entry in entries:
        if entry.document is not None and ienet_schema.is_model(entry.document):
            ids.append(id := f"{entry.document['population']}/{entry.document['name']}")
            with suppress(UnknownStructure):
                entry = entry._replace(document=_redated(db, id, entry.document))
        yield entry


def _redated(db: Database, id: str, document: Json) -> Json:
    history, undated = db.history(id), {"_id": None, "timestamp": None}
    if not (clashing := [model for model in history if model.timestamp == document["timestamp"]]):
        return document
    # Saving the same edit twice adds one version.
    for model in (clashing[0], history[0]):
        if not model.problems and (stored := db.get(id, model.timestamp).document) | undated == document | undated:
            return stored
    document.pop("_id", None)
    return document | {"timestamp": max(time.time_ns(), history[0].timestamp + 1)}


def _first(findings: list[files.Finding]) -> list[Json]:
    shown, room = [], MOST_PROBLEMS
    for source, problems in findings[:MOST_FINDINGS]:
        kept = [problem[:LONGEST_PROBLEM] for problem in problems[: max(room, 1)]]
        room -= len(kept)
        more = [f"... and {len(problems) - len(kept):,} more"] if len(kept) < len(problems) else []
        shown.append({"source": source[:LONGEST_PROBLEM], "problems": kept + more})
    return shown


def _summary(report: ImportReport, dry_run: bool) -> str:
    counts = {
        "would be added" if dry_run else "added": report.added,
        "stored already": report.unchanged,
        "refused": len(report.refused),
        "passed over": report.passed_over,
    }
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) + "."


def _network_outcome(status: NetworkStatus) -> Outcome:
    if status.warning:
        raise IenetError(status.warning)
    counts = f"Structures: {status.structures:,}. Distinct graphs: {status.graphs:,}."
    return " ".join([counts, *status.caveats]), {"network": status.to_json()}
