import gzip
import json
import struct
import tarfile
import tracemalloc

import pytest

import ienet
from ienet.files import limits
from tests.support.files import archive, names, outcome, text, upload, validate_under_memory_cap
from tests.support.models import document, element


def packed(*runs):
    """A gzip stream of (bytes, repeats) pairs. Joined streams are one stream, so a huge one is quick to make."""
    return b"".join(gzip.compress(data, 1) * repeats for data, repeats in runs)


def tar_header(name, size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo(name)
    info.size, info.type = size, kind
    return info.tobuf(tarfile.GNU_FORMAT)


def zip_claiming(size, count):
    content = bytearray(archive(".zip", {f"{number}.json": "{}" for number in range(count)}))
    start = 0
    while (start := content.find(b"PK\1\2", start + 1)) > 0:
        struct.pack_into("<I", content, start + 24, size)
    return bytes(content)


def test_input_past_each_limit_is_refused_under_a_memory_cap(tmp_path):
    spaces, letters = b" " * limits.MIB, b"a" * limits.MIB
    cases = {
        "long-text.json.gz": (packed((b'{"a": "', 1), (letters, 3000)), "limit of 128 MiB"),
        "long-line.jsonl.gz": (packed((b'{"a": "', 1), (letters, 3000)), "limit of 128 MiB"),
        "blank.jsonl.gz": (packed((b"\n" * limits.MIB, 3000)), "1,000,000 empty lines"),
        "crowded.json.gz": (packed((b'{"a": [', 1), (b"[]," * 2**18, 100), (b"[]]}", 1)), "2,000,000 values"),
        "deep.json": (b'{"a":' * 30_000 + b"1" + b"}" * 30_000, "64 levels"),
        "deep-array.json.gz": (packed((b"[" * limits.MIB, 3000)), "64 levels"),
        "numbers.json.gz": (packed((b"[", 1), (b"1," * limits.MIB, 1000)), "after 1,000 items"),
        "huge.tar.gz": (packed((tar_header("a.json", 9 * 2**30), 1), (spaces, 9 * 1024)), "limit of 8 GiB"),
        "large.tar.gz": (packed((tar_header("large.json", 2**32), 1), (spaces, 4096)), "were not read"),
        "long-name.tar.gz": (packed((tar_header("a", 2**32, tarfile.GNUTYPE_LONGNAME), 1), (letters, 4096)), "header"),
        "huge.zip": (zip_claiming(2**32 - 2, 3), "limit of 8 GiB"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    problems = validate_under_memory_cap(tmp_path)
    assert {name: problems[name] for name, (_, message) in cases.items() if message not in problems[name]} == {}


@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_nesting_is_limited_exactly(opening):
    def nested(levels):
        inner = opening * (levels - 1) + "1" + {"[": "]"}.get(opening, "}") * (levels - 1)
        return outcome(upload("a.json", text(extra="?").replace('"?"', inner)))[1]

    assert nested(limits.NESTING) == []
    assert "64 levels" in nested(limits.NESTING + 1)[0]


@pytest.mark.parametrize("suffix", [".zip", ".tar"])
def test_the_number_of_files_in_an_archive_is_limited(monkeypatch, suffix):
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 2)
    content = archive(suffix, {f"{name}.json": text(name) for name in "abc"})
    assert "limit of 2 files" in outcome(upload(f"a{suffix}", content))[1][0]


def test_an_indented_model_of_5000_elements_is_within_the_limits():
    elements = [element(f"e{number}") for number in range(5000)]
    large = document("large", elements, [(f"e{number}", f"e{number + 1}") for number in range(4999)])
    assert names(outcome(upload("a.json", json.dumps(large, indent=8)))[0]) == ["large"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.tar.gz"])
@pytest.mark.parametrize(("cores", "few", "many"), [(1, 60, 600), (2, 1200, 3600)])
def test_memory_does_not_grow_with_the_number_of_documents(name, cores, few, many, monkeypatch):
    monkeypatch.setenv("IENET_THREADS", str(cores))

    def peak(count):
        documents = [text(f"b{number}", description="x" * 20_000) for number in range(count)]
        if name == "a.tar.gz":
            content = archive(".tar.gz", {f"{number}.json": each for number, each in enumerate(documents)})
        else:
            content = "\n".join(documents) if name == "a.jsonl" else f"[{','.join(documents)}]"
        source = upload(name, content)
        tracemalloc.start()
        try:
            assert ienet.validate(source).accepted == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(many) < 1.5 * peak(few)
