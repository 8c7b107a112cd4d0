"""The contract of an algorithm. It is called directly, so that none of the framework's safeguards hides a fault."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache, cached_property, partial
from typing import Any

import networkx
import numpy as np
from numpy.typing import ArrayLike

from ienet.authoring.examples import describe, example_models, renamed, reordered
from ienet.authoring.verdict import Breach, Verdict, run_checks
from ienet.errors import IenetError, reason
from ienet.model import Graph, Model, to_graph
from ienet.plugin import MATERIAL, SIZE, Algorithm, Floats
from ienet.scoring.block import ROUNDING, score_layers

TOLERANCE = 1e-5
"""Wide enough for float32 arithmetic."""
IN_ANOTHER_PROCESS = """
import pickle, sys
from ienet.authoring.algorithm_checks import AlgorithmChecks
scores = AlgorithmChecks(pickle.load(sys.stdin.buffer)).scores
sys.stdout.buffer.write(pickle.dumps(scores))
"""


class AlgorithmChecks:
    """Each method tests one rule, and raises Breach with the smallest example that breaks it."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm
        self.kept = [place for place, model in enumerate(example_models()) if self._is_accepted(model)]
        self.models = self._examples("m")

    def run(self, *, installed: bool) -> list[Verdict]:
        """Every verdict. Only an installed algorithm can be run again in another process."""
        first = run_checks({"runs: it scores single elements, loops and separate pieces": self.runs})
        if first[0].failure:
            return first
        checks: dict[str, Callable[[], None]] = {
            "range: scores lie from 0 to 1, at or below any upper bound": self.range,
            "symmetry: a against b is b against a": self.symmetry,
            "identity: a graph against itself scores 1": self.identity,
            "repeatability: a second run gives the same scores": lambda: self.repeatability(installed),
            "names: renaming elements changes nothing": lambda: self.retelling(
                list(map(renamed, self.models)), "renamed"
            ),
            "order: reordering elements changes nothing": lambda: self.retelling(
                list(map(reordered, self.models)), "reordered"
            ),
            "units: other units change nothing": lambda: self.retelling(self._examples("mm"), "in millimetres"),
            "batch: a score does not depend on the other graphs": self.batch,
            "untouched input: scoring changes no graph": self.untouched_input,
            "block equals pair: compare_block agrees with compare": self.block_equals_pair,
            "missing values: it scores graphs with size or material left out": self.missing_values,
            "ceilings: no score passes the ceiling of its profiles": self.ceilings,
            "wanted pairs: compare_wanted agrees with compare_block, or stays below it": self.wanted_pairs,
        }
        return first + run_checks(checks)

    @cached_property
    def scores(self) -> Floats:
        """Each example against each, a pair at a time. The first layer is the similarity, any second its bound."""
        return self._pair_by_pair(self.models, self.models)

    def runs(self) -> None:
        if len(self.models) < 2:
            raise Breach(f"it refused the examples: {self.refusal}")
        self.scores  # noqa: B018

    def range(self) -> None:
        inside = (
            (self.scores >= -ROUNDING) & (self.scores <= 1 + ROUNDING) & (self.scores[0] <= self.scores[-1] + ROUNDING)
        )
        self._blame(~inside.all(axis=0), lambda a, b: f"the score is {self._text(self.scores, a, b)}")

    def symmetry(self) -> None:
        self._expect(self.scores.transpose(0, 2, 1), "the other way round")

    def identity(self) -> None:
        wrong = np.diag(~(np.abs(self.scores[0].diagonal() - 1) <= TOLERANCE))
        self._blame(wrong, lambda a, b: f"the score is {self._text(self.scores, a, b)}")

    def repeatability(self, installed: bool) -> None:
        self._expect(self._pair_by_pair(self.models, self.models), "the second time", tolerance=0)
        if installed:
            # Python's hash() of text, and so the order of a set, differs from one process to the next.
            command, environment = [sys.executable, "-c", IN_ANOTHER_PROCESS], os.environ | {"PYTHONHASHSEED": "random"}
            other = subprocess.run(command, input=pickle.dumps(self.algorithm), capture_output=True, env=environment)
            if other.returncode:
                raise Breach(f"it failed in another process: {other.stderr.decode(errors='replace').splitlines()[-1]}")
            if not other.stdout.startswith(pickle.PROTO):
                raise Breach("it prints to standard output, where results go")
            self._expect(pickle.loads(other.stdout), "in another process")

    def retelling(self, retold: Sequence[Model], how: str) -> None:
        self._expect(self._pair_by_pair(retold, self.models), f"with a {how}")

    def batch(self) -> None:
        graphs, count = self._graphs(self.models), len(self.models)
        whole = self.algorithm.prepare_block(graphs)
        square = np.array(score_layers(self.algorithm, whole, whole, (count, count)))
        self._expect(np.where(np.tri(count, k=-1, dtype=bool), self.scores, square), "among all the examples")
        half = self.algorithm.prepare_block(graphs[: count // 2])
        oblong = np.array(score_layers(self.algorithm, half, whole, (count // 2, count)))
        self._expect(np.concatenate([oblong, self.scores[:, count // 2 :]], axis=1), "in a block of some against all")

    def untouched_input(self) -> None:
        for place, graph in enumerate(self._graphs(self.models)):
            written = _snapshot(graph)
            a, b = self.algorithm.prepare_block([graph]), self.algorithm.prepare_block([graph])
            prepared = _snapshot([a, b])
            self.algorithm.compare_block(a, b)
            if _snapshot(graph) != written or _snapshot([a, b]) != prepared:
                raise Breach(f"scoring changed its input; work on a copy\na = b: {describe(self.models[place])}")

    def block_equals_pair(self) -> None:
        if type(self.algorithm).compare is not Algorithm.compare:
            prepared = [self.algorithm.prepare(graph) for graph in self._graphs(self.models)]
            scores = np.array([[self.algorithm.compare(a, b) for b in prepared] for a in prepared], dtype=float)
            self._expect(np.moveaxis(np.atleast_3d(scores), 2, 0), "from compare")

    def missing_values(self) -> None:
        for aspects in ([SIZE], [MATERIAL], [SIZE, MATERIAL]):
            scores = self._pair_by_pair(self.models[-4:], self.models[-4:], aspects)
            if not np.isfinite(scores).all():
                raise Breach(f"with {' and '.join(aspects)} left out, a score is not a number")

    def ceilings(self) -> None:
        self._check_ceilings(self.algorithm.profiles)
        if self.algorithm.pivots:
            pivots = self._graphs(self.models)[::2][: self.algorithm.pivots]
            self._check_ceilings(self.algorithm.profiler(self.algorithm.prepare_block(pivots)))

    def wanted_pairs(self) -> None:
        if type(self.algorithm).compare_wanted is Algorithm.compare_wanted:
            return
        graphs, count = self._graphs(self.models), len(self.models)
        blocks = [self.algorithm.prepare_block(graphs) for _ in range(2)]
        whole = np.array(score_layers(self.algorithm, blocks[0], blocks[1], (count, count)))
        for wanted in (np.eye(count, k=1, dtype=bool), np.tri(count, dtype=bool)):
            scores = np.array(score_layers(self.algorithm, blocks[0], blocks[1], (count, count), wanted))
            is_below = (scores[0] >= -ROUNDING) & (scores[0] <= whole[0] + TOLERANCE)
            self._blame(
                ~np.where(wanted, np.isclose(scores, whole, rtol=0, atol=TOLERANCE).all(axis=0), is_below),
                partial(self._contrast, whole, scores, "from compare_wanted"),
            )

    def _check_ceilings(self, profiles_of: Callable[[Any], Floats | None]) -> None:
        algorithm = self.algorithm
        profiles = [profiles_of(algorithm.prepare_block([graph])) for graph in self._graphs(self.models)]
        if given := [rows for rows in profiles if rows is not None]:
            if len(given) < len(profiles) or len({rows.shape for rows in given}) > 1:
                raise Breach("every graph's profile must have the same number of values")
            ceilings = algorithm.ceilings(np.concatenate(given), np.concatenate(given))
            self._blame(
                ~(self.scores[0] <= ceilings + ROUNDING),
                lambda a, b: f"the score is {self._text(self.scores, a, b)}, but its ceiling {ceilings[a, b]:.8g}",
            )

    def _examples(self, unit: str) -> list[Model]:
        return list(map(example_models(unit).__getitem__, self.kept))

    def _is_accepted(self, model: Model) -> bool:
        """False where the algorithm refuses the model on purpose, as a trained one does with labels it never saw."""
        try:
            self.algorithm.prepare_block(self._graphs([model]))
        except IenetError as error:
            self.refusal = str(error)
            return False
        except Exception:
            pass  # `runs` meets this fault again, and reports it with the example.
        return True

    def _graphs(self, models: Sequence[Model], left_out: Collection[str] = ()) -> list[Graph]:
        return [to_graph(model, self.algorithm.reads()).without(left_out) for model in models]

    def _pair_by_pair(self, rows: Sequence[Model], columns: Sequence[Model], left_out: Collection[str] = ()) -> Floats:
        scores = np.empty((1 + self.algorithm.bounded, len(rows), len(columns)))
        left, right = self._graphs(rows, left_out), self._graphs(columns, left_out)
        prepared = cache(lambda graph: self.algorithm.prepare_block([graph]))
        for a, b in _smallest_first(np.ones(scores.shape[1:], dtype=bool)):
            try:
                blocks = prepared(left[a]), prepared(right[b])
                scores[:, a, b] = np.ravel(score_layers(self.algorithm, *blocks, (1, 1)))
            except Exception as error:
                setting = f"with {' and '.join(left_out)} left out, " if left_out else ""
                raise Breach(
                    f"{setting}it raised {reason(error)}\na: {describe(rows[a])}\nb: {describe(columns[b])}"
                ) from error
        return scores

    def _expect(self, scores: Floats, when: str, tolerance: float = TOLERANCE) -> None:
        differs = ~np.isclose(scores, self.scores, rtol=0, atol=tolerance, equal_nan=True).all(axis=0)
        self._blame(differs, partial(self._contrast, self.scores, scores, when))

    def _contrast(self, expected: Floats, found: Floats, when: str, a: int, b: int) -> str:
        return f"the score is {self._text(expected, a, b)}, but {self._text(found, a, b)} {when}"

    def _blame(self, wrong: ArrayLike, message: Callable[[int, int], str]) -> None:
        for a, b in _smallest_first(wrong):
            raise Breach(f"{message(a, b)}\na: {describe(self.models[a])}\nb: {describe(self.models[b])}")

    @staticmethod
    def _text(scores: Floats, a: int, b: int) -> str:
        return " with the upper bound ".join(f"{score:.8g}" for score in scores[:, a, b])


def _smallest_first(pairs: ArrayLike) -> list[list[int]]:
    return sorted(np.argwhere(pairs).tolist(), key=sum)


def _snapshot(value: Any) -> Any:
    """The contents of a graph or a prepared graph, without any caches, as values that compare with ==."""
    if isinstance(value, networkx.Graph):
        return _snapshot([value.graph, list(value.nodes(data=True)), list(value.edges(data=True))])
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if is_dataclass(value):
        return [_snapshot(getattr(value, attribute.name)) for attribute in fields(value)]
    if isinstance(value, Mapping):
        return _snapshot(list(value.items()))
    if isinstance(value, list | tuple | set):
        return [_snapshot(item) for item in value]
    return repr(value)
