"""One connection to a database, and the parts of ienet that use it."""

from typing import Any

from pymongo.collection import Collection

from ienet.store.backup import Backup
from ienet.store.blobs import Blobs, NamedWeights
from ienet.store.catalogue import Catalogue
from ienet.store.client import open_client
from ienet.store.edits import Edits
from ienet.store.export import Export
from ienet.store.failures import readable_errors
from ienet.store.importer import Importer
from ienet.store.layout import FORMAT_VERSION, Document, Layout
from ienet.store.measurements import Measurements
from ienet.store.private_server import PrivateServer
from ienet.store.settings import Settings
from ienet.store.upkeep import Upkeep
from ienet.store.users import Users
from ienet.store.validator import Validator


@readable_errors
class Store:
    """Safe to share between threads. Opening it writes nothing."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._client = open_client(settings.uri) if settings.uri else PrivateServer(settings.home).connect()
        try:
            self._layout = Layout(self._client, settings)
        except BaseException:
            self._client.close()
            raise
        self._upkeep = Upkeep(self._layout)
        self.catalogue = Catalogue(self._layout, self._upkeep)
        self.edits = Edits(self._layout, self._upkeep, self.catalogue)
        self.measurements = Measurements(self._layout)
        self.blobs = Blobs(self._layout)
        self.weights = NamedWeights(self.blobs)
        self.users = Users(self._layout)
        self.backup = Backup(self._layout, self._upkeep, self.users)

    def own(self, name: str) -> Collection[Document]:
        """The collection ``ienet_<name>`` that goes with this structure collection. Backups include it."""
        return self._layout.own(name)

    def prepare(self) -> None:
        """Record the database's format. Call it before writing to a collection from `own`."""
        self._layout.prepare()

    def require_room(self, size: int) -> None:
        """Refuse a write of this many bytes if it could fill the server's disk."""
        self._layout.require_room(size)

    def has_networks(self) -> bool:
        """Whether any network is defined."""
        return self.own("networks").find_one({}, ["_id"]) is not None

    def importer(self, *, reference: bool, dry_run: bool) -> Importer:
        """Start an import."""
        return Importer(self._layout, self._upkeep, reference=reference, dry_run=dry_run)

    def export(self, population: str | None, *, reference: bool) -> Export:
        """Start an export."""
        return Export(self._layout, population, reference=reference)

    def status(self) -> dict[str, Any]:
        """Facts about the server and the database, with no password among them."""
        database = self._layout.database
        sizes = database.command("dbStats")
        return {
            "server": ", ".join(
                sorted(host if port is None else f"{host}:{port}" for host, port in self._client.nodes)
            ),
            "mongodb": self._client.server_info()["version"],
            "database": self.settings.database,
            "collection": self.settings.collection,
            "user_collection": self.users.collection.name,
            "schema_versions": Validator(self._layout).versions,
            "format": FORMAT_VERSION,
            "documents": self._layout.structures.estimated_document_count(),
            "bytes_on_disk": int(sizes["storageSize"] + sizes["indexSize"]),
        }

    def close(self) -> None:
        """Close the connection. A private server goes on running."""
        self._client.close()
