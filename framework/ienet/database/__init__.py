"""The public interface to stored structures and networks."""

from ienet.database.database import Database, connect
from ienet.database.server import private_server
from ienet.store.catalogue import SORTS, UnknownStructure
from ienet.store.failures import DatabaseError
from ienet.store.listing import Listing
from ienet.store.users import ROLES, User

__all__ = [
    "ROLES",
    "SORTS",
    "Database",
    "DatabaseError",
    "Listing",
    "UnknownStructure",
    "User",
    "connect",
    "private_server",
]
