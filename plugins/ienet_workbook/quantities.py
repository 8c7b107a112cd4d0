"""Numbers and units as people type them: "5.5m", "5,5 m", "Length: 1,200.5 mm"."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ienet_schema import quoted
from ienet_workbook.layout import key
from ienet_workbook.table import Cell

METRES = {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3}
LENGTH_WORDS: dict[str, tuple[str, float]] = {
    **{unit: (unit, 1.0) for unit in METRES},
    **{
        f"{prefix}{word}": (unit, 1.0)
        for prefix, unit in (("milli", "mm"), ("centi", "cm"), ("", "m"), ("kilo", "km"))
        for word in ("metre", "metres", "meter", "meters")
    },
    **dict.fromkeys(("in", "inch", "inches", '"'), ("mm", 25.4)),
    **dict.fromkeys(("ft", "foot", "feet", "'"), ("m", 0.3048)),
}
"""The schema's unit for each word, and how many of that it is worth."""

DIGITS = r"(?:[0-9]{1,3}(?:[ '\u2019][0-9]{3})++(?:[.,][0-9]++)?|[0-9]++(?:[.,][0-9]++)*+|[.,][0-9]++)"
NUMBER = rf"([-+\u2212]?) ?({DIGITS})((?:[eE][-+]?[0-9]{{1,3}})?)"
QUANTITY = rf"(?:~|approx\.?|c\.)? ?{NUMBER} ?([^\s(]{{0,12}}?)\.?(?: ?\(?approx\.?\)?)?"
COULD_BE_THOUSANDS = r"[1-9][0-9]{0,2}[.,][0-9]{3}"


class Quantity(NamedTuple):
    """A number, and the unit that came with it, if any."""

    value: float
    unit: str

    @property
    def metres(self) -> float:
        """The size of a length in one of the schema's units."""
        return self.value * METRES[self.unit]


class Numbers:
    """Reads the numbers of one sheet. Its other numbers tell whether "1,200" or "1.200" is a decimal."""

    def __init__(self, values: Iterable[str | float], decimal_commas: bool) -> None:
        written = (digits for value in values if isinstance(value, str) for digits in re.findall(DIGITS, value))
        marks = {_decimal_mark(digits) for digits in written if not re.fullmatch(COULD_BE_THOUSANDS, digits)} - {""}
        self._commas_are_decimal = marks == {","} or (decimal_commas and not marks)
        self._points_are_decimal = marks != {","}

    def quantity(self, cell: Cell, text: str) -> Quantity | None:
        """The quantity that `text`, from `cell`, consists of. An ambiguous number is refused, and read as NaN."""
        match = re.fullmatch(QUANTITY, text[:100], re.IGNORECASE)
        if match is None:
            return None
        sign, digits, exponent, unit = match.groups()
        mark = _decimal_mark(digits)
        if re.fullmatch(COULD_BE_THOUSANDS, digits) and not (
            self._commas_are_decimal if mark == "," else self._points_are_decimal
        ):
            whole, decimal = digits.replace(mark, ""), digits.replace(mark, "." if mark == "," else ",")
            cell.refuse(f"{quoted(digits)} could mean {whole} or {decimal}; write it as one of those")
            return Quantity(math.nan, unit)
        whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
        if not re.fullmatch(r"[0-9]*|[0-9]{1,3}([^0-9][0-9]{3})+", whole):
            return None
        value = float(f"{re.sub('[^0-9]', '', whole) or 0}.{fraction}{exponent}")
        return Quantity(value if sign in "+" else -value, unit) if math.isfinite(value) else None


def _decimal_mark(digits: str) -> str:
    """The last point or comma, unless it repeats, as only a mark between thousands can."""
    mark = digits[max(digits.rfind("."), digits.rfind(","))] if "." in digits or "," in digits else ""
    return mark if digits.count(mark) == 1 else ""


def length(quantity: Quantity, default_unit: str) -> Quantity | None:
    """The quantity in a unit of the schema; None if it is not a length."""
    unit, worth = LENGTH_WORDS.get((quantity.unit or default_unit).lower(), ("", 0.0))
    if not unit:
        return None
    return Quantity(quantity.value if worth == 1 else float(f"{quantity.value * worth:.12g}"), unit)


def labelled(text: str, known: Collection[str]) -> Iterator[tuple[str, str]]:
    """The labels' keys and the values in text such as "Length: 5m, Width 2m". Text before any label has the key ""."""
    label, start = "", 0
    # A label is the words before a colon, an equals sign or a number. Those may begin with the last value's unit.
    for run in re.finditer(r"[^\W\d_](?:[^\W\d_]|['\u2019 _-](?=[^\W\d_])){0,80}+( ?[:=]| ?(?=[0-9]))?", text):
        if run[1] is None:
            continue
        words = list(re.finditer(r"\S+", run[0][: len(run[0]) - len(run[1])]))
        after_number = text[max(0, run.start() - 2) : run.start()].rstrip()[-1:].isdigit()
        if after_number and len(words) > 1 and key(run[0]) not in known:
            words = words[1:]
        found = key("".join(word[0] for word in words))
        if run[1].strip() or (found in known and text[run.start() - 1 : run.start()] != "/"):
            yield label, text[start : run.start() + words[0].start()].strip(" ,;")
            label, start = found, run.end()
    yield label, text[start:].strip(" ,;")
