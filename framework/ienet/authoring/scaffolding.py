"""Writing a new plugin's package."""

import re
from importlib.resources import files
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from string import Template

from ienet import registry
from ienet.errors import IenetError, UsageError

NAME_PATTERN = r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*"


def scaffold(name: str, parent: str | PathLike[str] = ".") -> Path:
    """Write an installable package with a working algorithm, in the new folder `name`. Returns the algorithm's file."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise UsageError(
            f"a plugin's name is letters and digits, with hyphens between words, such as edge-overlap, not {name!r}"
        )
    module = "ienet_" + name.lower().replace("-", "_")
    if find_spec(module) or any(found.name == name for found in registry.plugins()):
        raise IenetError(f"the name {name!r} is taken by something that is installed; choose another")
    folder = Path(parent, name)
    if folder.exists():
        raise IenetError(f"{folder} already exists; choose another name, or move it")

    words = {"name": name, "module": module, "Class": re.sub("[-_]", "", name.title()) + "Similarity"}
    targets = {"pyproject": "pyproject.toml", "algorithm": f"{module}.py", "test": f"test_{module}.py"}
    folder.mkdir()
    for template, target in targets.items():
        text = (files(__package__) / "template" / f"{template}.txt").read_text(encoding="utf-8")
        (folder / target).write_text(Template(text).substitute(words), encoding="utf-8")
    return folder / targets["algorithm"]
