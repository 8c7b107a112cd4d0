import json
from itertools import pairwise

import pytest

from tests.support.drawing import drawing, joint, part, perfect


def beam(name="beam", pieces="abc"):
    cuts = [perfect(*pair) for pair in pairwise(pieces)]
    return drawing([*map(part, pieces), part("post", "column")], [*cuts, joint("post", pieces[0])], name)


def element_names(document):
    return [element["name"] for element in document["models"]["irreducibleElement"]["elements"]]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    path = tmp_path / "in" / "beam.json"
    path.write_text(json.dumps(beam()))
    return path


@pytest.mark.parametrize(
    ("options", "expected"),
    [((), "a"), (("--form", "paper"), "ac"), (("--form", "none"), "abc"), (("--protect", "a"), "ab")],
)
def test_it_writes_a_valid_document_in_the_chosen_form(cli, source, tmp_path, options, expected):
    output = tmp_path / "out.json"
    assert cli("reduce", source, "-o", output, *options).exit_code == 0
    assert element_names(json.loads(output.read_text())) == [*expected, "post"]
    assert cli("validate", output).exit_code == 0


def test_it_says_what_each_rule_did(cli, source, tmp_path):
    lines = [" ".join(line.split()) for line in cli("reduce", source, "-o", tmp_path / "out.json").stdout.splitlines()]
    assert lines[0] == "test-drawings/beam: 4 elements and 3 relationships became 2 and 1."
    assert lines[2:] == ["members element a a, b, c", "members relationship (removed) r0, r1"]


@pytest.mark.parametrize("name", ["out.json", "out.JSONL"])
def test_several_structures_go_to_one_file_and_protection_applies_where_it_can(cli, source, tmp_path, name):
    (source.parent / "other.json").write_text(json.dumps(beam("other", "xy")))
    assert cli("reduce", source.parent, "-o", tmp_path / name, "--protect", "x").exit_code == 0
    text = (tmp_path / name).read_text()
    documents = json.loads(text) if name == "out.json" else map(json.loads, text.splitlines())
    assert list(map(element_names, documents)) == [["a", "post"], ["x", "y", "post"]]


def test_it_never_overwrites_its_input(cli, source, tmp_path):
    before = source.read_text()
    link = tmp_path / "link.json"
    link.symlink_to(source)
    for path, output in ((source, source), (source, link), (source.parent, source), (source.parent, link)):
        result = cli("reduce", path, "-o", output)
        assert (result.exit_code, source.read_text()) == (2, before)
        assert "is being read" in result.stderr


@pytest.mark.parametrize(("options", "hint"), [(("--protect", "pots"), "'post'"), (("--form", "papre"), "'paper'")])
def test_a_wrong_name_is_explained_and_nothing_is_written(cli, source, tmp_path, options, hint):
    result = cli("reduce", source, "-o", tmp_path / "out.json", *options)
    assert result.exit_code == 2
    assert f"Did you mean {hint}" in result.stderr
    assert not (tmp_path / "out.json").exists()


def test_a_bad_file_is_named_and_the_good_ones_are_still_reduced(cli, source, tmp_path):
    (source.parent / "broken.json").write_text("{")
    result = cli("reduce", source.parent, "-o", tmp_path / "out.json")
    assert result.exit_code == 1
    assert "broken.json" in result.stderr
    assert json.loads((tmp_path / "out.json").read_text())["name"] == "beam"
