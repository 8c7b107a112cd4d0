"""The GraphHopper kernel."""

from ienet_graphhopper.algorithm import GraphHopper

__all__ = ["GraphHopper"]
