"""From the shortlists of a sweep to stored lists of edges."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ienet.network.edges import STEPS, Edge
from ienet.network.lists import list_document, merged
from ienet.network.plan import Plan
from ienet.network.shortlists import Integers, Shortlists
from ienet.network.stored import StoredNetwork
from ienet.scoring import Coverage, LeftOut
from ienet.store.stamping import BLANK_KEY, BLANK_NUMBER

Failures = Mapping[int, Mapping[str, str]]
"""For some of a plan's graphs, why each has no score against the graphs with these keys."""


class ListWriter:
    """Stores the lists of a plan's graphs, each once its shortlist is complete."""

    def __init__(self, network: StoredNetwork, plan: Plan, shortlists: Shortlists) -> None:
        self._network, self._plan, self._shortlists = network, plan, shortlists
        self._own_keys = np.array(plan.keys, dtype=np.bytes_)
        order = np.argsort(self._own_keys)
        self._keys = self._own_keys[order]
        self.targets: Integers = np.argsort(order).astype(np.int32)
        """Each graph's number in the shortlists: its place in key order, which settles ties."""
        self._coverages = [chunk.coverage for chunk in plan.all_chunks() for _ in chunk.members]
        self._coverage_of = dict(zip(plan.keys, self._coverages, strict=True))
        distinct, reads = set(self._coverages), network.scorer.reads
        self._left_out: dict[Coverage, dict[Coverage, LeftOut]] = {
            own: {other: aspects for other in distinct if (aspects := own.left_out(other, reads))} for own in distinct
        }

    def store(self, failures: Failures) -> None:
        """Store the lists of these graphs, with their failures."""
        plain_by_length, others = defaultdict(list), {}
        for row, failed in failures.items():
            if row < self._plan.beginners and not failed and not self._left_out[self._coverages[row]]:
                plain_by_length[int(self._shortlists.counts[row])].append(row)
            else:
                others[row] = failed
        for length, rows in plain_by_length.items():
            self._store_plain(rows, length)
        if others:
            self._store_others(others)

    def _store_plain(self, rows: list[int], length: int) -> None:
        """New lists with no failure and nothing left out differ only in their keys and numbers."""
        network = self._network
        targets, similarities, uppers = self._shortlists.ranked(np.array(rows))
        edge, numbers = Edge(graph=BLANK_KEY, similarity=BLANK_NUMBER), similarities
        if network.definition.bounded:
            edge["upper"], numbers = BLANK_NUMBER, np.dstack([similarities, uppers]).reshape(len(rows), -1)
        pattern = list_document(network, BLANK_KEY, [edge] * length, {})
        if pattern["cut"] is not None:
            pattern["cut"], numbers = BLANK_NUMBER, np.column_stack([np.rint(similarities[:, -1] * STEPS), numbers])
        network.contents.put_lists_like(pattern, self._own_keys[rows], self._keys[targets], numbers)

    def _store_others(self, failures: Failures) -> None:
        network, plan = self._network, self._plan
        targets, similarities, uppers = self._shortlists.ranked(np.array(list(failures)))
        continued = [plan.keys[row] for row in failures if row >= plan.beginners]
        earlier = {kept["graph"]: kept for kept in network.lists(continued)}
        documents = []
        for place, row in enumerate(failures):
            key, count = plan.keys[row], self._shortlists.counts[row]
            scores = zip(self._keys[targets[place, :count]].tolist(), similarities[place].tolist(), strict=False)
            edges: list[Edge] = [{"graph": target.decode(), "similarity": score} for target, score in scores]
            for edge, upper in zip(edges, uppers[place].tolist(), strict=False):
                edge["upper"] = upper
            if left_out := self._left_out[self._coverages[row]]:
                for edge in edges:
                    if aspects := left_out.get(self._coverage_of[edge["graph"]]):
                        edge["left_out"] = list(aspects)
            document = list_document(network, key, edges, failures[row])
            if key not in earlier:
                documents.append(document)
            elif changed := merged(network, earlier[key], document):
                documents.append(changed)
        network.contents.put_lists(documents)
