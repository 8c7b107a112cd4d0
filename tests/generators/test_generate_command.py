import json

import pytest

from ienet.generators import KINDS, generate


def test_the_files_are_the_generated_documents(cli, tmp_path):
    folder = tmp_path / "new" / "bridges"
    result = cli("generate", "slab-bridge", "--count", 3, "--seed", 5, "-p", "piers=2-4", "-o", folder)
    assert (result.exit_code, result.stdout) == (0, "")
    expected = {f"{each['name']}.json": each for each in generate("slab-bridge", 3, 5, piers=(2, 4))}
    assert {path.name: json.loads(path.read_bytes()) for path in folder.iterdir()} == expected


def test_running_again_adds_only_what_is_new(cli, tmp_path):
    for arguments in (["--count", 2], ["--count", 3], ["--seed", 1]):
        assert cli("generate", "aeroplane", *arguments, "-o", tmp_path).exit_code == 0
    assert len(list(tmp_path.iterdir())) == 4


def test_an_edited_file_is_never_overwritten(cli, tmp_path):
    cli("generate", "aeroplane", "-o", tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_text("my edits")
    result = cli("generate", "aeroplane", "-o", tmp_path)
    assert (result.exit_code, path.read_text()) == (1, "my edits")
    assert path.name in result.stderr


@pytest.mark.parametrize(
    "arguments", [["bridge"], ["aeroplane", "-p", "pods=9"], ["aeroplane", "-p", "seed=1"], ["aeroplane", "--count", 0]]
)
def test_wrong_usage_writes_nothing(cli, tmp_path, arguments):
    assert cli("generate", *arguments, "-o", tmp_path / "out").exit_code == 2
    assert not (tmp_path / "out").exists()


def test_the_help_lists_every_kind_and_option(cli):
    text = cli("generate", "--help").stdout
    assert all(name in text and all(f"-p {option}=" in text for option in kind.options) for name, kind in KINDS.items())
