"""Python's operators and sequences for tagged values. This is written in the subset, and is only ever compiled.

Each function does what is usual itself, and leaves the rest to Python. Here, ints wrap at 64 bits.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterator

from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import Long
from quarterstep.world.compiled.intrinsics import (
    Any_,
    allocate,
    context,
    fail,
    float_of,
    instruction,
    is_int,
    is_known,
    is_number,
    is_sequence,
    library_call,
    narrow,
    outlined,
    payload_of,
    python,
    tag_of,
    tagged,
)
from quarterstep.world.compiled.records import Sequence, Tag, Tagged

MOST_TURNS = 10_000_000  # Of all the loops in one call of a method.
TURNS_OF_A_CALL = 20  # What a call of Python counts as, so that a slow loop is also stopped soon.

_EXACT = 1 << 53  # Ints of less than this are exact as floats.
_LEAST = -(1 << 63)
_WIDEST_RANGE = 1 << 39


def as_float(value: Any_) -> float:
    """As where a float is needed."""
    return float_of(value if is_number(value) else python(_real, value))


def _real(value: Any_) -> float:
    return math.copysign(value, value)  # Unlike `float`, this takes no text.


def as_int(value: Any_) -> int:
    return payload_of(value if is_int(value) else python(_small_index, value))


def _small_index(value: Any_) -> int:
    if not -(1 << 63) <= operator.index(value) < 1 << 63:
        raise OverflowError("this int is too large to be used here")
    return operator.index(value)


def truth(value: Any_) -> bool:
    tag = tag_of(value)
    if tag <= Tag.INT or tag == Tag.CONSTANT:
        return payload_of(value) != 0
    return payload_of(_other_truth(value)) != 0


@outlined
def _other_truth(value: Any_) -> bool:
    if tag_of(value) == Tag.FLOAT:
        return float_of(value) != 0.0
    if is_sequence(value):
        return count_of(value) != 0
    return tag_of(value) != Tag.OPAQUE or python(bool, value)


def take_turn() -> None:
    context().turns_left -= 1
    if context().turns_left < 0:
        fail(_never_ends)


def _never_ends() -> None:
    raise QuarterstepError("this loop has gone on for too long in one tick", hint="does the loop ever end?")


# Arithmetic.


def _checked(name: str, apply: Callable[[Any_, Any_], Any_]) -> Callable[[Any_, Any_], Any_]:
    call = f"call {{{{i64, i1}}}} @llvm.{name}.with.overflow.i64(i64 {{}}, i64 {{}})"

    @outlined
    def arithmetic(a: Any_, b: Any_) -> Any_:
        if is_int(a) and is_int(b):
            pair = instruction("{i64, i1}", call, payload_of(a), payload_of(b))
            if not instruction("i1", "extractvalue {{i64, i1}} {}, 1", pair):
                return instruction("i64", "extractvalue {{i64, i1}} {}, 0", pair)
        elif is_number(a) and is_number(b):
            return apply(float_of(a), float_of(b))
        return python(apply, a, b)

    return arithmetic


def _is_exact(number: Any_) -> bool:
    return tag_of(number) == Tag.FLOAT or (is_int(number) and -_EXACT < payload_of(number) < _EXACT)


def divide_floats(a: float, b: float) -> float:
    if b == 0.0:
        fail(operator.truediv, a, b)
    return instruction("double", "fdiv double {}, {}", a, b)


@outlined
def _divide(a: Any_, b: Any_) -> Any_:
    if _is_exact(a) and _is_exact(b) and float_of(b) != 0.0:
        return instruction("double", "fdiv double {}, {}", float_of(a), float_of(b))
    return python(operator.truediv, a, b)


def remainder_of_ints(a: int, b: int) -> int:
    """The divisor must be neither 0 nor -1."""
    left = instruction("i64", "srem i64 {}, {}", a, b)
    return left + b if left != 0 and (left < 0) != (b < 0) else left


def quotient_of_ints(a: int, b: int) -> int:
    whole = instruction("i64", "sdiv i64 {}, {}", a, b)
    return whole - 1 if whole * b != a and (a < 0) != (b < 0) else whole


def _try_dividing(a: float, b: float) -> tuple[bool, float, float]:
    """C's `fmod` is slow. What is left of a whole number of divisors is exact, and shows if that number was right."""
    whole = instruction(
        "double", "call double @llvm.floor.f64(double {})", instruction("double", "fdiv double {}, {}", a, b)
    )
    left = instruction("double", "call double @llvm.fma.f64(double {}, double {}, double {})", -whole, b, a)
    return a > 0.0 and whole < 1e15 and 0.0 <= left < b, whole, left


def remainder_of_floats(a: float, b: float) -> float:
    if b == 0.0:
        fail(operator.mod, a, b)
    if 0.0 < a < b:
        return a
    is_right, _, left = _try_dividing(a, b)
    return left if is_right else float_of(_slow_remainder(a, b))


@outlined
def _slow_remainder(dividend: Any_, divisor: Any_) -> float:
    b = float_of(divisor)
    left = library_call("fmod", float_of(dividend), b)
    if left == 0.0:
        return math.copysign(0.0, b)
    return left + b if (b < 0.0) != (left < 0.0) else left


def quotient_of_floats(a: float, b: float) -> float:
    if b == 0.0:
        fail(operator.floordiv, a, b)
    is_right, whole, _ = _try_dividing(a, b)
    return whole if is_right else float_of(_slow_quotient(a, b))


@outlined
def _slow_quotient(dividend: Any_, divisor: Any_) -> float:
    a, b = float_of(dividend), float_of(divisor)
    left = library_call("fmod", a, b)
    whole = (a - left) / b
    if left != 0.0 and (b < 0.0) != (left < 0.0):
        whole -= 1.0
    if whole == 0.0:
        return math.copysign(0.0, a / b)
    below = instruction("double", "call double @llvm.floor.f64(double {})", whole)
    return below + 1.0 if whole - below > 0.5 else below


def _division(of_ints: Any_, of_floats: Any_, apply: Any_) -> Callable[[Any_, Any_], Any_]:
    @outlined
    def division(a: Any_, b: Any_) -> Any_:
        if is_int(a) and is_int(b):
            if payload_of(b) != 0 and payload_of(b) != -1:
                return of_ints(payload_of(a), payload_of(b))
        elif is_number(a) and is_number(b):
            return of_floats(float_of(a), float_of(b))
        return python(apply, a, b)

    return division


@outlined
def _power(a: Any_, b: Any_) -> Any_:
    if is_int(a) and is_int(b):
        base, exponent = payload_of(a), payload_of(b)
        if base == -1 and exponent >= 0:
            return -1 if exponent & 1 else 1
        if -(1 << 20) < base < 1 << 20 and 2 <= exponent <= 3:
            return base * base if exponent == 2 else base * base * base
    elif is_number(a) and is_number(b) and (float_of(a) > 0.0 or (is_int(b) and payload_of(b) > 0)):
        result = library_call("pow", float_of(a), float_of(b))
        if math.isfinite(result):
            return result
    return python(operator.pow, a, b)


def _bitwise(apply: Callable[[Any_, Any_], Any_]) -> Callable[[Any_, Any_], Any_]:
    @outlined
    def bitwise(a: Any_, b: Any_) -> Any_:
        if is_int(a) and is_int(b):
            both_bools = tag_of(a) == Tag.BOOL and tag_of(b) == Tag.BOOL
            return tagged(Tag.BOOL if both_bools else Tag.INT, apply(payload_of(a), payload_of(b)))
        return python(apply, a, b)

    return bitwise


@outlined
def _shift_left(a: Any_, b: Any_) -> Any_:
    if is_int(a) and is_int(b) and 0 <= payload_of(b) < 64:
        result = instruction("i64", "shl i64 {}, {}", payload_of(a), payload_of(b))
        if instruction("i64", "ashr i64 {}, {}", result, payload_of(b)) == payload_of(a):
            return result
    return python(operator.lshift, a, b)


@outlined
def _shift_right(a: Any_, b: Any_) -> Any_:
    if is_int(a) and is_int(b) and 0 <= payload_of(b) < 64:
        return instruction("i64", "ashr i64 {}, {}", payload_of(a), payload_of(b))
    return python(operator.rshift, a, b)


def negative(value: Any_) -> Any_:
    if tag_of(value) == Tag.FLOAT:
        return instruction("double", "fneg double {}", float_of(value))
    return 0 - payload_of(value) if is_int(value) and payload_of(value) != _LEAST else python(operator.neg, value)


def positive(value: Any_) -> Any_:
    if is_int(value):
        return payload_of(value)
    return value if tag_of(value) == Tag.FLOAT else python(operator.pos, value)


def inverted(value: Any_) -> Any_:
    return payload_of(value) ^ -1 if is_int(value) else python(operator.invert, value)


def _comparison(apply: Callable[[Any_, Any_], Any_]) -> Callable[[Any_, Any_], Any_]:
    @outlined
    def comparison(a: Any_, b: Any_) -> Any_:
        if is_int(a) and is_int(b):
            return apply(payload_of(a), payload_of(b))
        if _is_exact(a) and _is_exact(b):
            return apply(float_of(a), float_of(b))
        return truth(python(apply, a, b))

    return comparison


@outlined
def equal(a: Any_, b: Any_) -> bool:
    first, second = tag_of(a), tag_of(b)
    if is_int(a) and is_int(b):
        return payload_of(a) == payload_of(b)
    if _is_exact(a) and _is_exact(b):
        return float_of(a) == float_of(b)
    if first >= Tag.BEHAVIOR_NAME or second >= Tag.BEHAVIOR_NAME or (is_number(a) and is_number(b)):
        return truth(python(operator.eq, a, b))
    if first != second or not is_sequence(a):
        return first == second and payload_of(a) == payload_of(b)
    index = 0
    while index < count_of(a) == count_of(b):
        if is_sequence(item_of(a, index)):  # Python can say when they are nested too deeply.
            return truth(python(operator.eq, a, b))
        if not equal(item_of(a, index), item_of(b, index)):
            return False
        index += 1
    return count_of(a) == count_of(b)


def identical(a: Any_, b: Any_) -> bool:
    if tag_of(a) == tag_of(b) and payload_of(a) == payload_of(b):
        return True
    return tag_of(a) >= Tag.DEFERRED and tag_of(b) >= Tag.DEFERRED and truth(python(operator.is_, a, b))


def check_unchanging(value: Any_) -> None:
    """Before `+=` and its like, which would change a list or a set under any other name too."""
    if tag_of(value) == Tag.LIST or tag_of(value) == Tag.OPAQUE:
        python(_check_unchanging, value)


def _check_unchanging(value: object) -> None:
    if not isinstance(value, Hashable):
        raise QuarterstepError(f"compiled code cannot change this {type(value).__name__}", hint="write `a = a + b`")


GENERIC: dict[object, Callable[[Any_, Any_], Any_]] = {
    operator.add: _checked("sadd", operator.add),
    operator.sub: _checked("ssub", operator.sub),
    operator.mul: _checked("smul", operator.mul),
    operator.truediv: _divide,
    operator.mod: _division(remainder_of_ints, remainder_of_floats, operator.mod),
    operator.floordiv: _division(quotient_of_ints, quotient_of_floats, operator.floordiv),
    operator.pow: _power,
    operator.lshift: _shift_left,
    operator.rshift: _shift_right,
    operator.eq: equal,
    **{apply: _bitwise(apply) for apply in (operator.and_, operator.or_, operator.xor)},
    **{apply: _comparison(apply) for apply in (operator.lt, operator.le, operator.gt, operator.ge)},
}


# Sequences.


def count_of(sequence: Any_) -> int:
    return narrow(Sequence.at(payload_of(sequence), 0).count, 40)


def item_of(sequence: Any_, index: int) -> Any_:
    item = Tagged.at(payload_of(sequence), index + 1)
    return tagged(item.tag, item.payload)


def maker_of(value: Any_) -> int:
    """The number of the function that makes a deferred value, or -1 for any other."""
    return Sequence.at(payload_of(value), 0).capacity if tag_of(value) == Tag.DEFERRED else -1


def as_sequence(value: Any_) -> Any_:
    return value if is_sequence(value) else python(tuple, value)


def matches_length(value: Any_, count: int) -> bool:
    """As a pattern of so many items asks."""
    if tag_of(value) >= Tag.DEFERRED:
        return truth(python(_matches_length, value, count))
    return is_sequence(value) and count_of(value) == count


def _matches_length(value: object, count: int) -> bool:
    match value:
        case [*found]:
            return len(found) == count
    return False


def with_length(value: Any_, count: int) -> Any_:
    return value if is_sequence(value) and count_of(value) == count else python(_unpacked, value, count)


def _unpacked(value: Any_, count: int) -> tuple[Any_, ...]:
    if len(items := tuple(value)) != count:
        raise ValueError(f"{count} values are needed, and there are {len(items)}")
    return items


def items(value: Any_) -> Iterator[Any_]:
    sequence, index = as_sequence(value), 0
    while index < count_of(sequence):
        yield item_of(sequence, index)
        index += 1


def counted(start: int, stop: int, step: int) -> Iterator[int]:
    if step == 0 or not -_WIDEST_RANGE < step < _WIDEST_RANGE:
        fail(_bad_range, start, stop, step)
    number = start
    while number < stop if step > 0 else number > stop:
        if not -_WIDEST_RANGE < number < _WIDEST_RANGE:
            fail(_bad_range, start, stop, step)
        yield narrow(number, 41)
        number += step


def _bad_range(*bounds: int) -> None:
    raise QuarterstepError(f"{range(*bounds)} goes beyond 2 ** 39, which compiled code cannot count to")


def contains(container: Any_, wanted: Any_) -> bool:
    if not is_known(container) and not is_sequence(container):
        return truth(python(operator.contains, container, wanted))
    for item in container:
        if item == wanted:
            return True
    return False


def indexed(sequence: Any_, index: Any_) -> Any_:
    if is_sequence(sequence) and is_int(index):
        place = payload_of(index) + count_of(sequence) if payload_of(index) < 0 else payload_of(index)
        if 0 <= place < count_of(sequence):
            return item_of(sequence, place)
    return python(operator.getitem, sequence, index)


def looked_up(pairs: Any_, key: Any_, *default: Any_) -> Any_:
    if tag_of(key) == Tag.LIST or tag_of(key) >= Tag.DEFERRED:
        python(hash, key)
    for known, value in pairs:
        if known == key:
            return value
    return default[0] if default else fail(operator.getitem, {}, key)


@outlined
def appended(sequence: Any_, item: Any_) -> Any_:
    """Only for a sequence that is being built, which nothing else refers to."""
    address, count = payload_of(sequence), count_of(sequence)
    if count == Sequence.at(address, 0).capacity:
        old, address, word = address, allocate(2 * count + 8), 2
        while word < 2 * count + 2:
            Long.at(address, word).value = Long.at(old, word).value
            word += 1
    Sequence.at(address, 0).count = count + 1
    last = Tagged.at(address, count + 1)
    last.tag, last.payload = tag_of(item), payload_of(item)
    return tagged(tag_of(sequence), address)
