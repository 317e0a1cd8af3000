"""What a mod's Lua declares. None of it is run: these are the few forms that say what a name stands for."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from quarterstep.numeric.once import once_property

_STRING = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+\'"""
_COMMENT_OR_STRING = re.compile(rf"(--)?\[(=*+)\[.*?(?:\]\2\]|\Z)|--[^\n]*+|{_STRING}", re.DOTALL)
_BLOCK_EDGE = re.compile(rf"{_STRING}|\b(?:(function|if|do|repeat)|(end|until))\b")
_ARGUMENT_EDGE = re.compile(rf"{_STRING}|\b(?:(function|if|do|repeat)|(end|until))\b|([({{])|([)}}])|(,)")
_FUNCTION = re.compile(r"\bfunction\s++(\w++)\s*+\([^()]*+\)|\b(\w++)\s*+=\s*+function\s*+\([^()]*+\)")
_ANONYMOUS = re.compile(r"function\s*\([^()]*\)(.*)end", re.DOTALL)
_HOOK = re.compile(r"\b(?:(\w++)\s*+=\s*+)?hook_behavior\s*+\(")
_NUMBER = r"0[xX][0-9a-fA-F]{1,8}|\d{1,9}(?:\.\d*)?"

_LEVEL = re.compile(r"\b(\w++)\s*=\s*level_register\s*\(\s*['\"]level_(\w+?)_entry['\"]")
_MODEL = re.compile(r"\b(\w++)\s*=\s*smlua_model_util_get_id\s*\(\s*['\"](\w+)['\"]")
_SHAPE = r"smlua_collision_util_get\s*\(\s*['\"](\w+)['\"]\s*\)|gGlobalObjectCollisionData\.(\w+)"
_NAMED_SHAPE = re.compile(rf"\b(\w++)\s*=\s*(?:{_SHAPE})")
_SCROLL_TARGET = re.compile(
    rf"\badd_scroll_target\s*\(\s*({_NUMBER})\s*,\s*['\"](\w+)['\"]\s*(?:,\s*({_NUMBER})\s*(?:,\s*({_NUMBER}))?)?"
)

_SETS_COLLISION = re.compile(rf"\b\w++\.collisionData\s*=(?!=)\s*(?:{_SHAPE}|(\w+))")
_SETS_DISTANCE = re.compile(rf"\b\w++\.oCollisionDistance\s*=\s*({_NUMBER})")
_SETS_MODEL = re.compile(r"\bobj_set_model_extended\s*\(\s*\w+\s*,\s*(\w+)\s*\)")
_SETS_SCALE = re.compile(rf"\b(?:cur_obj_scale\s*\(|obj_scale\s*\(\s*\w+\s*,)\s*({_NUMBER})\s*\)")
_LOADS_COLLISION = re.compile(r"\bload_object_collision_model\s*\(\s*\)")
_CHANGES_NOTHING = re.compile(
    r"\b\w++\.(?:oFlags|oDrawingDistance|header\.gfx\.skipInViewCheck)\s*=\s*[\w.]+(?:\s*\|\s*[\w.]+)*"
    r"|\bnetwork_init_object\s*\([^()]*\)|\bcur_obj_set_home_once\s*\(\s*\)|;"
)
_UNDERSTOOD = (_SETS_COLLISION, _SETS_DISTANCE, _SETS_MODEL, _SETS_SCALE, _LOADS_COLLISION, _CHANGES_NOTHING)


class LuaBehavior(NamedTuple):
    """What can be told of a hooked behaviour. One that does not `replace` the game's own runs beside it."""

    replaces: bool
    collision: str = ""  # Empty if it sets none, or chooses among several.
    loads_collision: bool = False
    collision_distance: float | None = None
    model: str = ""
    scale: float | None = None
    unread: tuple[str, ...] = ()  # Its functions that do more than all this.


class ScrollTarget(NamedTuple):
    """Vertices of each array whose name contains `part`. A `size` of 0 means all."""

    id: int
    part: str
    first: int
    size: int


def without_comments(text: str) -> str:
    """Lines keep their numbers."""

    def kept(found: re.Match[str]) -> str:
        return " " + "\n" * found[0].count("\n") if found[0].startswith("--") else found[0]

    return _COMMENT_OR_STRING.sub(kept, text)


class Lua:
    """A mod's files, in the order in which the game would run them."""

    def __init__(self, files: list[str]) -> None:
        self._files = list(map(without_comments, files))
        self.text = "\n".join(self._files)

    @once_property
    def levels(self) -> dict[str, str]:
        """The folder of each level's constant."""
        return dict(_LEVEL.findall(self.text))

    @once_property
    def models(self) -> dict[str, str]:
        """The layout of each model's constant."""
        return dict(_MODEL.findall(self.text))

    @once_property
    def scroll_targets(self) -> list[ScrollTarget]:
        rows = _SCROLL_TARGET.findall(self.text)
        return [ScrollTarget(_whole(id), part, _whole(first), _whole(count)) for id, part, first, count in rows]

    @once_property
    def behaviors(self) -> dict[str, LuaBehavior]:
        """By each name that a level can place one under, without any `id_`."""
        shapes = {name: own or games for name, own, games in _NAMED_SHAPE.findall(self.text)}
        functions = [dict(_functions(text)) for text in self._files]
        shared = {name: body for each in functions for name, body in each.items()}
        found = {}
        for text, local in zip(self._files, functions, strict=True):
            for hook in _HOOK.finditer(text):
                id, _, replaces, init, loop, name, *_ = *_arguments(text, hook.end()), *["nil"] * 6
                behavior = _behavior(id == "nil" or replaces == "true", (init, loop), shared | local, shapes)
                for key in {id, hook[1] or "nil", name.strip("'\"")} - {"nil"}:
                    found[key.removeprefix("id_")] = behavior
        return found


def _number(text: str) -> float:
    return int(text, 16) if "x" in text.lower() else float(text or 0)


def _whole(text: str) -> int:
    return int(_number(text))


def _functions(text: str) -> Iterator[tuple[str, str]]:
    """The name and the body of each named function that is not inside another."""
    at = 0
    while head := _FUNCTION.search(text, at):
        depth, at = 1, len(text)
        for edge in _BLOCK_EDGE.finditer(text, head.end()):
            if edge[1]:
                depth += 1
            elif edge[2]:
                depth -= 1
            if not depth:
                at = edge.start()
                break
        yield head[1] or head[2], text[head.end() : at]


def _arguments(text: str, start: int) -> list[str]:
    """Those of a call whose parenthesis has just been opened."""
    arguments, depth = [], 0
    for edge in _ARGUMENT_EDGE.finditer(text, start):
        if not depth and (edge[4] or edge[5]):
            arguments.append(text[start : edge.start()].strip())
            start = edge.end()
            if edge[4]:
                break
        elif edge[1] or edge[3]:
            depth += 1
        elif edge[2] or edge[4]:
            depth -= 1
    return arguments


def _behavior(
    replaces: bool, given: tuple[str, str], functions: Mapping[str, str], shapes: Mapping[str, str]
) -> LuaBehavior:
    bodies = {}
    for role, function in zip(("its init function", "its loop function"), given, strict=True):
        if written_out := _ANONYMOUS.fullmatch(function):
            bodies[role] = written_out[1]
        elif function != "nil":
            bodies[function] = functions.get(function, f"{function}()")
    code = "\n".join(bodies.values())
    collisions = {own or games or shapes.get(variable, "") for own, games, variable in _SETS_COLLISION.findall(code)}
    models, scales = set(_SETS_MODEL.findall(code)), set(_SETS_SCALE.findall(code))
    distances = map(_number, _SETS_DISTANCE.findall(code))
    collision = collisions.pop() if len(collisions) == 1 else ""
    is_clear = bool(collision) or not _SETS_COLLISION.search(code)
    return LuaBehavior(
        replaces,
        collision,
        bool(_LOADS_COLLISION.search(code)),
        max(distances, default=None),
        models.pop() if len(models) == 1 else "",
        _number(scales.pop()) if len(scales) == 1 else None,
        tuple(name for name, body in bodies.items() if not (is_clear and _is_understood(body))),
    )


def _is_understood(body: str) -> bool:
    for statement in _UNDERSTOOD:
        body = statement.sub("", body)
    return not body.strip()
