"""Three things that numba kernels cannot say, spelled out in LLVM's portable instructions."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from korean_cbow.kernels import intrinsic

SUM_LANES = 8


def _plain_add_scaled(target: np.ndarray, i: int, source: np.ndarray, j: int, scale: float) -> None:
    target[i] += scale * source[j]


@intrinsic(_plain_add_scaled)  # Callers leave out the first argument.
def add_scaled(_: Any, target: Any, i: Any, source: Any, j: Any, scale: Any) -> Any:
    """`target[i] += scale * source[j]`, for C-ordered float32 matrices of one width.

    LLVM's own vectoriser leaves rows shorter than 32 to scalar code, and most have a few labels.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        into = context.make_array(target)(context, builder, arguments[0])
        outof = context.make_array(source)(context, builder, arguments[2])
        width = builder.extract_value(into.shape, 1)
        rows = [
            builder.gep(array.data, [builder.mul(row, width)])
            for array, row in ((into, arguments[1]), (outof, arguments[3]))
        ]
        start = width.type(0)
        for lanes in (16, 4, 1):
            floats = ir.VectorType(ir.FloatType(), lanes)
            scales = floats(None)
            for lane in range(lanes):
                scales = builder.insert_element(scales, arguments[4], width.type(lane))
            stop = builder.and_(width, width.type(-lanes))
            with cgutils.for_range_slice(builder, start, stop, width.type(lanes)) as (at, _):
                sums, terms = (
                    builder.bitcast(builder.gep(r, [at]), floats.as_pointer()) for r in rows
                )
                product = builder.fmul(builder.load(terms, align=4), scales)
                total = builder.fadd(builder.load(sums, align=4), product)
                builder.store(total, sums, align=4)
            start = stop
        return context.get_dummy_value()

    return types.void(target, types.intp, source, types.intp, types.float32), emit


def _plain_sum_rows(sums: Any, table: Any, width: int, rows: Any) -> None:
    sums[:] = 0
    for row in rows.tolist():
        sums[:width] += table[row * width : (row + 1) * width]


@intrinsic(_plain_sum_rows)
def sum_rows(_: Any, sums: Any, table: Any, width: Any, rows: Any) -> Any:
    """Set `sums[:width]` to the sum of these rows of a flat float32 table, kept in registers.

    Whole vectors are read and written, so both arrays need `SUM_LANES` spare numbers at the end.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        into, outof, numbers = (
            context.make_array(signature.args[at])(context, builder, arguments[at])
            for at in (0, 1, 3)
        )
        floats, index = ir.VectorType(ir.FloatType(), SUM_LANES), arguments[2].type

        def lanes_at(array: Any, at: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [at]), floats.as_pointer())

        with cgutils.for_range_slice(builder, index(0), arguments[2], index(SUM_LANES)) as (at, _):
            total = cgutils.alloca_once(builder, floats)
            builder.store(floats(None), total)
            with cgutils.for_range(builder, numbers.nitems) as loop:
                row = builder.zext(builder.load(builder.gep(numbers.data, [loop.index])), index)
                terms = lanes_at(outof, builder.add(builder.mul(row, arguments[2]), at))
                builder.store(
                    builder.fadd(builder.load(total), builder.load(terms, align=4)), total
                )
            builder.store(builder.load(total), lanes_at(into, at), align=4)
        return context.get_dummy_value()

    return types.void(sums, table, types.intp, rows), emit


@intrinsic(lambda array, at: None)
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start loading `array[at]` into the cache. A position past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # Read, keep, data.
        return context.get_dummy_value()

    return types.void(array, types.intp), emit
