"""Finds the script by which a level folder is entered, and writes the one that leads there."""

import re
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.decomp.reader import Reader
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.script.instructions import Instruction, Script, make

PLAYER_LAYOUT, PLAYER_MODEL, PLAYER_BEHAVIOR = PLAYER_NAMES = "mario_geo", "MODEL_MARIO", "bhvMario"

_GAME = "lvl_init_or_update"
_ENDINGS = ("CLEAR_LEVEL", "SLEEP", "SLEEP_BEFORE_EXIT", "EXIT", "RETURN")


def entry_name(sources: SourceFiles, folder: Path) -> str:
    names = _level_scripts(sources)
    if (usual := f"level_{folder.resolve().name}_entry") in names:
        return usual
    entries = [name for name in names if name.endswith("_entry")]
    entries = entries or _level_scripts(sources, r"\bINIT_LEVEL\b") or _level_scripts(sources, r"\bAREA\b")
    if not entries:
        hint = "script.c should hold `const LevelScript level_NAME_entry[] = { ... };`"
        raise QuarterstepError("this level has no entry script", where=Source(str(folder)), hint=hint)
    return entries[0]


def start_script(reader: Reader, entry: str) -> Script:
    """Load the models that the game keeps for all levels, and go to the level's own script."""
    main = reader.sources.find("level_main_scripts_entry", "level")
    steps: tuple[Instruction, ...] = getattr(reader.value(main), "instructions", ())
    common = [step for step in steps if step.op.startswith("LOAD_MODEL_")]
    player = make("MARIO", PLAYER_MODEL, 1, PLAYER_BEHAVIOR)
    return Script("start", common, player, make("JUMP", _playable(reader, entry)))


def _playable(reader: Reader, entry: str) -> Script | str:
    """The entry script; with the usual ending, if it would define its areas and never run the game."""
    sources = reader.sources
    written: Script = reader.value(sources.own(entry))
    steps = list(written.instructions)
    goes_on = any(step.op in ("CALL_LOOP", "JUMP") or "EXECUTE" in step.op for step in steps)
    if goes_on or _level_scripts(sources, r"\bCALL_LOOP\b"):
        return entry
    while steps and steps[-1].op in _ENDINGS:
        steps.pop()
    if not any(step.op == "CALL" and getattr(step.args[1], "name", "") == _GAME for step in steps):
        steps.append(make("CALL", 0, _GAME))
    sources.warn(f"{written.source}: {written.name} lacks CALL_LOOP(1, {_GAME}), so that is added")
    return Script(written.name, steps, make("CALL_LOOP", 1, _GAME), make("CLEAR_LEVEL"), make("EXIT"))


def _level_scripts(sources: SourceFiles, having: str = "") -> list[str]:
    """The names of the folder's level scripts in which a pattern occurs."""
    return [
        each.name
        for unit in sources.units
        for each in unit.declarations.values()
        if each.type == "LevelScript" and any(re.search(having, text.text) for text in each.texts)
    ]
