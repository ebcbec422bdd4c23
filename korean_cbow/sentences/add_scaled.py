"""`target[i] += scale * source[j]` for numba kernels, in LLVM's portable vector types.

LLVM's own vectoriser leaves rows shorter than 32 to scalar code, and most have a few labels.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@cast(Callable[..., Callable[..., None]], intrinsic)  # Callers leave out the first argument.
def add_scaled(_: Any, target: Any, i: Any, source: Any, j: Any, scale: Any) -> Any:
    """Both are C-ordered float32 matrices of one width."""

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
                product = builder.fmul(builder.load(terms, align=4), scales, flags=["contract"])
                total = builder.fadd(builder.load(sums, align=4), product, flags=["contract"])
                builder.store(total, sums, align=4)
            start = stop
        return context.get_dummy_value()

    return types.void(target, types.intp, source, types.intp, types.float32), emit
