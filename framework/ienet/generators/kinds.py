"""The kinds of structure that can be generated, and their options."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ienet.errors import UsageError
from ienet.generators.aeroplane import aeroplane
from ienet.generators.arch_bridge import arch_bridge
from ienet.generators.beam_and_slab_bridge import beam_and_slab_bridge
from ienet.generators.cable_stayed_bridge import cable_stayed_bridge
from ienet.generators.frames import building_frame, lattice_tower
from ienet.generators.slab_bridge import slab_bridge
from ienet.generators.suspension_bridge import suspension_bridge
from ienet.generators.truss_bridge import truss_bridge
from ienet.generators.wind_turbine import wind_turbine

Counts = int | str | range | tuple[int, int]
"""A number, or a span of them: ``"2-5"``, ``(2, 5)`` with both ends included, or a range."""


class Option(NamedTuple):
    """A count that sets the size of a structure."""

    meaning: str
    default: tuple[int, int]
    allowed: tuple[int, int]

    @property
    def default_text(self) -> str:
        """The default as it would be typed."""
        return "-".join(map(str, sorted(set(self.default))))

    def values(self, name: str, given: Counts) -> range:
        """The counts that the user's value stands for."""
        if isinstance(given, range):
            counts = given
        else:
            text = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
            match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", text)
            counts = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        low, high = self.allowed
        if not counts or not (low <= counts[0] <= high and low <= counts[-1] <= high):
            raise UsageError(
                f"{name} must be a whole number from {low} to {high}, or a span such as {low}-{low + 1}, not {given!r}."
            )
        return counts


class Kind(NamedTuple):
    """How to make one kind of structure."""

    summary: str
    build: Callable[..., dict[str, Any]]
    """From a random generator and a value for each option, an ``irreducibleElement`` model."""
    options: Mapping[str, Option]


KINDS: Mapping[str, Kind] = MappingProxyType(
    {
        "slab-bridge": Kind(
            "a deck on piers, divided into elements as different authors might",
            slab_bridge,
            {"piers": Option("piers", (1, 9), (1, 100)), "columns": Option("columns in each pier", (1, 1), (1, 20))},
        ),
        "beam-and-slab-bridge": Kind(
            "precast girders under a concrete slab",
            beam_and_slab_bridge,
            {
                "spans": Option("spans", (2, 3), (1, 50)),
                "girders": Option("girders in each span", (4, 5), (2, 20)),
                "seats": Option("abutments that are bank seats", (0, 2), (0, 2)),
            },
        ),
        "truss-bridge": Kind(
            "a steel Warren truss footbridge",
            truss_bridge,
            {
                "panels": Option("panels, of 7 elements each", (11, 13), (2, 700)),
                "piles": Option("piles at each end", (0, 0), (0, 12)),
            },
        ),
        "arch-bridge": Kind(
            "a steel tied arch", arch_bridge, {"hangers": Option("hangers on each side", (18, 26), (2, 500))}
        ),
        "cable-stayed-bridge": Kind(
            "a footbridge hung from two pylons",
            cable_stayed_bridge,
            {"stays": Option("stays from each pylon to the deck", (5, 7), (1, 200))},
        ),
        "suspension-bridge": Kind(
            "a road bridge of three spans",
            suspension_bridge,
            {"hangers": Option("hangers on each side", (204, 216), (10, 2400))},
        ),
        "wind-turbine": Kind(
            "a steel tower, a nacelle and a rotor",
            wind_turbine,
            {
                "sections": Option("sections of the tower", (3, 5), (1, 8)),
                "blades": Option("blades", (3, 3), (2, 6)),
                "piles": Option("piles under the foundation", (0, 0), (0, 12)),
            },
        ),
        "aeroplane": Kind(
            "an airliner or a light aeroplane, on its wheels",
            aeroplane,
            {"pods": Option("engines under each wing; 0 for a propeller", (0, 2), (0, 2))},
        ),
        "lattice-tower": Kind(
            "a braced steel tower", lattice_tower, {"levels": Option("levels, of 12 elements each", (6, 14), (1, 1600))}
        ),
        "building-frame": Kind(
            "columns and beams in steel or concrete",
            building_frame,
            {
                "storeys": Option("storeys", (3, 6), (1, 60)),
                "bays": Option("bays along the building", (2, 3), (1, 9)),
                "aisles": Option("bays across it", (2, 2), (1, 9)),
            },
        ),
    }
)
