"""Python's built-in functions and `math`, in the subset. `TWINS` has what is compiled in place of each."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator

from quarterstep.numeric.portable import hypotenuse
from quarterstep.world.compiled.intrinsics import (
    Any_,
    collect,
    collect_early,
    fail,
    float_of,
    instruction,
    is_constant,
    is_int,
    is_iterator,
    is_known,
    is_number,
    is_sequence,
    known_length,
    library_call,
    narrow,
    payload_of,
    python,
    runs_game_code,
    tag_of,
    unpack,
)
from quarterstep.world.compiled.records import Tag
from quarterstep.world.compiled.runtime import (
    as_float,
    as_int,
    as_sequence,
    count_of,
    counted,
    item_of,
    negative,
)

_NOTHING = object()
_NO_ITEMS = (each for each in range(0))
_SMALL = 2.0**52


def _abs(value: Any_) -> Any_:
    if tag_of(value) == Tag.FLOAT:
        return _unary("fabs", float_of(value))
    if not is_int(value):
        return python(abs, value)
    return -value if payload_of(value) < 0 else +value


def _unary(name: str, value: float) -> float:
    return instruction("double", "call double @llvm." + name + ".f64(double {})", value)


def _rounding(name: str, real: Callable[..., int]) -> Callable[..., Any_]:
    def rounded(value: Any_, *more: Any_) -> Any_:
        if not more and is_int(value):
            return +value
        if not more and tag_of(value) == Tag.FLOAT and -_SMALL < float_of(value) < _SMALL:
            return narrow(instruction("i64", "fptosi double {} to i64", _unary(name, float_of(value))), 54)
        return python(real, value, *more)

    return rounded


def _float(value: Any_) -> float:
    return float_of(value if is_number(value) else python(float, value))


def _bool(value: Any_) -> bool:
    return not not value


def _extreme(real: Any_, beats: Callable[[Any_, Any_], bool]) -> Callable[..., Any_]:
    def extreme(*values: Any_, key: Any_ = None, default: Any_ = _NOTHING) -> Any_:
        found, best, score = False, None, None
        for value in values if len(values) > 1 else values[0]:
            own = value if key is None else key(value)
            if not found or beats(own, score):
                found, best, score = True, value, own
        if found:
            return best
        return fail(real, ()) if default is _NOTHING else default

    return extreme


def _sum(values: Any_, start: Any_ = 0) -> Any_:
    """Python's own adds floats in a way that depends on its version."""
    listed, total = collect(values, tuple), start
    for value in listed:
        if not is_int(value):
            return python(sum, listed, start)
        total = operator.add(total, value)
    return total


def _any(values: Any_) -> bool:
    for value in values:
        if value:
            return True
    return False


def _all(values: Any_) -> bool:
    for value in values:
        if not value:
            return False
    return True


def _next(values: Any_, default: Any_ = _NOTHING) -> Any_:
    if not is_iterator(values):
        return python(next, values) if default is _NOTHING else python(next, values, default)
    for value in values:
        return value
    return fail(_exhausted) if default is _NOTHING else default


def _exhausted() -> None:
    raise StopIteration


def _len(value: Any_) -> Any_:
    if runs_game_code(value):
        fail(len, _NO_ITEMS)
    if (length := known_length(value)) is not None:
        return length
    return count_of(value) if is_sequence(value) else narrow(payload_of(python(len, value)), 40)


def _range(first: Any_, second: Any_ = _NOTHING, step: Any_ = 1, /) -> Iterator[int]:
    if is_constant(second) and second is _NOTHING:
        return counted(0, as_int(first), 1)
    return counted(as_int(first), as_int(second), as_int(step))


def _reversed(values: Any_) -> Iterator[Any_]:
    listed = collect(values, tuple)
    if known_length(listed) is not None:
        yield from listed[::-1]
    else:
        for index in counted(count_of(listed) - 1, -1, -1):
            yield item_of(listed, index)


def _sorted(values: Any_, *, key: Any_ = None, reverse: Any_ = False) -> Any_:
    listed = collect(values, tuple)
    if key is None:
        return python(sorted, listed, reverse=reverse)
    return python(_sorted_by, listed, [key(value) for value in listed], reverse)


def _sorted_by(values: Any_, keys: Any_, reverse: bool) -> list[Any_]:
    return [values[place] for place in sorted(range(len(values)), key=keys.__getitem__, reverse=reverse)]


def _enumerate(values: Any_, start: Any_ = 0) -> Iterator[tuple[int, Any_]]:
    count = 0
    for value in values:
        yield (count if is_constant(start) and start == 0 else start + count), value
        count = narrow(count + 1, 40)


def _zip(*iterables: Any_, strict: bool = False) -> Iterator[tuple[Any_, ...]]:
    for place, each in enumerate(iterables):
        if runs_game_code(each):
            yield from _zip_along(iterables[:place], each, iterables[place + 1 :], strict)
            return
    columns = [collect(each, tuple) if is_known(each) else each for each in iterables]
    lengths = [length for length in map(known_length, columns) if length is not None]
    if lengths and (strict or len(lengths) == len(columns)):
        rows = [unpack(each, lengths[0]) if strict else each for each in columns]
        for index in range(min(lengths)):
            yield tuple([each[index] for each in rows])
        return
    sequences = [as_sequence(each) for each in columns]
    shortest = min([count_of(each) for each in sequences])
    for index in counted(0, shortest, 1):
        yield tuple([item_of(each, index) for each in sequences])
    if strict and max([count_of(each) for each in sequences]) != shortest:
        fail(_uneven, *sequences)


def _zip_along(earlier: Any_, generator: Any_, later: Any_, strict: bool) -> Iterator[tuple[Any_, ...]]:
    """Each of the generator's items is made only when Python would ask for it."""
    before, after = [collect_early(each) for each in earlier], [collect_early(each) for each in later]
    index = 0
    if not strict and any(len(each) == 0 for each in before):
        return
    for item in generator:
        if any(len(each) == index for each in before + after):
            if strict:
                fail(_uneven, (), (item,))
            return
        yield (*[each[index] for each in before], item, *[each[index] for each in after])
        index += 1
        if not strict and any(len(each) == index for each in before):
            return
    if strict and any(len(each) != index for each in before + after):
        fail(_uneven, (index,), ())


def _uneven(*sequences: Any_) -> None:
    list(zip(*sequences, strict=True))


def _map(function: Any_, *iterables: Any_) -> Iterator[Any_]:
    if len(iterables) == 1:
        for value in iterables[0]:
            yield function(value)
    else:
        for values in zip(*iterables, strict=False):
            yield function(*values)


def _filter(function: Any_, values: Any_) -> Iterator[Any_]:
    for value in values:
        if value if function is None else function(value):
            yield value


def _pairwise(values: Any_) -> Iterator[tuple[Any_, Any_]]:
    started, last = False, None
    for value in values:
        if started:
            yield last, value
        started, last = True, value


def _accumulate(values: Any_, *, initial: Any_ = None) -> Iterator[Any_]:
    total = initial
    if initial is not None:
        yield total
    for value in values:
        total = value if total is None else operator.add(total, value)
        yield total


def _divmod(a: Any_, b: Any_) -> tuple[Any_, Any_]:
    return operator.floordiv(a, b), operator.mod(a, b)


def _tuple(values: Any_ = ()) -> Any_:
    return collect(values, tuple)


def _list(values: Any_ = ()) -> Any_:
    return collect(values, list)


def _from_c(real: Callable[..., float]) -> Callable[..., float]:
    """Python calls the same C function. Whatever is not finite may be an error, and is left to it."""
    name = real.__name__
    count = 2 if real in (math.atan2, math.fmod, math.pow) else 1

    def function(*values: Any_) -> float:
        if len(values) != count:
            fail(real, *values)
        numbers = [as_float(value) for value in values]
        result = library_call(name, *numbers)
        return result if all(map(_is_finite, (result, *numbers))) else float_of(python(real, *numbers))

    return function


def _log(value: Any_, *base: Any_) -> float:
    if not base and tag_of(value) == Tag.FLOAT and float_of(value) > 0.0:
        return library_call("log", float_of(value))
    return float_of(python(math.log, value, *base))


def _is_finite(value: Any_) -> bool:
    return _unary("fabs", as_float(value)) < math.inf


def _is_nan(value: Any_) -> bool:
    number = as_float(value)
    return number != number


def _sqrt(value: Any_) -> float:
    number = as_float(value)
    if number < 0.0:
        fail(math.sqrt, number)
    return _unary("sqrt", number)


def _copysign(size: Any_, sign: Any_) -> float:
    return instruction("double", "call double @llvm.copysign.f64(double {}, double {})", as_float(size), as_float(sign))


def _hypot(*values: Any_) -> float:
    if len(values) <= 3:
        x, y, z = (*map(as_float, values), 0.0, 0.0, 0.0)[:3]
        if 1e-100 < (length := hypotenuse.call(x, y, z)) < 1e100 or x == y == z == 0.0:
            return length
    return float_of(python(math.hypot, *values))


def _dist(first: Any_, second: Any_) -> float:
    if known_length(first) is None and known_length(second) is None:
        return float_of(python(math.dist, first, second))
    return _hypot(*[as_float(a) - as_float(b) for a, b in zip(first, second, strict=True)])


def _degrees(radians: Any_) -> float:
    return as_float(radians) * (180 / math.pi)


def _radians(degrees: Any_) -> float:
    return as_float(degrees) * (math.pi / 180)


_OF_C = (math.sin, math.cos, math.tan, math.asin, math.acos, math.atan, math.atan2, math.exp, math.fmod, math.pow)

TWINS: dict[object, Callable[..., Any_]] = {
    abs: _abs,
    all: _all,
    any: _any,
    bool: _bool,
    divmod: _divmod,
    enumerate: _enumerate,
    filter: _filter,
    float: _float,
    int: _rounding("trunc", int),
    len: _len,
    list: _list,
    map: _map,
    max: _extreme(max, operator.gt),
    min: _extreme(min, operator.lt),
    next: _next,
    range: _range,
    reversed: _reversed,
    sorted: _sorted,
    round: _rounding("roundeven", round),
    sum: _sum,
    tuple: _tuple,
    zip: _zip,
    itertools.accumulate: _accumulate,
    itertools.pairwise: _pairwise,
    math.ceil: _rounding("ceil", math.ceil),
    math.copysign: _copysign,
    math.degrees: _degrees,
    math.dist: _dist,
    math.floor: _rounding("floor", math.floor),
    math.hypot: _hypot,
    math.isfinite: _is_finite,
    math.isnan: _is_nan,
    math.log: _log,
    math.radians: _radians,
    math.sqrt: _sqrt,
    math.trunc: _rounding("trunc", math.trunc),
    operator.neg: negative,
    **{real: _from_c(real) for real in _OF_C},
}

ITERATORS = (enumerate, filter, map, zip, itertools.accumulate, itertools.pairwise, reversed)

# These change nothing. With constant arguments they are called at compile time, and otherwise by Python in play.
PURE: set[object] = {
    *TWINS,
    *(value for name, value in vars(math).items() if callable(value) and not name.startswith("_")),
    *(bin, chr, format, frozenset, hasattr, hex, ord, pow, repr, set, slice, str),
}
