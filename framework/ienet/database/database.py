"""Everything that the command line does with a database."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from ienet.atomic import replacing
from ienet.errors import IenetError, unknown
from ienet.progress import Progress, silent
from ienet.store.settings import Settings
from ienet.store.store import Store

if TYPE_CHECKING:
    from ienet.database.importing import ImportReport
    from ienet.database.networks import Networks
    from ienet.files import Checker, Entry, Input, Unparsed
    from ienet.network import Nearest
    from ienet.scoring.inputs import StructureLike
    from ienet.store.catalogue import Names
    from ienet.store.edits import Removal
    from ienet.store.listing import Listing
    from ienet.store.measurements import Data
    from ienet.store.upkeep import Changes
    from ienet.structure import Structure

FilePath = str | PathLike[str]


def connect(
    uri: str | None = None,
    *,
    database: str | None = None,
    collection: str | None = None,
    home: FilePath | None = None,
    config: FilePath | None = None,
) -> Database:
    """Open a database: at the `uri`, or as a pbshm-framework `config` file says, or else on a private server.

    The private server keeps its data under `home`, and is started if need be. Arguments that are left out come from
    IENET_MONGODB_URI, IENET_DATABASE, IENET_COLLECTION, IENET_HOME and IENET_CONFIG, except that giving `home` or
    `config` sets aside the database that the environment names.
    """
    return Database(Store(Settings.resolve(uri, database, collection, home, config)))


class Database:
    """Stored structures and their networks. It is safe to share between threads, and closes after a ``with`` block."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.settings = store.settings
        self.users = store.users
        self.weights = store.weights

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Database {self.settings.database}.{self.settings.collection}>"

    def close(self) -> None:
        """Close the connection. A private server runs on until ``ienet db stop``."""
        self.store.close()

    @cached_property
    def networks(self) -> Networks:
        """The similarity networks."""
        from ienet.database.networks import Networks

        return Networks(self.store)

    def nearest(self, structure: str | StructureLike, network: str, **options: Any) -> Nearest:
        """The structures most like a stored one, given by its id, or like any other. See ``Network.nearest``."""
        return self.networks.get(network).nearest(structure, **options)

    def import_files(
        self,
        *paths: Input,
        population: str | None = None,
        reference: bool = False,
        dry_run: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """Store the good documents in files, folders, archives or uploads, and bring the networks up to date.

        Nothing is overwritten, and a document that is already stored is accepted without change. `population`
        replaces each document's own. A `reference` form needs no geometry or material, and is kept apart from the
        structure collection. A `dry_run` gives the same report and writes nothing.
        """
        from ienet.files import Checker, read_unparsed

        found = read_unparsed(*paths, population=population, outline=reference, progress=progress)
        return self._import(found, Checker(population, reference), dry_run, progress)

    def import_documents(
        self,
        documents: Mapping[str, Any] | Iterable[Mapping[str, Any] | Structure],
        *,
        population: str | None = None,
        reference: bool = False,
        dry_run: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """As `import_files`, for one document or many in memory, or for structures."""
        from ienet.database.importing import checked

        entries = checked(documents, population, reference, progress)
        return self.import_entries(entries, reference=reference, dry_run=dry_run, progress=progress)

    def import_entries(
        self, entries: Iterable[Entry], *, reference: bool = False, dry_run: bool = False, progress: Progress = silent
    ) -> ImportReport:
        """As `import_files`, for what ``ienet.files.read`` gives."""
        from ienet.files import Checker

        return self._import(entries, Checker(None, reference), dry_run, progress)

    def list(
        self,
        *,
        search: str | None = None,
        population: Names = None,
        tags: Names = None,
        sort: str = "id",
        descending: bool = False,
        offset: int = 0,
        limit: int | None = None,
    ) -> builtins.list[Listing]:
        """The structures in any of the populations that have all the tags, and every word of `search` in their id.

        `sort` is id, population, name, timestamp or elements.
        """
        return self.store.catalogue.page(
            search=search,
            population=population,
            tags=tags,
            sort=sort,
            descending=descending,
            offset=offset,
            limit=limit,
        )

    def count(self, *, search: str | None = None, population: Names = None, tags: Names = None) -> int:
        """How many structures `list` has to give."""
        return self.store.catalogue.count(search=search, population=population, tags=tags)

    def populations(self) -> dict[str, int]:
        """The number of structures in each population."""
        return self.store.catalogue.populations()

    def tags(self) -> dict[str, int]:
        """The number of structures that have each tag."""
        return self.store.catalogue.tags()

    def skipped(self) -> dict[str, builtins.list[str]]:
        """The structures whose current model, stored by another program, cannot be used, with the reasons."""
        return self.store.catalogue.skipped()

    def entry(self, id: str) -> Listing:
        """What `list` says of one structure, including its protected elements and tags."""
        return self.store.catalogue.entry(id)

    def get(self, id: str, timestamp: int | None = None) -> Structure:
        """A structure's current model, or the one with that timestamp, with its protected elements."""
        return self.store.catalogue.structure(id, timestamp)

    def structures(
        self, population: Names = None, *, ids: Names = None, progress: Progress = silent
    ) -> builtins.list[Structure]:
        """What `get` gives, for the `ids` in that order; or else for the populations, or all, in id order."""
        return self.store.catalogue.structures(population, ids, progress)

    def history(self, id: str) -> builtins.list[Listing]:
        """Every model of a structure, latest first."""
        return self.store.catalogue.history(id)

    def channels(self, id: str) -> Data:
        """A summary of a structure's channels, and how many feature documents it has."""
        return self.store.measurements.summary(self.entry(id))

    def with_data(self, ids: Iterable[str] | None = None) -> set[str]:
        """Those of the ids, or of all structures, that have channel or feature documents."""
        return self.store.measurements.with_data(self.store.catalogue.entries(ids=ids))

    def export_lines(self, *, population: str | None = None, reference: bool = False) -> Iterator[bytes]:
        """Every document of the structure collection, or every `reference` form, as lines of Extended JSON."""
        export = self.store.export(population, reference=reference)
        if population is not None and not export.count():
            if population not in (known := self.populations()):
                raise unknown("population", population, known)
            advice = (
                "holds no reference forms" if reference else "holds only reference forms; export it with --reference"
            )
            raise IenetError(f"the population {population!r} {advice}")
        return export.lines()

    def export(
        self, path: FilePath, *, population: str | None = None, reference: bool = False, progress: Progress = silent
    ) -> int:
        """Write `export_lines` to a file, whole or not at all. Returns the number of documents."""
        lines, done = self.export_lines(population=population, reference=reference), 0
        total = self.store.export(population, reference=reference).count()
        with replacing(path) as file:
            for done, line in enumerate(lines, 1):
                file.write(line)
                progress("Exporting", done, total)
        return done

    def remove(self, *ids: str, with_data: bool = False, progress: Progress = silent) -> Removal:
        """Remove structures, with their history and Reality Models, and bring the networks up to date.

        Their channel and feature documents stay, unless `with_data`. If any id is unknown, nothing is removed.
        """
        removal = self.store.edits.remove(ids, with_data=with_data)
        self._update_networks(progress)
        return removal

    def protect(self, id: str, *elements: str, progress: Progress = silent) -> Listing:
        """Keep elements from being merged or removed in reduction, and bring the networks up to date."""
        listing = self.store.edits.protect(id, elements)
        self._update_networks(progress)
        return listing

    def unprotect(self, id: str, *elements: str, progress: Progress = silent) -> Listing:
        """Undo `protect`."""
        listing = self.store.edits.unprotect(id, elements)
        self._update_networks(progress)
        return listing

    def tag(self, id: str, *tags: str) -> Listing:
        """Give a structure free tags, such as ``climate=coastal``, by which lists and queries can be filtered."""
        return self.store.edits.tag(id, tags)

    def untag(self, id: str, *tags: str) -> Listing:
        """Undo `tag`."""
        return self.store.edits.untag(id, tags)

    def set_reality(
        self,
        id: str,
        *,
        protected: Iterable[str] | None = None,
        tags: Iterable[str] | None = None,
        progress: Progress = silent,
    ) -> Listing:
        """Replace a structure's protected elements, its tags, or both."""
        listing = self.store.edits.set_reality(id, protected, tags)
        if protected is not None:
            self._update_networks(progress)
        return listing

    def refresh(self, *, thorough: bool = False, progress: Progress = silent) -> Changes:
        """Compare every stored model with what was known of it. A `thorough` search reads the channel data too."""
        return self.store.catalogue.refresh(progress, thorough=thorough)

    def backup(self, path: FilePath, *, progress: Progress = silent) -> dict[str, int]:
        """Save everything to one file that only its owner can read. Returns the documents in each collection."""
        with replacing(path, 0o600) as file:
            return self.store.backup.write(file, progress)

    def restore(self, path: FilePath, *, progress: Progress = silent) -> dict[str, int]:
        """Load a backup into this database, which must be empty. Returns the documents in each collection."""
        try:
            with open(path, "rb") as file:
                return self.store.backup.restore(file, str(path), progress)
        except OSError as error:
            raise IenetError(f"cannot read {path}: {error.strerror or error}") from error

    def status(self) -> dict[str, Any]:
        """Facts about the server and what it holds."""
        populations = self.populations()
        counts = {
            "structures": sum(populations.values()),
            "populations": len(populations),
            "skipped": len(self.skipped()),
        }
        return self.store.status() | counts

    def _import(
        self, found: Iterable[Entry | Unparsed], checker: Checker, dry_run: bool, progress: Progress
    ) -> ImportReport:
        from ienet.database.importing import import_entries

        report = import_entries(self.store, found, checker, dry_run=dry_run)
        if report.accepted and not dry_run:
            self._update_networks(progress)
        return report

    def _update_networks(self, progress: Progress) -> None:
        if self.store.has_networks():
            self.networks.follow(progress=progress)
