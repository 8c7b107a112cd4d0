"""Which known structures are most like this one, how alike are they, and why?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ienet.database import Database as Database
    from ienet.database import connect as connect
    from ienet.errors import IenetError as IenetError
    from ienet.files import Upload as Upload
    from ienet.files import load as load
    from ienet.files import validate as validate
    from ienet.files import write_template as write_template
    from ienet.generators import generate as generate
    from ienet.model import Graph as Graph
    from ienet.registry import algorithm as algorithm
    from ienet.registry import plugins as plugins
    from ienet.scoring import compare as compare
    from ienet.scoring import explain as explain
    from ienet.scoring import reduce as reduce
    from ienet.structure import Structure as Structure
    from ienet.training import train as train

# Each name loads on first use, so that the command line starts at once.
_HOMES = {
    "Database": "database",
    "Graph": "model",
    "IenetError": "errors",
    "Structure": "structure",
    "Upload": "files",
    "algorithm": "registry",
    "compare": "scoring",
    "connect": "database",
    "explain": "scoring",
    "generate": "generators",
    "load": "files",
    "plugins": "registry",
    "reduce": "scoring",
    "train": "training",
    "validate": "files",
    "write_template": "files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ienet' has no attribute {name!r}")
    return getattr(import_module(f"ienet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
