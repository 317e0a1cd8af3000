"""The rules of an sm64coopdx mod, from what its Lua assigns to `gLevelValues`. No Lua is run."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quarterstep.collision.rules import CLASSIC_HEIGHTS, Family, HeightLimits, Numbers, Origin, Rules, Switch
from quarterstep.files import in_order, read_header
from quarterstep.formats.decomp.dialects import COOP
from quarterstep.formats.decomp.lua import without_comments
from quarterstep.formats.decomp.settings.headers import HIGHEST_LIMIT

_FIXES = "fixCollisionBugs"
_SWITCHES = {_FIXES: Switch.COOP_FIXES, "fixVanishFloors": Switch.VANISH_FLOORS}
_SWITCHES |= {"bouncyLevelBounds": Switch.BOUNCY_BOUNDS}
_COMPANIONS = {  # They act only with the fixes, and are then on unless they are turned off.
    f"{_FIXES}RoundedCorners": Switch.ROUNDED_WALLS,
    f"{_FIXES}FalseLedgeGrab": Switch.NO_STEEP_LEDGES,
    f"{_FIXES}PickBestWall": Switch.BEST_WALL,
    f"{_FIXES}GroundPoundBonks": Switch.NO_POUND_BONK,
}
_RANGES = {
    "floorLowerLimit": (-HIGHEST_LIMIT, 0),
    "cellHeightLimit": (0, HIGHEST_LIMIT),
    "wallMaxRadius": (0, 10_000),
    "floorNormalMinY": (0.001, 0.7),
    "ceilNormalMaxY": (-0.7, -0.001),
}
_WORDS = {"true": 1, "false": 0, "BOUNCY_LEVEL_BOUNDS_OFF": 0, "BOUNCY_LEVEL_BOUNDS_ON": 1}
_WORDS |= {"BOUNCY_LEVEL_BOUNDS_ON_CAP": 2}

# Strings come first, so that nothing inside them counts.
_TOKEN = re.compile(
    r"""\[(?P<level>=*+)\[.*?(?:\](?P=level)\]|\Z) | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?
    | \b(?P<keyword>function|if|do|repeat|end|until)\b
    | \b(?P<table>gLevelValues|gServerSettings)\s*\.\s*(?P<name>\w+)\s*=(?!=)\s*
      (?=(?P<value>-?\s?[\w.]+)[ \t\r]*(?:\n|;|\Z|end\b|else\b|gLevelValues\b))?""",
    re.VERBOSE | re.DOTALL,
)


class _Assignment(NamedTuple):
    name: str
    value: float | None  # None if it is not a plain constant.
    blocks: tuple[str, ...]  # The keywords that open the blocks round it.
    place: str


def coop_rules(root: Path) -> Rules:
    """What the mod sets as it loads; and what it sets in a function, if that is always the same."""
    found = [each for path in in_order(root.glob("*.lua")) for each in _assignments(root, path.name)]
    values: dict[str, float] = {}
    not_modelled = []
    for each in found:
        if each.name not in _SWITCHES | _COMPANIONS | _RANGES:
            not_modelled.append(each.name)
        elif obstacle := _obstacle(each, found):
            not_modelled.append(f"{each.name} at {each.place} ({obstacle})")
        elif each.value is not None:
            values[each.name] = each.value
    settings = tuple(f"{name} = {_shown(name, value)}" for name, value in values.items())
    origin = Origin(COOP, settings, tuple(dict.fromkeys(not_modelled)))
    lowest = values.get("floorLowerLimit", CLASSIC_HEIGHTS.lowest)
    highest = values.get("cellHeightLimit", CLASSIC_HEIGHTS.highest)
    usual = Numbers()
    numbers = Numbers(
        wall_radius=values.get("wallMaxRadius", usual.wall_radius),
        floor_normal=values.get("floorNormalMinY", usual.floor_normal),
        ceiling_normal=values.get("ceilNormalMaxY", usual.ceiling_normal),
    )
    return Rules(Family.COOP, None, _switches(values), HeightLimits(int(lowest), int(highest)), numbers, origin)


def _switches(values: dict[str, float]) -> int:
    on = [Switch.COOP, *(switch for name, switch in _SWITCHES.items() if values.get(name))]
    if values.get(_FIXES):
        on += [Switch.LAST_EQUAL_FLOOR, *(switch for name, switch in _COMPANIONS.items() if values.get(name, 1))]
    return sum(on)


def _shown(name: str, value: float) -> str:
    return f"{value:g}" if name in _RANGES else str(bool(value)).lower()


def _obstacle(assignment: _Assignment, found: list[_Assignment]) -> str:
    """Why an assignment cannot be followed; empty if it can."""
    name, value, blocks, _ = assignment
    if value is None:
        return "it is not given a plain value"
    if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
        return "it is not a number from {:g} to {:g}".format(*_RANGES[name])
    varies = "function" in blocks and any(other.name == name and other.value != value for other in found)
    return "it depends on what happens in play" if varies or "if" in blocks else ""


def _assignments(root: Path, file: str) -> Iterator[_Assignment]:
    text = read_header(root, file) or ""
    if "gLevelValues" not in text and "gServerSettings" not in text:
        return
    text = without_comments(text)
    blocks: list[str] = []
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        if token["keyword"] in ("end", "until"):
            del blocks[-1:]
        elif token["keyword"]:
            blocks.append(token["keyword"])
        elif token["table"] == "gLevelValues" or token["name"] in _SWITCHES:
            line += text.count("\n", counted, token.start())
            counted = token.start()
            yield _Assignment(token["name"], _constant(token["value"] or ""), tuple(set(blocks)), f"{file}:{line}")


def _constant(text: str) -> float | None:
    if text in _WORDS:
        return _WORDS[text]
    if re.fullmatch(r"-?0[xX][0-9a-fA-F]{1,8}", text := "".join(text.split())):
        return int(text, 16)
    return float(text) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE]\d{1,2})?", text) else None
