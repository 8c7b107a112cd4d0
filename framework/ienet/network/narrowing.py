"""When few graphs are new, leaving out of the plan the many that have no edge to gain from them, or to give."""

from contextlib import closing

import numpy as np

from ienet.network.profiles import Profiles
from ienet.network.roster import Offers, Roster, Wants
from ienet.network.scan import Scan
from ienet.network.stored import StoredNetwork
from ienet.progress import Progress
from ienet.scoring import Representation, Scoring

GRAPHS_FOR_EACH_EDGE = 8
"""The graphs that matter are scored twice, by the scan and by the sweep, so they must be a small share."""


def narrowed(
    network: StoredNetwork,
    profiles: Profiles,
    roster: Roster,
    graphs: dict[str, Representation],
    scoring: Scoring,
    progress: Progress,
) -> Roster:
    """The roster, less the graphs that would change no list. The new graphs are read into `graphs`."""
    is_new = (roster.wants == Wants.ALL) | (roster.offers == Offers.NEW)
    new, old, room = roster.keys[is_new], roster.where(~is_new), network.definition.room
    if not (0 < len(new) * room * GRAPHS_FOR_EACH_EDGE <= len(old.keys) and profiles):
        return roster
    is_target, cuts = old.offers == Offers.SETTLED, np.where(old.wants == Wants.NEW, old.cuts, np.inf)
    network.read_into(graphs, new)
    subjects = [graphs[key] for key in new]
    scan, done = Scan(network, profiles, subjects, old.keys.tolist(), room, is_target=is_target, cuts=cuts), 0
    with closing(scan.blocks(scoring)) as blocks:
        for block in blocks:
            done += block.similarity.size
            progress(f"Finding the graphs to score for {network.name}", done, None)
    is_wanted = is_new.copy()
    is_wanted[~is_new] = scan.matters()
    return roster.where(is_wanted)
