"""The compiled forms of the primitives, and of `min` and `max`, in portable LLVM IR."""

import functools
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.extending import intrinsic

from quarterstep.numeric import primitives
from quarterstep.numeric.primitives import LANES, RAY_SLACK

_INT32, _INT64, _FLOATS = ir.IntType(32), ir.IntType(64), ir.VectorType(ir.FloatType(), LANES)
_CORNER = types.UniTuple(types.float64, 3)


@intrinsic
def _address_in(typing: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], _INT64)

    return types.int64(record), generate


@intrinsic
def _copy_bytes(typing: Any, target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        to, start = (builder.inttoptr(address, cgutils.voidptr_t) for address in arguments[:2])
        cgutils.raw_memcpy(builder, to, start, arguments[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


@intrinsic
def _take_ticket(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("add", builder.inttoptr(arguments[0], _INT32.as_pointer()), _INT32(1), "monotonic")

    return types.int32(types.int64), generate


@intrinsic
def _call_function(typing: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_INT64, [_INT64] * 3)
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

    return types.int64(*[types.int64] * 4), generate


@intrinsic
def _prefetch(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        to_read, into_every_cache, as_data = _INT32(0), _INT32(3), _INT32(1)
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
            [builder.inttoptr(arguments[0], cgutils.voidptr_t), to_read, into_every_cache, as_data],
        )
        return context.get_dummy_value()

    return types.none(types.int64), generate


@intrinsic
def _lowest_bit(typing: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), generate


def _in_every_lane(builder: Any, double: Any) -> Any:
    first_lane = builder.insert_element(_FLOATS(None), builder.fptrunc(double, ir.FloatType()), _INT32(0))
    return builder.shuffle_vector(first_lane, first_lane, ir.VectorType(_INT32, LANES)(None))


def _row_of_boxes(builder: Any, address: Any, row: int) -> Any:
    return builder.load(builder.gep(builder.inttoptr(address, _FLOATS.as_pointer()), [_INT32(row)]), align=4)


def _as_mask(builder: Any, lanes: Any) -> Any:
    return builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), _INT64)


@intrinsic
def _boxes_meeting(typing: Any, address: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        tests = []
        for row in range(6):
            corner, comparison = (arguments[2], "<=") if row < 3 else (arguments[1], ">=")
            bound = _in_every_lane(builder, builder.extract_value(corner, row % 3))
            tests.append(builder.fcmp_ordered(comparison, _row_of_boxes(builder, arguments[0], row), bound))
        return _as_mask(builder, functools.reduce(builder.and_, tests))

    return types.int64(types.int64, _CORNER, _CORNER), generate


@intrinsic
def _boxes_crossed(typing: Any, address: Any, start: Any, inverse: Any, spare: Any, limit: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        def select(comparison: str, first: Any, second: Any) -> Any:
            """A NaN is always the second, and so is kept."""
            return builder.select(builder.fcmp_ordered(comparison, first, second), first, second)

        def steps_to(row: int, shift: Any) -> Any:
            origin = _in_every_lane(builder, shift(builder.extract_value(arguments[1], row % 3), arguments[3]))
            gaps = builder.fsub(_row_of_boxes(builder, arguments[0], row), origin)
            return builder.fmul(gaps, _in_every_lane(builder, builder.extract_value(arguments[2], row % 3)))

        enters, leaves = _FLOATS(None), _in_every_lane(builder, arguments[4])
        for axis in range(3):
            first, second = steps_to(axis, builder.fadd), steps_to(3 + axis, builder.fsub)
            enters = select(">", enters, select("<", first, second))
            leaves = select("<", leaves, select(">", first, second))
        return _as_mask(builder, builder.fcmp_ordered("<=", enters, builder.fmul(leaves, _FLOATS([RAY_SLACK] * LANES))))

    return types.int64(types.int64, _CORNER, _CORNER, types.float64, types.float64), generate


def _selector(comparison: str) -> Any:
    """`min` or `max` of two numbers, with Python's choice between zeros and NaNs."""

    def select(typing: Any, first: Any, second: Any) -> Any:
        common = typing.unify_types(types.unliteral(first), types.unliteral(second))

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            whole = builder.icmp_signed if common in types.signed_domain else builder.icmp_unsigned
            compare = builder.fcmp_ordered if isinstance(common, types.Float) else whole
            return builder.select(compare(comparison, arguments[1], arguments[0]), arguments[1], arguments[0])

        return common(common, common), generate

    return intrinsic(select)


BUILT_INS = {"int": types.int64, "min": _selector("<"), "max": _selector(">")}
PRIMITIVES: dict[Any, Any] = {
    primitives.address_in: _address_in,
    primitives.copy_bytes: _copy_bytes,
    primitives.take_ticket: _take_ticket,
    primitives.call_function: _call_function,
    primitives.prefetch: _prefetch,
    primitives.lowest_bit: _lowest_bit,
    primitives.boxes_meeting: _boxes_meeting,
    primitives.boxes_crossed: _boxes_crossed,
}
