"""Generated documents as files."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import orjson

from ienet.errors import IenetError
from ienet.progress import Progress, silent


def write(
    documents: Iterable[dict[str, Any]],
    folder: str | PathLike[str],
    total: int | None = None,
    progress: Progress = silent,
) -> list[Path]:
    """Write each generated document to ``<name>.json`` in a folder. A file that holds anything else is refused."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = []
    for document in documents:
        path = Path(folder, f"{document['name']}.json")
        content = orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            if path.read_bytes() != content:
                raise IenetError(
                    f"{path} exists and holds something else. Move it, or choose another folder."
                ) from None
        paths.append(path)
        progress("Generating", len(paths), total)
    return paths
