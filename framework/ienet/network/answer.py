"""What the answers that are lists have in common."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeVar

from ienet.display import Displayed, html_table, html_text


class Item(Protocol):
    """One row of an answer."""

    def to_json(self) -> dict[str, Any]:
        """The row as plain values."""


T = TypeVar("T", bound=Item)


class Answer(Displayed, list[T]):
    """A list that came from a network, with what its reader should know."""

    def __init__(self, items: Iterable[T], current: bool, caveats: list[str]) -> None:
        super().__init__(items)
        self.current = current
        """Whether the network was up to date. If not, `caveats` says why."""
        self.caveats = caveats

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        """The headers and rows to show to a person."""
        raise NotImplementedError

    def to_json(self) -> list[dict[str, Any]]:
        """What ``--json`` prints. Each row from a network that is not up to date is marked ``stale``."""
        return [item.to_json() | ({} if self.current else {"stale": True}) for item in self]

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.caveats])

    def _repr_html_(self) -> str:
        return html_table(*self.table(), len(self)) + "".join(map(html_text, self.caveats))
