"""Streaming checked documents from files of every format."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import IO, Any, cast

import ienet_schema
from ienet import registry
from ienet.errors import IenetError, UsageError, reason
from ienet.files import archives, json_stream, limits
from ienet.files.report import Entry, Report
from ienet.files.sources import File, Input, Upload, cause, find, flatten
from ienet.plugin.reader import Reader, Refusal, Source
from ienet.progress import Progress, silent

DEFAULT_POPULATION = "workbooks"
COMPRESSED_JSON = tuple(inner + outer for inner in json_stream.SUFFIXES for outer in archives.DECOMPRESSORS)
STAGE = "Reading (kB)"


def read(
    *paths: Input, population: str | None = None, outline: bool = False, progress: Progress = silent
) -> Iterator[Entry]:
    """Stream an Entry for each document, refused input and passed-over file in files, folders, archives or uploads.

    `population` replaces the population of every document. With `outline`, elements need no geometry or material.
    """
    if population is not None and not 8 <= len(population) <= 64:
        raise UsageError(f"a population's name needs 8 to 64 characters, and {population!r} has {len(population)}")
    return Reading(population, outline).entries(list(flatten(paths)), progress)


def validate(
    *paths: Input, population: str | None = None, outline: bool = False, progress: Progress = silent
) -> Report:
    """Check every document, as `read` does, and report on them all."""
    report = Report()
    for entry in read(*paths, population=population, outline=outline, progress=progress):
        report.add(entry)
    return report


@dataclass
class Parts:
    """The files of a model that is spread over several."""

    reader: Reader
    name: str
    sources: list[Source] = field(default_factory=list)
    modified: int = 0
    problems: list[str] = field(default_factory=list)


class Reading:
    """One pass over the inputs."""

    def __init__(self, population: str | None, outline: bool) -> None:
        self.population = population
        self.outline = outline
        self.first_populations: dict[str, str] = {}
        self.waiting: dict[tuple[str, str, str], Parts] = {}
        self.waiting_bytes = 0
        self.open_stream: IO[bytes] | None = None

    @cached_property
    def readers(self) -> list[Reader]:
        """The reader plugins, which are not loaded while there is only JSON."""
        return list(registry.readers())

    def entries(self, inputs: Sequence[str | Upload], progress: Progress) -> Iterator[Entry]:
        """Every input's entries. An input in which nothing can be read is refused."""
        found = [list(find(given)) for given in inputs]
        total = sum(file.size for files in found for file in files if isinstance(file, File))
        done = furthest = 0
        for origin, (given, files) in enumerate(zip(inputs, found, strict=True)):
            empty = True
            for file in files:
                for entry in self._file(file, in_archive=False):
                    empty = empty and entry.passed_over
                    if self.open_stream is not None:
                        furthest = max(furthest, done + self.open_stream.tell())
                    progress(STAGE, furthest // 1000, total // 1000)
                    yield entry._replace(origin=origin)
                done += file.size if isinstance(file, File) else 0
            # Sheets that the user names one by one belong together, so they wait for the last input.
            if not any(isinstance(file, File) and file.named for file in files):
                empty = empty and not self.waiting
                yield from (entry._replace(origin=origin) for entry in self._waiting_models())
            if empty and not self.waiting:
                name = given.name if isinstance(given, Upload) else given
                yield Entry(name, problems=(f"holds no documents; ienet reads {self._formats()}",))
        for origin, entry in enumerate(self._waiting_models(), len(inputs)):
            yield entry._replace(origin=origin)
        progress(STAGE, total // 1000, total // 1000)

    def _formats(self) -> str:
        suffixes = [*json_stream.SUFFIXES, *(suffix for reader in self.readers for suffix in reader.suffixes)]
        return f"{', '.join(suffixes)}, and folders, zip and tar archives of them"

    def _file(self, file: File | Entry, *, in_archive: bool) -> Iterator[Entry]:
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

    def _format(self, file: File, in_archive: bool) -> Callable[[File, IO[bytes]], Iterable[Entry]] | None:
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
        for reader in self.readers:
            if (model := reader.part_of(file.name)) is not None:
                return partial(self._hold, reader, model)
            if name.endswith(tuple(suffix.lower() for suffix in reader.suffixes)):
                return partial(self._plugin_file, reader)
        if not file.named:
            return None
        if os.path.splitext(name)[1] in ("", ".txt"):
            return self._json
        raise Refusal(f"not a kind of file that ienet reads: {self._formats()}")

    def _archive(self, file: File, stream: IO[bytes]) -> Iterator[Entry]:
        for member in archives.members(file, stream):
            yield from self._file(member, in_archive=True)
        yield from self._waiting_models(under=file.path)

    def _compressed_json(self, file: File, stream: IO[bytes]) -> Iterator[Entry]:
        return self._json(file, cast(IO[bytes], archives.Unpacked(stream, file.name)))

    def _json(self, file: File, stream: IO[bytes]) -> Iterator[Entry]:
        for label, value in json_stream.documents(stream, file.name):
            source = f"{file.path}, {label}" if label else file.path
            if isinstance(value, Refusal):
                yield Entry(file.path, problems=(str(value),))
            else:
                yield self._checked(source, value)

    def _plugin_file(self, reader: Reader, file: File, stream: IO[bytes]) -> Iterator[Entry]:
        source = _source(reader, file, stream)
        name = os.path.splitext(file.name)[0]
        return self._from_plugin(reader, partial(reader.read, source), [source], file.path, name, file.modified)

    def _hold(self, reader: Reader, model: str, file: File, stream: IO[bytes]) -> Iterable[Entry]:
        folder = os.path.dirname(file.path)
        name = model or _without_archive_suffix(os.path.basename(os.path.abspath(folder)))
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

    def _waiting_models(self, under: str = "") -> Iterator[Entry]:
        for key in [key for key in self.waiting if key[0].startswith(under)]:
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
            "population": self.population or DEFAULT_POPULATION,
            "timestamp": modified,
        }
        try:
            for number, given in enumerate(documents(), 1):
                document = defaults | given
                if "version" not in given:
                    document.setdefault("health", {"state": -1})
                source = path if number == 1 else f"{path}, document {number}"
                yield self._checked(source, document, warnings())._replace(undated="timestamp" not in given)
        except IenetError as refusal:
            yield Entry(path, None, tuple(str(refusal).splitlines()) or ("refused",), tuple(warnings()))
        except Exception as error:  # A fault in a plugin must not stop the other files.
            yield Entry(path, problems=(f"the reader {reader.name!r} failed: {reason(error)}",))

    def _checked(self, source: str, document: Any, warnings: Sequence[str] = ()) -> Entry:
        if self.population is not None and type(document) is dict and (clash := self._move(document)):
            return Entry(source, problems=(clash,))
        found = ienet_schema.check(document, outline=self.outline)
        problems = tuple(str(problem) for problem in found if not problem.warning)
        doubts = (*warnings, *(str(problem) for problem in found if problem.warning))
        return Entry(source, None if problems else document, problems, doubts)

    def _move(self, document: dict[str, Any]) -> str | None:
        """Put a document in the chosen population, or say why that would confuse two structures."""
        own, name = document.get("population"), document.get("name")
        if isinstance(own, str) and isinstance(name, str):
            first = self.first_populations.setdefault(name, own)
            if first != own:
                return f"{own}/{name} and {first}/{name} cannot both become {self.population}/{name}; rename one"
        if own != self.population:
            document["population"] = self.population
            # The copy is a new document, and may be stored beside the one that it was exported from.
            document.pop("_id", None)
        return None


def _source(reader: Reader, file: File, stream: IO[bytes]) -> Source:
    if file.size > reader.largest_file:
        raise Refusal(f"the file is larger than the limit of {limits.size(reader.largest_file)}")
    return Source(file.name, stream.read())


def _without_archive_suffix(name: str) -> str:
    return next((name[: -len(suffix)] for suffix in archives.SUFFIXES if name.lower().endswith(suffix)), name)
