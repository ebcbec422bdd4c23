"""The inner loop of the search, in LLVM's portable vector types.

It keeps a block of running dot products in registers and bounds them as it goes, which neither
BLAS nor numba's own vectoriser can do.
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
_BITS, _MASK = ir.VectorType(ir.IntType(32), REFERENCE_LANES), ir.IntType(REFERENCE_LANES)


def _plain_add_stage(
    queries: Any, group: int, references: Any, panel: int, stage: int, floors: Any, sums: Any
) -> bool:
    products = np.einsum("aq,ar->aqr", queries[group, stage], references[panel, stage])
    sums[group] = sums[group if stage else -1] + products[:STAGE].sum(axis=0)
    return (sums[group] + products[STAGE] >= floors[group, :, None]).any()


@intrinsic(_plain_add_stage)  # Callers leave out the first argument.
def add_stage(
    _: Any,
    queries: Any,
    group: Any,
    references: Any,
    panel: Any,
    stage: Any,
    floors: Any,
    sums: Any,
) -> Any:
    """Add a stage of the products of `queries[group]` and `references[panel]` to `sums[group]`;
    whether any pair may still reach `floors[group]`. The first stage starts from `sums[-1]`, zeros.

    All arrays are C-ordered float32. A panel is (stages, STAGE + 1, lanes): in each stage the
    coordinates, then the length of all that follows. The sum so far plus the product of those
    lengths bounds the cosine from above.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = context.get_value_type(types.intp)

        def array(position: int) -> Any:
            make = context.make_array(signature.args[position])
            return make(context, builder, arguments[position])

        def start_of(position: int, *first: Any) -> Any:
            kind = signature.args[position]
            indices = [*first, *[index(0)] * (kind.ndim - len(first))]
            return cgutils.get_item_pointer(context, builder, kind, array(position), indices)

        own, other, step_number = arguments[1], arguments[3], arguments[4]
        query_data, reference_data = start_of(0, own, step_number), start_of(2, other, step_number)
        last = builder.sub(builder.extract_value(array(6).shape, 0), index(1))
        earlier = builder.select(builder.icmp_unsigned("==", step_number, index(0)), last, own)

        def lanes_at(data: Any, row: Any) -> Any:
            start = builder.gep(data, [builder.mul(row, index(REFERENCE_LANES))])
            return builder.bitcast(start, _FLOATS.as_pointer())

        def repeated(data: Any, at: Any) -> Any:
            value = builder.load(builder.gep(data, [at]))
            first = builder.insert_element(_FLOATS(None), value, index(0))
            return builder.shuffle_vector(first, first, _BITS(None))

        def plus_products(sums: list[Any], row: Any) -> list[Any]:
            column = builder.load(lanes_at(reference_data, row), align=4)
            first = builder.mul(row, index(QUERY_LANES))
            factors = [repeated(query_data, builder.add(first, index(q))) for q in range(len(sums))]
            products = [builder.fmul(column, factor, flags=["contract"]) for factor in factors]
            pairs = zip(sums, products, strict=True)
            return [builder.fadd(*pair, flags=["contract"]) for pair in pairs]

        places = [index(q) for q in range(QUERY_LANES)]
        totals = [builder.load(lanes_at(start_of(6, earlier), q), align=4) for q in places]
        for step in range(STAGE):
            totals = plus_products(totals, index(step))
        signs = _BITS([-1] * REFERENCE_LANES)  # Gathering sign bits is cheaper than comparing.
        for q, total, bound in zip(
            places, totals, plus_products(totals, index(STAGE)), strict=True
        ):
            builder.store(total, lanes_at(start_of(6, own), q), align=4)
            margin = builder.fsub(bound, repeated(start_of(5, own), q))
            signs = builder.and_(signs, builder.bitcast(margin, _BITS))
        reached = builder.icmp_signed(">=", signs, _BITS(None))
        return builder.icmp_unsigned("!=", builder.bitcast(reached, _MASK), _MASK(0))

    number = types.intp
    return types.boolean(queries, number, references, number, number, floors, sums), emit
