"""`Module`: functions that are compiled together, with all that they call."""

import functools
import inspect
from collections.abc import Callable, Hashable
from typing import Any

from quarterstep.objects.object import Object, Slot
from quarterstep.world.compiled import rows, runtime
from quarterstep.world.compiled.calls import Message, sent
from quarterstep.world.compiled.emitter import CONTEXT, PAIR, Globals, function_head
from quarterstep.world.compiled.machine_code import MachineCode
from quarterstep.world.compiled.pools import PASSED, Pools
from quarterstep.world.compiled.records import Tag, offset
from quarterstep.world.compiled.runtime import TURNS_OF_A_CALL
from quarterstep.world.compiled.translator import Translator
from quarterstep.world.compiled.values import Const, Dynamic, EndedError, Thing, UnsupportedError, Value

Body = Callable[[Translator, list[Dynamic]], Value | None]


def _field(name: str, field: str) -> str:
    return f"%{name} = getelementptr i8, ptr %memory, i64 {offset(field)}"


_SUPPORT = f"""
define internal {PAIR} @python(i64 {CONTEXT}, i64 %site, i64 %arguments) nounwind noinline cold {{
%memory = inttoptr i64 {CONTEXT} to ptr
{_field("result", "result")}
{_field("place", "call_python")}
{_field("turns", "turns_left")}
%before = load i64, ptr %turns
%after = sub i64 %before, {TURNS_OF_A_CALL}
store i64 %after, ptr %turns
store i64 {int(Tag.FAILED)}, ptr %result
%callee = load ptr, ptr %place
call void %callee(i64 %site, i64 %arguments)
%answer = load {PAIR}, ptr %result
ret {PAIR} %answer
}}
define internal i64 @allocate(i64 {CONTEXT}, i64 %count) nounwind noinline {{
%memory = inttoptr i64 {CONTEXT} to ptr
{_field("free", "free")}
{_field("end", "end")}
%items = mul i64 %count, 16
%size = add i64 %items, 16
br label %try
try:
%start = load i64, ptr %free
%limit = load i64, ptr %end
%after = add i64 %start, %size
%fits = icmp sle i64 %after, %limit
br i1 %fits, label %take, label %more
more:
call {PAIR} @python(i64 {CONTEXT}, i64 -1, i64 %size)
br label %try
take:
store i64 %after, ptr %free
%head = inttoptr i64 %start to ptr
%capacity = getelementptr i8, ptr %head, i64 8
store i64 %count, ptr %head
store i64 %count, ptr %capacity
ret i64 %start
}}
define internal i8 @copy(i64 %target, i64 %source, i64 %size) nounwind {{
%to = inttoptr i64 %target to ptr
%from = inttoptr i64 %source to ptr
call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
ret i8 0
}}
"""


@functools.cache
def _python_caller(count: int) -> str:
    """A function that takes a site, the author's line and so many words, which keeps each call of Python short."""
    parameters = "".join(f", i64 %word{number}" for number in range(count))
    stores = "".join(
        f"%place{number} = getelementptr i64, ptr %words, i64 {number}\nstore i64 %word{number}, ptr %place{number}\n"
        for number in range(count)
    )
    return f"""
define internal {PAIR} @python{count}(i64 {CONTEXT}, i64 %site, i64 %line{parameters}) nounwind noinline cold {{
%words = alloca [{count + 1} x i64]
{stores}%memory = inttoptr i64 {CONTEXT} to ptr
{_field("source", "source")}
%last = load i64, ptr %source
%is_unknown = icmp eq i64 %line, 0
%now = select i1 %is_unknown, i64 %last, i64 %line
store i64 %now, ptr %source
%arguments = ptrtoint ptr %words to i64
%answer = call {PAIR} @python(i64 {CONTEXT}, i64 %site, i64 %arguments)
ret {PAIR} %answer
}}"""


_OF_LLVM = (
    *(f"declare double @llvm.{name}.f64(double)" for name in ("fabs", "sqrt", "floor", "ceil", "trunc", "roundeven")),
    *(f"declare {{i64, i1}} @llvm.{name}.with.overflow.i64(i64, i64)" for name in ("sadd", "ssub", "smul")),
    "declare double @llvm.fma.f64(double, double, double)",
    "declare double @llvm.copysign.f64(double, double)",
    "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)",
)


class Module:
    """It is the translator's `Linker`."""

    def __init__(self, pools: Pools, refuse: Callable[[type, UnsupportedError], None]) -> None:
        self._pools = pools
        self._refuse = refuse
        self._shared = Globals(pools)
        self._functions: dict[tuple[str, int, str], str] = {}  # Names go by text, since many functions are alike.
        self._exported: dict[str, None] = {}
        self._names: dict[Hashable, str] = {}
        self._unwritten: list[tuple[str, Callable[..., Any], int]] = []
        self._cases: dict[Message, dict[type, str | None]] = {}
        self._tests: dict[str, Any] = {}

    def export(self, function: Callable[..., Any], behavior: type | None, *constants: object) -> str:
        """A function of an object of this class, or with None of an int; and then of some constants."""

        def body(translator: Translator, given: list[Dynamic]) -> Value:
            first = Thing(given[0].payload, behavior) if behavior else translator.intrinsic_payload_of(given[0])
            return translator.apply(function, first, *map(Const, constants))

        self._exported[name := self._function(1, body)] = None
        return name

    def write_callees(self) -> bool:
        """Write what has been called and not yet written. False if there was nothing."""
        cases = [
            (message, behavior)
            for message, done in self._cases.items()
            for behavior in (Object, *self._pools.classes)
            if behavior not in done
        ]
        for message, behavior in cases:
            self._cases[message][behavior] = self._case(message, behavior)
        return bool(cases)

    def compile(self) -> MachineCode:
        for message in list(self._cases):
            self._function(_count_of(message), self._dispatch(message), self._names[message])
        for name, classes in self._tests.items():
            self._function(1, self._test(classes), name)
        while self._unwritten:
            name, function, count = self._unwritten.pop()
            self._function(count, self._whole(function), name)
        texts = [
            f"define {'' if name in self._exported else 'internal '}{function_head(name, count)} {{{text}}}"
            for (_, count, text), name in self._functions.items()
        ]
        return MachineCode("\n".join([*_OF_LLVM, *self._shared.declarations, _SUPPORT, *texts]), self._exported)

    def _function(self, count: int, body: Body, name: str = "") -> str:
        translator = Translator(self._shared, self)
        try:
            given = [Dynamic(f"%tag{number}", f"%payload{number}") for number in range(count)]
            translator.give(body(translator, given) or Const(None))
        except EndedError:
            pass
        except RecursionError:
            raise UnsupportedError("its branches or calls are nested too deeply") from None
        return self._functions.setdefault((name, count, translator.text()), name or f"f{len(self._functions)}")

    def _name_for(self, key: Hashable) -> str:
        return self._names.setdefault(key, f"g{len(self._names)}")

    def _whole(self, function: Any) -> Body:
        return lambda translator, given: translator.inline(function, list(given), {})

    def _case(self, message: Message, behavior: type) -> str | None:
        """What a class does with a message, or None if that is left to Python."""
        if not hasattr(behavior, message.name):
            return None

        def body(translator: Translator, given: list[Dynamic]) -> Value | None:
            owner, (arguments, keywords) = Thing(given[0].payload, behavior), _arguments_of(message, given)
            if message.use == "get":
                return translator.member(owner, message.name)
            if message.use == "call":
                return translator.call_member(owner, message.name, arguments, keywords)
            translator.set_member(owner, message.name, arguments[0])
            return None

        try:
            return self._function(_count_of(message), body)
        except UnsupportedError as error:
            if error.where:  # Otherwise the message does not suit this class, which may well never be sent it.
                self._refuse(behavior, error)
            return None

    def _dispatch(self, message: Message) -> Body:
        def body(translator: Translator, given: list[Dynamic]) -> Value:
            words, kinds = translator.words(given), dict[str, list[int]]()
            for number, each in enumerate(self._pools.catalog.kinds[: self._pools.kind_count]):
                if name := self._cases[message].get(each.handle_class):
                    kinds.setdefault(name, []).append(number)
            kind = translator.int_ref(translator.apply(rows.kind_or_none, given[0]))
            for name in translator.switch(kind, kinds):
                translator.give(translator.checked_call(f"@{name}", words))
            if places := self._places_in_tuples(message):
                maker = translator.int_ref(translator.apply(runtime.maker_of, given[0]))
                for place in translator.switch(maker, places):
                    translator.give(translator.apply(runtime.item_of, given[0], Const(place)))
            arguments, keywords = _arguments_of(message, given)
            return translator.intrinsic_python(Const(sent(message)), given[0], *arguments, **keywords)

        return body

    def _places_in_tuples(self, message: Message) -> dict[int, list[int]]:
        """For each place, the makers of the named tuples that have there the field that a message reads."""
        places: dict[int, list[int]] = {}
        for number, maker in enumerate(self._pools.deferred):
            if message.use == "get" and message.name in (fields := getattr(maker, "_fields", ())):
                places.setdefault(fields.index(message.name), []).append(number)
        return places

    def _test(self, classes: Any) -> Body:
        def body(translator: Translator, given: list[Dynamic]) -> Value:
            kinds = self._pools.catalog.kinds
            answers: dict[bool, list[int]] = {True: [], False: []}
            for number, kind in enumerate(kinds[: self._pools.kind_count]):
                answers[issubclass(kind.handle_class, classes)].append(number)
            for answer in translator.switch(given[0].payload, answers):
                translator.give(Const(answer))
            return translator.in_python(issubclass, given[0], Const(classes))

        return body

    # What the translator asks.

    def outlined(self, function: Callable[..., Any], count: int) -> str:
        if function not in self._names:
            self._unwritten.append((self._name_for(function), function, count))
        return "@" + self._names[function]

    def python_caller(self, words: int) -> str:
        self._shared.declarations[_python_caller(words)] = None
        return f"@python{words}"

    def dispatcher(self, message: Message) -> str:
        self._cases.setdefault(message, {})
        return "@" + self._name_for(message)

    def subclass_test(self, classes: Any) -> str:
        self._tests[name := self._name_for(("test", classes))] = classes
        return "@" + name

    def is_overridden(self, name: str) -> bool:
        """A class can be defined later, so this is certain only for the names that no field may take."""
        return isinstance(inspect.getattr_static(Object, name), Slot) or _is_in_a_subclass(Object, name)

    def rely_on(self, owner: Any, name: str, value: object) -> None:
        self._pools.relied_on[id(owner), name] = owner, value


def _is_in_a_subclass(behavior: type, name: str) -> bool:
    children: list[type] = behavior.__subclasses__()
    return any(name in vars(each) or _is_in_a_subclass(each, name) for each in children)


def _count_of(message: Message) -> int:
    return 1 + sum(each is PASSED for each in message.arguments)


def _arguments_of(message: Message, given: list[Dynamic]) -> tuple[list[Value], dict[str, Value]]:
    passed = iter(given[1:])
    values: list[Value] = [next(passed) if each is PASSED else Const(each) for each in message.arguments]
    split = len(values) - len(message.keywords)
    return values[:split], dict(zip(message.keywords, values[split:], strict=True))
