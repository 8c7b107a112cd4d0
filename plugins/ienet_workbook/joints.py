"""Relationships, from the rows of the Joints sheet."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from ienet_schema import MAX_CONNECTION_MEMBERS, quoted
from ienet_workbook.identifiers import Identifiers
from ienet_workbook.layout import LOCATION
from ienet_workbook.quantities import Numbers, Quantity, length
from ienet_workbook.table import Cell, Record, Table
from ienet_workbook.words import OTHER, nested, translate

Json = dict[str, Any]


def description(record: Record, *columns: str, first: str = "", kept: Collection[str] = ()) -> Json:
    """A ``description`` field with all that the schema has no other place for; empty if there is nothing."""
    lines = [first, *kept, *(f"{column}: {record[column].text}" for column in columns if record[column].text)]
    text = "\n".join(dict.fromkeys(filter(None, lines)))
    return {"description": text} if text else {}


def relationships(table: Table, elements: Identifiers, grounds: Collection[str]) -> Iterator[Json]:
    """The relationships of every sound row."""
    names = Identifiers()
    numbers = Numbers(table.values(*LOCATION), table.sheet.decimal_commas)
    for record in table.records():
        name = names.add(record["Joint ID"])
        members = _members(record["Joint set"], elements)
        place = _location(record, numbers)
        grounded = [member for member in members if member in grounds]
        regular = [member for member in members if member not in grounds]
        common = {"name": name, **description(record, "Type", "Disp DoF", "Rot DoF", "Comments")}
        if len(grounded) > 1:
            record["Joint set"].refuse(f"joins two grounds, {quoted(grounded[0])} and {quoted(grounded[1])}")
            continue
        if len(regular) > 1:
            yield common | _between_elements(regular, record["Type"], place)
        for member in regular if grounded else ():
            # A boundary has one element, so a ground under several gets one for each.
            own = {"name": f"{name}-{member}"} if len(regular) > 1 else {}
            yield common | own | {"type": "boundary", "elements": [{"name": grounded[0]}, {"name": member}], **place}


def _between_elements(members: list[str], type_cell: Cell, place: Json) -> Json:
    nature = translate("joint type", type_cell, [])
    if len(members) > 2:
        if not nature.startswith("static"):
            type_cell.warn(
                f"three or more elements can only be joined rigidly, so {quoted(type_cell.text)} becomes other"
            )
            nature = OTHER["joint type"]
        listed = [{"name": member, "nature": nested(nature, "nature"), **place} for member in members]
        return {"type": "connection", "elements": listed}
    if nature == "perfect":
        return {"type": "perfect", "elements": [{"name": member} for member in members], **place}
    listed = [{"name": member, **place} for member in members]
    return {"type": "joint", "nature": nested(nature, "nature"), "elements": listed}


def _members(cell: Cell, elements: Identifiers) -> list[str]:
    """The IDs in a joint set; none if it is faulty."""
    if re.fullmatch(r"[0-9.]+(e\+?[0-9]+)?", cell.text, re.IGNORECASE):
        cell.refuse(
            f"the joint set is the single number {cell.text}. Spreadsheets turn IDs with only commas between them"
            " into a number: type them again with a space after each comma"
        )
        return []
    written = [
        word
        for part in map(str.strip, re.split("[,;]", cell.text))
        for word in ([part] if elements.find(part) else re.split(r" (?:and |& )?|[&+]", part))
        if word
    ]
    members = [elements.find(word) or "" for word in written]
    if len(members) > MAX_CONNECTION_MEMBERS:
        cell.refuse(f"names {len(members):,} elements; the limit is {MAX_CONNECTION_MEMBERS:,}")
    elif missing := [word for word, member in zip(written, members, strict=True) if not member]:
        cell.refuse(f"no element or ground has the ID {' or '.join(map(quoted, missing[:10]))}")
    elif len(members) < 2:
        cell.refuse('a joint set needs two IDs or more, as in "A, B"')
    elif len(set(members)) < len(members):
        cell.refuse(f"names {quoted(max(members, key=members.count))} more than once")
    else:
        return members
    return []


def _location(record: Record, numbers: Numbers) -> Json:
    """A ``coordinates`` field; empty if the row gives no whole location."""
    point = {}
    cells = [record[column] for column in LOCATION]
    for axis, cell in zip("xyz", cells, strict=True):
        if cell.text.lower() in ("", "-", "n/a"):
            continue
        quantity = Quantity(cell.value, "") if isinstance(cell.value, float) else numbers.quantity(cell, cell.text)
        unit = cell.table.unit(cell.column) or "m"
        if quantity is None:
            cell.refuse(f"{quoted(cell.text)} is not a number")
        elif (position := length(quantity, unit)) is None:
            cell.refuse(f"{quoted(quantity.unit or unit)} is not a unit of length, in {quoted(cell.text)}")
        else:
            point[axis] = {"unit": position.unit, "value": position.value}
    if point and (empty := [cell for cell in cells if cell.text.lower() in ("", "-", "n/a")]):
        empty[0].warn(f"there is no {empty[0].column}, so the joint has no location")
    return {"coordinates": {"global": {"translational": point}}} if len(point) == len(LOCATION) else {}
