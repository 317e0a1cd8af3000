"""Reads scripts, and the data that they name, from C source."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from quarterstep.assets.animation import Animation
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration, Group, Name, Node, evaluate, read_unit
from quarterstep.formats.cmacro.expressions import Operation
from quarterstep.formats.collision_source import COLLISION_MACROS, collision_of
from quarterstep.script.instructions import Instruction, Script, Symbol, find_macro, wrapped
from quarterstep.script.names import CONSTANTS, FIELD_COUNT
from quarterstep.script.tables import INTEGER_KINDS, LANGUAGES, MACROS, SYMBOL_KINDS, Operand

_LANGUAGES = {"LevelScript": "level", "GeoLayout": "geo", "BehaviorScript": "behavior"}
_KEPT = {name for table in MACROS.values() for name in table} | COLLISION_MACROS | {"NULL"}
_PRELUDE = "".join(f"#define BPARAM{n}(v) (((v) & 0xFF) << {32 - 8 * n})\n" for n in (1, 2, 3, 4))
_PRELUDE += "#define OBJECT_FIELDS_INDEX_DIRECTLY\n#define NON_MATCHING 1\n#define AVOID_UB 1\n"


def read_scripts(paths: Iterable[Path]) -> tuple[dict[str, Any], list[Script]]:
    """What files define for each other, by name; and all their scripts, static ones too.

    Each file is a translation unit. Besides scripts they give collision arrays, room lists, animations and their
    tables, and droplet settings. A static name is also offered, if no file has one of that name for all.
    """
    shared: dict[str, Any] = {}
    scripts: list[Script] = []
    for path in paths:
        unit = _Unit(path)
        scripts += [value for value in unit.values.values() if isinstance(value, Script)]
        for name, value in unit.values.items():
            if name not in shared or not unit.declarations[name].static:
                shared[name] = value
    return shared, scripts


class _Unit:
    def __init__(self, path: Path) -> None:
        declarations, enums = read_unit(path, _KEPT.__contains__, _PRELUDE)
        self._path, self._constants = path, CONSTANTS | enums
        self.declarations = {declaration.name: declaration for declaration in declarations}
        arrays = [each for each in self.declarations.values() if isinstance(each.value, Group)]
        self.values: dict[str, Any] = {each.name: Script(each.name) for each in arrays if each.type in _LANGUAGES}
        for declaration in arrays:
            assert isinstance(declaration.value, Group)
            if declaration.type in _LANGUAGES:
                self._fill(self.values[declaration.name], declaration, declaration.value)
            elif (datum := self._datum(declaration, declaration.value)) is not None:
                self.values[declaration.name] = datum

    def _fill(self, script: Script, declaration: Declaration, array: Group) -> None:
        script.language, script.source = _LANGUAGES[declaration.type], declaration.source
        instructions = []
        for call in array.items:
            if not isinstance(call, Call):
                raise QuarterstepError(f"{script.name} must be a list of commands", where=array.source)
            operands = find_macro(call.name, len(call.arguments), [script.language], call.source).operands
            values = [self._operand(*pair, call.source) for pair in zip(operands, call.arguments, strict=True)]
            instructions.append(Instruction(call.name, tuple(values), call.source))
        script.instructions = tuple(instructions)

    def _number(self, node: Node, where: Source) -> float:
        value = evaluate(node, self._constants, where)
        if not abs(value) < 1e30:
            raise QuarterstepError(f"{value} is too large", where=where)
        return value

    def _operand(self, operand: Operand, node: Node, where: Source) -> Any:
        name, kind = operand
        if kind == "any":
            return None
        if kind in LANGUAGES or kind in SYMBOL_KINDS:
            return self._symbol(node, where)
        if kind == "key" and isinstance(node, Name) and node.text not in self._constants:
            return node.text
        value = self._number(node, where)
        if kind == "field" and not 0 <= value < FIELD_COUNT:
            raise QuarterstepError(f"{name} is {value}, and an object has {FIELD_COUNT} fields", where=where)
        if kind == "real" or kind in INTEGER_KINDS:
            return wrapped(int(value), "s16" if kind == "real" else kind)
        return value if kind == "float" else int(value)

    def _symbol(self, node: Node, where: Source) -> Symbol | None:
        offset = 0
        while isinstance(node, Operation) and (len(node.operands) == 1 or node.symbol in "+["):
            offset += int(self._number(node.operands[1], where)) if len(node.operands) == 2 else 0
            node = node.operands[0]
        if node in (0, Name("NULL")):
            return None
        if not isinstance(node, Name):
            raise QuarterstepError("expected the name of a script, a function or an array", where=where)
        return Symbol(node.text, offset, self.values.get(node.text))

    def _numbers(self, node: Node, where: Source) -> list[int]:
        symbol = self._symbol(node, where)
        array = self.declarations[symbol.name].value if symbol and symbol.name in self.declarations else None
        if not isinstance(array, Group):
            raise QuarterstepError(f"there is no array {symbol} in this file", where=where)
        return [int(self._number(item, array.source)) for item in array.items]

    def _datum(self, declaration: Declaration, array: Group) -> Any:
        items, where = array.items, declaration.source
        if declaration.type == "Collision":
            return collision_of(declaration.name, array, self._path)
        if declaration.type == "RoomData":
            return tuple(self._numbers(Name(declaration.name), where))
        if declaration.type == "WaterDropletParams" and len(items) == 11:
            model = self._operand(Operand("model", "key"), items[1], where)
            flags, turn, *rest = (self._number(item, where) for item in (items[0], *items[3:]))
            return int(flags), model, self._symbol(items[2], where), turn, *rest
        if declaration.type != "Animation":
            return None
        if len(items) < 8 or not isinstance(items[0], int):  # A table of them.
            symbols = [self._symbol(item, where) for item in items]
            return tuple(symbol.value for symbol in symbols if symbol and isinstance(symbol.value, Animation))
        values, header = self._numbers(items[6], where), [int(self._number(item, where)) for item in items[:5]]
        try:
            return Animation._from_struct(
                header, [wrapped(value, "s16") for value in values], self._numbers(items[7], where)
            )
        except QuarterstepError as error:
            raise QuarterstepError(error.message, where=where) from None
