"""A small footbridge as sheets of cells, and ways to save them."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

import openpyxl

from ienet import files

ELEMENT_COLUMNS = (
    "Name|Element ID|Material Class|Material |Material properties|Geometry class|Shape|Dimensions|Level|Comments:"
)
JOINT_COLUMNS = "Joint ID|Joint set|x-location|y-location|z-location|Type|Disp DoF|Rot DoF"


def footbridge():
    column = [
        "Concrete",
        "Reinforced Concrete",
        "",
        "Column",
        "Cylinder",
        "Length: 0.5m,\nWidth: 0.5m,\nDepth: 4.125m,",
    ]
    return {
        "Elements": [
            ELEMENT_COLUMNS.split("|"),
            [
                "Deck",
                "D",
                "Steel",
                "",
                "Density: 7800 kg/m3",
                "Deck",
                "Cuboid",
                "Length: 20m, Width: 2.5m, Depth: 200mm",
            ],
            ["Pier", 1, *column, "4.1m", "Côté nord"],
            ["Pier", 2, *column],
        ],
        "Boundary conditions": [["Name", "Element ID", "Boundary"], ["Soil", "G", "Ground"]],
        "Joints": [
            JOINT_COLUMNS.split("|"),
            [1, "G, 1", 0.25, 1.25, 0, "Soil"],
            [2, "G, 2", 19.75, 1.25, 0, "Soil"],
            [3, "1, D", 0.25, 1.25, 4.125, "Bolted"],
            [4, "2, D", 19.75, 1.25, 4.125, "Expansion", "x"],
        ],
    }


def changed(sheet, **cells):
    """The footbridge with some cells of one sheet, such as B2, replaced."""
    sheets = footbridge()
    for address, value in cells.items():
        row, column = sheets[sheet][int(address[1:]) - 1], ord(address[0]) - ord("A")
        row += [""] * (column + 1 - len(row))
        row[column] = value
    return sheets


def xlsx(sheets, edit=lambda workbook: None):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    edit(workbook)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def ods(sheets, last_rows=""):
    def cell(value):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.splitlines())
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f"<table:table table:name={quoteattr(name)}>{body}{last_rows}</table:table>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    tables = "".join(map(table, sheets, sheets.values()))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return content.getvalue()


def csv_files(sheets, *, prefix="footbridge/", separator=",", decimal=".", newline="\n", encoding="utf-8"):
    def written(rows):
        text = io.StringIO()
        spelled = (
            [str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row] for row in rows
        )
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(spelled)
        return text.getvalue().replace("\n", newline).encode(encoding)

    return {f"{prefix}{name}.csv": written(rows) for name, rows in sheets.items()}


def read_files(contents, **options):
    """The one entry that some files give."""
    (entry,) = files.read([files.Upload(name, io.BytesIO(data)) for name, data in contents.items()], **options)
    return entry


def read_sheets(sheets):
    return read_files(csv_files(sheets))


def parts(entry):
    """An accepted entry's elements and relationships, by name."""
    assert entry.problems == ()
    model = entry.document["models"]["irreducibleElement"]
    return tuple({each["name"]: each for each in model[kind]} for kind in ("elements", "relationships"))
