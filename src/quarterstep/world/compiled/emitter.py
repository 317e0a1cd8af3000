"""Writes one function as LLVM text: its blocks, the joining of paths, loops, and tagged values."""

import itertools
import struct
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from quarterstep.world.compiled.pools import Pools
from quarterstep.world.compiled.records import Tag
from quarterstep.world.compiled.values import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Const,
    Dynamic,
    EndedError,
    Items,
    Row,
    Scalar,
    Thing,
    UnsupportedError,
    Value,
    bits_of,
    can_be_deferred,
    is_games_enum,
)

PAIR = "{i64, i64}"
CONTEXT = "%context"

TAGS = {FLOAT: Tag.FLOAT, INT: Tag.INT, BOOL: Tag.BOOL}
_LONGEST_UNPACKED = 8  # A longer constant tuple stays in memory where paths join.

Key = TypeVar("Key")
Variables = dict[Hashable, Value]

# What is common to the values that reach a point: ("same", value), ("scalar", type, bits), ("items", type, shapes),
# ("thing", class), ("row", dtype) or ("dynamic",). None means that they have nothing in common.
Shape = tuple[Any, ...] | None


@dataclass(eq=False)
class Block:
    name: str
    lines: list[str] = field(default_factory=list)
    discarded: bool = False


class Path(NamedTuple):
    """The open end of a block, with the variables there and the value that it brings."""

    block: Block
    variables: Variables
    value: Value = NONE


class Globals:
    """What the functions of a module share."""

    def __init__(self, pools: Pools) -> None:
        self.pools = pools
        self.declarations: dict[str, None] = {}
        self._sequences: dict[str, str] = {}

    def sequence(self, words: list[str]) -> str:
        """The address of constant words."""
        text = f"[{len(words)} x i64] [{', '.join(f'i64 {word}' for word in words)}]"
        name = self._sequences.setdefault(text, f"@sequence{len(self._sequences)}")
        self.declarations[f"{name} = private constant {text}"] = None
        return f"ptrtoint (ptr {name} to i64)"


def as_scalar(value: Value) -> Scalar | None:
    """A value that is known to be a number which fits."""
    if isinstance(value, Scalar):
        return value
    constant = value.value if isinstance(value, Const) else None
    if isinstance(constant, bool):
        return Scalar(BOOL, "true" if constant else "false", 2)
    if isinstance(constant, float):
        return Scalar(FLOAT, "0x" + struct.pack(">d", constant).hex())
    if isinstance(constant, int) and bits_of(constant) <= 64:
        return Scalar(INT, str(int(constant)), bits_of(constant))
    return None


def as_items(value: Value) -> Items | None:
    if isinstance(value, Const) and isinstance(value.value, tuple | list):
        return Items([Const(item) for item in value.value], type(value.value))
    return value if isinstance(value, Items) else None


class Emitter:
    def __init__(self, shared: Globals) -> None:
        self.shared = shared
        self._numbers = itertools.count()
        self._blocks: list[Block] = []
        self._stack_space: list[str] = []
        self.block = self.new_block()
        self.variables: Variables = {}

    def text(self) -> str:
        """The function's body."""
        lines = ["", *self._stack_space, "br label %b0"]
        for block in self._blocks:
            lines += [f"{block.name}:", *block.lines]
        return "\n".join([*lines, "failed:", f"ret {PAIR} {{i64 {int(Tag.FAILED)}, i64 0}}", ""])

    # Instructions.

    def emit(self, instruction: str) -> str:
        ref = f"%v{next(self._numbers)}"
        self.block.lines.append(f"{ref} = {instruction}")
        return ref

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def stack_space(self, words: int) -> str:
        ref = f"%v{next(self._numbers)}"
        self._stack_space.append(f"{ref} = alloca [{max(words, 1)} x i64]")
        return self.emit(f"ptrtoint ptr {ref} to i64")

    def load(self, type: str, address: str, offset: int = 0) -> str:
        return self.emit(f"load {type}, ptr {self._pointer(address, offset)}")

    def store(self, type: str, ref: str, address: str, offset: int = 0) -> None:
        self.do(f"store {type} {ref}, ptr {self._pointer(address, offset)}")

    def read(self, address: str, dtype: np.dtype[Any], offset: int = 0) -> Value:
        """A number as Python reads it, or a record."""
        if dtype.names:
            return Row(self.shifted(address, offset), dtype)
        type, bits = memory_type(dtype), 8 * dtype.itemsize
        ref = self.load(type, address, offset)
        if dtype.kind == "f":
            return Scalar(FLOAT, ref if bits == 64 else self.emit(f"fpext float {ref} to double"))
        if dtype.kind == "b":
            return Scalar(BOOL, self.emit(f"icmp ne i8 {ref}, 0"), 2)
        return Scalar(INT, ref if bits == 64 else self.emit(f"sext {type} {ref} to i64"), bits)

    def shifted(self, address: str, offset: int) -> str:
        return self.emit(f"add i64 {address}, {offset}") if offset else address

    def _pointer(self, address: str, offset: int) -> str:
        base = self.emit(f"inttoptr i64 {address} to ptr")
        return self.emit(f"getelementptr i8, ptr {base}, i64 {offset}") if offset else base

    # Paths.

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{next(self._numbers)}"))
        return self._blocks[-1]

    def here(self, value: Value = NONE) -> Path:
        return Path(self.block, self.variables, value)

    def enter(self, path: Path) -> None:
        self.block, self.variables = path.block, path.variables

    def fork(self, condition: str) -> tuple[Path, Path]:
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {condition}, label %{yes.name}, label %{no.name}")
        return Path(yes, dict(self.variables)), Path(no, self.variables)

    def switch(self, number: str, cases: Mapping[Key, list[int]]) -> Iterator[Key]:
        """Go on from each case in turn, which must not come to an end; and then from where none of them holds."""
        blocks, rest, variables = {key: self.new_block() for key in cases}, self.new_block(), self.variables
        labels = " ".join(f"i64 {value}, label %{blocks[key].name}" for key in cases for value in cases[key])
        self.do(f"switch i64 {number}, label %{rest.name} [{labels}]")
        for key, block in blocks.items():
            self.enter(Path(block, dict(variables)))
            yield key
        self.enter(Path(rest, variables))

    def attempt(self, path: Path, work: Callable[[], Value | None], ends: list[Path]) -> None:
        """Go on along a path, and add its end to `ends` if it has one."""
        self.enter(path)
        try:
            value = work()
        except EndedError:
            return
        ends.append(self.here(value or NONE))

    def join(self, paths: Sequence[Path]) -> Value:
        """Go on from where all these paths meet. A variable that some of them lack is dropped."""
        paths = [path for path in paths if not path.block.discarded]
        if not paths:
            raise EndedError
        first, *others = paths
        if not others:
            self.enter(first)
            return first.value
        joint, variables = self.new_block(), {}
        for key, value in first.variables.items():
            if all(path.variables.get(key) is value for path in others):
                variables[key] = value
            elif merged := self._merged(joint, paths, [path.variables.get(key) for path in paths]):
                variables[key] = merged
        if not (result := self._merged(joint, paths, [path.value for path in paths])):
            raise UnsupportedError("a function or an iterator cannot be chosen as the code runs")
        for path in paths:
            path.block.lines.append(f"br label %{joint.name}")
        self.enter(Path(joint, variables))
        return result

    def loop(self, turn: Callable[[], list[Path]]) -> None:
        """`turn` writes one turn, and gives the paths that go round again. It is redone until the types settle."""
        before, shapes = self.here(), dict[Hashable, Shape]()
        while True:
            first_block, header = len(self._blocks), self.new_block()
            phis = {key: self._fresh_refs(shape) for key, shape in shapes.items() if shape}
            variables = {key: value for key, value in before.variables.items() if key not in shapes}
            variables |= {key: _rebuilt(shapes[key], iter(ref for _, ref in refs)) for key, refs in phis.items()}
            self.enter(Path(header, dict(variables)))
            backs, wider = [path for path in turn() if not path.block.discarded], dict(shapes)
            for path, (key, value) in itertools.product(backs, variables.items()):
                if (new := path.variables.get(key)) is not value:
                    shape = _widened(wider.get(key, ("same", before.variables[key])), new, in_loop=True)
                    if key in wider or not shape or shape[0] != "same":
                        wider[key] = shape
            if wider == shapes:
                break
            shapes = wider
            for block in self._blocks[first_block:]:
                block.discarded = True
            del self._blocks[first_block:]
        paths = [before, *backs]
        for key, refs in phis.items():
            self._write_phis(header, refs, paths, [path.variables[key] for path in paths], shapes[key])
        for path in paths:
            path.block.lines.append(f"br label %{header.name}")

    def _merged(self, joint: Block, paths: Sequence[Path], values: Sequence[Value | None]) -> Value | None:
        shape: Shape = ("same", values[0])
        for value in values[1:]:
            shape = _widened(shape, value, in_loop=False)
        if not shape:
            return None
        refs = self._fresh_refs(shape)
        self._write_phis(joint, refs, paths, values, shape)
        return _rebuilt(shape, iter(ref for _, ref in refs))

    def _fresh_refs(self, shape: Shape) -> list[tuple[str, str]]:
        return [(type, f"%v{next(self._numbers)}") for type in _types(shape)]

    def _write_phis(
        self, joint: Block, refs: list[tuple[str, str]], paths: Sequence[Path], values: Sequence[Any], shape: Shape
    ) -> None:
        columns = []
        for path, value in zip(paths, values, strict=True):
            self.block = path.block
            columns.append([f"[{ref}, %{path.block.name}]" for ref in self._conformed(value, shape)])
        for (type, ref), incoming in zip(refs, zip(*columns, strict=True), strict=True):
            joint.lines.insert(0, f"{ref} = phi {type} {', '.join(incoming)}")

    def _conformed(self, value: Any, shape: Any) -> list[str]:
        match shape[0]:
            case "same":
                return []
            case "scalar" if scalar := as_scalar(value):
                return [scalar.ref]
            case "items" if sequence := as_items(value):
                return [
                    ref
                    for item, part in zip(sequence.items, shape[2], strict=True)
                    for ref in self._conformed(item, part)
                ]
            case "thing":
                return [value.row]
            case "row":
                return [value.address]
        boxed = self.boxed(value)
        return [boxed.tag, boxed.payload]

    # Tagged values.

    def boxed(self, value: Value) -> Dynamic:
        """This adds no branch."""
        if isinstance(value, Dynamic):
            return value
        if isinstance(value, Const):
            return self._boxed_constant(value.value)
        if isinstance(value, Thing):
            return Dynamic(str(int(Tag.OBJECT)), value.row)
        if isinstance(value, Scalar):
            cast = "bitcast double" if value.type == FLOAT else "zext i1"
            payload = value.ref if value.type == INT else self.emit(f"{cast} {value.ref} to i64")
            return Dynamic(str(int(TAGS[value.type])), payload)
        if not isinstance(value, Items):
            raise UnsupportedError("a function, an iterator or a dict cannot be kept or passed on here")
        if can_be_deferred(value.type):
            return self.deferred(value.type, value.items)
        if value.type not in (tuple, list):
            raise UnsupportedError(f"a {value.type.__name__} cannot be kept or passed on here")
        count, items = len(value.items), [self.boxed(item) for item in value.items]
        address = self.emit(f"call i64 @allocate(i64 {CONTEXT}, i64 {count})")
        self.store_all(items, address, 16)
        return Dynamic(str(int(Tag.LIST if value.type is list else Tag.TUPLE)), address)

    def deferred(self, function: Callable[..., object], arguments: list[Value]) -> Dynamic:
        address = self.boxed(Items(arguments)).payload
        self.store(INT, str(self.shared.pools.deferred_number(function)), address, 8)
        return Dynamic(str(int(Tag.DEFERRED)), address)

    def store_all(self, values: Sequence[Dynamic], address: str, first: int = 0) -> None:
        for number, value in enumerate(values):
            self.store(INT, value.tag, address, first + 16 * number)
            self.store(INT, value.payload, address, first + 16 * number + 8)

    def _boxed_constant(self, constant: Any) -> Dynamic:
        if constant is None:
            return Dynamic(str(int(Tag.NONE)), "0")
        if (scalar := as_scalar(Const(constant))) and not is_games_enum(constant):
            payload = struct.unpack("q", struct.pack("d", constant))[0] if scalar.type == FLOAT else int(constant)
            return Dynamic(str(int(TAGS[scalar.type])), str(payload))
        if type(constant) in (tuple, list):
            items = map(self._boxed_constant, constant)
            words = [*[str(len(constant))] * 2, *(word for item in items for word in (item.tag, item.payload))]
            return Dynamic(str(int(Tag.TUPLE if type(constant) is tuple else Tag.LIST)), self.shared.sequence(words))
        tag, payload = self.shared.pools.tagged(constant)
        return Dynamic(str(int(tag)), str(payload))

    def unchecked_call(self, callee: str, operands: Sequence[str]) -> str:
        return self.emit(f"call {PAIR} {callee}({', '.join(f'i64 {operand}' for operand in (CONTEXT, *operands))})")

    def checked_call(self, callee: str, operands: Sequence[str]) -> Dynamic:
        """Call something that gives a tagged value, and return at once if it has failed."""
        pair = self.unchecked_call(callee, operands)
        tag, payload = (self.emit(f"extractvalue {PAIR} {pair}, {part}") for part in (0, 1))
        failed, going_on = self.emit(f"icmp eq i64 {tag}, {int(Tag.FAILED)}"), self.new_block()
        self.do(f"br i1 {failed}, label %failed, label %{going_on.name}")
        self.block = going_on
        return Dynamic(tag, payload)

    def give(self, value: Value) -> None:
        """Return from the function."""
        boxed = self.boxed(value)
        half = self.emit(f"insertvalue {PAIR} undef, i64 {boxed.tag}, 0")
        self.do(f"ret {PAIR} {self.emit(f'insertvalue {PAIR} {half}, i64 {boxed.payload}, 1')}")


def function_head(name: str, parameters: int) -> str:
    """Every function takes the context and then tagged values, and gives a tagged value."""
    pairs = "".join(f", i64 %tag{number}, i64 %payload{number}" for number in range(parameters))
    return f"{PAIR} @{name}(i64 {CONTEXT}{pairs}) nounwind"


def memory_type(dtype: np.dtype[Any]) -> str:
    return {"f4": "float", "f8": "double"}.get(dtype.str[1:], f"i{8 * dtype.itemsize}")


def _shape_of(value: Value) -> Shape:
    if isinstance(value, Const) and is_games_enum(value.value):
        return ("dynamic",)
    if scalar := as_scalar(value):
        return "scalar", scalar.type, scalar.bits
    if (sequence := as_items(value)) and len(sequence.items) <= _LONGEST_UNPACKED:
        return "items", sequence.type, tuple(("same", item) for item in sequence.items)
    if isinstance(value, Thing):
        return "thing", value.type
    if isinstance(value, Row):
        return "row", value.dtype
    return ("dynamic",) if isinstance(value, Const | Dynamic | Items) else None


def _is_same(first: Value, second: Value) -> bool:
    if not (isinstance(first, Const) and isinstance(second, Const)):
        return first is second
    a, b = first.value, second.value
    return a is b or (type(a) is type(b) and type(a) in (int, float, str) and repr(a) == repr(b))


def _widened(shape: Shape, value: Value | None, *, in_loop: bool) -> Shape:
    if not shape or value is None:
        return None
    if shape[0] == "same":
        return shape if _is_same(shape[1], value) else _widened(_shape_of(shape[1]), value, in_loop=in_loop)
    if not (other := _shape_of(value)):
        return None
    if shape[0] == other[0] == "scalar" and shape[1] == other[1]:
        return shape if other[2] <= shape[2] else ("scalar", shape[1], 64 if in_loop else other[2])
    if shape[0] == other[0] == "items" and shape[1] == other[1] and len(shape[2]) == len(other[2]):
        parts = tuple(_widened(part, item, in_loop=in_loop) for part, (_, item) in zip(shape[2], other[2], strict=True))
        return ("items", shape[1], parts) if all(parts) else None
    if shape[0] == other[0] == "thing":
        return shape if shape == other else ("thing", None)
    if "row" in (shape[0], other[0]):
        return shape if shape == other else None
    return ("dynamic",)


def _types(shape: Any) -> list[str]:
    if shape[0] == "items":
        return [type for part in shape[2] for type in _types(part)]
    return [shape[1]] if shape[0] == "scalar" else [INT] * {"same": 0, "dynamic": 2}.get(shape[0], 1)


def _rebuilt(shape: Any, refs: Iterator[str]) -> Value:
    match shape[0]:
        case "same":
            return shape[1]
        case "scalar":
            return Scalar(shape[1], next(refs), shape[2])
        case "items":
            return Items([_rebuilt(part, refs) for part in shape[2]], shape[1])
        case "thing":
            return Thing(next(refs), shape[1])
        case "row":
            return Row(next(refs), shape[1])
    return Dynamic(next(refs), next(refs))
