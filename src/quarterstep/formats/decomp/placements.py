"""Macro objects and special objects, which are placed by naming a preset."""

from collections.abc import Mapping
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration, Group, Name, Node
from quarterstep.formats.decomp.scripts import model_key
from quarterstep.formats.decomp.sources import SourceFiles, items_of
from quarterstep.numeric.once import once_property
from quarterstep.script.instructions import Symbol, wrapped

_MACRO_ARITY = {"MACRO_OBJECT": 5, "MACRO_OBJECT_WITH_BHV_PARAM": 6}
_TAKES_A_PARAMETER, _TAKES_THE_DEFAULT = 2, 4  # Types of special preset.


class Preset(NamedTuple):
    """With no behaviour it places nothing."""

    behavior: str
    model: int | str = 0
    default: int = 0
    type: int | None = None  # Of a special preset; None to go by what is given.


class Placement(NamedTuple):
    behavior: Symbol
    model: int | str
    position: tuple[int, int, int]
    yaw: int
    params: int
    source: Source


class Placements(tuple[Placement, ...]):
    """In the order in which they appear."""

    __slots__ = ()


class Presets:
    """A tree's own tables; or else those that are `known` by name."""

    def __init__(self, sources: SourceFiles, known: Mapping[str, Preset]) -> None:
        self._sources, self._known = sources, known

    def macro_objects(self, declaration: Declaration) -> Placements:
        found = []
        for call in items_of(declaration):
            if isinstance(call, Call) and call.name == "MACRO_OBJECT_END":
                break
            if not isinstance(call, Call) or len(call.arguments) != _MACRO_ARITY.get(call.name):
                name, where = (call.name, call.source) if isinstance(call, Call) else ("this", declaration.source)
                self._sources.excuse(
                    QuarterstepError(f"{name} is not a macro object", where=where), "it is left out", name
                )
                continue
            preset, (degrees, *position, given) = self._read(call, "macro", declaration, 5)
            low = (preset.default or given) & 0xFF
            yaw = (int(degrees * 16 / 45) & 127) << 9
            found.append(self._placed(preset, position, yaw, low << 16 | given & 0xFF00, call))
        return Placements(filter(None, found))

    def special_objects(self, calls: list[Call], near: Declaration) -> Placements:
        found = []
        for call in calls:
            preset, (*position, turn, given) = self._read(call, "special", near, 5)
            yaw = (turn & 0xFF) + (turn & 0x3F == 0x3F) << 8  # What is just short of a quarter turn rounds up to it.
            params = {_TAKES_THE_DEFAULT: preset.default << 24, _TAKES_A_PARAMETER: given << 16, None: given << 16}
            found.append(self._placed(preset, position, yaw, params.get(preset.type, 0), call))
        return Placements(filter(None, found))

    def _placed(self, preset: Preset, position: list[int], yaw: int, params: int, call: Call) -> Placement | None:
        if not preset.behavior:
            return None
        x, y, z = position
        return Placement(
            Symbol(preset.behavior),
            preset.model,
            (x, y, z),
            wrapped(yaw, "s16"),
            params & 0xFFFF_FFFF,
            call.source,
        )

    def _read(self, call: Call, kind: str, near: Declaration, count: int) -> tuple[Preset, list[int]]:
        values = [wrapped(int(self._sources.number(node, near, call.source)), "s16") for node in call.arguments[1:]]
        return self._preset(call.arguments[0], kind, near, call.source), [*values, 0, 0][:count]

    def _preset(self, node: Node, kind: str, near: Declaration, where: Source) -> Preset:
        table, rows = self._tables[kind]
        name = node.text if isinstance(node, Name) else f"{kind} preset {node!s:.20}"
        number = (table.unit.enums.get(name) if table else None) if isinstance(node, Name) else node
        if table and number in rows:
            return self._row(table, rows[number])
        # An unknown preset stands for a behaviour of its name, which is unknown too.
        return self._known.get(name) or Preset(name, name)

    def _row(self, table: Declaration, row: Group) -> Preset:
        sources, where = self._sources, row.source
        behavior, model, default, type = (*row.items, None) if len(row.items) == 3 else row.items[:0:-1]
        return Preset(
            sources.address(behavior or 0, table, where)[0],
            model_key(sources, model or 0, table, where),
            int(sources.number(default or 0, table, where)),
            None if type is None else int(sources.number(type, table, where)),
        )

    @once_property
    def _tables(self) -> dict[str, tuple[Declaration | None, dict[object, Group]]]:
        tables: dict[str, tuple[Declaration | None, dict[object, Group]]] = {}
        for kind, width in (("macro", 3), ("special", 5)):
            names = (f"{prefix}{kind.title()}ObjectPresets" for prefix in ("s", ""))
            table = next(filter(None, (self._sources.find(name, "presets") for name in names)), None)
            rows = (
                [row for row in items_of(table) if isinstance(row, Group) and len(row.items) == width] if table else []
            )
            tables[kind] = table, {}
            for index, row in enumerate(rows):
                assert table
                number = index if kind == "macro" else self._sources.number(row.items[0], table, row.source)
                tables[kind][1].setdefault(number, row)
        return tables
