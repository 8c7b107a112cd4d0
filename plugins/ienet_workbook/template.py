"""The empty workbook that engineers fill in."""

import io
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from ienet_workbook.layout import ELEMENTS, GROUNDS, JOINTS, LOCATION
from ienet_workbook.words import WORDS

LAST_ROW = 20_001
ALSO_OFFERED = ("Soil", "Splice", "Roller", "SHS")
LISTS = {
    "Geometry class": "geometry class",
    "Shape": "shape",
    "Material Class": "material",
    "Material": "material",
    "Type": "joint type",
}
HINTS = {
    "Name": "Any name. Names may repeat.",
    "Element ID": "Letters or a number, used once across Elements and Boundary conditions.",
    "Material": "Optional, and more exact than the class, as in Reinforced concrete.",
    "Material properties": "Optional, as in Youngs modulus: 34 GPa, Density: 2500 kg/m3",
    "Dimensions": "Extents along x, y and z, as in Length: 20m, Width: 8m, Depth: 0.3m. Add Thickness if it is hollow.",
    "Joint ID": "Letters or a number, used once.",
    "Joint set": "The IDs that meet here, as in A, B. A ground makes it a boundary; three or more, a connection.",
    **dict.fromkeys(LOCATION, "Optional, in metres. Give all three or none."),
}
WIDTHS = {"Name": 26, "Material": 22, "Material properties": 34, "Dimensions": 42, "Comments": 40, "Joint set": 20}


def template() -> bytes:
    """The three sheets with their headers, a sheet of guidance, and the lists behind the drop-downs."""
    workbook = Workbook()
    workbook.remove(workbook.active)
    sheets = [(workbook.create_sheet(layout.name), layout) for layout in (ELEMENTS, GROUNDS, JOINTS)]
    _write_guide(workbook.create_sheet("Guide"))
    choices = _write_lists(workbook.create_sheet("Lists")) | {"Boundary": '"Ground"'}
    for sheet, layout in sheets:
        _write_header(sheet, {column: WIDTHS.get(column, 16) for column in layout.columns})
        for number, column in enumerate(layout.columns, 1):
            letter = get_column_letter(number)
            if column not in LOCATION:
                # As text, a joint set such as 71,107 cannot turn into a number.
                sheet.column_dimensions[letter].number_format = "@"
            if column in choices or column in HINTS:
                # Other words are allowed, so a word that is not in the list raises no alert.
                rule = DataValidation(type="list" if column in choices else None, formula1=choices.get(column))
                rule.allow_blank, rule.prompt, rule.showInputMessage = True, HINTS.get(column), column in HINTS
                rule.add(f"{letter}2:{letter}{LAST_ROW}")
                sheet.add_data_validation(rule)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _write_header(sheet: Any, widths: dict[str, int]) -> None:
    for number, (title, width) in enumerate(widths.items(), 1):
        cell = sheet.cell(1, number, title)
        cell.font = Font(name="Calibri", bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", fgColor="1F4E79")
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    sheet.page_setup.orientation = "landscape"
    sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0


def _write_guide(sheet: Any) -> None:
    _write_header(sheet, {"Column": 22, "What to write": 100})
    general = {
        "The file": "It describes one structure, which takes its name. Check it with: ienet validate FILE",
        "Drop-down lists": "Other words are allowed. One that ienet does not know becomes other, with a warning.",
    }
    for row in (general | HINTS).items():
        sheet.append(row)
        sheet.cell(sheet.max_row, 2).alignment = Alignment(wrap_text=True)


def _write_lists(sheet: Any) -> dict[str, str]:
    """Write the words on offer, and return the range for each column that has a list."""
    _write_header(sheet, {kind.capitalize(): 22 for kind in WORDS})
    ranges = {}
    for number, (kind, meanings) in enumerate(WORDS.items(), 1):
        offered = [word for words in meanings.values() for word in words if word == words[0] or word in ALSO_OFFERED]
        for row, word in enumerate(offered, 2):
            sheet.cell(row, number, word)
        letter = get_column_letter(number)
        ranges[kind] = f"{sheet.title}!${letter}$2:${letter}${len(offered) + 1}"
    return {column: ranges[kind] for column, kind in LISTS.items()}
