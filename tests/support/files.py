"""Small documents, and the files and archives that hold them."""

import io
import json
import subprocess
import sys
import tarfile
import zipfile

from ienet import files
from tests.support.models import document, element, ground

MEMORY_CAP = 2 * 2**30


def model(name="bridge", **fields):
    return (
        document(name, [element("deck"), element("pier"), ground("soil")], [("deck", "pier"), ("pier", "soil")])
        | fields
    )


def text(name="bridge", **fields):
    return json.dumps(model(name, **fields))


def upload(name, content):
    return files.Upload(name, io.BytesIO(content.encode() if isinstance(content, str) else content))


def outcome(*paths, **options):
    """The accepted documents, and each problem as it would be printed."""
    entries = list(files.read(*paths, **options))
    problems = [f"{entry.source}: {problem}" for entry in entries for problem in entry.problems]
    return [entry.document for entry in entries if entry.document], problems


def names(documents):
    return [each["name"] for each in documents]


def archive(suffix, members):
    """The bytes of a zip or tar archive of {name: text or bytes}."""
    content = io.BytesIO()
    members = {name: data.encode() if isinstance(data, str) else data for name, data in members.items()}
    if suffix == ".zip":
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, data in members.items():
                packed.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return content.getvalue()
    method = {".tar": "", ".tgz": "gz"}.get(suffix, suffix.rpartition(".")[2])
    with tarfile.open(fileobj=content, mode=f"w:{method}") as packed:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            packed.addfile(info, io.BytesIO(data))
    return content.getvalue()


def validate_under_memory_cap(*paths):
    """The first problem of each refused input, by file name, from a command that may take no more than 2 GB."""
    command = [sys.executable, "-c", "from ienet.cli.main import main; main()", "validate", "--json", *map(str, paths)]
    capped = ["sh", "-c", f'ulimit -v {MEMORY_CAP // 1024}; OPENBLAS_NUM_THREADS=1 exec "$@"', "sh", *command]
    done = subprocess.run(capped, capture_output=True, text=True)
    assert done.returncode == 1 and done.stdout and "Traceback" not in done.stderr, done.stderr
    refused = reversed(json.loads(done.stdout)["refused"])
    return {each["source"].rpartition("/")[2]: each["problems"][0] for each in refused}
