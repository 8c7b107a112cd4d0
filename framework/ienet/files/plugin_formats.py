"""Reading the formats that plugins bring, and giving their documents an identity."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import IO, Any

import ienet_schema
from ienet import registry
from ienet.errors import IenetError, reason
from ienet.files import archives, limits
from ienet.files.checking import Checker, Unparsed
from ienet.files.report import Entry
from ienet.files.sources import File
from ienet.plugin.reader import Reader, Refusal, Source

DEFAULT_POPULATION = "workbooks"

Contents = Callable[[File, IO[bytes]], Iterable[Entry | Unparsed]]
"""Reads an open file of one format."""


@dataclass
class Parts:
    """The files of a model that is spread over several."""

    reader: Reader
    name: str
    sources: list[Source] = field(default_factory=list)
    modified: int = 0
    problems: list[str] = field(default_factory=list)


class PluginFormats:
    """The readers, and the files that wait for the other parts of their models."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.waiting: dict[tuple[str, str, str], Parts] = {}
        self.waiting_bytes = 0

    @cached_property
    def readers(self) -> list[Reader]:
        """Not loaded while there is only JSON."""
        return registry.readers()

    def format(self, file: File) -> Contents | None:
        """What reads a file of this name, if any reader does."""
        for reader in self.readers:
            try:
                model = reader.part_of(file.name)
            except Exception as error:
                raise Refusal(f"the reader {reader.name!r} failed: {reason(error)}") from error
            if model is not None:
                return partial(self._hold, reader, model)
            if any(file.name.lower().endswith(suffix.lower()) for suffix in reader.suffixes):
                return partial(self._whole_file, reader)
        return None

    def _whole_file(self, reader: Reader, file: File, stream: IO[bytes]) -> Iterator[Entry]:
        source = _source(reader, file, stream)
        name = os.path.splitext(file.name)[0]
        return self._from_plugin(reader, partial(reader.read, source), [source], file.path, name, file.modified)

    def _hold(self, reader: Reader, model: str, file: File, stream: IO[bytes]) -> Iterable[Entry]:
        folder = os.path.dirname(file.path)
        name = model or _without_archive_suffix(os.path.basename(os.path.abspath(folder)))
        if not model and file.uploaded and not folder:
            raise Refusal("uploaded alone, this file does not name its structure; upload its folder as a zip archive")
        parts = self.waiting.setdefault((folder, model, reader.name), Parts(reader, name))
        try:
            if self.waiting_bytes + file.size > limits.HELD_PARTS:
                raise Refusal(f"more than the limit of {limits.size(limits.HELD_PARTS)} of such files in one input")
            parts.sources.append(_source(reader, file, stream))
        except Refusal as refusal:
            parts.problems.append(f"{file.name}: {refusal}")
            return ()
        parts.modified = max(parts.modified, file.modified)
        self.waiting_bytes += file.size
        return ()

    def finish(self, is_complete: Callable[[str], bool] = lambda folder: True) -> Iterator[Entry]:
        """Read the waiting models, of those folders in which no more parts can turn up."""
        for key in [key for key in self.waiting if is_complete(key[0])]:
            parts = self.waiting.pop(key)
            self.waiting_bytes -= sum(len(source.content) for source in parts.sources)
            path = os.path.join(*key[:2]) if key[1] else key[0] or os.curdir
            if parts.problems:
                yield Entry(path, problems=tuple(parts.problems))
            else:
                documents = partial(parts.reader.read_parts, parts.sources)
                yield from self._from_plugin(parts.reader, documents, parts.sources, path, parts.name, parts.modified)

    def _from_plugin(
        self,
        reader: Reader,
        documents: Callable[[], Iterable[dict[str, Any]]],
        sources: Sequence[Source],
        path: str,
        name: str,
        modified: int,
    ) -> Iterator[Entry]:
        def warnings() -> list[str]:
            lines = [line for source in sources for line in source.warnings]
            for source in sources:
                source.warnings.clear()
            return lines

        defaults = {
            "version": ienet_schema.CURRENT_VERSION,
            "name": name,
            "population": self.checker.population or DEFAULT_POPULATION,
            "timestamp": modified,
        }
        try:
            for number, given in enumerate(documents(), 1):
                document = defaults | given
                if "version" not in given:
                    document.setdefault("health", {"state": -1})
                source = path if number == 1 else f"{path}, document {number}"
                yield self.checker.entry(source, document, warnings())._replace(undated="timestamp" not in given)
        except IenetError as refusal:
            yield Entry(path, None, tuple(str(refusal).splitlines()) or ("refused",), tuple(warnings()))
        except Exception as error:  # A fault in a plugin must not stop the other files.
            yield Entry(path, problems=(f"the reader {reader.name!r} failed: {reason(error)}",))


def _source(reader: Reader, file: File, stream: IO[bytes]) -> Source:
    if file.size > reader.largest_file:
        raise Refusal(f"the file is larger than the limit of {limits.size(reader.largest_file)}")
    return Source(file.name, stream.read())


def _without_archive_suffix(name: str) -> str:
    return next((name[: -len(suffix)] for suffix in archives.SUFFIXES if name.lower().endswith(suffix)), name)
