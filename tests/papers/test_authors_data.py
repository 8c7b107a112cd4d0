import json
import shutil

import pytest

import ienet
from ienet.papers.author_bias import against_forms
from ienet.papers.authors_data import MATCHING_POPULATION, SPANS, AuthorsData, read_authors_data
from ienet.papers.matching_set import MatchingSet, SpanScores, reference_form
from ienet.papers.section import Basis
from ienet.papers.toy_models import stand_in_toys, toy_bridge
from ienet.papers.toys import toy_shapes
from ienet.progress import silent

NUMBERS = (1, 2, 3, 124, 220, 465)


def write(folder, document):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{document['name']}.json").write_text(json.dumps(document))


def read(folder, each=3, seed=0):
    return read_authors_data(folder, each, seed, silent)


def ids(data):
    return {spans: {number: each.id for number, each in bridges.items()} for spans, bridges in data.bridges.items()}


def key(structure):
    return ienet.reduce(structure, "none").graph.key


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Generated bridges, named and laid out as the authors' repository has its own."""
    root = tmp_path_factory.mktemp("repository")
    population = json.loads(MATCHING_POPULATION)
    for spans in SPANS:
        for number, document in zip(NUMBERS, ienet.generate("slab-bridge", 6, piers=spans - 1), strict=True):
            name = f"slab-bridge-{number}-{spans - 1}-span-1-columns"
            for each in (population, population.replace("column-1-1", "column-1-5")):
                write(root / "data" / each, document | {"name": name, "population": each})
        name = f"slab-bridge-interim-canonical-form-{spans - 1}-span-1-column"
        write(root / "data" / "forms", reference_form(spans, ends=True).document | {"name": name})
    (root / "data" / "slab-bridge-1-1-span-1-columns-2d-graph.jpg").write_bytes(b"\xff\xd8")
    (root / "settings.json").write_text("{ not ours")
    (root / "other.zip").write_text("not ours either")
    return root


def toy_file(common_nodes):
    """Chains of one to six beams on a ground."""
    toys = {}
    for length, name in enumerate(["turbine1", "aeroplane1", "aeroplane2", "bridge1", "bridge2", "bridge3"], 1):
        chain = ["1", *"ABCDEF"[:length]]
        elements = {"1": "ground"} | {each: {"class": "beam"} for each in chain[1:]}
        toys[name] = {"elements": elements, "joints": [[*chain[at : at + 2], "Fixed"] for at in range(length)]}
    table = {"order": ["aeroplane1", "bridge3"], "mcs_nodes": [[3, common_nodes], [common_nodes, 7]]}
    return json.dumps({"structures": toys, "published_unlabelled_mcs": table})


def test_the_sample_is_of_the_right_set_and_the_same_packed_or_not(repository, tmp_path):
    data = read(repository)
    assert {spans: len(bridges) for spans, bridges in data.bridges.items()} == dict.fromkeys(SPANS, 3)
    assert ids(data)[6][220] == f"{json.loads(MATCHING_POPULATION)}/slab-bridge-220-5-span-1-columns"
    assert [next(iter(data.bridges[spans])) for spans in (4, 6, 7)] == [465, 220, 124]
    assert (sorted(data.interim_forms), data.final_forms, data.toys) == (list(SPANS), {}, None)
    assert ids(read(repository, seed=1)) != ids(data)
    shutil.make_archive(tmp_path / "download", "gztar", repository / "data")
    assert ids(read(tmp_path)) == ids(data)
    shutil.copytree(repository, tmp_path / "unpacked")
    assert ids(read(tmp_path)) == ids(data)


def test_no_shown_graph_is_trained_on(repository):
    bridges = MatchingSet.of(read(repository, each=6), 2, 6, 0)
    assert bridges.basis is Basis.AUTHORS
    assert [bridge.spans for bridge in bridges.shown] == [3, 3, 4, 4, 5, 5, 6, 6, 7, 7]
    assert {bridge.spans for bridge in bridges.training} == set(SPANS)
    assert {key(each.structure) for each in bridges.shown}.isdisjoint(key(each.structure) for each in bridges.training)
    assert bridges.shown[bridges.named(7, 124)].structure.name == "slab-bridge-124-6-span-1-columns"


def test_a_generated_bridge_never_passes_for_one_that_the_paper_names():
    bridges = MatchingSet.of(AuthorsData(), 1, 1, 0)
    assert bridges.shown[0].label == "3 (#2-1)"
    assert bridges.named(3, 1) is None


def test_part_of_a_set_is_refused(repository):
    with pytest.raises(ienet.IenetError, match="needs 7 with '1-span' in the name, and found 6"):
        read(repository, each=7)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("matching-bridges.tar.xz", "cut short", "matching-bridges.tar.xz: the archive is damaged"),
        ("toy-structures.json", "{}", "'structures' is missing"),
        ("toy-structures.json", toy_file(3)[:-9], "toy-structures.json"),
        ("toy-structures.json", toy_file(3).replace('"beam"', '"strut"'), "'strut' is missing or unknown"),
        ("form.json", '{"name": "slab-bridge-canonical-form-1-span-1-column"}', "form.json: "),
        ("notes.json", "{}", "found none of the papers' data"),
    ],
    ids=range(6),
)
def test_bad_data_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ienet.IenetError, match=message):
        read(tmp_path)


@pytest.mark.parametrize(("common_nodes", "verdict"), [(3, "agrees"), (2, "differs")])
def test_the_published_sizes_are_really_checked(tmp_path, common_nodes, verdict):
    (tmp_path / "renamed.json").write_text(toy_file(common_nodes), encoding="utf-8-sig")
    section = toy_shapes(stand_in_toys(0), read(tmp_path).toys)
    assert (section.basis, section.findings[0].verdict) == (Basis.AUTHORS, verdict)


@pytest.fixture(scope="module")
def real(shared_data):
    return read(shared_data)


def test_the_authors_table_of_common_subgraphs_is_reproduced(real):
    assert "10 of 10 pairs" in toy_shapes(stand_in_toys(0), real.toys).findings[0].found


def test_the_stand_ins_have_the_authors_graphs(real):
    written = MatchingSet.of(AuthorsData(), 1, 1, 0)
    for ours, theirs in ((written.interim_forms, real.interim_forms), (written.final_forms, real.final_forms)):
        assert {form.spans: key(form.structure) for form in ours} == {spans: key(theirs[spans]) for spans in SPANS}
    for columns in (1, 2, 3):
        pair = toy_bridge(columns), real.toys.structures[f"Bridge {columns}"]
        assert ienet.compare(pair, algorithm="mcs", form="none", labels="none").similarity[0, 1] == 1


def test_the_papers_rules_mislead_the_bridge_that_it_names(real):
    bridges = MatchingSet.of(real, 2, 3, 0)
    scores = SpanScores.of(bridges.shown, bridges.interim_forms, algorithm="mcs", form="paper")
    assert scores.best(bridges.named(7, 124)).spans == 5
    assert against_forms(bridges).findings[-1].found == "ienet's canonical form meets it for 10 of 10 bridges."
