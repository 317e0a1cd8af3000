"""Reads level scripts, geo layouts and behaviour scripts."""

from typing import Any

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration, Name, Node
from quarterstep.formats.decomp.dialects import HACKER, NAMES
from quarterstep.formats.decomp.sources import SourceFiles, calls_of
from quarterstep.script.instructions import Instruction, Script, Symbol, find_macro, script_from_source, wrapped
from quarterstep.script.names import FIELD_COUNT
from quarterstep.script.tables import INTEGER_KINDS, LANGUAGES, MACROS, SYMBOL_KINDS, Macro, Operand

SCRIPT_TYPES = {"LevelScript": "level", "GeoLayout": "geo", "BehaviorScript": "behavior"}

_ACTS_1_TO_5, _NO_ACT = 0x1F, 0x80
_DO_NOTHING = {"level": ("NOP",), "geo": ("GEO_NODE_START",), "behavior": ("CMD_NOP_1", None)}


def read_script(sources: SourceFiles, declaration: Declaration) -> Script:
    language = SCRIPT_TYPES[declaration.type]
    reader = _Reader(sources, declaration, language)
    instructions = map(reader.instruction, calls_of(declaration))
    return script_from_source(declaration.name, language, declaration.source, instructions, reader.words)


def model_key(sources: SourceFiles, node: Node, near: Declaration, where: Source) -> int | str:
    """A model's number; or its name, if no header gives it one."""
    if isinstance(node, Name) and node.text.startswith("E_MODEL_") and sources.project:
        node = node if node.text in sources.project.lua.models else Name(node.text.removeprefix("E_"))
    if isinstance(node, Name) and node.text not in NAMES and node.text not in near.unit.enums:
        return node.text
    return int(sources.number(node, near, where))


class _Reader:
    def __init__(self, sources: SourceFiles, declaration: Declaration, language: str) -> None:
        self._sources, self._declaration, self._language = sources, declaration, language
        self.hacker = bool(sources.project and sources.project.dialect == HACKER)
        # HackerSM64 keeps the displacement of an instant warp in 32 bits.
        self._has_wide_warps = bool(self.hacker and sources.project and not sources.project.legacy)
        self._near = declaration.source

    def instruction(self, call: Node) -> Instruction:
        """An unknown geo command makes a plain group, so that what it opens has the right parent."""
        if isinstance(call, Call) and call.name == "SCALE" and len(call.arguments) == 1:  # As older trees have it.
            call = call._replace(arguments=(0, *call.arguments))
        if isinstance(call, Call) and call.name == "NOP":  # A dialect's load of a segment leaves its arguments here.
            call = call._replace(arguments=())
        try:
            if not isinstance(call, Call):
                raise QuarterstepError(f"{self._declaration.name} must be a list of commands", where=self._near)
            self._near, macro = call.source, self._macro(call)
        except QuarterstepError as error:
            if self._sources.project and not isinstance(call, Call) and self._sources.is_own(self._declaration):
                raise
            self._sources.excuse(error, "it is left out", error.message)
            return self._nothing()
        pairs = zip(macro.operands, call.arguments, strict=False)
        values = [self._operand(operand, node, call.source) for operand, node in pairs]
        if call.name == "INSTANT_WARP" and self._has_wide_warps:
            values[2:] = [
                wrapped(int(self._sources.number(node, self._declaration, call.source)), "s32")
                for node in call.arguments[2:5]
            ]
        for (name, kind), value in zip(macro.operands, values, strict=True):
            if kind == "field" and not 0 <= value < FIELD_COUNT:
                fault = QuarterstepError(
                    f"{name} is {value}, and an object has {FIELD_COUNT} fields", where=call.source
                )
                self._sources.excuse(fault, "the command is left out")
                return self._nothing()
            if kind in ("level", "behavior") and value is None and self._sources.project:
                return self._nothing()
        return Instruction(call.name, tuple(values), call.source)

    def words(self, instruction: Instruction) -> int:
        if self.hacker and instruction.op == "CALL_NATIVE":  # There a native's address shares the command's word.
            return 1
        return MACROS[self._language][instruction.op].size // 4

    def _nothing(self) -> Instruction:
        op, *arguments = _DO_NOTHING[self._language]
        return Instruction(str(op), tuple(arguments), self._near)

    def _macro(self, call: Call) -> Macro:
        known = MACROS[self._language].get(call.name)
        if known and self._sources.project and len(call.arguments) > len(known.operands):
            count = len(known.operands)
            self._sources.warn(f"{call.source}: only the first {count} arguments of {call.name} are read", call.name)
            return known
        return find_macro(call.name, len(call.arguments), [self._language], call.source)

    def _operand(self, operand: Operand, node: Node, where: Source) -> Any:
        (name, kind), sources, near = operand, self._sources, self._declaration
        if kind == "any":
            return None
        if kind in LANGUAGES or kind in SYMBOL_KINDS:
            symbol, offset = sources.address(node, near, where)
            # A jump goes into the source's own script, even where placing that behaviour would give ours.
            local = near.unit.declarations.get(symbol)
            pinned = local and (local.static or name == "target")
            return Symbol(symbol, offset, scope=local if pinned else None) if symbol else None
        if kind == "key":
            return self._key(name, node, where)
        value = sources.number(node, near, where)
        if name == "acts" and self.hacker and value == _ACTS_1_TO_5:
            return _ACTS_1_TO_5 | _NO_ACT  # There it does not also mean act 6.
        if kind == "real" or kind in INTEGER_KINDS:
            return wrapped(int(value), "s16" if kind == "real" else kind)
        return value if kind == "float" else int(value)

    def _key(self, name: str, node: Node, where: Source) -> int | str | None:
        sources, near = self._sources, self._declaration
        if name == "model":
            return model_key(sources, node, near, where)
        by_name = isinstance(node, Name) and node.text not in NAMES and (name != "dialog" or not sources.project)
        key = node.text if isinstance(node, Name) and by_name else int(sources.number(node, near, where))
        if name == "level" and sources.project:
            level = sources.project.level_folders.get(key, str(key).removeprefix("LEVEL_").lower())
            return None if level in sources.own_names else level
        return key
