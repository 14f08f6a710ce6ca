"""The net's matrix product, a tile at a time, with the sums held in vector registers.

BLAS would add in an order that depends on the batch, and start threads of its own.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from tingfeng.models.arrays import Weights

TILE_ROWS, TILE_COLUMNS = 6, 16
"""Twelve registers of eight floats, which leaves AVX2 four for the operands."""

_VECTOR = ir.VectorType(ir.FloatType(), TILE_COLUMNS)
_FIRST_LANE = ir.Constant(ir.VectorType(ir.IntType(32), TILE_COLUMNS), [0] * TILE_COLUMNS)


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    sums, left, right = (
        context.make_array(signature.args[place])(context, builder, arguments[place]) for place in (0, 2, 4)
    )
    sum_row, left_row, column = arguments[1::2]
    width = builder.extract_value(right.shape, 0)
    multiply_add = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_VECTOR, [_VECTOR] * 3), f"llvm.fmuladd.v{TILE_COLUMNS}f32"
    )

    def element(array: Any, row: Any, below: int, across: Any) -> Any:
        return builder.gep(
            array.data, [builder.add(builder.mul(builder.add(row, row.type(below)), width), across)]
        )

    def vector(array: Any, row: Any, below: int) -> Any:
        return builder.bitcast(element(array, row, below, column), _VECTOR.as_pointer())

    targets = [vector(sums, sum_row, below) for below in range(TILE_ROWS)]
    totals = [cgutils.alloca_once_value(builder, builder.load(target, align=4)) for target in targets]
    with cgutils.for_range(builder, width) as inner:
        weights = builder.load(vector(right, inner.index, 0), align=4)
        for below, total in enumerate(totals):
            factor = builder.load(element(left, left_row, below, inner.index))
            lanes = builder.insert_element(_VECTOR(None), factor, ir.IntType(32)(0))
            spread = builder.shuffle_vector(lanes, lanes, _FIRST_LANE)
            builder.store(builder.call(multiply_add, [spread, weights, builder.load(total)]), total)
    for target, total in zip(targets, totals, strict=True):
        builder.store(builder.load(total), target, align=4)


def _typed(context: Any, sums: Any, sum_row: Any, left: Any, left_row: Any, right: Any, column: Any) -> Any:
    matrix = numba.float32[:, ::1]
    return numba.void(matrix, numba.intp, matrix, numba.intp, matrix, numba.intp), _generate


add_tile_product: Callable[[Weights, int, Weights, int, Weights, int], None] = intrinsic(_typed)
"""In a kernel, `add_tile_product(sums, s, left, l, right, c)` does, for a square `right`:

sums[s : s + TILE_ROWS, c : c + TILE_COLUMNS] += left[l : l + TILE_ROWS] @ right[:, c : c + TILE_COLUMNS]
"""
