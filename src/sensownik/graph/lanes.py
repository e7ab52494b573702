"""A row of 16 floats as one value in Numba kernels, so that a sum of rows stays in SIMD registers.

Numba's own loops over a row keep the sum in memory, and store it once for each term.
LLVM lowers these vectors to whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from sensownik.arrays import Array

LANES = 16
_ALIGNMENT = 128  # bytes: a pair of cache lines
intrinsic: Any = extending.intrinsic  # its annotations count the typing context as an argument


def table(rows: int, dtype: Any) -> Array:
    """Zeros of shape (rows, LANES), placed so that no row straddles more cache lines than it must."""
    size = rows * LANES * np.dtype(dtype).itemsize
    raw = np.zeros(size + _ALIGNMENT, np.uint8)
    skip = -raw.ctypes.data % _ALIGNMENT
    return raw[skip : skip + size].view(dtype).reshape(rows, LANES)


class _Row(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Row({dtype})")


@register_model(_Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: _Row) -> None:
        super().__init__(manager, row, ir.VectorType(manager.lookup(row.dtype).get_value_type(), LANES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of the row `arguments[1]` in the C-ordered table `arguments[0]`. Nothing checks the bounds."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    vector = context.get_value_type(_Row(signature.args[0].dtype))
    return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [row])


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    type_ = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, type_, name), arguments)


def _lowered(result: Any, arguments: tuple[Any, ...], build: Callable[..., Any]) -> Any:
    return result(*arguments), lambda context, builder, _, values: build(context, builder, *values)


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_Row(array.dtype)(array, row), build) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return (types.none(array, row, value), build) if array.layout == "C" else None


@intrinsic
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """Asks for a row to be brought into the cache."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        options = [ir.IntType(32)(value) for value in (0, 3, 1)]  # to read, into all levels, as data
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *options)
        return context.get_dummy_value()

    return types.none(array, row), build


@intrinsic
def zeros(_: Any, array: Any) -> Any:
    """A row of the table's type."""
    row = _Row(array.dtype)
    return _lowered(row, (array,), lambda context, *_: ir.Constant(context.get_value_type(row), None))


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    return _lowered(a, (a, a), lambda _, builder, a, b: builder.fadd(a, b))


@intrinsic
def times(_: Any, row: Any, factor: Any) -> Any:
    def build(context: Any, builder: Any, vector: Any, scalar: Any) -> Any:
        index = ir.IntType(32)
        first = builder.insert_element(vector, scalar, index(0))
        return builder.fmul(vector, builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None)))

    return _lowered(row, (row, row.dtype), build)


@intrinsic
def magnitude(_: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, vector: Any) -> Any:
        return _call(builder, f"llvm.fabs.v{LANES}f{row.dtype.bitwidth}", vector.type, vector)

    return _lowered(row, (row,), build)
