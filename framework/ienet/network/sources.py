"""The answer to "which structures should I transfer from?"."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ienet.display import score_text
from ienet.network.answer import Answer
from ienet.scoring import LeftOut

if TYPE_CHECKING:
    import pandas


class Source(NamedTuple):
    """A structure to transfer from."""

    id: str
    similarity: float
    upper: float | None = None
    """A proven upper bound, from algorithms that give one."""
    left_out: LeftOut = ()
    """What the pair was not compared on, because the two models do not both describe it."""
    suitable: bool | None = None
    """Whether it was fully compared and reaches the threshold; None without a threshold."""

    def to_json(self) -> dict[str, Any]:
        """The source as plain values, less those that do not apply."""
        values = self._asdict() | {"left_out": list(self.left_out)}
        return {name: value for name, value in values.items() if value is not None}


class Nearest(Answer[Source]):
    """Sources, best first and ties in id order. Those with something left out follow the fully compared ones."""

    def __init__(
        self,
        sources: list[Source],
        current: bool,
        caveats: list[str],
        *,
        id: str,
        method: dict[str, Any],
        computed: bool,
    ) -> None:
        super().__init__(sources, current, caveats)
        self.id = id
        self.method = method
        self.computed = computed
        """Whether the kept edges were not enough, so that new scores were needed."""

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        """The headers and rows to show to a person."""
        columns = {
            "source": [source.id for source in self],
            "similarity": [score_text(source.similarity, source.upper) for source in self],
        }
        if any(source.suitable is not None for source in self):
            columns["suitable"] = ["yes" if source.suitable else "no" for source in self]
        if any(source.left_out for source in self):
            columns["left out"] = [", ".join(source.left_out) for source in self]
        return list(columns), zip(*columns.values(), strict=True)

    def to_pandas(self) -> "pandas.DataFrame":
        """The sources as a data frame, where pandas is installed."""
        import pandas

        frame = pandas.DataFrame(list(self), columns=list(Source._fields))
        frame.attrs = {**self.method, "caveats": self.caveats}
        return frame
