"""For kernels' numba loops: runs of floats that stay in the processor's vector registers.

numba vectorises a loop over an array, but cannot keep a whole row of sums in registers, which is several times
faster. `Lanes` can, on any processor: LLVM splits them to fit. They take + - * and /, with each other
or after a float. Arrays must be contiguous, positions count through the flattened array, and nothing checks bounds.

This module imports numba, so import it only where you need it. numba's cache watches only the file of a `compiled`
function: after editing what it calls in another file, touch that one too.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable

from ienet.model.graph import Floats

F = TypeVar("F", bound=Callable[..., Any])

CACHE_LINE = 64
TILE = 8
# Without numba's runtime a function cannot allocate, and passes arrays on without counting references to them.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def compiled(function: F) -> F:
    """Compile a loop that Python calls: cached, free of the GIL, and working only in the arrays that it is given."""
    return cast(F, njit(nogil=True, cache=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """Let compiled loops call this function."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def aligned_zeros(count: int) -> Floats:
    """Zeros that begin at a cache line, so that no load of lanes straddles two."""
    spare = np.zeros(count + CACHE_LINE // 8)
    return spare[-spare.ctypes.data % CACHE_LINE // 8 :][:count]


class Lanes(types.Type):  # type: ignore[misc]
    """The numba type of `width` floats."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes({width})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _vector(lanes.width))


def _vector(width: int) -> Any:
    return ir.VectorType(ir.DoubleType(), width)


def _address(context: Any, builder: Any, array_type: Any, array: Any, position: Any, width: int) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [position]), _vector(width).as_pointer())


def _shuffled(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks))


def _repeated(builder: Any, value: Any, width: int) -> Any:
    single = builder.insert_element(ir.Constant(_vector(1), ir.Undefined), value, ir.IntType(32)(0))
    return _shuffled(builder, single, single, [0] * width)


@intrinsic(prefer_literal=True)
def zero_lanes(typing: Any, width: Any) -> Any:
    """``zero_lanes(width)``, where the width is a constant."""
    return Lanes(width.literal_value)(width), lambda *_: ir.Constant(_vector(width.literal_value), None)


@intrinsic(prefer_literal=True)
def load(typing: Any, array: Any, position: Any, width: Any) -> Any:
    """``load(array, position, width)``: the floats from that position on. The width is a constant."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values[0], values[1], width.literal_value), align=8)

    return Lanes(width.literal_value)(array, types.intp, width), build


@intrinsic
def store(typing: Any, array: Any, position: Any, lanes: Any) -> Any:
    """``store(array, position, lanes)``: write the lanes from that position on."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, values[0], values[1], lanes.width), align=8)

    return types.none(array, types.intp, lanes), build


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """``total(lanes)``: their sum. The width is a power of two."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, width = values[0], lanes.width
        while width := width // 2:
            halves = (_shuffled(builder, sums, sums, list(range(start, start + width))) for start in (0, width))
            sums = builder.fadd(*halves)
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float64(lanes), build


@intrinsic
def transpose_tile(typing: Any, source: Any, start: Any, stride: Any, target: Any, to: Any, to_stride: Any) -> Any:
    """``transpose_tile(source, start, stride, target, to, to_stride)``: copy TILE x TILE floats, transposed."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def addresses(array_type: Any, array: Any, first: Any, step: Any) -> list[Any]:
            positions = (builder.add(first, builder.mul(step, step.type(row))) for row in range(TILE))
            return [_address(context, builder, array_type, array, position, TILE) for position in positions]

        rows = [builder.load(address, align=8) for address in addresses(source, *values[:3])]
        # Swapping the off-diagonal blocks of 1, then 2, then 4 floats transposes the whole.
        for block in (1, 2, 4):
            low = [column + TILE - block if column & block else column for column in range(TILE)]
            high = [pick + block for pick in low]
            rows = [
                _shuffled(builder, rows[row & ~block], rows[row | block], high if row & block else low)
                for row in range(TILE)
            ]
        for row, address in zip(rows, addresses(target, *values[3:]), strict=True):
            builder.store(row, address, align=8)

    return types.none(source, types.intp, types.intp, target, types.intp, types.intp), build


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def typed(context: Any) -> Any:
        return lambda left, right: right if isinstance(right, Lanes) and left in (right, types.float64) else None

    @lower_builtin(operation, Lanes, Lanes)
    @lower_builtin(operation, types.float64, Lanes)
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[0] == types.float64:
            left = _repeated(builder, left, signature.return_type.width)
        return getattr(builder, instruction)(left, right, flags=["contract"])


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
