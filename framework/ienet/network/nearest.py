"""Which structures to transfer from: the kept edges where they settle it, and new scores where they do not."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice, takewhile

import numpy as np

from ienet.batches import in_parts
from ienet.errors import IenetError, check_whole, unknown
from ienet.network.edges import Edge, best_first, check_threshold, merit, rounded
from ienet.network.membership import mark_of
from ienet.network.profiles import Profiles
from ienet.network.scan import Scan
from ienet.network.sources import Nearest, Source
from ienet.network.stored import StoredNetwork
from ienet.progress import Progress
from ienet.scoring import Representation, score_on_threads
from ienet.store.catalogue import Names, names_in
from ienet.structure import Structure

IDS_CHECKED_AT_ONCE = 200
MOST_SOURCES = 10**9


class Sieve:
    """The conditions on a source, apart from its score."""

    def __init__(self, network: StoredNetwork, population: Names, tags: Names, with_data: bool) -> None:
        self._store, self._with_data = network.store, with_data
        self._populations, self._tags = (set(names_in(names)) for names in (population, tags))
        catalogue = network.store.catalogue
        for kind, names, known in (
            ("population", self._populations, catalogue.populations),
            ("tag", self._tags, catalogue.tags),
        ):
            if names and (strays := names - known().keys()):
                raise unknown(kind, min(strays), known())
        # A network that is behind may still hold structures that have been removed.
        self.passes_all = network.status.current and not (self._populations or self._tags or with_data)

    def all_passing(self, ids: Iterable[str]) -> Iterator[str]:
        """`passing`, for when most of the network's ids will be asked for."""
        selected = set(self._store.catalogue.select(population=self._populations, tags=self._tags))
        among = filter(selected.__contains__, ids)
        return self.passing(among) if self._with_data else among

    def passing(self, ids: Iterable[str]) -> Iterator[str]:
        """Those of the ids that meet the conditions, in the same order, looked up only as they are asked for."""
        if self.passes_all:
            yield from ids
            return
        for batch in in_parts(ids, IDS_CHECKED_AT_ONCE):
            listings = self._store.catalogue.entries(self._populations, batch)
            listings = [listing for listing in listings if self._tags.issubset(listing.tags)]
            passed = self._store.measurements.with_data(listings) if self._with_data else {one.id for one in listings}
            yield from filter(passed.__contains__, batch)


class Search:
    """One question to a network, about a stored id or about any structure."""

    def __init__(self, network: StoredNetwork, subject: str | Structure, sieve: Sieve, progress: Progress) -> None:
        self._network, self._sieve, self._progress = network, sieve, progress
        self._id = subject if isinstance(subject, str) else subject.id
        self._stage = f"Scoring against {network.name}"
        self._graph: Representation | None = None
        self._failures: list[str] = []
        if isinstance(subject, str):
            member = network.contents.member(subject)
            if member and member.graph and (network.status.current or self._is_unchanged(member.content)):
                self._key = member.graph
                return
            subject = network.store.catalogue.structure(subject)
        self._graph = network.scorer.represent(subject)
        self._key = self._graph.key

    def nearest(self, k: int, threshold: float | None) -> Nearest:
        """The best `k` sources."""
        check_whole("k", k, 1)
        if threshold is not None:
            check_threshold(threshold)
        network, k = self._network, min(int(k), MOST_SOURCES)
        kept = self._from_kept_edges(k)
        found = self._from_new_scores(k) if kept is None else kept
        if not found and (why := network.contents.refusals().get(self._key) or next(iter(self._failures), None)):
            raise IenetError(f"cannot score {self._id}: {why}")
        sources = [_source(id, edge, threshold) for id, edge in found]
        current, caveats = network.verdict()
        if self._failures:
            caveats.append(
                f"Some sources are missing, as they could not be scored against {self._id}: {self._failures[0]}"
            )
        return Nearest(sources, current, caveats, id=self._id, method=network.definition.method, computed=kept is None)

    def _is_unchanged(self, content: str) -> bool:
        return content == mark_of(self._network.store.catalogue.entry(self._id).content)

    def _from_kept_edges(self, k: int) -> list[tuple[str, Edge]] | None:
        network = self._network
        kept = next(network.contents.lists([self._key]), None)
        if kept is None or network.status.state == "unfinished":
            return None
        edges: list[Edge] = kept["edges"]
        if not (whole := network.is_whole(kept)):
            # An edge that was not kept may tie with the last one, and lead to an earlier id.
            edges = edges[: next(place for place, edge in enumerate(edges) if merit(edge) == kept["cut"])]
        found = self._best_of(edges, k)
        if not (whole or len(found) == k):
            return None
        self._failures = [failure["reason"] for failure in kept["failures"]]
        return found

    def _best_of(self, edges: list[Edge], k: int) -> list[tuple[str, Edge]]:
        """The first `k` sources that the edges, which come best first, lead to."""
        most = None
        if self._sieve.passes_all:
            # Every graph stands for a structure, and only one structure is the subject itself.
            most = k + 1
            edges = edges[:most] + list(takewhile(lambda edge: merit(edge) == merit(edges[k]), edges[most:]))
        ranked = self._ranked(edges, self._network.contents.targets_of((edge["graph"] for edge in edges), most))
        return [(id, ranked[id]) for id in islice(self._sieve.passing(ranked), k)]

    def _from_new_scores(self, k: int) -> list[tuple[str, Edge]]:
        network = self._network
        self._progress(self._stage, 0, None)
        if self._sieve.passes_all:
            targets, _ = network.keys
            return self._best_of(sorted(self._edges_to(sorted(targets), k + 1), key=best_first), k)
        graph_of = {one.structure: one.graph for one in network.contents.members() if one.target and one.graph}
        graph_of.pop(self._id, None)
        ids: dict[str, list[str]] = {}
        for id in self._sieve.all_passing(graph_of):
            ids.setdefault(graph_of[id], []).append(id)
        edges = sorted(self._edges_to(list(ids), k), key=best_first)
        return list(islice(self._ranked(edges, ids).items(), k))

    def _edges_to(self, keys: list[str], k: int) -> Iterator[Edge]:
        """Edges to these graphs, among them the best `k` and all that tie with those."""
        network, done = self._network, 0
        graph = self._graph or network.representations([self._key]).get(self._key)
        graph = graph or network.scorer.represent(network.store.catalogue.structure(self._id))
        with closing(Scan(network, Profiles(network), [graph], keys, k).blocks(score_on_threads)) as blocks:
            for block in blocks:
                names = [keys[column] for column in block.columns.tolist()]
                self._failures = self._failures or list(block.failures.values())
                scores, *uppers = (rounded(layer[0]).tolist() for layer in block.layers)
                for place in np.flatnonzero(~np.isnan(scores)).tolist():
                    score = 1.0 if names[place] == self._key else scores[place]
                    edge = Edge(graph=names[place], similarity=score, left_out=block.left_out)
                    if uppers:
                        edge["upper"] = max(score, uppers[0][place])
                    yield edge
                done += len(names)
                self._progress(self._stage, done, len(keys))

    def _ranked(self, edges: Iterable[Edge], ids: Mapping[str, list[str]]) -> dict[str, Edge]:
        """The structures that the edges lead to, best first, without the subject."""
        found = ((-merit(edge), id, edge) for edge in edges for id in ids.get(edge["graph"], ()) if id != self._id)
        return {id: edge for _, id, edge in sorted(found, key=lambda one: one[:2])}


def _source(id: str, edge: Edge, threshold: float | None) -> Source:
    left_out = tuple(edge.get("left_out", ()))
    suitable = None if threshold is None else bool(edge["similarity"] >= threshold) and not left_out
    return Source(id, edge["similarity"], edge.get("upper"), left_out, suitable)
