"""How much of real projects works: whether each level starts alive, and the share of its objects with a behaviour.

Give it the top folders of projects. Of a hack, only the levels that Fast64 exported count.
With `SM64_DECOMP` set, that is the base game of a mod.
"""

import os
import sys
from pathlib import Path

import quarterstep as qs
from quarterstep.formats.decomp.project import is_level_folder
from quarterstep.level.area import draft_of
from quarterstep.level.survey import inert_behaviors, survey

IDLE_TICKS = 150


def levels_of(project):
    folders = [each for each in sorted(project.glob("levels/*")) if is_level_folder(each)]
    played = [each for each in folders if each.name not in ("intro", "menu", "ending")]
    return [each for each in played if any(each.glob("area_*"))] or played


def starts_alive(level):
    world = qs.World(level)
    events = [event for _ in range(IDLE_TICKS) for event in world.step()]
    return not any(isinstance(event, qs.events.Died | qs.events.Warped) for event in events)


def report(project):
    base = os.environ.get("SM64_DECOMP") if any(project.glob("*.lua")) else None
    levels = placed = inert = 0
    dead = []
    for folder in levels_of(project):
        level = qs.load(folder, base=base)
        areas = survey(draft_of(level).link()).areas.values()
        if not any(area.spawns for area in areas):  # It has been emptied to save room.
            continue
        levels += 1
        placed += sum(len(area.spawns) for area in areas)
        inert += sum(each.objects for each in inert_behaviors(areas))
        if not starts_alive(level):
            dead.append(folder.name)
    print(f"{project.name}: {levels} levels, {placed:,} objects, {1 - inert / placed:.0%} working")
    if dead:
        print(f"  With no input the character dies or leaves in: {', '.join(dead)}")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        report(Path(argument))
