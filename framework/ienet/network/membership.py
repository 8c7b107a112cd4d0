"""Matching a network's members to the catalogue, reading only the models that changed."""

from hashlib import blake2b

from ienet.errors import IenetError
from ienet.network.stored import StoredNetwork
from ienet.network.writer import Writer
from ienet.progress import Progress
from ienet.store.layout import Document
from ienet.store.listing import Listing
from ienet.store.network_contents import Member

MEMBERS_AT_ONCE = 500


def content_of(listing: Listing) -> str:
    """What a member's graph depends on."""
    if not listing.protected:
        return listing.digest
    return blake2b(repr((listing.digest, sorted(listing.protected))).encode(), digest_size=16).hexdigest()


class Membership:
    """A network's members, and how they differ from the structures that are now in its scope."""

    def __init__(self, network: StoredNetwork) -> None:
        self._network = network
        definition, catalogue = network.definition, network.store.catalogue
        scope = definition.populations and (*definition.populations, *filter(None, [definition.against]))
        before = catalogue.revision()
        listings = {listing.id: listing for listing in catalogue.entries(scope)}
        self.revision = before if catalogue.revision() == before else None
        """The catalogue's revision, or None if it moved while it was being read."""
        self.members = {member.structure: member for member in network.contents.members()}
        self.stored_graphs = network.contents.graph_keys()
        self.outdated = {
            id
            for id, member in self.members.items()
            if id not in listings
            or member.content != content_of(listings[id])
            # A backup taken during an update can hold a member without its graph.
            or (member.graph and member.graph not in self.stored_graphs)
        }
        self.unread = [listing for id, listing in listings.items() if id not in self.members or id in self.outdated]

    def catch_up(self, writer: Writer, progress: Progress) -> None:
        """Remove the outdated members, and reduce and store the unread ones."""
        network = self._network
        writer.later(network.contents.remove_members, self.outdated)
        for id in self.outdated:
            del self.members[id]
        members: list[Member] = []
        records: dict[str, Document] = {}
        done = 0
        try:
            for done, (listing, model) in enumerate(network.store.catalogue.models(self.unread), 1):
                key = problem = None
                try:
                    representation = network.scorer.represent(model).canonical()
                except IenetError as error:
                    problem = str(error)
                else:
                    if (key := representation.key) not in self.stored_graphs:
                        self.stored_graphs.add(key)
                        records[key] = representation.to_record()
                roles = (
                    network.definition.is_source(listing.population),
                    network.definition.is_target(listing.population),
                )
                members.append(Member(listing.id, listing.population, content_of(listing), key, *roles, problem))
                self.members[listing.id] = members[-1]
                if len(members) == MEMBERS_AT_ONCE:
                    writer.later(network.contents.add_members, members, records)
                    members, records = [], {}
                progress(f"Reducing for {network.name}", done, len(self.unread))
        finally:
            writer.now(network.contents.add_members, members, records)
        if done < len(self.unread):
            self.revision = None
