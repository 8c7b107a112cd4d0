"""When few graphs are new, leaving out of the plan the many that have no edge to gain from them, or to give."""

from collections.abc import Mapping
from contextlib import closing

import numpy as np

from ienet.network.plan import Offers, Role, Wants
from ienet.network.profiles import Profiles
from ienet.network.scan import Scan
from ienet.network.stored import StoredNetwork
from ienet.progress import Progress
from ienet.scoring import Representation, Scoring

GRAPHS_FOR_EACH_EDGE = 8
"""The graphs that matter are scored twice, by the scan and by the sweep, so they must be a small share."""


def narrowed(
    network: StoredNetwork,
    profiles: Profiles,
    roles: dict[Role, list[str]],
    cuts: Mapping[str, float | None],
    graphs: dict[str, Representation],
    scoring: Scoring,
    progress: Progress,
) -> dict[Role, list[str]]:
    """The roles, less the graphs that would change no list. The new graphs are read into `graphs`."""
    old = {role: keys for role, keys in roles.items() if role.wants != Wants.ALL and role.offers != Offers.NEW}
    new = [key for role, keys in roles.items() if role not in old for key in keys]
    keys, room = [key for group in old.values() for key in group], network.definition.room
    if not (0 < len(new) * room * GRAPHS_FOR_EACH_EDGE <= len(keys) and profiles):
        return roles
    sizes = list(map(len, old.values()))
    is_target = np.repeat([role.offers == Offers.SETTLED for role in old], sizes)
    is_open = np.repeat([role.wants == Wants.NEW for role in old], sizes)
    # A list that is not full has no cut, which becomes NaN here, and takes any edge.
    bars = np.where(is_open, np.nan_to_num(np.array(list(map(cuts.get, keys)), float), nan=-np.inf), np.inf)
    network.read_into(graphs, new)
    subjects = [graphs[key] for key in new]
    scan, done = Scan(network, profiles, subjects, keys, room, is_target=is_target, cuts=bars), 0
    with closing(scan.blocks(scoring)) as blocks:
        for block in blocks:
            done += block.similarity.size
            progress(f"Finding the graphs to score for {network.name}", done, None)
    wanted = scan.mattering().union(new)
    return {role: kept for role, group in roles.items() if (kept := list(filter(wanted.__contains__, group)))}
