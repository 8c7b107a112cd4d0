"""Writing an empty file for a user to fill in."""

import os
from pathlib import Path

from ienet import registry
from ienet.errors import IenetError, UsageError


def write_template(path: str | os.PathLike[str]) -> None:
    """Write the empty file of the format that the path's suffix names, such as .xlsx. Never overwrites."""
    target = Path(path)
    templates = {
        reader.suffixes[0].lower(): content
        for reader in registry.readers()
        if (content := reader.template()) is not None
    }
    if target.suffix.lower() not in templates:
        raise UsageError(f"the name of a template must end in {' or '.join(templates)}")
    try:
        with target.open("xb") as file:
            file.write(templates[target.suffix.lower()])
    except FileExistsError:
        raise IenetError(f"{target} exists already; choose another name") from None
