"""Streaming checked documents from files of every format."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import IO, cast

from ienet.files import archives, json_stream
from ienet.files.checking import Checker, Unparsed
from ienet.files.digesting import digest_all
from ienet.files.plugin_formats import Contents, PluginFormats
from ienet.files.report import Entry, Report
from ienet.files.sources import File, Input, Upload, cause, find, flatten, printable
from ienet.plugin.reader import Refusal
from ienet.progress import Progress, silent

COMPRESSED_JSON = tuple(inner + outer for inner in json_stream.SUFFIXES for outer in archives.DECOMPRESSORS)
STAGE = "Reading (kB)"


def read(
    *paths: Input, population: str | None = None, outline: bool = False, progress: Progress = silent
) -> Iterator[Entry]:
    """Stream an Entry for each document, refused input and passed-over file in files, folders, archives or uploads.

    `population` replaces the population of every document. With `outline`, elements need no geometry or material.
    """
    found = read_unparsed(*paths, population=population, outline=outline, progress=progress)
    return map(Checker(population, outline).checked, found)


def read_unparsed(
    *paths: Input, population: str | None = None, outline: bool = False, progress: Progress = silent
) -> Iterator[Entry | Unparsed]:
    """As `read`, but each JSON document comes as its text, so that other processes can parse and check it."""
    return Reading(Checker(population, outline)).entries(list(flatten(paths)), progress)


def validate(
    *paths: Input, population: str | None = None, outline: bool = False, progress: Progress = silent
) -> Report:
    """Check every document, as `read` does, and report on them all."""
    report = Report()
    found = read_unparsed(*paths, population=population, outline=outline, progress=progress)
    with closing(digest_all(found, Checker(population, outline), _without_documents)) as entries:
        for entry in entries:
            report.add(entry)
    return report


def _without_documents(entries: Iterable[Entry]) -> Iterator[Entry]:
    return map(Entry.emptied, entries)


class Reading:
    """One pass over the inputs."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.plugins = PluginFormats(checker)
        self.open_stream: IO[bytes] | None = None

    def entries(self, inputs: Sequence[str | Upload], progress: Progress) -> Iterator[Entry | Unparsed]:
        """Every input's entries. An input in which nothing can be read is refused."""
        total = sum(file.size for given in inputs for file in find(given) if isinstance(file, File))
        done = furthest = 0
        for origin, given in enumerate(inputs):
            empty = True
            for file in find(given):
                for entry in chain(self._parts_left_behind(file), self._file(file, in_archive=False)):
                    empty = empty and isinstance(entry, Entry) and entry.passed_over
                    if self.open_stream is not None and not self.open_stream.closed:
                        furthest = max(furthest, done + self.open_stream.tell())
                    progress(STAGE, min(furthest, total) // 1000, total // 1000)
                    yield entry._replace(origin=origin)
                done += file.size if isinstance(file, File) else 0
            if empty and not self.plugins.waiting:
                name = printable(given.name if isinstance(given, Upload) else given)
                yield Entry(name, problems=(f"holds no documents; ienet reads {self._formats()}",), origin=origin)
            # Sheets that the user names one by one belong together, so those wait for the last input.
            if isinstance(given, str) and os.path.isdir(given):
                yield from (entry._replace(origin=origin) for entry in self.plugins.finish())
        for origin, entry in enumerate(self.plugins.finish(), len(inputs)):
            yield entry._replace(origin=origin)
        progress(STAGE, total // 1000, total // 1000)

    def _parts_left_behind(self, file: File | Entry) -> Iterable[Entry]:
        """The models whose folders a walk in name order has left by the time it comes to this file."""
        if isinstance(file, Entry) or file.named or not self.plugins.waiting:
            return ()
        return self.plugins.finish(lambda folder: not file.path.startswith(os.path.join(folder, "")))

    def _formats(self) -> str:
        suffixes = [*json_stream.SUFFIXES, *(suffix for reader in self.plugins.readers for suffix in reader.suffixes)]
        return f"{', '.join(suffixes)}, and folders, zip and tar archives of them"

    def _file(self, file: File | Entry, *, in_archive: bool) -> Iterator[Entry | Unparsed]:
        if isinstance(file, Entry):
            yield file
            return
        try:
            if (contents := self._format(file, in_archive)) is None:
                yield Entry(file.path)
                return
            with file.open() as stream:
                if not in_archive and stream.seekable():
                    self.open_stream = stream
                yield from contents(file, stream)
        except Refusal as refusal:
            yield Entry(file.path, problems=tuple(str(refusal).splitlines()))
        except archives.DAMAGE as error:
            yield Entry(file.path, problems=(f"the archive is damaged or cut short: {cause(error)}",))
        except OSError as error:
            yield Entry(file.path, problems=(cause(error),))
        finally:
            if not in_archive:
                self.open_stream = None

    def _format(self, file: File, in_archive: bool) -> Contents | None:
        """What reads a file of this name; None to pass it over."""
        name = file.name.lower()
        if name.endswith(json_stream.SUFFIXES):
            return self._json
        if name.endswith(COMPRESSED_JSON):
            return self._compressed_json
        if name.endswith(archives.SUFFIXES):
            if in_archive:
                raise Refusal("an archive inside an archive is not read; unpack the outer one first")
            return self._archive
        if contents := self.plugins.format(file):
            return contents
        if not file.named:
            return None
        if os.path.splitext(name)[1] in ("", ".txt"):
            return self._json
        raise Refusal(f"not a kind of file that ienet reads: {self._formats()}")

    def _archive(self, file: File, stream: IO[bytes]) -> Iterator[Entry | Unparsed]:
        for member in archives.members(file, stream):
            yield from self._parts_left_behind(member) if archives.is_zip(file) else ()
            yield from self._file(member, in_archive=True)
        yield from self.plugins.finish(lambda folder: folder.startswith(file.path))

    def _compressed_json(self, file: File, stream: IO[bytes]) -> Iterator[Entry | Unparsed]:
        unpacked = cast(IO[bytes], archives.Unpacked(stream, file.name))
        return self._json(file, unpacked, os.path.splitext(file.name)[0])

    def _json(self, file: File, stream: IO[bytes], plain_name: str = "") -> Iterator[Entry | Unparsed]:
        for label, text, start in json_stream.pieces(stream, plain_name or file.name):
            yield Unparsed(f"{file.path}, {label}" if label else file.path, file.path, text, start)
