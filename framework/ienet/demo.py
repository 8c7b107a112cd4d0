"""A generated population with networks, to try ienet on."""

from typing import Any

from ienet.database import Database, connect
from ienet.generators import mixed_population
from ienet.progress import Progress, silent
from ienet.store.settings import Settings

DATABASE = "ienet_demo"
NETWORKS: dict[str, dict[str, Any]] = {
    "graphhopper": {},
    "wl": {},
    "random-walk": {},
    # Unlike, loop-rich structures use up any budget, and the demo has hundreds of such pairs.
    "mcs": {"budget": 2_000_000},
}


def open_demo() -> Database:
    """The demo's own database. It is on the private server, whatever other server the environment names."""
    return connect(home=Settings.resolve().home, database=DATABASE)


def fill_demo(db: Database, progress: Progress = silent) -> None:
    """Import the generated structures, and build a network named after each algorithm that needs no training."""
    db.import_documents(mixed_population(), progress=progress)
    for algorithm, parameters in NETWORKS.items():
        db.networks.build(algorithm, algorithm, parameters=parameters, replace=True, progress=progress)
