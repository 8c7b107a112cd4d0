"""The roster's columns, against its rules applied to one graph at a time."""

from hypothesis import given
from hypothesis import strategies as st

from ienet.network.roster import Offers, Role, Wants, draw_up
from ienet.network.stored import StoredNetwork
from ienet.store import network_contents
from ienet.store.network_contents import Summaries
from tests.support.networks import chains

ROUND = 2
keys = st.sampled_from("abcdefg")
stored_lists = st.dictionaries(keys, st.tuples(st.integers(1, ROUND), st.none() | st.integers(-3, 3)))


@given(stored_lists, st.sets(keys), st.sets(keys), st.sets(keys), st.integers(1, 7))
def test_every_graph_gets_its_role_and_every_wanting_list_one_sweep(lists, sources, targets, settled, most):
    settled &= targets
    listed = sorted(lists)
    summaries = Summaries(listed, [lists[key][0] for key in listed], [lists[key][1] for key in listed])
    roster, strays = draw_up(summaries, sources, targets, settled, ROUND)
    assert strays == lists.keys() - sources

    def role(key):
        offers = Offers.SETTLED if key in settled else Offers.NEW if key in targets else Offers.NOTHING
        if key in sources and key not in lists:
            return Role(Wants.ALL, offers)
        is_behind = key in sources and lists[key][0] != ROUND and targets != settled
        return Role(Wants.NEW if is_behind else Wants.NOTHING, offers)

    roles = {key: role(key) for key in {*lists, *sources, *targets}}
    assert sorted(zip(roster.keys, map(Role, roster.wants, roster.offers), strict=True)) == sorted(roles.items())
    cuts = {key: cut for key, cut in zip(roster.keys, roster.cuts, strict=True) if cut > -float("inf")}
    assert cuts == {key: cut for key, (_, cut) in lists.items() if cut is not None}

    written = []
    for band in roster.bands(most, None):
        owners = band.keys[band.wants != Wants.NOTHING].tolist()
        needed = {other for key in owners for other in roles if roles[key].needs(roles[other])}
        assert len(owners) <= most and set(band.keys) == needed.union(owners)
        written += owners
    assert sorted(written) == sorted(key for key in roles if roles[key].wants != Wants.NOTHING)


def test_summaries_are_the_same_in_pages(db, monkeypatch):
    db.import_documents(chains(range(2, 9)))
    for name, keep in ("full", 2), ("short", 20):
        db.networks.build(name, "wl", form="none", keep=keep)
    monkeypatch.setattr(network_contents, "SUMMARIES_PER_QUERY", 3)
    for name in "full", "short":
        contents = StoredNetwork(db.store, name).contents
        expected = [(one["graph"], one["round"], one["cut"]) for one in contents.lists(contents.graph_keys())]
        assert len(expected) == 7 and list(zip(*contents.summaries(), strict=True)) == expected
