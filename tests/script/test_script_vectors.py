"""The interpreters against the reference's traces, and the readers against its source."""

import collections
import functools
import itertools

import pytest
from support import VECTORS, bits, decomp, read_scripts, rows

import quarterstep as qs
from quarterstep.level.area import draft_of
from quarterstep.level.interpreter import LevelInterpreter
from quarterstep.level.survey import survey
from quarterstep.objects.records import LIST_ORDER
from quarterstep.scene.graph import build
from quarterstep.script.instructions import Symbol
from quarterstep.script.linker import Program
from quarterstep.script.names import FIELDS
from quarterstep.world import level_script

raw = qs.op.raw


def cases(name):
    return {case: list(group) for case, group in itertools.groupby(rows(f"behavior/{name}.csv"), lambda r: r["case"])}


@functools.cache
def symbols():
    scripts = read_scripts([VECTORS / "behavior" / "behaviors.c", VECTORS / "behavior" / "level_scripts.c"])[0]
    return {script.name: script for script in scripts}


def state_of(thing, world):
    row = world._state.objects.row(thing)
    routine, index = world._state.objects.catalog.places[row.place]
    found = {"object": row.uid, "list": int(LIST_ORDER[row.rank]), "pc_script": routine.script.name}
    found |= {"pc_word": routine.script._words[index], "stack_depth": row.depth, "delay_timer": row.delay}
    found |= {"rng_state": world._state.head.world.random}
    return found | {"render_flags": row.node_flags, "active_flags": row.active_flags}


@pytest.mark.parametrize("case", cases("behavior_trace"))
def test_behavior_trace(case):
    area = (
        raw("AREA", 1, qs.Script("nothing", raw("GEO_END"))),
        raw("OBJECT", 0, 100, 200, -300, 0, 0, 0, 0x50000, case),
    )
    entry = qs.Script("entry", area, raw("END_AREA"), raw("LOAD_AREA", 1), raw("SLEEP", 100))
    world, expected = qs.World(qs.load_script(entry=entry, symbols=symbols())), cases("behavior_trace")[case]
    for frame in range(12):
        world._state.head.world.tick = frame
        level_script.update_objects(world._state, lambda: level_script._update_all(world._state))
        for thing, row in zip(world.objects, [row for row in expected if row["frame"] == str(frame)], strict=True):
            found = state_of(thing, world) | {name: thing[name] for name in row if name in FIELDS}
            assert len(found) == len(row) - 2
            for name, value in found.items():
                assert bits(value) == bits(row[name]) if isinstance(value, float) else str(value) == row[name], (
                    name,
                    row,
                )


class Idle:
    def obey(self, step):
        pass


def machine_of(name, calls, act=1):
    waited = itertools.count(1)

    def wait(argument, register):
        nonlocal waited
        calls.append(f"wait({register})")
        if next(waited) < argument:
            return 0
        waited = itertools.count(1)
        return argument

    natives = {
        "test_zero": lambda argument, register: 0,
        "test_mark": lambda argument, register: calls.append(f"mark({argument})") or register,
        "test_add": lambda argument, register: calls.append(f"add({argument})") or register + argument,
        "test_wait": wait,
    }
    program = Program(symbols() | natives)
    return program, LevelInterpreter(program, program.link(Symbol(name), "level", None), Idle(), act)


@pytest.mark.parametrize("case", cases("level_trace"))
def test_level_trace(case):
    calls = []
    _, machine = machine_of(case, calls)
    for frame, row in enumerate(cases("level_trace")[case]):
        calls.clear()
        machine.frame()
        place = machine.place.routine.script.name, machine.place.index
        found = case, frame, *place, machine.status, machine.register, len(machine.stack), *machine.sleeps
        assert [*map(str, found), " ".join(calls)] == list(row.values())


@pytest.mark.parametrize("act", range(1, 7))
def test_acts(act):
    spawns = reversed(
        survey(
            draft_of(qs.load_script(entry="level_acts", symbols=symbols() | {"test_zero": lambda *_: 0})).link(), act
        )
        .areas[1]
        .spawns
    )
    expected = [(int(row["x"]), int(row["yaw"])) for row in rows("behavior/level_acts.csv") if row["act"] == str(act)]
    assert [(spawn.position[0], spawn.angles[1]) for spawn in spawns] == expected


def test_random_numbers():
    level = qs.Level()
    level.set_start((0, 0, 0))
    for row in rows("behavior/random.csv"):
        world = qs.World(level, int(row["state"]))
        assert [world.random() * 65536 for _ in range(4)] == [int(row[f"next_{n}"]) for n in (1, 2, 3, 4)]
    total = 0
    for state in range(65536):
        world._state.head.world.random = state
        total += (state + 1) * int(world.random() * 65536)
    assert total == 70324767652865


def test_real_scripts_parse_link_and_build():
    patterns = "levels/*/script.c levels/*/geo.c levels/scripts.c levels/entry.c actors/*_geo.c data/behavior_data.c"
    # These four are included with the models, and not with the other layouts.
    patterns += "".join(f" actors/{name}/geo.inc.c" for name in ("manta", "wiggler_body", "chillychief", "tornado"))
    scripts, _ = read_scripts(path for pattern in patterns.split() for path in sorted(decomp().glob(pattern)))
    counts = collections.Counter()
    for script in scripts:
        counts.update([(script.language, "arrays"), *[(script.language, "commands")] * len(script.instructions)])
        counts.update((script.language, instruction.op) for instruction in script.instructions)
    census = [
        row for row in rows("real/script_census.csv") if row["kind"] == "macro" or row["name"] in ("arrays", "commands")
    ]
    assert counts == {(row["language"], row["name"]): int(row["count"]) for row in census if row["count"] != "0"}

    program = Program({script.name: script for script in scripts}, lambda *unknown: None)  # Only scripts are linked.
    targets = [program.link(script, script.language, script.source) for script in scripts]
    roots = {target.routine.name: build(target) for target in targets if target.routine.language == "geo"}
    assert (len(roots), [name for name, root in roots.items() if not root]) == (696, ["test_platform_geo"])
