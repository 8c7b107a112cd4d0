"""The geometric random-walk kernel."""

from ienet_random_walk.algorithm import RandomWalk

__all__ = ["RandomWalk"]
