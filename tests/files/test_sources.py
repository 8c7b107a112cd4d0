import json
import os
import random
import tarfile

import pytest

import ienet
from ienet import files, registry
from ienet.errors import UsageError
from ienet.plugin import Reader, Refusal
from tests.support.files import archive, model, names, outcome, text, upload

CLUTTER = {
    "README.md": "# Bridges",
    "photo.JPG": b"\xff\xd8",
    ".DS_Store": b"\0",
    "b/._two.json": b"\0\5",
    "__MACOSX/a.json": b"\0\5",
    "~$open.xlsx": b"\0",
    "classes.csv": "id,class",
}
TREE = {"a.json": text("a"), "b/broken.json": "{", "b/two.json": text("b"), "c.jsonl": text("c"), **CLUTTER}
SUFFIXES = [".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2"]


def write_tree(folder, tree):
    for name, content in tree.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.mark.parametrize("suffix", ["", *SUFFIXES])
def test_folders_and_archives_read_alike(tmp_path, suffix):
    path = tmp_path / f"all{suffix}"
    path.write_bytes(archive(suffix, TREE)) if suffix else write_tree(path, TREE)
    report = ienet.validate(path)
    assert names(outcome(path)[0]) == ["a", "b", "c"]
    assert [finding.source for finding in report.refused] == [f"{path}/b/broken.json"]
    assert (report.accepted, report.passed_over) == (3, len(CLUTTER))


def test_links_loops_pipes_and_odd_names_in_a_folder(tmp_path):
    write_tree(tmp_path, {"in/a.json": text("a"), "elsewhere/b.json": text("b"), os.fsdecode(b"in/\xff\n.json"): "{"})
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    (tmp_path / "in/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/gone.json").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "in/pipe.json")
    documents, problems = outcome(tmp_path / "in")
    assert names(documents) == ["a", "b"]
    assert problems[0].endswith("gone.json: no such file or directory")
    assert "\\udcff\\n.json" in problems[1]


@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
def test_archives_are_never_unpacked(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(write_tree(tmp_path, {"inner/keep": ""}) / "inner")
    members = {"../up.json": text("a"), f"{tmp_path}/absolute.json": text("b")}
    assert sorted(names(outcome(upload(f"a{suffix}", archive(suffix, members)))[0])) == ["a", "b"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["inner", "keep"]


def test_a_link_in_a_tar_archive_is_not_followed(tmp_path):
    link = tarfile.TarInfo("link.json")
    link.type, link.linkname = tarfile.SYMTYPE, str(write_tree(tmp_path, {"mine.json": text()}) / "mine.json")
    report = ienet.validate(upload("a.tar", link.tobuf() + bytes(1024)))
    assert (report.accepted, report.passed_over) == (0, 1)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cut_archive_never_passes_for_whole(suffix):
    content = archive(suffix, {f"{name}.json": text(name) for name in "abc"})
    end = len(content.rstrip(b"\0")) if suffix == ".tar" else len(content)
    for length in {*range(0, end, 512), end // 2, end - 1}:
        assert "damaged or cut short" in outcome(upload(f"a{suffix}", content[:length]))[1][-1]


@pytest.mark.parametrize("suffix", [".zip", ".tar", ".tar.gz", ".tar.xz", ".tar.bz2"])
def test_damaged_archives_give_no_traceback(suffix):
    rng = random.Random(1)
    whole = archive(suffix, {"a.json": text("a"), f"{'é' * 60}.json": text("b")})
    for _ in range(300):
        content = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(whole.rstrip(b"\0")))] = rng.randrange(256)
        report = ienet.validate(upload(f"a{suffix}", bytes(content)))
        assert report.refused or report.accepted + report.passed_over == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("photo.png", b"", "not a kind of file that ienet reads: .json"),
        ("pictures.zip", archive(".zip", CLUTTER), "holds no documents"),
        ("outer.zip", archive(".zip", {"inner.zip": archive(".zip", TREE)}), "an archive inside an archive"),
    ],
    ids=["picture", "no models", "nested"],
)
def test_an_input_that_gives_nothing_is_refused(name, content, message):
    _, (problem,) = outcome(upload(name, content))
    assert message in problem


def test_progress_rises_to_its_total_within_one_file_and_can_cancel():
    content = "\n".join(text(f"b{number}", description="x" * 50_000) for number in range(40))
    calls = []
    ienet.validate(upload("a.jsonl", content), progress=lambda stage, done, total: calls.append((done, total)))
    assert calls == sorted(calls)
    assert calls[0][0] < calls[20][0] < calls[-1][0] == calls[-1][1] == len(content) // 1000

    def cancel(stage, done, total):
        raise OSError("cancelled")

    with pytest.raises(OSError, match="cancelled"):
        ienet.validate(upload("a.jsonl", content), progress=cancel)


def test_population_moves_every_document_and_keeps_namesakes_apart():
    lines = [text("a", _id=1), text("b", _id=2, population="my-bridges"), text("a", population="other-people")]
    documents, (problem,) = outcome(upload("a.jsonl", "\n".join(lines)), population="my-bridges")
    assert [(each["population"], each.get("_id")) for each in documents] == [("my-bridges", None), ("my-bridges", 2)]
    assert "other-people/a and test-models/a cannot both become my-bridges/a" in problem
    with pytest.raises(UsageError, match="8 to 64"):
        files.read("anything", population="short")


class Toy(Reader):
    name = "toy"
    suffixes = ".TOY"

    def read(self, source):
        if source.content == b"refuse":
            raise Refusal("line 1: wrong", "line 2: worse")
        source.warnings.append(f"{1 / len(source.content)}")
        yield {"models": model()["models"]}


def test_a_reader_plugin_gets_an_identity_and_cannot_stop_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "readers", lambda: [Toy()])
    write_tree(tmp_path, {"a.toy": "", "b.toy": "refuse", "c.toy": "fine", "d.py": ""})
    os.utime(tmp_path / "c.toy", ns=(0, 1234))
    failed, refused, good, other = files.read(tmp_path)
    assert failed.problems == ("the reader 'toy' failed: ZeroDivisionError: division by zero",)
    assert refused.problems == ("line 1: wrong", "line 2: worse")
    identity = {"version": "1.4.1", "name": "c", "population": "workbooks", "timestamp": 1234, "health": {"state": -1}}
    assert good.document == identity | {"models": model()["models"]}
    assert (good.warnings, good.undated, other.passed_over) == (("0.25",), True, True)


def test_validate_command(tmp_path, cli):
    write_tree(tmp_path, TREE)
    result = cli("validate", tmp_path)
    assert (result.exit_code, result.stdout) == (1, "3 documents accepted, 1 refused, 7 other files passed over.\n")
    problem = "line 1, column 2: the JSON is truncated: it ends in the middle of a document"
    assert result.stderr == f"{tmp_path}/b/broken.json: {problem}\n"
    refused = [{"source": f"{tmp_path}/b/broken.json", "problems": [problem]}]
    printed = json.loads(cli("validate", tmp_path, "--json").stdout)
    assert printed == {"accepted": 3, "refused": refused, "warnings": [], "passed_over": 7}
    assert cli("validate", tmp_path / "a.json").exit_code == 0
    assert cli("validate", tmp_path / "absent.json").exit_code == 2
