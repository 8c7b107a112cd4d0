"""Stored similarity networks: keeping them true, and answering questions from them."""

from ienet.network.communities import Communities, Community
from ienet.network.definition import DEFAULT_KEEP, Definition
from ienet.network.graph_map import GraphMap, Node
from ienet.network.sources import Nearest, Source
from ienet.network.status import Failure, NetworkStatus, StaleNetworkWarning, Statuses
from ienet.store.network_records import UnknownNetwork

__all__ = [
    "DEFAULT_KEEP",
    "Communities",
    "Community",
    "Definition",
    "Failure",
    "GraphMap",
    "Nearest",
    "NetworkStatus",
    "Node",
    "Source",
    "StaleNetworkWarning",
    "Statuses",
    "UnknownNetwork",
]
