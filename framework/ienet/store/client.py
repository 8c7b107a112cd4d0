"""Open a MongoDB client that fails fast and journals every write."""

import re
from typing import Any

from pymongo import MongoClient
from pymongo.errors import PyMongoError

from ienet.errors import IenetError

WAIT_MILLISECONDS = 3000
ADDRESS = re.compile(r"mongodb(?:\+srv)?://(?:[^/?]*@)?(?P<hosts>[^/?@]+)(?:/[^@?]*)?(?:\?(?P<options>[^@]*))?")


def open_client(uri: str) -> MongoClient[dict[str, Any]]:
    """A client for the URI, whose own options come before our defaults. No message shows any part of the URI."""
    # The parser's messages quote the pieces of a password that was not percent-encoded.
    malformed = IenetError(
        "the MongoDB URI is malformed. It looks like mongodb://USER:PASSWORD@HOST:PORT/AUTHENTICATION_DATABASE, "
        "with any of : / ? # @ % in the user, password or options percent-encoded"
    )
    if not (address := ADDRESS.fullmatch(uri.strip())):
        raise malformed
    given = {option.partition("=")[0].lower() for option in re.split("[&;]", address["options"] or "")}
    defaults: dict[str, Any] = {
        "serverSelectionTimeoutMS": WAIT_MILLISECONDS,
        "connectTimeoutMS": WAIT_MILLISECONDS,
        "journal": True,
        "appName": "ienet",
        # A date that another program stored may lie outside Python's range.
        "datetime_conversion": "DATETIME_AUTO",
    }
    try:
        return MongoClient(address[0], **{name: value for name, value in defaults.items() if name.lower() not in given})
    except OSError as error:
        raise IenetError(f"cannot read a file that the MongoDB URI names: {error.strerror}") from None
    except (PyMongoError, ValueError):
        raise malformed from None
