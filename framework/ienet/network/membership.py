"""Matching a network's members to the catalogue, reading only the models that changed."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple, Self

from ienet.batches import batches
from ienet.network.reducing import reduce_all
from ienet.network.status import Phase
from ienet.network.stored import StoredNetwork
from ienet.network.writer import Writer
from ienet.progress import Progress
from ienet.scoring import Representation
from ienet.store.layout import Document
from ienet.store.listing import Content
from ienet.store.network_contents import Member
from ienet.store.reduced import Reduced

ELEMENTS_IN_A_WRITE = 150_000
BATCHES_IN_A_WRITE = 20
"""Encoding a write holds the GIL, which the reading needs. A build that is stopped loses a second or so of reducing."""


def mark_of(content: Content) -> str:
    """Changes with all that a member's graph depends on."""
    if not content.protected:
        return content.digest
    return blake2b(repr((content.digest, sorted(content.protected))).encode(), digest_size=16).hexdigest()


class _Others(NamedTuple):
    """The members that need not be read: how many there are, and their graphs."""

    structures: int
    sources: set[str]
    targets: set[str]

    @classmethod
    def of(cls, network: StoredNetwork) -> Self:
        """All the members of a network whose last round is done."""
        sources = targets = network.keys[0]
        if network.definition.against:
            sources = set(network.contents.summaries().graphs)
        return cls(network.record["counts"]["structures"], sources, targets)


class _Admitted(NamedTuple):
    """Some new members, and the records of their new graphs, which are yet to be stored."""

    members: Iterable[Member]
    records: dict[str, Document]
    elements: int


class Membership:
    """A network's members, and how they differ from the structures that are now in its scope."""

    def __init__(self, network: StoredNetwork, retry: bool) -> None:
        self._network = network
        definition, catalogue, record = network.definition, network.store.catalogue, network.record
        scope = definition.populations and (*definition.populations, *filter(None, [definition.against]))
        self.members: dict[str, Member] = {}
        """Every member or, if structures have only been added to a sound network, just the new ones."""
        self.outdated: set[str] = set()
        self.new_graphs: dict[str, Representation] = {}
        """Those that `catch_up` found, which may not be written yet."""
        self._others = _Others(0, set(), set())
        before = catalogue.revision()
        is_sound = record["phase"] == Phase.DONE and record["revision"] and not (retry or record["failures"])
        if is_sound and (added := catalogue.added_between(record["revision"], before, scope)) is not None:
            self._others = _Others.of(network)
            self.stored_graphs = self._others.sources | self._others.targets
            self.unread = [listing.content for listing in added]
        else:
            self._compare(scope, retry)
        self.revision = before if catalogue.revision() == before else None
        """The catalogue's revision, or None if it moved while it was being read."""

    def __len__(self) -> int:
        return self._others.structures + len(self.members)

    def sources(self) -> set[str]:
        """The graphs that keep a list of edges."""
        return self._others.sources | {one.graph for one in self.members.values() if one.graph and one.source}

    def targets(self) -> set[str]:
        """The graphs that edges lead to."""
        return self._others.targets | {one.graph for one in self.members.values() if one.graph and one.target}

    def _compare(self, scope: Sequence[str], retry: bool) -> None:
        network, catalogue = self._network, self._network.store.catalogue
        contents = catalogue.contents(scope)
        marks = {content.id: mark_of(content) for content in contents}
        self.stored_graphs = set()
        # A network that is being cleared counts as empty already.
        if network.record["phase"] != Phase.CLEARING:
            self.members = {member.structure: member for member in network.contents.members()}
            self.stored_graphs = network.contents.graph_keys()
        self.outdated = {
            id
            for id, member in self.members.items()
            if member.content != marks.get(id)
            or (retry and member.problem)
            # A backup taken during an update can hold a member without its graph.
            or (member.graph and member.graph not in self.stored_graphs)
        }
        self.unread = [one for one in contents if one.id not in self.members or one.id in self.outdated]

    def catch_up(self, writer: Writer, threads: int | None, progress: Progress) -> None:
        """Remove the outdated members, and reduce and store the unread ones."""
        contents = self._network.contents
        writer.later(contents.remove_members, self.outdated)
        for id in self.outdated:
            del self.members[id]
        with closing(self._admit(threads, progress)) as admitted:
            for parts in batches(admitted, attrgetter("elements"), ELEMENTS_IN_A_WRITE, BATCHES_IN_A_WRITE):
                records = {key: record for part in parts for key, record in part.records.items()}
                writer.later(contents.add_members, [one for part in parts for one in part.members], records)

    def _admit(self, threads: int | None, progress: Progress) -> Generator[_Admitted, None, None]:
        network, stage, done = self._network, f"Reducing for {self._network.name}", 0
        with closing(reduce_all(network.store.catalogue, self.unread, network.scorer, threads)) as reduced_batches:
            for batch in reduced_batches:
                members = {content.id: self._member(content, reduced) for content, reduced in batch}
                records = {one.key: one.record for _, one in batch if one.key and one.key not in self.stored_graphs}
                self.members |= members
                self.stored_graphs.update(records)
                self.new_graphs.update(zip(records, map(Representation.from_record, records.values()), strict=True))
                yield _Admitted(members.values(), records, sum(content.elements for content, _ in batch))
                done += len(batch)
                progress(stage, done, len(self.unread))
        if done < len(self.unread):
            self.revision = None

    def _member(self, content: Content, reduced: Reduced) -> Member:
        definition, population = self._network.definition, content.population
        roles = definition.is_source(population), definition.is_target(population)
        return Member(content.id, population, mark_of(content), reduced.key, *roles, reduced.problem)
