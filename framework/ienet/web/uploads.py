"""Uploaded files, kept on disk under names of our own until their job is done, so that it can be resumed."""

import io
import shutil
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import orjson
from werkzeug.datastructures import FileStorage

from ienet.errors import IenetError
from ienet.files import Upload, archives
from ienet.files.json_stream import SUFFIXES as JSON_SUFFIXES
from ienet.files.sources import File, find

MOST_UPLOADED_BYTES = 512 * 2**20
MOST_UPLOADED_FILES = 10_000
LARGEST_HELD = 2**20
"""Smaller files are read into memory, since a process may not have thousands open."""
MOST_EDITABLE_BYTES = 6 * 2**20
"""Of all the refused files whose text an import's result holds."""
FOLDER_SUFFIX = " (folder).zip"


def upload_folder(home: Path, id: str) -> Path:
    """Where a job's files wait."""
    return home / "web-uploads" / id


def save_uploads(files: Sequence[FileStorage], folder: Path) -> list[str]:
    """Write the files as 0, 1, 2 and so on, and return their names in that order.

    A dropped folder becomes an archive, so that its pictures and notes are passed over as they are on disk.
    """
    names: list[str] = []
    folders = defaultdict(list)
    for file in files:
        top, _, inner = (name := file.filename or "").partition("/")
        if top and inner and not name.lower().endswith(archives.SUFFIXES):
            folders[top].append((inner, file))
        else:
            file.save(folder / str(len(names)))
            names.append(name)
    for top, members in folders.items():
        with zipfile.ZipFile(folder / str(len(names)), "w") as archive:
            for inner, file in members:
                with archive.open(zipfile.ZipInfo(inner, time.gmtime()[:6]), "w") as member:
                    shutil.copyfileobj(file.stream, member)
        names.append(top + FOLDER_SUFFIX)
    return names


@contextmanager
def saved_uploads(folder: Path, names: Sequence[str]) -> Iterator[list[Upload]]:
    """What `save_uploads` wrote."""
    if not folder.is_dir():
        raise IenetError("the uploaded files are not on this server; upload them again")
    with ExitStack() as stack:
        paths = (folder / str(place) for place in range(len(names)))
        streams = [
            stack.enter_context(path.open("rb"))
            if path.stat().st_size > LARGEST_HELD
            else io.BytesIO(path.read_bytes())
            for path in paths
        ]
        yield list(map(Upload, names, streams))


def editable_texts(uploads: Iterable[Upload], sources: Iterable[str]) -> dict[str, str]:
    """The text of the JSON files that the sources name, loose or in archives, while there is room for it."""
    # A source is a file's path, and perhaps a place in it after a comma.
    wanted = {path for source in sources for path in (source, source.rpartition(", ")[0])}
    texts: dict[str, str] = {}
    room = MOST_EDITABLE_BYTES
    for upload in uploads:
        with suppress(IenetError, OSError, *archives.DAMAGE):
            for file in _files_in(upload, wanted):
                if file.path in wanted and file.path.lower().endswith(JSON_SUFFIXES) and file.size <= room:
                    with file.open() as stream, suppress(UnicodeError):
                        text = stream.read(file.size).decode("utf-8-sig")
                        # Escapes can make it several times as long in the job's record.
                        if (size := len(orjson.dumps(text))) <= room:
                            texts[file.path], room = text, room - size
    return texts


def _files_in(upload: Upload, wanted: set[str]) -> Iterator[File]:
    for file in find(upload):
        assert isinstance(file, File)
        if not file.path.lower().endswith(archives.SUFFIXES):
            yield file
        elif any(path.startswith(f"{file.path}/") for path in wanted):
            yield from (member for member in archives.members(file, upload.stream) if isinstance(member, File))
