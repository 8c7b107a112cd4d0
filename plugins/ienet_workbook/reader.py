"""From the sheets of a workbook to an IE model."""

from collections.abc import Iterator, Sequence
from typing import Any

from ienet.plugin import Reader, Refusal, Source
from ienet_schema import MAX_ELEMENTS, MAX_RELATIONSHIPS, quoted
from ienet_workbook.geometry import geometry
from ienet_workbook.identifiers import Identifiers
from ienet_workbook.joints import description, relationships
from ienet_workbook.layout import ELEMENTS, GROUNDS, JOINTS, Layout, key
from ienet_workbook.material import material
from ienet_workbook.quantities import Numbers
from ienet_workbook.sheets import from_csv, from_spreadsheet, sheet_file
from ienet_workbook.table import Findings, Sheet, Table
from ienet_workbook.words import translate

Json = dict[str, Any]


class WorkbookReader(Reader):
    """Engineers' workbooks with the sheets Elements, Boundary conditions and Joints, as .xlsx, .ods or CSV files."""

    name = "workbook"
    version = "1"
    suffixes = (".xlsx", ".xlsm", ".ods")
    largest_file = 64 * 2**20

    def read(self, source: Source) -> Iterator[Json]:
        """The model in a spreadsheet."""
        yield _document(from_spreadsheet(source.content), source.warnings)

    def part_of(self, file_name: str) -> str | None:
        """CSV files are sheets if their names end in a sheet's name."""
        named = sheet_file(file_name)
        return named.model if named else None

    def read_parts(self, parts: Sequence[Source]) -> Iterator[Json]:
        """The model in a set of CSV sheets."""
        sheets = [from_csv(part, named.layout) for part in parts if (named := sheet_file(part.name))]
        yield _document(sheets, parts[0].warnings)

    def template(self) -> bytes:
        """An empty .xlsx workbook with drop-down lists."""
        from ienet_workbook.template import template

        return template()


def _document(sheets: Sequence[Sheet], warnings: list[str]) -> Json:
    findings = Findings(warnings=warnings)
    tables = _tables(sheets, findings)
    identifiers = Identifiers()
    regular = list(_regular_elements(tables[ELEMENTS], identifiers))
    grounds = list(_grounds(tables[GROUNDS], identifiers)) if GROUNDS in tables else []
    joined = list(relationships(tables[JOINTS], identifiers, {ground["name"] for ground in grounds}))
    if not regular:
        findings.problems.append(f"{tables[ELEMENTS].sheet.name}: there are no elements under the header")
    if findings.problems:
        raise Refusal(*findings.problems)
    model = {"type": "grounded" if grounds else "free", "elements": regular + grounds, "relationships": joined}
    return {"models": {"irreducibleElement": model}}


def _tables(sheets: Sequence[Sheet], findings: Findings) -> dict[Layout, Table]:
    by_layout: dict[Layout, Sheet] = {}
    for sheet in sheets:
        if (first := by_layout.setdefault(sheet.layout, sheet)) is not sheet:
            raise Refusal(f"{quoted(first.name)} and {quoted(sheet.name)} are both the sheet {sheet.layout.name}")
    if missing := [layout.name for layout in (ELEMENTS, JOINTS) if layout not in by_layout]:
        raise Refusal(f"there is no sheet named {' or '.join(missing)} beside {', '.join(s.name for s in sheets)}")
    tables = {layout: Table(sheet, findings) for layout, sheet in by_layout.items() if sheet.rows or layout != GROUNDS}
    for layout, noun, limit in ((ELEMENTS, "elements", MAX_ELEMENTS), (JOINTS, "joints", MAX_RELATIONSHIPS)):
        if (count := sum(value != "" for value in tables[layout].values(layout.required[0]))) > limit:
            raise Refusal(f"{tables[layout].sheet.name}: has {count:,} {noun}; the limit is {limit:,}")
    return tables


def _regular_elements(table: Table, identifiers: Identifiers) -> Iterator[Json]:
    numbers = Numbers(table.values("Dimensions", "Material properties"), table.sheet.decimal_commas)
    for record in table.records():
        name = identifiers.add(record["Element ID"])
        if not name:
            continue
        kept: list[str] = []
        context = translate("geometry class", record["Geometry class"], kept)
        parts = {"geometry": geometry(record, context, numbers, kept), "material": material(record, numbers, kept)}
        notes = description(record, "Level", "Comments", first=record["Name"].text, kept=kept)
        yield {"name": name, **notes, "type": "regular", "contextual": {"type": context}, **parts}


def _grounds(table: Table, identifiers: Identifiers) -> Iterator[Json]:
    for record in table.records():
        boundary = record["Boundary"]
        unusual = key(boundary.text) not in ("", "ground")
        if unusual:
            boundary.warn(f"{quoted(boundary.text)} is read as Ground, the schema's only kind of boundary")
        notes = description(record, *["Boundary"] * unusual, "Comments", first=record["Name"].text)
        yield {"name": identifiers.add(record["Element ID"]), **notes, "type": "ground"}
