import gc
import json

import pytest

import ienet
from ienet import files
from ienet.errors import IenetError
from ienet.files import checking, digesting
from tests.support.files import model, text, upload

CHANNELS = {key: value for key, value in model().items() if key != "models"} | {
    "channels": [{"name": "wind", "type": "speed", "unit": "m/s", "value": 3.5}]
}


def lines(*documents):
    return upload("a.jsonl", "\n".join(documents))


def test_load_takes_lists_and_outlines_and_leaves_out_channels(tmp_path):
    outline = model("outline")
    for element in outline["models"]["irreducibleElement"]["elements"][:2]:
        del element["geometry"], element["material"]
    (tmp_path / "outline.json").write_text(json.dumps(outline))
    structures = ienet.load([tmp_path / "outline.json", lines(json.dumps(CHANNELS), text("full"))])
    assert [(each.id, each.source) for each in structures] == [
        ("test-models/outline", f"{tmp_path}/outline.json"),
        ("test-models/full", "a.jsonl, line 2"),
    ]
    assert ienet.validate(tmp_path).refused
    assert not ienet.validate(tmp_path, outline=True).refused
    assert gc.isenabled()


@pytest.mark.parametrize("timestamps", [(1, 3, 2), (3, 2, 1), (1, 2, 3)])
def test_the_latest_model_is_kept_and_the_report_says_so(timestamps):
    (structure,), report = files.load_with_report(lines(*(text(timestamp=each) for each in timestamps)))
    assert structure.timestamp == 3
    assert len(report.warnings) == 2


def test_different_paths_each_keep_their_model():
    assert [each.timestamp for each in ienet.load(lines(text(timestamp=2)), lines(text(timestamp=1)))] == [2, 1]


def test_a_copy_is_harmless_but_a_different_twin_is_refused():
    assert len(ienet.load(lines(text(), text()))) == 1
    with pytest.raises(IenetError, match=r"line 2: test-models/bridge differs from a\.jsonl, line 1"):
        ienet.load(lines(text(), text(description="other")))


def test_refused_inputs_are_named_in_one_error_or_in_the_report():
    content = [text("good"), *["{"] * 25]
    with pytest.raises(IenetError, match=r"(?s)line 2, column 2.*line 3.*and 5 more problems"):
        ienet.load(lines(*content))
    structures, report = files.load_with_report(lines(*content))
    assert ([each.name for each in structures], len(report.refused)) == (["good"], 25)


def test_finding_no_models_is_an_error(tmp_path):
    with pytest.raises(IenetError, match="only channel or feature documents"):
        ienet.load(lines(json.dumps(CHANNELS)))
    with pytest.raises(IenetError, match="holds no documents"):
        ienet.load(tmp_path)
    with pytest.raises(IenetError, match="no such file"):
        ienet.load(tmp_path / "absent")


def test_worker_processes_read_as_this_one_does(tmp_path, monkeypatch):
    for number in range(12):
        (tmp_path / f"{number:02}.json").write_text(text(f"b{number % 9}", timestamp=number) if number != 5 else "{")
    (tmp_path / "06.png").touch()

    def everything():
        structures, report = files.load_with_report(tmp_path)
        return [(one.id, one.source, one.model, one.document) for one in structures], report, ienet.validate(tmp_path)

    alone = everything()
    monkeypatch.setenv("IENET_THREADS", "2")
    monkeypatch.setattr(digesting, "TEXT_BEFORE_WORKERS", 0)
    monkeypatch.setattr(digesting, "CHUNK_DOCUMENTS", 2)
    parsed_here, parse = [], checking.parse
    monkeypatch.setattr(checking, "parse", lambda *given: parsed_here.append(given) or parse(*given))
    assert everything() == alone
    assert (len(alone[0]), len(alone[1].refused), len(parsed_here)) == (8, 1, 2)
