import re
from collections import defaultdict

import ienet
from ienet.model import Reads, to_graph
from ienet_canonical import CANONICAL, PAPER


def graphs_by_class(structures, form):
    """For each (piers, columns), the keys of the reduced graphs."""
    keys = defaultdict(set)
    for structure in structures:
        shape = tuple(map(int, re.search(r"(\d+)-span-(\d+)-column", structure.name).groups()))
        keys[shape].add(to_graph(form.reduce(structure.model), Reads()).key)
    return keys


def test_the_matching_bridges_reduce_to_their_nine_reference_forms(matching_bridges, shared_data):
    keys = graphs_by_class(matching_bridges, CANONICAL)
    assert len(matching_bridges) == 4500
    assert len(set().union(*keys.values())) == 9
    for folder in ("reference-forms", "interim-forms"):
        assert keys == graphs_by_class(ienet.load(shared_data / folder), CANONICAL)


def test_the_multi_column_bridges_give_one_graph_a_class(multi_column_bridges):
    keys = graphs_by_class(multi_column_bridges, CANONICAL)
    assert [len(own) for own in keys.values()] == [1] * 45
    assert len(set().union(*keys.values())) == 45


def test_the_papers_rules_leave_as_many_graphs_as_its_authors_reducer(matching_bridges):
    assert len(set().union(*graphs_by_class(matching_bridges, PAPER).values())) == 132
