"""Calls, and the members of objects."""

import enum
import inspect
import operator
import types
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, get_args

import numpy as np

from quarterstep.collision.layout import name_key
from quarterstep.numeric import cache
from quarterstep.numeric.kernels import Entry, prepare
from quarterstep.numeric.records import Record
from quarterstep.objects.fields import Field
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import IN_PYTHON
from quarterstep.world.compiled import built_ins, checks, intrinsics, rows, runtime, source, twins
from quarterstep.world.compiled.constants import UNKNOWN, changeable_type, constant_of, has_own_method, is_fixed
from quarterstep.world.compiled.emitter import CONTEXT, as_items, memory_type
from quarterstep.world.compiled.operators import BINARY, Operators
from quarterstep.world.compiled.pools import PASSED, Site
from quarterstep.world.compiled.records import offset
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.compiled.values import (
    INT,
    NONE,
    Callee,
    Const,
    EndedError,
    Items,
    Lazy,
    Row,
    Scalar,
    Table,
    Thing,
    UnsupportedError,
    Value,
    Words,
    can_be_deferred,
    is_named_tuple,
    nameless,
)

Keywords = dict[str, Value]

_TWINS = built_ins.TWINS | checks.TWINS
_PURE = built_ins.PURE | {name_key}
_LONGEST_FOLDED = 10_000  # Of a range.
_CHANGING = ("append", "extend", "insert", "pop", "clear", "sort", "reverse", "setdefault", "popitem")
_OF_TABLES = ("get", "items", "keys", "values")


class Message(NamedTuple):
    """A use of a member of something whose class is not known: to `get` it, `set` it or `call` it."""

    use: str
    name: str
    arguments: tuple[Any, ...] = ()  # A twin, or `PASSED`, for each.
    keywords: tuple[str, ...] = ()


class Linker(Protocol):
    """What writes the functions that are called and not copied."""

    def outlined(self, function: Callable[..., Any], count: int) -> str: ...
    def python_caller(self, words: int) -> str: ...
    def dispatcher(self, message: Message) -> str: ...
    def subclass_test(self, classes: Any) -> str: ...
    def is_overridden(self, name: str) -> bool: ...
    def rely_on(self, owner: Any, name: str, value: object) -> None: ...


class Calls(Operators):
    linker: Linker

    @abstractmethod
    def inline(self, function: types.FunctionType, arguments: list[Value], keywords: Keywords) -> Value: ...

    @abstractmethod
    def collect(self, iterable: Value, kind: type) -> Value: ...

    @abstractmethod
    def iterate(self, iterable: Value, each: Callable[[Value], None]) -> None: ...

    @abstractmethod
    def line_number(self) -> int:
        """By which the context knows the author's line that this is, or 0 if there is none."""

    def note_line(self) -> None:
        """Before something that can fail."""
        if number := self.line_number():
            self.store(INT, str(number), CONTEXT, offset("source"))

    @abstractmethod
    def check_unassigned(self, owner: type | types.ModuleType, name: str) -> None:
        """Refuse an attribute that Python code is seen to set."""

    @property
    @abstractmethod
    def in_engine(self) -> bool: ...

    def apply(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return self.call(Const(function), list(arguments), {})

    def call(self, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
        if isinstance(callee, Callee):
            return callee.call(arguments, keywords)
        if not isinstance(callee, Const):
            raise UnsupportedError("which function is called must be known when the code is compiled")
        function, given = callee.value, [*arguments, *keywords.values()]
        if isinstance(function, types.MethodType):
            return self.call(Const(function.__func__), [Const(function.__self__), *arguments], keywords)
        if not isinstance(function, Hashable):
            raise UnsupportedError(f"{function!r:.60} cannot be called")
        if name := intrinsics.NAMES.get(function) or _BY_TRANSLATOR.get(function):
            if function in _BY_TRANSLATOR:
                _check_arguments(name, getattr(self, f"intrinsic_{name}"), arguments, keywords)
            return getattr(self, f"intrinsic_{name}")(*arguments, **keywords)
        if function in BINARY:
            _check_arguments(callee.value.__name__, callee.value, arguments, keywords)
            return self.binary(function, *arguments)
        if (pure := self._is_pure(function)) and (folded := self._folded(function, given, tuple(keywords))):
            return folded
        if function in intrinsics.OUTLINED:
            self.note_line()
            return self.checked_call(self.linker.outlined(callee.value, len(arguments)), self.words(arguments))
        if function in _TWINS:
            return self.inline(_TWINS[function], arguments, keywords)  # type: ignore[arg-type]
        if function in (str, repr, format):
            refuse_iterators(given)
        if pure or function in IN_PYTHON:
            return self.intrinsic_python(callee, *arguments, **keywords)
        if isinstance(function, types.FunctionType) and not source.is_foreign(function.__code__.co_filename):
            return self.inline(function, arguments, keywords)
        if isinstance(function, type) and tuple in function.__bases__ and hasattr(function, "_fields"):
            _check_arguments(function.__name__, function, arguments, keywords)
            return Items(
                [each if isinstance(each, Value) else Const(each) for each in callee.value(*arguments, **keywords)],
                function,
            )
        name = getattr(function, "__name__", type(function).__name__)
        raise UnsupportedError(f"{name} is not among the functions that can be compiled")

    def _is_pure(self, function: Any) -> bool:
        if isinstance(function, type) and issubclass(function, enum.Enum | Exception):
            return True
        owner = getattr(function, "__self__", None) if isinstance(function, types.BuiltinMethodType) else None
        is_read_only = isinstance(owner, str | int | float | tuple | frozenset | range | types.MappingProxyType)
        return is_read_only or function in _PURE or (isinstance(owner, dict | list) and self.in_engine)

    def _folded(self, function: Any, given: list[Value], keywords: tuple[str, ...]) -> Value | None:
        constants = [constant_of(each) for each in given]
        if function is set or not all(map(self._can_fold, constants)):
            return None
        split = len(given) - len(keywords)
        try:
            result = function(*constants[:split], **dict(zip(keywords, constants[split:], strict=True)))
            if function not in built_ins.ITERATORS:
                return Const(result)
            items = Const(tuple(result))
        except Exception:  # It is raised if the code gets there.
            return None
        return self.iterator(lambda each: self.iterate(items, each))

    def _can_fold(self, constant: Any) -> bool:
        if isinstance(constant, range):
            return not constant[_LONGEST_FOLDED:]
        if callable(constant) and not isinstance(constant, type):
            return isinstance(constant, Hashable) and self._is_pure(constant)
        return constant is not UNKNOWN and not isinstance(constant, Twin)

    def iterator(self, run: Callable[[Callable[[Value], None]], None], *, runs_game_code: bool = False) -> Lazy:
        """A variable marks it as unused, so that the mark is lost wherever any path has used it."""
        unused = object()
        self.variables[unused] = NONE

        def run_once(each: Callable[[Value], None]) -> None:
            if self.variables.pop(unused, None) is None:
                raise UnsupportedError("a range or an iterator can be gone through only once: make it a tuple")
            run(each)

        return Lazy(run_once, runs_game_code)

    def words(self, values: Sequence[Value]) -> list[str]:
        boxed = [self.boxed(self._passable(each)) for each in values]
        return [word for each in boxed for word in (each.tag, each.payload)]

    def _passable(self, value: Value) -> Value:
        if isinstance(value, Lazy):
            return self.collect(value, list)
        if isinstance(value, Items) and is_named_tuple(value) and not can_be_deferred(value.type):
            return self.in_python(value.type, *value.items)
        return value

    def in_python(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return self.intrinsic_python(Const(function), *arguments)

    # Members.

    def member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Row):
            assert owner.dtype.fields
            return self.read(owner.address, *owner.dtype.fields[name][:2])
        if name == "__class__":
            return self.apply(type, owner)
        if name in _OF_TABLES and (table := self.as_table(owner)):
            return Callee(lambda arguments, keywords: self._call_table(table, name, arguments, keywords))
        if isinstance(owner, Const):
            return self._member_of_constant(owner, name)
        if isinstance(owner, Items) and name in (names := getattr(owner.type, "_fields", ())):
            return owner.items[names.index(name)]
        if isinstance(owner, Items) and has_own_method(owner.type, name):
            return self.member_of_class(owner, owner.type, name)
        if (behavior := self._class_for(owner, name)) and isinstance(owner, Thing):
            return self.member_of_class(owner, behavior, name)
        return self._send(owner, Message("get", name), [])

    def as_table(self, value: Value) -> Table | None:
        if isinstance(value, Const) and type(value.value) in (dict, types.MappingProxyType):
            return Table({key: self.constant(item, "an item") for key, item in value.value.items()})
        return value if isinstance(value, Table) else None

    def _call_table(self, table: Table, name: str, arguments: list[Value], keywords: Keywords) -> Value:
        if keywords or len(arguments) not in ((1, 2) if name == "get" else (0,)):
            raise UnsupportedError(f"{name} cannot be called so")
        if name == "get":
            return self.apply(runtime.looked_up, table.pairs(), *[*arguments, NONE][:2])
        if name == "items":
            return table.pairs()
        return Items([*table.entries.values()] if name == "values" else [*map(Const, table.entries)])

    def call_member(self, owner: Value, name: str, arguments: list[Value], keywords: Keywords) -> Value:
        is_changing = name in _CHANGING or (name == "remove" and isinstance(owner, Items))
        if is_changing and not isinstance(owner, Const | Thing):
            raise UnsupportedError(f"`{name}` cannot change this: only a new list in a local variable can be added to")
        if isinstance(owner, Lazy):
            raise UnsupportedError(f"`{name}` of a range or an iterator is not in the subset")
        is_method = isinstance(owner, Items) and has_own_method(owner.type, name)
        if is_method or isinstance(owner, Const | Table | Row) or self._class_for(owner, name):
            return self.call(self.member(owner, name), arguments, keywords)
        return self._send(owner, Message("call", name, (), tuple(keywords)), [*arguments, *keywords.values()])

    def set_member(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, Row):
            assert owner.dtype.fields
            dtype, place = owner.dtype.fields[name][:2]
            self.store(memory_type(dtype), self.converted(value, dtype), owner.address, place)
        elif isinstance(owner, Const) and isinstance(twin := owner.value, Twin):
            if isinstance(member := self._twin_member(twin, name), property) and member.fset:
                self.apply(member.fset, owner, value)
            else:
                self.in_python(setattr, owner, Const(name), value)
        elif isinstance(owner, Const):
            raise UnsupportedError(f"setting {name} changes something outside the world, which a snapshot would lose")
        elif behavior := self._class_for(owner, name):
            self.set_member_of_class(owner, behavior, name, value)
        else:
            self._send(owner, Message("set", name), [value])

    def set_member_of_class(self, owner: Value, behavior: type, name: str, value: Value) -> None:
        member = inspect.getattr_static(behavior, name, None)
        if isinstance(member, Field):
            if isinstance(value, Lazy):
                raise UnsupportedError(f"{name} cannot hold a range or an iterator: make it a tuple")
            self.apply(rows.write_field, owner, Const(member), value)
        elif isinstance(member, property) and member.fset:
            self.apply(member.fset, owner, value)
        else:
            raise UnsupportedError(f"{behavior.__name__} has no field {name}")

    def member_of_class(self, owner: Value, behavior: type, name: str, after: type | None = None) -> Value:
        """With `after`, as `super()` in that class finds it."""
        order = behavior.__mro__[behavior.__mro__.index(after) + 1 :] if after else behavior.__mro__
        if not (holder := next((each for each in order if name in vars(each)), None)):
            raise UnsupportedError(f"{behavior.__name__} has no {name}")
        member = vars(holder)[name]
        self.linker.rely_on(holder if after else behavior, name, member)
        if isinstance(member, Field):
            return self.apply(rows.read_field, owner, Const(member))
        if isinstance(member, property) and member.fget:
            return self.apply(member.fget, owner)
        if isinstance(member, types.FunctionType | classmethod):
            function, first = (member.__func__, Const(behavior)) if isinstance(member, classmethod) else (member, owner)
            return Callee(lambda arguments, keywords: self.call(Const(function), [first, *arguments], keywords))
        if isinstance(member, types.MemberDescriptorType) and isinstance(owner, Thing):
            return self._part_of_handle(owner, name)
        self.check_unassigned(behavior, name)
        return self.constant(member.__func__ if isinstance(member, staticmethod) else member, name)

    def constant(self, value: object, name: str) -> Const:
        if not self.in_engine and (kind := changeable_type([value])):
            verb = "is" if kind is type(value) else "holds"
            if issubclass(kind, np.generic):
                raise UnsupportedError(f"{name} {verb} one of NumPy's numbers: make it a plain int or float")
            better = "a `types.MappingProxyType`" if kind is dict else "a tuple"
            raise UnsupportedError(
                f"{name} {verb} a {kind.__name__}, which could change: make it {better}, or keep it in a field"
            )
        return Const(value)

    def _class_for(self, owner: Value, name: str) -> type | None:
        """The class in which to look for a member of an object, if that can be told now."""
        if not isinstance(owner, Thing):
            return None
        return owner.type or (Object if hasattr(Object, name) and not self.linker.is_overridden(name) else None)

    def _part_of_handle(self, thing: Thing, name: str) -> Value:
        match name:
            case "_table":
                return Const(twins.TABLE)
            case "_row":
                return Scalar(INT, thing.row, 32)
            case "_ints" | "_floats":
                return Words(thing, np.dtype(np.int32 if name == "_ints" else np.float32))
            case "_name":
                return self.apply(rows.name_of, thing)
        row = self.apply(rows.row_of, thing)
        if name == "_address":
            return self.apply(intrinsics.address_of, row)
        return self.member(row, name.removeprefix("_"))

    def slot_address(self, words: Words, index: Value) -> str:
        base = self.int_ref(self._part_of_handle(words.thing, "_address"))
        return self.emit(f"add i64 {base}, {self.emit(f'mul i64 {self.int_ref(index)}, 4')}")

    def _member_of_constant(self, owner: Const, name: str) -> Value:
        constant = owner.value
        if isinstance(constant, Twin):
            return self._member_of_twin(owner, name)
        if type(constant) is enum.EnumType and name in constant.__members__:  # It cannot be rebound.
            return Const(constant[name])
        if isinstance(constant, Entry) and name == "call":
            return Callee(lambda arguments, _: self._call_entry(constant, arguments))
        if isinstance(constant, type) and issubclass(constant, Record) and name == "at":
            return Callee(lambda arguments, _: self._row_at(constant.dtype, *arguments))
        if constant is None:
            return self.in_python(getattr, owner, Const(name))
        if not (is_fixed(constant) or self.in_engine):
            raise UnsupportedError(f"{name} belongs to a {type(constant).__name__}, which could change")
        if not self.in_engine and has_own_method(type(constant), name):
            return self.member_of_class(owner, type(constant), name)
        if isinstance(constant, types.ModuleType) and source.is_rebound_in(constant, name):
            raise UnsupportedError(f"{name} is changed by a `global` statement: keep it in a field")
        if not hasattr(constant, name):
            raise UnsupportedError(f"{getattr(constant, '__name__', type(constant).__name__)} has no {name}")
        if isinstance(constant, types.ModuleType | type):
            self.check_unassigned(constant, name)
            self.linker.rely_on(constant, name, inspect.getattr_static(constant, name, None))
        return self.constant(getattr(constant, name), name)

    def _twin_member(self, twin: Twin, name: str) -> Any:
        if name in twin.refused:
            raise UnsupportedError(f"a world cannot {name} during one of its own ticks")
        member = UNKNOWN if name in twin.left_to_python else inspect.getattr_static(twin, name, UNKNOWN)
        if member is UNKNOWN and not hasattr(twin.real_class, name):
            raise UnsupportedError(f"{twin.real_class.__name__} has no {name}")
        return member

    def _member_of_twin(self, owner: Const, name: str) -> Value:
        twin = owner.value
        member = self._twin_member(twin, name)
        if isinstance(member, property | types.FunctionType) and name not in vars(twin):
            return self.member_of_class(owner, type(twin), name)
        if member is not UNKNOWN:
            return Const(getattr(twin, name))
        if isinstance(real := inspect.getattr_static(twin.real_class, name), property):
            return self.in_python(getattr, owner, Const(name))
        return Callee(lambda arguments, keywords: self.intrinsic_python(Const(real), owner, *arguments, **keywords))

    def _send(self, owner: Value, message: Message, values: list[Value]) -> Value:
        template = tuple(
            each.value if isinstance(each, Const) and isinstance(each.value, Twin) else PASSED for each in values
        )
        refuse_iterators(values)
        passed = [value for value, part in zip(values, template, strict=True) if part is PASSED]
        words = self.words([owner, *passed])
        self.note_line()
        return self.checked_call(self.linker.dispatcher(message._replace(arguments=template)), words)

    # Kernels.

    def _row_at(self, dtype: np.dtype[Any], address: Value, index: Value) -> Row:
        if isinstance(index, Const):
            return Row(self.shifted(self.int_ref(address), index.value * dtype.itemsize), dtype)
        distance = self.emit(f"mul i64 {self.int_ref(index)}, {dtype.itemsize}")
        return Row(self.emit(f"add i64 {self.int_ref(address)}, {distance}"), dtype)

    def _call_entry(self, entry: Entry[..., Any], arguments: list[Value]) -> Value:
        """By Numba's convention: tuples are spread out, and the result is written through a pointer."""
        prepare(entry)
        kernel, operands = entry.kernel, list[tuple[str, str]]()
        dtypes = {float: np.dtype(kernel.real), int: np.dtype(np.int64), bool: np.dtype(np.bool_)}

        def add(value: Value, hint: Any) -> None:
            if parts := get_args(hint):
                for item, part in zip(self.unpack(value, len(parts)), parts, strict=True):
                    add(item, part)
            else:
                operands.append((memory_type(dtypes[hint]), self.converted(value, dtypes[hint])))

        def dtype_of(hint: Any) -> np.dtype[Any]:
            if parts := get_args(hint):
                return np.dtype([(f"f{n}", dtype_of(part)) for n, part in enumerate(parts)], True)
            return dtypes[hint]

        def as_tuples(value: Value) -> Value:
            if not isinstance(value, Row):
                return value
            return Items([as_tuples(self.member(value, name)) for name in value.dtype.names or ()])

        for value, hint in zip(arguments, kernel.parameters, strict=True):
            add(value, hint)
        result = dtype_of(kernel.result or int)
        space = self.stack_space(result.itemsize // 8 + 1)
        name, pointer = f'@"{cache.name_of(kernel)}"', self.emit(f"inttoptr i64 {space} to ptr")
        parameters = ", ".join(["ptr", "ptr", *(type for type, _ in operands)])
        self.shared.declarations[f"declare i32 {name}({parameters})"] = None
        self.emit(f"call i32 {name}({', '.join([f'ptr {pointer}', 'ptr null', *map(' '.join, operands)])})")
        return as_tuples(self.read(space, result)) if kernel.result else NONE

    def unpack(self, value: Value, count: int) -> list[Value]:
        if isinstance(value, Lazy):
            value = self.collect(value, tuple)
        if (sequence := as_items(value)) and len(sequence.items) == count:
            return sequence.items
        value = self.apply(runtime.with_length, self.boxed(nameless(value)), Const(count))
        return [self.apply(runtime.item_of, value, Const(index)) for index in range(count)]

    # Calls of Python.

    def intrinsic_python(self, function: Const, /, *arguments: Value, **keywords: Value) -> Value:
        return self.checked_call(*self._python_call(function, arguments, keywords))

    def _python_call(self, function: Const, arguments: Sequence[Value], keywords: Keywords) -> tuple[str, list[str]]:
        """What to call, and its operands."""
        given = [*arguments, *keywords.values()]
        fixed = [constant_of(each) if isinstance(each, Const | Table) else UNKNOWN for each in given]
        words = self.words([each for each, constant in zip(given, fixed, strict=True) if constant is UNKNOWN])
        template = tuple(PASSED if each is UNKNOWN else each for each in fixed)
        site = self.shared.pools.site_number(Site(function.value, template, tuple(keywords)))
        return self.linker.python_caller(len(words)), [str(site), str(self.line_number()), *words]

    def intrinsic_fail(self, function: Const, /, *arguments: Value) -> Value:
        self.unchecked_call(*self._python_call(function, arguments, {}))
        return self.intrinsic_give_up()

    def intrinsic_give_up(self) -> Value:
        self.do("br label %failed")
        raise EndedError


_BY_TRANSLATOR: dict[object, str] = {each: each.__name__ for each in (type, isinstance, issubclass, getattr, setattr)}


def refuse_iterators(values: Iterable[Value]) -> None:
    if any(isinstance(each, Lazy) for each in values):
        raise UnsupportedError("a range or an iterator cannot be passed on here: make it a tuple")


def _check_arguments(name: str, function: Callable[..., Any], arguments: list[Value], keywords: Keywords) -> None:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError as error:
        raise UnsupportedError(f"{name} cannot be called so: {error}") from None


def sent(message: Message) -> Callable[..., object]:
    """What Python does for a message that no compiled class takes."""
    use, name, _, _ = message

    def send(owner: object, /, *arguments: object, **keywords: object) -> object:
        if use != "call":
            return (getattr if use == "get" else setattr)(owner, name, *arguments)
        if isinstance(owner, list) and name == "remove":
            raise TypeError("compiled code cannot change a list")
        return operator.methodcaller(name, *arguments, **keywords)(owner)

    return send
