"""The inner loop of the search, in LLVM's portable vector types.

It keeps a block of running dot products in registers and gives up early, which neither BLAS nor
numba's own vectoriser can do.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils

from korean_cbow.kernels import intrinsic

# Sized so that the running sums, (QUERY_LANES, REFERENCE_LANES), fit in vector registers.
QUERY_LANES = 4
REFERENCE_LANES = 32 if binding.get_host_cpu_features().get("avx512f") else 16
STAGE = 12  # Coordinates added between two tests of the bound.

_FLOATS = ir.VectorType(ir.FloatType(), REFERENCE_LANES)
_MASK = ir.IntType(REFERENCE_LANES)


def _plain_panel_cosines(
    queries: Any, group: int, references: Any, panel: int, floors: Any, cosines: Any
) -> bool:
    products = np.einsum("saq,sar->saqr", queries[group], references[panel])
    sums = products[:, :STAGE].sum(axis=1).cumsum(axis=0)  # (stages, queries, references)
    cosines[:] = sums[-1]
    return (sums + products[:, STAGE] >= floors[group, :, None]).any(axis=(1, 2)).all()


@intrinsic(_plain_panel_cosines)  # Callers leave out the first argument.
def panel_cosines(
    _: Any, queries: Any, group: Any, references: Any, panel: Any, floors: Any, cosines: Any
) -> Any:
    """Whether any pair of `queries[group]` and `references[panel]` reaches `floors[group]`.

    If one does, `cosines` gets every pair's cosine. All arrays are C-ordered float32.
    A panel is (stages, STAGE + 1, lanes): in each stage the coordinates, then the length of all
    that follows. The sum so far plus the product of those lengths bounds the cosine from above.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = context.get_value_type(types.intp)

        def array(position: int) -> Any:
            make = context.make_array(signature.args[position])
            return make(context, builder, arguments[position])

        def start_of(position: int, first_index: Any) -> Any:
            kind = signature.args[position]
            indices = [first_index, *[index(0)] * (kind.ndim - 1)]
            return cgutils.get_item_pointer(context, builder, kind, array(position), indices)

        query_data, reference_data = start_of(0, arguments[1]), start_of(2, arguments[3])
        floor_data, cosine_data = start_of(4, arguments[1]), array(5).data

        def lanes_at(data: Any, row: Any) -> Any:
            start = builder.gep(data, [builder.mul(row, index(REFERENCE_LANES))])
            return builder.bitcast(start, _FLOATS.as_pointer())

        def repeated(data: Any, at: Any) -> Any:
            value = builder.load(builder.gep(data, [at]))
            first = builder.insert_element(_FLOATS(None), value, index(0))
            zeros = ir.VectorType(ir.IntType(32), REFERENCE_LANES)(None)
            return builder.shuffle_vector(first, first, zeros)

        def plus_products(sums: list[Any], row: Any) -> list[Any]:
            column = builder.load(lanes_at(reference_data, row), align=4)
            first = builder.mul(row, index(QUERY_LANES))
            factors = [repeated(query_data, builder.add(first, index(q))) for q in range(len(sums))]
            products = [builder.fmul(column, factor, flags=["contract"]) for factor in factors]
            pairs = zip(sums, products, strict=True)
            return [builder.fadd(*pair, flags=["contract"]) for pair in pairs]

        totals = [cgutils.alloca_once_value(builder, _FLOATS(None)) for _ in range(QUERY_LANES)]
        alive = cgutils.alloca_once_value(builder, cgutils.true_bit)
        with cgutils.for_range(builder, builder.extract_value(array(0).shape, 1)) as stage:
            sums = [builder.load(total) for total in totals]
            first_row = builder.mul(stage.index, index(STAGE + 1))
            for step in range(STAGE):
                sums = plus_products(sums, builder.add(first_row, index(step)))
            reached = _MASK(0)
            for q, bound in enumerate(plus_products(sums, builder.add(first_row, index(STAGE)))):
                builder.store(sums[q], totals[q])
                passing = builder.fcmp_ordered(">=", bound, repeated(floor_data, index(q)))
                reached = builder.or_(reached, builder.bitcast(passing, _MASK))
            with builder.if_then(builder.icmp_unsigned("==", reached, _MASK(0))):
                builder.store(cgutils.false_bit, alive)
                stage.do_break()
        with builder.if_then(builder.load(alive)):
            for q, total in enumerate(totals):
                builder.store(builder.load(total), lanes_at(cosine_data, index(q)), align=4)
        return builder.load(alive)

    return types.boolean(queries, types.intp, references, types.intp, floors, cosines), emit
