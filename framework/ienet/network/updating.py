"""One round of bringing a network up to date. A first build is a round that starts from nothing.

There are no transactions, so a round may stop after any write. What holds throughout: each stored list has the best
edges to the *settled* graphs and to some of the *unsettled* ones. A round first unsettles the graphs that come or go,
then mends the lists, and settles them all in the write that marks it done.
"""

from collections.abc import Set
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from ienet.collector import collector_paused
from ienet.errors import UsageError
from ienet.network.checkpoint import Checkpoint
from ienet.network.definition import MOST_KEPT
from ienet.network.lists import without
from ienet.network.membership import Membership
from ienet.network.narrowing import narrowed
from ienet.network.plan import Plan
from ienet.network.profiles import Profiles
from ienet.network.roster import differences, draw_up
from ienet.network.status import Failure, Phase
from ienet.network.stored import StoredNetwork
from ienet.network.sweep import Sweep, checkpoint_key
from ienet.network.writer import Writer
from ienet.progress import Progress
from ienet.scoring import Representation, Scoring
from ienet.store.network_contents import LISTS_PER_QUERY

EDGES_IN_MEMORY = 2**24
"""If the lists would hold more, as with ``keep=all``, they are made in several sweeps."""
GRAPHS_BEFORE_PIVOTS = 1024
"""With fewer, scoring each against the pivots adds too much to a build."""
FAILURES_SHOWN = 20


class Round:
    """One round, for the holder of the network's lease."""

    def __init__(self, network: StoredNetwork, writer: Writer, scoring: Scoring, progress: Progress) -> None:
        self._network, self._writer, self._scoring, self._progress = network, writer, scoring, progress
        self._contents, self._profiles = network.contents, Profiles(network)

    def run(self, threads: int | None, *, retry: bool) -> None:
        """Finish the round that was interrupted, or do a new one, which may `retry` what failed before."""
        network, contents = self._network, self._contents
        if network.record["phase"] == Phase.CLEARING:
            self._writer.later(contents.clear)
            self._writer.later(contents.create_indexes)
        retry = retry and network.record["phase"] == Phase.DONE
        with collector_paused(lasting=True):
            membership = Membership(network, retry)
        # New structures can wait for the next round, but nothing is scored for one that has gone.
        if network.record["phase"] != Phase.SCORING or membership.outdated:
            self._mark(phase=Phase.READING, round=network.record["round"] + 1)
            # The lists are read next, so any clearing must be done. The members can be written during the scoring.
            self._writer.finish()
            with collector_paused(lasting=True):
                membership.catch_up(self._writer, threads, self._progress)
            self._mark(phase=Phase.SCORING, revision=membership.revision)

        sources, targets = membership.sources(), membership.targets()
        if network.definition.keep is None and len(targets) > MOST_KEPT:
            raise UsageError(f"a graph keeps at most {MOST_KEPT:,} edges, so {len(targets):,} graphs cannot keep all")
        settled, unsettled = network.keys
        refused = contents.refusals().keys() if retry else set()
        new, left = differences(targets, settled)
        settled, unsettled = settled.difference(left, refused), unsettled.union(new, left, refused)
        if unsettled:
            self._writer.later(network.records.change_keys, network.name, settled, unsettled)
        if retry:
            failed = [*refused, *(kept["graph"] for kept in contents.lists_with_failures())]
            self._writer.now(contents.remove_lists, failed)
            self._writer.now(contents.forget_refusals)
        if gone := unsettled - targets:
            self._forget(gone)
        self._score(sources, targets, settled, membership.new_graphs)
        in_use = sources | targets
        self._profiles.save(in_use, self._writer)
        self._writer.later(contents.remove_records, membership.stored_graphs - in_use)
        self._writer.now(network.store.blobs.delete, checkpoint_key(network))
        report = self._report(membership, len(in_use), len(targets))
        self._writer.now(network.records.change_keys, network.name, targets, set(), phase=Phase.DONE, **report)

    def _mark(self, **fields: Any) -> None:
        self._writer.later(self._network.records.change, self._network.name, **fields)
        self._network.record.update(fields)

    def _forget(self, gone: Set[str]) -> None:
        """Take graphs out of the lists. A list that cannot be mended from what it holds is removed, to be made anew."""
        lists = self._network.lists(self._contents.lists_naming(gone))
        while some := {kept["graph"]: without(kept, gone) for kept in islice(lists, LISTS_PER_QUERY // 10)}:
            self._writer.later(self._contents.remove_lists, [key for key, kept in some.items() if kept is None])
            self._writer.later(self._contents.put_lists, list(filter(None, some.values())))
        self._writer.finish()

    def _score(
        self, sources: Set[str], targets: Set[str], settled: Set[str], graphs: dict[str, Representation]
    ) -> None:
        network, room = self._network, self._network.definition.room
        roster, strays = draw_up(self._contents.summaries(), sources, targets, settled, network.record["round"])
        self._writer.later(self._contents.remove_lists, strays)
        saved = self._checkpoint()
        at_once = max(1, EDGES_IN_MEMORY // min(room, len(targets) + 1))
        for whole in roster.bands(at_once, saved.wants if saved else None):
            with collector_paused(lasting=True):
                band = narrowed(network, self._profiles, whole, graphs, self._scoring, self._progress)
                network.read_into(graphs, band.keys)
                if min(len(sources), len(targets), len(band.keys)) >= GRAPHS_BEFORE_PIVOTS:
                    self._profiles.choose_pivots(band.keys, graphs)
                plan = Plan(network.scorer.algorithm, band.by_role(), graphs, room, self._profiles.profiler)
            sweep = Sweep(network, plan, dict(zip(band.keys, band.cuts.tolist(), strict=True)), self._writer)
            if saved:
                sweep.resume(saved)
            sweep.run(self._scoring, self._progress)
            self._profiles.learn(plan.keys, plan.all_chunks())
            saved = None

    def _checkpoint(self) -> Checkpoint | None:
        data = self._network.store.blobs.get(checkpoint_key(self._network))
        saved = Checkpoint.from_bytes(data) if data else None
        return saved if saved and saved.round == self._network.record["round"] else None

    def _report(self, membership: Membership, graphs: int, targets: int) -> dict[str, Any]:
        refusals, lists = self._contents.refusals(), list(self._contents.lists_with_failures())
        has_failures = refusals or lists or any(member.problem for member in membership.members.values())
        members = sorted(self._contents.members()) if has_failures else []
        problems = ((member.structure, member.problem or refusals.get(member.graph or "")) for member in members)
        failures = [Failure(id, None, problem) for id, problem in problems if problem]
        counts = {"structures": len(membership), "graphs": graphs, "targets": targets}
        sources = {member.graph: member.structure for member in reversed(members) if member.source}
        others = {member.graph: member.structure for member in reversed(members) if member.target}
        pairs = {}
        for kept in lists:
            for failure in kept["failures"]:
                pair = sources[kept["graph"]], others[failure["graph"]]
                pairs[pair if self._network.definition.against else tuple(sorted(pair))] = failure["reason"]
        counts |= {"failed_structures": len(failures), "failed_pairs": len(pairs)}
        failures += [Failure(id, other, why) for (id, other), why in sorted(pairs.items())[:FAILURES_SHOWN]]
        return {
            "counts": counts,
            "failures": [failure._asdict() for failure in failures[:FAILURES_SHOWN]],
            "updated": datetime.now(UTC),
            "error": None,
        }
