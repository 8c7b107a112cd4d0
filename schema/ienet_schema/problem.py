"""What is wrong with a document, in one line."""

import difflib
import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

_LONGEST_QUOTATION = 70


class Problem(NamedTuple):
    """One error or warning. ``str`` gives it as one line."""

    element: str | None
    """The name of the element, relationship or channel at fault, if there is one and it has a name."""
    field: str
    """The path to the value at fault, from that element or else from the document; empty for the whole of it."""
    message: str
    warning: bool = False
    """Whether the document can be used all the same."""
    kind: str = "element"
    """What `element` names: an ``element``, a ``relationship`` or a ``channel``."""

    def __str__(self) -> str:
        owner = "" if self.element is None else f"{self.kind} {quoted(self.element)}"
        place = ", ".join(part for part in (owner, self.field) if part)
        return f"{place}: {self.message}" if place else self.message


def quoted(text: str) -> str:
    """A user's text in quotation marks, shortened, and with anything that could disturb a terminal escaped."""
    shown = json.dumps(text[:_LONGEST_QUOTATION] + "..." * (len(text) > _LONGEST_QUOTATION), ensure_ascii=False)
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in shown)


def dotted(path: Sequence[Any]) -> str:
    """A path into a document, such as ``elements[0].name``."""

    def step(key: Any) -> str:
        if isinstance(key, int):
            return f"[{key}]"
        is_plain = key.isascii() and key.isidentifier() and len(key) <= _LONGEST_QUOTATION
        return f".{key}" if is_plain else f".{quoted(key)}"

    return "".join(map(step, path)).removeprefix(".")


def closest(word: str, candidates: Iterable[str], likeness: float = 0.6) -> str | None:
    """The candidate that `word` is most likely a slip for."""
    folded = {candidate.casefold()[:_LONGEST_QUOTATION]: candidate for candidate in candidates}
    matches = difflib.get_close_matches(word[:_LONGEST_QUOTATION].casefold().strip(), folded, 1, likeness)
    return folded[matches[0]] if matches else None


def suggestion(word: str, candidates: Iterable[str]) -> str:
    """The end of a message that offers the closest candidate, or nothing if none is close."""
    meant = closest(word, candidates)
    # "meter" resembles "other" by chance, and that advice would throw the meaning away.
    if meant is None or (meant == "other" and not closest(word, [meant], 0.8)):
        return ""
    cause = " (letter case matters)" if meant.casefold() == word.casefold() and word.isascii() else ""
    return f"; did you mean {quoted(meant)}{cause}?"
