import datetime
import gzip
import json

import pytest
from bson import Int64, ObjectId, json_util
from hypothesis import given
from hypothesis import strategies as st

from ienet.files import json_stream, json_text, read_unparsed
from tests.support.files import model, names, outcome, text, upload

THREE = [model(name, description='a "quote", a \\ and [brackets}: é\U0001f309\\') for name in "abc"]
LAYOUTS = {
    "array.json": json.dumps(THREE),
    "indented-array.JSON": json.dumps(THREE, indent=2, ensure_ascii=False),
    "array.jsonl": json.dumps(THREE),
    "lines.jsonl": "\n".join(json.dumps(each, ensure_ascii=False) for each in THREE),
    "lines.json": "".join(json.dumps(each) + "\n" for each in THREE),
    "spaced.ndjson": "\n\n" + "\n \n".join(map(json.dumps, THREE)) + "\n\n",
    "pretty-export.json": "\n".join(json.dumps(each, indent="\t") for each in THREE),
    "pretty-export.jsonl": "\n".join(json.dumps(each, indent="\t") for each in THREE),
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_layout_and_encoding_gives_the_same_documents(name, encoding, newline):
    assert outcome(upload(name, LAYOUTS[name].replace("\n", newline).encode(encoding))) == (THREE, [])


@pytest.mark.parametrize("indent", [None, 0, 4])
def test_one_document_is_named_by_its_file(indent):
    _, problems = outcome(upload("a.json", json.dumps(model(population="short"), indent=indent) + "\n"))
    assert problems[0].startswith("a.json: population")


def test_compressed_lines():
    assert outcome(upload("all.jsonl.gz", gzip.compress(LAYOUTS["lines.jsonl"].encode()))) == (THREE, [])


def parsed(content):
    return [json_text.parse(each.text, each.start) for each in read_unparsed(upload("a.json", content))]


awkward_text = st.text('\\"[]{},:\n a\u00e9', max_size=8)
values = st.recursive(
    awkward_text | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(awkward_text, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.lists(st.dictionaries(awkward_text, values, min_size=1, max_size=3), min_size=1, max_size=4), st.integers(4, 40)
)
def test_documents_are_found_wherever_the_chunks_end(documents, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "CHUNK", chunk)
        for content in (json.dumps(documents), "\n".join(json.dumps(each, indent=1) for each in documents)):
            found = parsed(content)
            assert json.dumps(found) == json.dumps(documents)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n "a": [1, 2', "line 2, column 12: the JSON is truncated"),
        ('{\n "a": "unfinis', "line 2, column 15: the JSON is truncated"),
        ('{\n "a": tr', "line 2, column 9: the JSON is truncated"),
        ('{\n "a": 1,\n}', "line 2, column 8: a trailing comma"),
        ('{"a": [1, 2, ]}', "line 1, column 12: a trailing comma"),
        ('{\n "a": {"b": 1},\n "b": 2,\n "a": 3}', 'line 4, column 2: the key "a" is repeated'),
        ('{"a": 1, "\\u0061": 2}', "line 1, column 10: the key"),
        ('{"a": 1, "a": "\\u003a"}', 'line 1, column 10: the key "a" is repeated'),
        ('{"a": "NaN",\n "b": NaN}', "line 2, column 7: NaN is not a number"),
        ('{"a": -Infinity}', "line 1, column 7: -Infinity is not a number"),
        ('{"a": 1e999}', "line 1, column 7: the number 1e999 is too large"),
        ('{"a": "\\ud800"}', "line 1, column 8: \\ud800 is only half"),
        ("{'a': 1}", "line 1, column 2: JSON needs plain double quotes"),
        ('{\n // note\n "a": 1}', "line 2, column 2: comments are not allowed"),
        ('{"a": 1\n "b": 2}', "line 2, column 2: not valid JSON: expecting ','"),
        ('{"a": 1}}', "line 1, column 9: more text follows"),
        ('{"a": "caf\xe9 noir"}'.encode("cp1252"), "line 1, column 11: this is not UTF-8"),
        ('{"_id": {"$oid": "xyz"}}', "not valid Extended JSON"),
        (" \n", "the file is empty"),
        ("[]", "holds no documents"),
    ],
)
def test_a_fault_gets_its_place_and_cause(content, message):
    documents, (problem,) = outcome(upload("a.json", content))
    assert not documents
    assert problem.startswith(f"a.json: {message}")


def test_wherever_a_file_is_cut_it_is_called_truncated():
    whole = (
        json.dumps([{"a": [1.5e-7, -2, True, None], "é": "x\\é\u2028"}], ensure_ascii=False)
        .replace("\u2028", "\\u2028")
        .encode()
    )
    for content in (whole, whole[1:-1]):
        for end in range(1, len(content)):
            assert "truncated" in outcome(upload("a.json", content[:end]))[1][-1], content[:end]


def test_a_text_timestamp_is_explained():
    _, (problem,) = outcome(upload("a.json", text(timestamp="2024-05-01T12:00:00Z")))
    assert "timestamp" in problem
    assert "nanoseconds" in problem


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("position", range(3))
def test_a_broken_line_does_not_stop_the_others(name, position):
    lines = [text("a"), text("b")]
    lines.insert(position, text("c")[:-30])
    documents, (problem,) = outcome(upload(name, "\n".join(lines)))
    assert names(documents) == ["a", "b"]
    assert problem.startswith(f"{name}: line {position + 1}, ")


def test_bad_items_do_not_stop_an_array():
    items = [text("a"), '{"x": NaN}', "7", text("b", population="short"), '{"x": 1,}', text("c")]
    documents, problems = outcome(upload("a.json", "[" + ",\n".join(items) + ",\n]"))
    assert names(documents) == ["a", "c"]
    starts = [": line 2, column 7: NaN", ", document 3: ", ", document 4: population", ": line 5, column 8: a trailing"]
    starts.append(f": line 6, column {len(items[-1]) + 1}: a trailing")
    assert [problem[6 : 6 + len(start)] for problem, start in zip(problems, starts, strict=True)] == starts


def test_a_truncated_array_keeps_its_whole_documents_and_is_refused_once():
    documents, problems = outcome(upload("a.json", json.dumps(THREE)[:-40]))
    assert names(documents) == ["a", "b"]
    assert len(problems) == 1


def test_text_after_an_array_is_not_lost_silently():
    documents, (problem,) = outcome(upload("a.json", f"[{text('a')}]\n[{text('b')}]"))
    assert names(documents) == ["a"]
    assert "line 2, column 1: more text follows" in problem


@pytest.mark.parametrize("number", [2**64 + 1, -(2**63) - 1, 10**40 + 1])
def test_huge_integers_are_not_rounded(number):
    assert parsed(f'{{"serial": {number}}}') == [{"serial": number}]


@pytest.mark.parametrize("options", [json_util.RELAXED_JSON_OPTIONS, json_util.CANONICAL_JSON_OPTIONS])
@pytest.mark.parametrize("extra", [{}, {"log": [[{"at": datetime.datetime(1931, 5, 1), "load": 5.0, "raw": b"\0"}]]}])
def test_extended_json_loses_nothing(options, extra):
    stored = model(_id=ObjectId(), timestamp=Int64(1657808519110790001), price="$5", **extra)
    (document,), _ = outcome(upload("a.json", json_util.dumps(stored, json_options=options)))
    canonical = json_util.CANONICAL_JSON_OPTIONS
    assert json_util.dumps(document, json_options=canonical) == json_util.dumps(stored, json_options=canonical)


@given(st.data())
def test_damaged_text_is_never_misread(data):
    content = bytearray(data.draw(st.sampled_from(list(LAYOUTS.values()))).encode())
    position = data.draw(st.integers(0, len(content) - 1))
    content[position : position + data.draw(st.integers(0, 2))] = data.draw(
        st.sampled_from([b"", *(bytes([c]) for c in b'"{}[],\\\xff\0\n')])
    )
    documents, problems = outcome(upload("a.json", bytes(content)))
    assert problems or len(documents) == 3
