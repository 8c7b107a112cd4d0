"""Named bytes of any size, in GridFS, and the trained weights that are kept as such."""

from typing import TYPE_CHECKING

from gridfs import GridFSBucket, NoFile

from ienet.errors import UsageError, unknown
from ienet.store.failures import readable_errors
from ienet.store.layout import Layout
from ienet.store.settings import PREFIX

if TYPE_CHECKING:
    from ienet.plugin import Weights

BUCKET = f"{PREFIX}blobs"
WEIGHTS = "weights/"
LONGEST_NAME = 100


@readable_errors
class Blobs:
    """A blob can be read only once it is complete, so a write that is cut short leaves the earlier one."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._bucket = GridFSBucket(layout.database, BUCKET)
        self._files = layout.database[f"{BUCKET}.files"]

    def put(self, key: str, data: bytes) -> None:
        """Store the bytes, in place of any under the key."""
        self._layout.prepare()
        self._layout.require_room(len(data))
        earlier = self._versions(key)
        self._bucket.upload_from_stream(key, data)
        self._delete(earlier)

    def get(self, key: str) -> bytes | None:
        """The bytes under the key, if any."""
        try:
            return self._bucket.open_download_stream_by_name(str(key)).read()
        except NoFile:
            return None

    def delete(self, key: str) -> bool:
        """Remove the bytes under the key. Returns whether there were any."""
        self._delete(versions := self._versions(key))
        return bool(versions)

    def keys(self, prefix: str = "") -> list[str]:
        """The keys that start with the prefix, in order."""
        return sorted(key for key in self._files.distinct("filename") if key.startswith(prefix))

    def _versions(self, key: str) -> list[object]:
        return [file["_id"] for file in self._files.find({"filename": str(key)}, ["_id"])]

    def _delete(self, versions: list[object]) -> None:
        if versions:
            self._files.delete_many({"_id": {"$in": versions}})
            self._layout.database[f"{BUCKET}.chunks"].delete_many({"files_id": {"$in": versions}})


class NamedWeights:
    """Trained weights that are kept in the database, and so in its backups."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def names(self) -> list[str]:
        """Every name, in order."""
        return [key.removeprefix(WEIGHTS) for key in self._blobs.keys(WEIGHTS)]

    def check_name(self, name: str) -> None:
        """Raise unless `put` would take the name."""
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise UsageError(f"a name for weights is one line of 1 to {LONGEST_NAME} characters")

    def put(self, name: str, weights: "Weights") -> None:
        """Store weights, in place of any with that name."""
        self.check_name(name)
        self._blobs.put(WEIGHTS + name, weights.to_bytes())

    def get(self, name: str) -> "Weights":
        """The weights with that name."""
        from ienet.plugin import Weights

        if (data := self._blobs.get(WEIGHTS + name)) is None:
            raise unknown("weights", name, self.names())
        return Weights.from_bytes(data, f"the stored weights {name!r}")

    def remove(self, name: str) -> None:
        """Remove the weights with that name."""
        if not self._blobs.delete(WEIGHTS + name):
            raise unknown("weights", name, self.names())
