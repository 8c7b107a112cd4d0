import io
import os
import re
from pathlib import Path

import openpyxl
import pytest

import ienet
from ienet import files
from ienet.errors import IenetError
from ienet_workbook import words
from tests.support.data import REPOSITORY
from tests.support.files import archive, validate_under_memory_cap
from tests.support.workbooks import changed, csv_files, footbridge, ods, parts, read_files, read_sheets, xlsx


def each_sheet(change):
    return {name: change(rows) for name, rows in footbridge().items()}


UNTIDY = {
    "title rows": each_sheet(lambda rows: [["Footbridge; draft, 2"], [], ["Name", "Mill Lane"], *rows]),
    "empty rows": each_sheet(lambda rows: [each for row in rows for each in (row, [], ["", " ", ""])]),
    "headers": each_sheet(lambda rows: [[f" {cell.upper().replace(' ', '_')} " for cell in rows[0]], *rows[1:]]),
    "margin": each_sheet(lambda rows: [["", "", *row] for row in rows]),
    "columns reversed": each_sheet(lambda rows: [(row + [""] * (10 - len(row)))[::-1] for row in rows]),
    "repeated header": each_sheet(lambda rows: [*rows[:2], rows[0], *rows[2:]]),
    "working table": each_sheet(
        lambda rows: [*([*row, *[""] * (12 - len(row)), "Name", "x"] for row in rows), [*[""] * 12, 7]]
    ),
    "sheet names": {f"{name.upper()} ": rows for name, rows in footbridge().items()},
    "element set": changed("Joints", B1="Element set"),
    "decomposed accents": changed("Elements", J3="Co\u0302te\u0301 nord", F2="\uff24eck"),
    "typed ids": changed("Joints", B2="g;1", B4="1 d", B5="2.0 & D,"),
    "typed numbers": changed("Joints", C2="0,25", D2=" 1.25 m", C3="1.975e1"),
}
SAVED = {
    "xlsx": lambda: {"footbridge.XLSX": xlsx(footbridge())},
    "ods": lambda: {"footbridge.ods": ods(footbridge())},
    "bom and crlf": lambda: csv_files(footbridge(), encoding="utf-8-sig", newline="\r\n"),
    "cr": lambda: csv_files(footbridge(), newline="\r"),
    "utf-16 and tabs": lambda: csv_files(footbridge(), encoding="utf-16", separator="\t"),
    "decimal commas": lambda: csv_files(footbridge(), separator=";", decimal=","),
    "quoted decimal commas": lambda: csv_files(footbridge(), decimal=","),
    "named sheets": lambda: csv_files(footbridge(), prefix="downloads/footbridge - "),
    "sheets in a zip": lambda: {"footbridge.zip": archive(".zip", csv_files(footbridge(), prefix=""))},
    "folder in a tar": lambda: {"all.tar.gz": archive(".tar.gz", csv_files(footbridge()))},
    "xlsx in a zip": lambda: {"all.zip": archive(".zip", {"a/footbridge.xlsx": xlsx(footbridge())})},
    "untidy xlsx": lambda: {
        "footbridge.xlsx": xlsx({name: [[], ["Title"], *rows] for name, rows in UNTIDY["margin"].items()})
    },
}


def essence(entry):
    assert (entry.problems, entry.warnings) == ((), ())
    return entry.document | {"timestamp": 0}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_document(way):
    assert essence(read_files(SAVED[way]())) == essence(read_sheets(footbridge()))


@pytest.mark.parametrize("way", UNTIDY)
def test_untidy_sheets_give_the_same_document(way):
    assert essence(read_sheets(UNTIDY[way])) == essence(read_sheets(footbridge()))


def test_a_cell_merged_downwards_speaks_for_each_row():
    merged = xlsx(footbridge(), lambda workbook: workbook["Elements"].merge_cells("H3:H4"))
    assert essence(read_files({"footbridge.xlsx": merged})) == essence(read_sheets(footbridge()))


def test_addresses_count_empty_rows_and_columns():
    sheets = {name: [[], [], *(["", *row] for row in rows)] for name, rows in changed("Joints", B4=71107).items()}
    for name, content in {"a.xlsx": xlsx(sheets), "a.ods": ods(sheets)}.items():
        assert read_files({name: content}).problems[0].startswith("Joints!C6: the joint set is the single number 71107")


def test_a_legacy_encoding_is_refused_only_where_it_matters():
    assert read_files(csv_files(footbridge(), encoding="cp1252")).problems == (
        'Elements.csv!J3: this is not UTF-8 text; save the sheet as "CSV UTF-8"',
    )
    assert read_files(csv_files(changed("Elements", J3="", M3="6° skew"), encoding="cp1252")).problems == ()


def save(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_workbooks_in_a_folder_come_in_name_order_with_their_files_time(tmp_path, monkeypatch):
    save(tmp_path, csv_files(footbridge(), prefix="a/") | {"b.xlsx": xlsx(footbridge()), "a/Notes.csv": b"x"})
    save(tmp_path, csv_files(footbridge(), prefix="c/"))
    for path in tmp_path.rglob("*.*"):
        os.utime(path, ns=(0, 9 if path.name == "Joints.csv" else 5))
    found = [(each.id, each.timestamp) for each in ienet.load(tmp_path, population="my-bridges")]
    assert found == [("my-bridges/a", 9), ("my-bridges/b", 5), ("my-bridges/c", 9)]
    monkeypatch.chdir(tmp_path / "c")
    assert ienet.load(".")[0].id == ienet.load(*Path().iterdir())[0].id == "workbooks/c"


def test_different_workbooks_of_one_name_in_one_folder_are_not_confused(tmp_path):
    save(tmp_path, csv_files(footbridge(), prefix="old/a/") | csv_files(footbridge(), prefix="copy/a/"))
    assert len(ienet.load(tmp_path)) == 1
    save(tmp_path, csv_files(changed("Joints", F4="Welded"), prefix="new/a/"))
    with pytest.raises(IenetError, match=r"new/a: workbooks/a differs from .*copy/a"):
        ienet.load(tmp_path)


def test_sprawling_workbooks_are_refused_under_a_memory_cap(tmp_path):
    def stray_cell(address):
        return xlsx(footbridge(), lambda workbook: workbook["Joints"].__setitem__(address, 1))

    repeated = '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    cases = {
        "corner.xlsx": (stray_cell("XFD1048576"), "stray cells"),
        "wide.xlsx": (stray_cell("XFD5000"), "stray cells"),
        "repeats.ods": (
            ods(footbridge(), f'<table:table-row table:number-rows-repeated="90000">{repeated}</table:table-row>'),
            "stray cells",
        ),
        "swollen.xlsx": (archive(".zip", {"xl/sharedStrings.xml": b" " * (65 * 2**20)}), "limit of 64 MiB"),
        "text.xlsx": (b"not a workbook", "cannot be opened"),
        "budget.xlsx": (xlsx({"Costs": [[1]]}), "no sheet named Elements"),
    }
    save(tmp_path, {name: content for name, (content, _) in cases.items()})
    problems = validate_under_memory_cap(tmp_path)
    assert {name: problems[name] for name, (_, message) in cases.items() if message not in problems[name]} == {}


def test_the_template_can_be_filled_in_and_is_never_overwritten(tmp_path, cli):
    path = tmp_path / "footbridge.xlsx"
    assert cli("template", path).exit_code == 0
    assert "no elements" in ienet.validate(path).refusals()
    workbook = openpyxl.load_workbook(path)
    assert workbook["Joints"].column_dimensions["B"].number_format == "@"
    for name, rows in footbridge().items():
        for row in rows[1:]:
            workbook[name].append(row)
    workbook.save(path)
    assert cli("template", path).exit_code == 1
    assert cli("template", tmp_path / "a.csv").exit_code == 2
    assert essence(*files.read(path)) == essence(read_sheets(footbridge()))


@pytest.mark.parametrize(
    ("sheet", "cell"),
    [("Elements", "C2"), ("Elements", "D2"), ("Elements", "F2"), ("Elements", "G2"), ("Joints", "F4")],
)
def test_every_word_in_a_drop_down_list_is_understood(sheet, cell):
    workbook = openpyxl.load_workbook(io.BytesIO(ienet.registry.plugin("reader", "workbook").provides().template()))
    (rule,) = (rule for rule in workbook[sheet].data_validations.dataValidation if cell in rule.sqref)
    offered = [each.value for (each,) in workbook["Lists"][rule.formula1.partition("!")[2].replace("$", "")]]
    assert len(offered) > 10
    for word in offered:
        entry = read_sheets(changed(sheet, **{cell: word}))
        assert parts(entry)
        assert not [warning for warning in entry.warnings if "ienet knows" in warning]


def test_the_documented_table_is_the_one_in_use():
    page = (REPOSITORY / "docs" / "workbooks.md").read_text()
    documented = re.findall(r"^\| ([^|`]+) \| `([^`]+)` \|$", page, re.MULTILINE)
    assert documented == [(", ".join(each), meaning) for kind in words.WORDS.values() for meaning, each in kind.items()]


def test_a_real_bridge_is_read_untouched(shared_data):
    (bridge,), report = files.load_with_report(shared_data / "workbooks" / "castledawson.xlsx")
    assert (len(bridge.model.elements), len(bridge.model.relationships), report.warnings) == (35, 61, [])
    reduced = ienet.registry.form("canonical").reduce(bridge.model)
    assert len(reduced.elements) == 37
    volumes = {element.name: element.volume for element in reduced.elements if element.volume}
    assert len(volumes) == 32
    assert (volumes["A"], volumes["B"]) == pytest.approx((5.5 * 14.4 * 1.5, 3.14159265 * 0.5**2 * 4.075))


def test_a_real_draft_is_refused_with_every_faulty_cell(shared_data):
    (finding,) = ienet.validate(shared_data / "workbooks" / "drumderg-draft.xlsx").refused
    joints = [f"Joints!B{row}" for row in (27, 43, 74, 76, 77, 92, 93, *range(96, 109))]
    assert [line.partition(":")[0] for line in finding.problems] == [
        "Boundary conditions!B3",
        "Boundary conditions!B4",
        *joints,
    ]
    assert sum("single number" in line for line in finding.problems) == 17


def test_importing_again_changes_nothing_until_the_workbook_is_edited(tmp_path, db, cli):
    def import_saved(sheets, seconds):
        path = tmp_path / "footbridge.xlsx"
        path.write_bytes(xlsx(sheets))
        os.utime(path, (seconds, seconds))
        assert cli("import", path).exit_code == 0
        assert cli("export", "-o", tmp_path / f"{seconds}.jsonl").exit_code == 0
        return [entry.document["timestamp"] // 10**9 for entry in files.read(tmp_path / f"{seconds}.jsonl")]

    assert import_saved(footbridge(), 100) == import_saved(footbridge(), 200) == [100]
    assert sorted(import_saved(changed("Joints", F4="Welded"), 300)) == [100, 300]
