import pytest

from ienet.errors import IenetError
from ienet.training import read_classes
from ienet.training.classes import match_classes


@pytest.mark.parametrize(
    "text",
    [
        "id,class\np/a,2 spans\np/b,Brücke\n",
        "\ufeffid,class\r\np/a,2 spans\r\np/b,Brücke",
        "id,class\rp/a,2 spans\rp/b,Brücke\r",
        "sep=;\nID;Class\np/a;2 spans\n;\n\np/b;Brücke\n",
        "Bridges, by class\n\nclass\tnote\tid\n2 spans\tx, y; z\tp/a\nBrücke\t\tp/b\n",
        '"id", "class",\n"p/a", "2 spans",\n p/b , Brücke ,\np/c,,\np/d\n',
        "id,class\np/a,2 spans\nid,class\np/b,Brücke\np/a,2 Spans\n",
    ],
)
def test_the_file_reads_the_same_however_it_was_saved(text):
    assert read_classes(text.encode()) == {"p/a": "2 spans", "p/b": "Brücke"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no header row with the columns id and class"),
        (b"p/a,1\n", "no header row"),
        (b"id,class\n\n", "gives no class"),
        (b"id,class,class\np/a,1,2\n", "line 1: there must be one column"),
        (b"id,class\np/a,1\np/a,2\n", "line 3: p/a is both '1' and '2'"),
        (b"id,class\n,1\n", "line 2: the class '1' has no id"),
        (b"id,class\np/a,1,5\n", "line 2: more cells than the header"),
        (b'id,class\np/a,"1\np/b,2\n', "not valid CSV"),
        ("id,class\np/a,1".encode("utf-16"), "save it as 'CSV UTF-8'"),
    ],
)
def test_a_file_that_is_wrong_or_ambiguous_is_refused(data, message, tmp_path):
    (tmp_path / "classes.csv").write_bytes(data)
    with pytest.raises(IenetError, match=rf"classes\.csv.*{message}"):
        read_classes(tmp_path / "classes.csv")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(IenetError, match=r"cannot read the classes .*absent\.csv"):
        read_classes(tmp_path / "absent.csv")


def test_an_entry_may_be_loose_if_only_one_structure_fits():
    ids = ["p/a", "q/a", "p/b", "p/c", "p/d", "p/D"]
    matched, strays = match_classes({"q/a": "Truss", "b": "truss ", "P/C": 2, "p/D": 3, "z": 1}, ids)
    assert (matched, strays) == ({"q/a": "truss", "p/b": "truss", "p/c": "2", "p/D": "3"}, ["z"])
    with pytest.raises(IenetError, match="could be p/a or q/a"):
        match_classes({"a": 1}, ids)
    with pytest.raises(IenetError, match="make p/b both"):
        match_classes({"b": 1, "p/b": 2}, ids)


def test_an_accent_may_be_written_as_its_own_character():
    assert match_classes({"p/Bru\u0308cke": "e\u0301"}, ["p/Brücke"]) == ({"p/Brücke": "é"}, [])
